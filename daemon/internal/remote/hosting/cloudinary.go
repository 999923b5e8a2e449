package hosting

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha1" //nolint:gosec // Cloudinary's signature is defined with it.
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"mime/multipart"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"architect-tool/internal/config"
)

type cloudinary struct{ config.Storage }

func openCloudinary(s config.Storage) (Host, error) {
	if s.Bucket != "" && s.CloudName == "" {
		return nil, errors.New("storage.provider must be s3 or gcs where there is a bucket")
	}
	if s.URL != "" {
		all, err := url.Parse(s.URL)
		if err != nil || all.Scheme != "cloudinary" {
			return nil, errors.New("storage.url must look like cloudinary://key:secret@cloud")
		}
		secret, _ := all.User.Password()
		s.CloudName, s.Key, s.Secret = cmp.Or(s.CloudName, all.Host), cmp.Or(s.Key, all.User.Username()), cmp.Or(s.Secret, secret)
	}
	if s.Endpoint = cmp.Or(s.Endpoint, "https://api.cloudinary.com"); !isWeb(s.Endpoint) {
		return nil, errEndpoint
	}
	return cloudinary{s}, require("cloud_name", s.CloudName, "api_key", s.Key, "api_secret", s.Secret)
}

func (c cloudinary) Put(ctx context.Context, name string, page []byte) (string, error) {
	body, err := c.post(ctx, "upload", name, page)
	if err != nil {
		return "", err
	}
	var stored struct {
		Link string `json:"secure_url"`
	}
	if json.Unmarshal(body, &stored) != nil || !isWeb(stored.Link) {
		return "", errors.New("the answer holds no link")
	}
	return stored.Link, nil
}

func (c cloudinary) Delete(ctx context.Context, name string) error {
	_, err := c.post(ctx, "destroy", name, nil)
	return err
}

// post sends a signed form. An upload overwrites by default, and invalidate clears the caches.
func (c cloudinary) post(ctx context.Context, verb, name string, file []byte) ([]byte, error) {
	fields := map[string]string{"public_id": prefixed(c.Prefix, name), "invalidate": "true", "timestamp": strconv.FormatInt(time.Now().Unix(), 10)}
	fields["signature"], fields["api_key"] = cloudinarySignature(fields, c.Secret), c.Key
	var body bytes.Buffer // Writing to it cannot fail.
	form := multipart.NewWriter(&body)
	for field, value := range fields {
		_ = form.WriteField(field, value)
	}
	if file != nil {
		part, _ := form.CreateFormFile("file", path.Base(name))
		_, _ = part.Write(file)
	}
	_ = form.Close()
	address := fmt.Sprintf("%s/v1_1/%s/raw/%s", strings.TrimSuffix(strings.TrimSuffix(c.Endpoint, "/"), "/v1_1"), url.PathEscape(c.CloudName), verb)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, &body)
	if err != nil {
		return nil, errEndpoint
	}
	request.Header.Set("Content-Type", form.FormDataContentType())
	_, answer, err := send(request)
	return answer, err
}

func cloudinarySignature(fields map[string]string, secret string) string {
	var pairs []string
	for _, field := range slices.Sorted(maps.Keys(fields)) {
		pairs = append(pairs, field+"="+strings.ReplaceAll(fields[field], "&", "%26"))
	}
	return fmt.Sprintf("%x", sha1.Sum([]byte(strings.Join(pairs, "&")+secret))) //nolint:gosec // See the import.
}
