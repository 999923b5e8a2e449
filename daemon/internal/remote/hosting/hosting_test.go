package hosting

import (
	"crypto"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"crypto/x509"
	"encoding/hex"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"architect-tool/internal/config"
)

// test/services/s3 and daemon/publishing_test.go make the uploads that work.

func TestAPageInAnswerIsNoUpload(t *testing.T) {
	console := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "\n<!doctype html><h1>Sign in</h1>") }))
	defer console.Close()
	host, _ := Open(config.Storage{Provider: "s3", Endpoint: console.URL, Bucket: "b", Key: "k", Secret: "s"})
	if link, err := host.Put(t.Context(), "a.html", []byte("a")); link != "" || err == nil || !strings.Contains(err.Error(), "a web page") {
		t.Fatal(link, err)
	}
}

func TestAmazonsWorkedExample(t *testing.T) {
	host, err := Open(config.Storage{
		Provider: "s3", Endpoint: "https://s3.amazonaws.com:443/", PathStyle: new(false), Bucket: "examplebucket",
		Key: "AKIAIOSFODNN7EXAMPLE", Secret: "wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY",
	})
	if err != nil {
		t.Fatal(err)
	}
	b := host.(bucket)
	link, _ := b.signed("GET", b.addressOf("test.txt"), time.Date(2013, 5, 24, 0, 0, 0, 0, time.UTC), 24*time.Hour)
	if !strings.HasSuffix(link, "&X-Amz-Signature=aeeed9bbccd4d02ee5c0109b86d86835f995330da4c265957d157751f604d404") {
		t.Fatal(link)
	}
}

func TestWhereABucketIs(t *testing.T) {
	for want, s := range map[string]config.Storage{
		"https://docs.s3.eu-west-1.amazonaws.com/a": {Provider: "s3", Bucket: "docs", Region: "eu-west-1"},
		"https://s3.us-east-1.amazonaws.com/a.b/a":  {Provider: "s3", Bucket: "a.b"},
		"https://storage.googleapis.com/docs/p/a":   {Provider: "gcs", Bucket: "docs", Prefix: "/p/"},
	} {
		s.Key, s.Secret = "key", "secret"
		host, err := Open(s)
		if err != nil {
			t.Fatal(err)
		}
		if got := host.(bucket).addressOf("a"); got.String() != want {
			t.Errorf("got %s, want %s", &got, want)
		}
	}
}

func TestAServiceAccountSigns(t *testing.T) {
	key, _ := rsa.GenerateKey(rand.Reader, 2048)
	encoded, _ := x509.MarshalPKCS8PrivateKey(key)
	account, _ := json.Marshal(map[string]string{"client_email": "writer@example.com", "private_key": string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: encoded}))})
	file := filepath.Join(t.TempDir(), "key.json")
	_ = os.WriteFile(file, append([]byte("\uFEFF"), account...), 0o600)
	if _, err := Open(config.Storage{Provider: "gcs", Bucket: "docs", CredentialsFile: string(account)}); err != nil {
		t.Error("the key itself:", err)
	}
	host, err := Open(config.Storage{Provider: "gcs", Bucket: "docs", CredentialsFile: file})
	if err != nil {
		t.Fatal(err)
	}
	b := host.(bucket)
	link, _ := b.signed("PUT", b.addressOf("a b"), time.Date(2030, 1, 2, 3, 4, 5, 0, time.UTC), time.Minute)

	const query = "X-Goog-Algorithm=GOOG4-RSA-SHA256&X-Goog-Credential=writer%40example.com%2F20300102%2Fauto%2Fstorage%2Fgoog4_request" +
		"&X-Goog-Date=20300102T030405Z&X-Goog-Expires=60&X-Goog-SignedHeaders=host"
	request := sha256.Sum256([]byte("PUT\n/docs/a%20b\n" + query + "\nhost:storage.googleapis.com\n\nhost\nUNSIGNED-PAYLOAD"))
	text := sha256.Sum256(fmt.Appendf(nil, "GOOG4-RSA-SHA256\n20300102T030405Z\n20300102/auto/storage/goog4_request\n%x", request))
	signature, _ := hex.DecodeString(strings.TrimPrefix(link, "https://storage.googleapis.com/docs/a%20b?"+query+"&X-Goog-Signature="))
	if err := rsa.VerifyPKCS1v15(&key.PublicKey, crypto.SHA256, text[:], signature); err != nil {
		t.Fatal(link, err)
	}
}

func TestCloudinarysSignature(t *testing.T) {
	if got := cloudinarySignature(map[string]string{"timestamp": "1700000000", "public_id": "a.zip"}, "abcd"); got != "b23ef0f7679a718996584ccc8180ac5dcde16a68" {
		t.Fatal(got)
	}
}

func TestFaultySettingsAreNamed(t *testing.T) {
	for want, s := range map[string]config.Storage{
		"storage.provider":          {Provider: "ftp"},
		"storage.api_secret":        {Provider: "cloudinary", CloudName: "c", Key: "k"},
		"must be s3 or gcs":         {Provider: "cloudinary", Bucket: "b"},
		"cannot be read":            {Provider: "gcs", Bucket: "b", CredentialsFile: "-----BEGIN PRIVATE KEY-----hunter22"},
		"account's JSON key":        {Provider: "gcs", Bucket: "b", CredentialsFile: `{"private_key": "hunter22"}`},
		"storage.url":               {Provider: "cloudinary", URL: "k:hunter22@c"},
		"storage.bucket is not":     {Provider: "s3"},
		"storage.bucket must":       {Provider: "s3", Bucket: "other.example/", Key: "k", Secret: "hunter22"},
		"storage.secret_access_key": {Provider: "s3", Bucket: "b", Key: "k"},
		"storage.endpoint":          {Provider: "s3", Bucket: "b", Key: "k", Secret: "hunter22", Endpoint: "host:9000"},
		"storage.credentials_file":  {Provider: "gcs", Bucket: "b"},
		"not a service account":     {Provider: "gcs", Bucket: "b", CredentialsFile: "hosting.go"},
	} {
		if _, err := Open(s); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter22") {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func FuzzAPathSurvivesEscaping(f *testing.F) {
	for _, seed := range []string{"/a b+c", "/%2F", "/ü~*?#&=", "/\xff"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, path string) {
		escaped := escapePath(path)
		if back, err := url.PathUnescape(escaped); err != nil || back != path || strings.ContainsAny(escaped, " +?#*&=") {
			t.Fatalf("%q became %q", path, escaped)
		}
	})
}
