// Package hosting puts a page where anyone with its link can read it: Cloudinary, S3 or Google
// Cloud Storage. It signs its own requests. Their SDKs would slow every start, and go looking for
// credentials on the network.
package hosting

import (
	"cmp"
	"context"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"architect-tool/internal/config"
)

// Host keeps pages by name.
type Host interface {
	// Put stores an HTML page, in the place of any of that name, and gives its link.
	Put(ctx context.Context, name string, page []byte) (link string, err error)
	// Delete removes a page. It is no error if there is none.
	Delete(ctx context.Context, name string) error
}

// Open checks the settings, and connects to nothing.
func Open(s config.Storage) (Host, error) {
	switch s.Provider {
	case "cloudinary":
		return openCloudinary(s)
	case "s3":
		return openS3(s)
	case "gcs":
		return openGCS(s)
	}
	return nil, fmt.Errorf("storage.provider is cloudinary, s3 or gcs, and not %.40q", s.Provider)
}

// require names the first of some settings, given as name and value, that is empty.
func require(pairs ...string) error {
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i+1] == "" {
			return fmt.Errorf("storage.%s is not set", pairs[i])
		}
	}
	return nil
}

func isWeb(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && parsed.Host != "" && (parsed.Scheme == "https" || parsed.Scheme == "http")
}

func prefixed(prefix, name string) string {
	return strings.TrimPrefix(strings.Trim(prefix, "/")+"/"+name, "/")
}

// A signature is for one address, so a redirect is an answer to report.
var client = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// send gives the body of a good answer. Its errors never hold the address, which may be signed.
func send(request *http.Request) (status int, body []byte, err error) {
	response, err := client.Do(request)
	if err == nil {
		defer response.Body.Close()
		body, err = io.ReadAll(io.LimitReader(response.Body, 1<<20))
	}
	if failure, ok := errors.AsType[*url.Error](err); ok {
		err = failure.Err
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return 0, nil, fmt.Errorf("%s did not answer in time", request.URL.Host)
	case err != nil:
		return 0, nil, fmt.Errorf("%s could not be reached (%w)", request.URL.Host, err)
	case response.StatusCode/100 != 2:
		return response.StatusCode, nil, fmt.Errorf("%s answered %d %.200q", request.URL.Host, response.StatusCode, cmp.Or(reasonIn(body), http.StatusText(response.StatusCode)))
	}
	return response.StatusCode, body, nil
}

func reasonIn(body []byte) string {
	var fromBucket struct{ Code, Message string }
	if xml.Unmarshal(body, &fromBucket) == nil && fromBucket.Code != "" {
		return fromBucket.Code + ": " + fromBucket.Message
	}
	var fromCloudinary struct{ Error struct{ Message string } }
	_ = json.Unmarshal(body, &fromCloudinary) // A proxy's page gives no reason.
	return fromCloudinary.Error.Message
}
