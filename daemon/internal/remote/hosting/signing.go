package hosting

import (
	"crypto"
	"crypto/hmac"
	"crypto/rsa"
	"crypto/sha256"
	"fmt"
	"net/url"
	"strings"
	"time"

	"architect-tool/internal/config"
)

// signer makes signed addresses, by version 4 of Amazon's scheme or by Google's copy of it.
type signer struct {
	algorithm string
	// vendor starts the names of the parameters.
	vendor string
	// scope is the region, the service and a last word.
	scope            []string
	id, sessionToken string
	sign             func(scope []string, text string) ([]byte, error)
}

func hmacSigner(s config.Storage) signer {
	return signer{"AWS4-HMAC-SHA256", "X-Amz-", []string{s.Region, "s3", "aws4_request"}, s.Key, s.SessionToken, func(scope []string, text string) ([]byte, error) {
		key := []byte("AWS4" + s.Secret)
		for _, part := range append(scope, text) {
			mac := hmac.New(sha256.New, key)
			mac.Write([]byte(part))
			key = mac.Sum(nil)
		}
		return key, nil
	}}
}

func rsaSigner(email string, key *rsa.PrivateKey, region string) signer {
	return signer{"GOOG4-RSA-SHA256", "X-Goog-", []string{region, "storage", "goog4_request"}, email, "", func(_ []string, text string) ([]byte, error) {
		sum := sha256.Sum256([]byte(text))
		return rsa.SignPKCS1v15(nil, key, crypto.SHA256, sum[:])
	}}
}

// signed is an address at which anyone may make one kind of request, for a time.
func (s signer) signed(method string, object url.URL, now time.Time, life time.Duration) (string, error) {
	stamp := now.UTC().Format("20060102T150405Z")
	scope := append([]string{stamp[:8]}, s.scope...)
	values := url.Values{
		s.vendor + "Algorithm": {s.algorithm}, s.vendor + "Credential": {s.id + "/" + strings.Join(scope, "/")},
		s.vendor + "Date": {stamp}, s.vendor + "Expires": {fmt.Sprint(int(life.Seconds()))}, s.vendor + "SignedHeaders": {"host"},
	}
	if s.sessionToken != "" {
		values.Set(s.vendor+"Security-Token", s.sessionToken)
	}
	path, query := escapePath(object.Path), strings.ReplaceAll(values.Encode(), "+", "%20")
	request := strings.Join([]string{method, path, query, "host:" + object.Host, "", "host", "UNSIGNED-PAYLOAD"}, "\n")
	signature, err := s.sign(scope, fmt.Sprintf("%s\n%s\n%s\n%x", s.algorithm, stamp, strings.Join(scope, "/"), sha256.Sum256([]byte(request))))
	return fmt.Sprintf("%s://%s%s?%s&%sSignature=%x", object.Scheme, object.Host, path, query, s.vendor, signature), err
}

// escapePath leaves only slashes and unreserved characters, as the signature demands.
func escapePath(path string) string {
	return strings.NewReplacer("+", "%20", "%2F", "/").Replace(url.QueryEscape(path))
}
