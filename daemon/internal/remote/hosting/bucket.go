package hosting

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rsa"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"
	"time"

	"architect-tool/internal/charset"
	"architect-tool/internal/config"
)

const (
	// linkLife is the longest that either service honours a signed link.
	linkLife    = 7 * 24 * time.Hour
	requestLife = 15 * time.Minute
)

var errEndpoint = errors.New("storage.endpoint and storage.public_url must be https:// or http:// addresses")

// bucket is one of S3 or of Google Cloud Storage, which take the same requests.
type bucket struct {
	signer
	// root is the address under which its objects are.
	root           url.URL
	prefix, public string
}

func openS3(s config.Storage) (Host, error) {
	s.Region = cmp.Or(s.Region, "us-east-1")
	if s.Endpoint == "" {
		// Amazon's certificate does not cover a name with dots.
		s.Endpoint, s.PathStyle = "https://s3."+s.Region+".amazonaws.com", cmp.Or(s.PathStyle, new(strings.Contains(s.Bucket, ".")))
	}
	return openBucket(s, hmacSigner(s), require("access_key_id", s.Key, "secret_access_key", s.Secret))
}

func openGCS(s config.Storage) (Host, error) {
	s.Region, s.Endpoint = cmp.Or(s.Region, "auto"), cmp.Or(s.Endpoint, "https://storage.googleapis.com")
	if s.Key != "" {
		return openBucket(s, hmacSigner(s), require("secret", s.Secret))
	}
	email, key, err := readServiceAccount(s)
	return openBucket(s, rsaSigner(email, key, s.Region), err)
}

// readServiceAccount never quotes the setting, which may be a key that was pasted in place of a path.
func readServiceAccount(s config.Storage) (email string, key *rsa.PrivateKey, err error) {
	if err := require("credentials_file", s.CredentialsFile); err != nil {
		return "", nil, err
	}
	data := []byte(s.CredentialsFile)
	if !s.HoldsKey() {
		if data, err = os.ReadFile(s.CredentialsFile); err != nil {
			return "", nil, fmt.Errorf("storage.credentials_file cannot be read (%w)", errors.Unwrap(err))
		}
	}
	var account struct {
		Email string `json:"client_email"`
		Key   string `json:"private_key"`
	}
	_ = json.Unmarshal(charset.Unmark(data), &account) // What is not JSON has no key.
	if block, _ := pem.Decode([]byte(account.Key)); block != nil {
		parsed, _ := x509.ParsePKCS8PrivateKey(block.Bytes)
		key, _ = parsed.(*rsa.PrivateKey)
	}
	if key == nil || account.Email == "" {
		return "", nil, errors.New("storage.credentials_file is not a service account's JSON key")
	}
	return account.Email, key, nil
}

func openBucket(s config.Storage, sign signer, noCredentials error) (Host, error) {
	if err := cmp.Or(require("bucket", s.Bucket), noCredentials); err != nil {
		return nil, err
	}
	if named, _ := regexp.MatchString(`^\w[\w.-]*$`, s.Bucket); !named {
		return nil, errors.New("storage.bucket must be a bucket's name alone")
	}
	if !isWeb(s.Endpoint) || s.PublicURL != "" && !isWeb(s.PublicURL) {
		return nil, errEndpoint
	}
	endpoint, _ := url.Parse(s.Endpoint)
	// A browser leaves the usual port out, and the host is signed as it will be sent.
	host := strings.TrimSuffix(strings.ToLower(endpoint.Host), map[string]string{"https": ":443", "http": ":80"}[endpoint.Scheme])
	root := url.URL{Scheme: endpoint.Scheme, Host: host, Path: strings.TrimSuffix(endpoint.Path, "/")}
	if s.PathStyle == nil || *s.PathStyle {
		root.Path += "/" + s.Bucket
	} else {
		root.Host = s.Bucket + "." + root.Host
	}
	return bucket{sign, root, s.Prefix, strings.TrimSuffix(s.PublicURL, "/")}, nil
}

func (b bucket) addressOf(name string) url.URL {
	object := b.root
	object.Path += "/" + prefixed(b.prefix, name)
	return object
}

func (b bucket) Put(ctx context.Context, name string, page []byte) (string, error) {
	if _, err := b.do(ctx, http.MethodPut, name, page); err != nil {
		return "", err
	}
	if b.public != "" {
		return b.public + "/" + escapePath(prefixed(b.prefix, name)), nil
	}
	return b.signed(http.MethodGet, b.addressOf(name), time.Now(), linkLife)
}

func (b bucket) Delete(ctx context.Context, name string) error {
	if status, err := b.do(ctx, http.MethodDelete, name, nil); status != http.StatusNotFound {
		return err
	}
	return nil
}

func (b bucket) do(ctx context.Context, method, name string, page []byte) (status int, err error) {
	address, err := b.signed(method, b.addressOf(name), time.Now(), requestLife)
	if err != nil {
		return 0, err
	}
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(page))
	if err != nil {
		return 0, errEndpoint
	}
	request.Header.Set("Content-Type", "text/html; charset=utf-8")
	// An update must show at the same link. With no-cache a browser would ask whether its copy is
	// current, and some servers go by the date, which misses an update in the same second.
	request.Header.Set("Cache-Control", "no-store")
	status, answer, err := send(request)
	// A bucket answers with no body. A console or a proxy's login may answer 200 with a page.
	if err == nil && bytes.HasPrefix(bytes.TrimSpace(answer), []byte("<")) {
		err = fmt.Errorf("%s answered with %.200q, which is not how a bucket takes a request", request.URL.Host, cmp.Or(reasonIn(answer), "a web page"))
	}
	return status, err
}
