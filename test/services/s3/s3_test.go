// Package s3 publishes documents to a real S3 server, MinIO.
package s3

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"architect-tool/action"
	"architect-tool/test/kit"
)

const key, secret = "writer", "a/long+secret=of the writer"

var program string

func TestMain(m *testing.M) { kit.WithProgram(m, &program) }

// curl is a client that shares no code with ours. It gives the body, and then the status.
func curl(args ...string) string {
	out, _ := exec.Command("curl", append([]string{"-q", "--silent", "--noproxy", "*", "--write-out", "\n%{http_code}"}, args...)...).Output()
	return string(out)
}

func asOwner(args ...string) string {
	return curl(append(args, "--aws-sigv4", "aws:amz:us-east-1:s3", "--user", key+":"+secret, "--header", "x-amz-content-sha256: UNSIGNED-PAYLOAD")...)
}

func startMinIO(t *testing.T) (endpoint string, server *exec.Cmd) {
	address := "127.0.0.1:" + kit.FreePort(t)
	server = exec.Command(kit.Tool("minio-server", "bin", "minio"), "server", "--quiet", "--address", address, "--console-address", "127.0.0.1:"+kit.FreePort(t), t.TempDir())
	server.Env = append(os.Environ(), "MINIO_ROOT_USER="+key, "MINIO_ROOT_PASSWORD="+secret, "MINIO_UPDATE=off", "MINIO_BROWSER=off", "MINIO_CALLHOME_ENABLE=off")
	kit.Background(t, server)
	kit.Eventually(t, "a bucket", func() bool { return strings.HasSuffix(asOwner("-X", "PUT", "http://"+address+"/papers"), "200") })
	return "http://" + address, server
}

type saved struct {
	Path, URL, Tab string
	Hosted         string `json:"hosted_url"`
}

func TestADocumentIsPublishedReplacedAndWithdrawn(t *testing.T) {
	endpoint, server := startMinIO(t)
	in := kit.NewInstall(t, program)
	configure := func(provider, bucket, secret string) {
		in.Configure(fmt.Sprintf(`{"storage": {"provider": %q, "endpoint": %q, "bucket": %q, "prefix": "für alle/a+b", "access_key_id": %q, "secret_access_key": %q}}`, provider, endpoint, bucket, key, secret))
	}
	objects := func() int { return strings.Count(asOwner(endpoint+"/papers"), "<Key>") }
	configure("s3", "papers", secret)
	agent := in.Caller(action.Agent, "writer")

	doc := kit.Result[saved](agent.Do("create_doc", kit.P{"name": "Trip to Köln", "content": "# Trains to Köln"}).Has("uploaded").Lacks(secret))
	if local, _ := os.ReadFile(doc.Path); string(local) != "# Trains to Köln" || doc.URL != doc.Hosted || objects() != 1 {
		t.Fatalf("%+v, with %d objects", doc, objects())
	}
	agent.Do("read_page", nil).Has(endpoint+"/papers/", `heading "Trains to Köln"`)
	unsigned, _, _ := strings.Cut(doc.Hosted, "?")
	if got := curl(doc.Hosted); !strings.Contains(got, "Trains to Köln</h1>") || !strings.HasSuffix(curl(unsigned), "403") {
		t.Fatalf("only the signed link should give the page: %s", got)
	}

	again := kit.Result[saved](agent.Do("update_doc", kit.P{"name": "Trip to Köln", "format": "html", "content": "<h1>Boats</h1><script>document.write('Ran' + 'away')</script>"}))
	if agent.Do("read_page", nil).Has(endpoint, "Boats").Lacks("Ranaway"); again.Tab != doc.Tab || objects() != 1 {
		t.Fatalf("%+v did not take the place of %+v", again, doc)
	}
	if agent.Do("delete_doc", kit.P{"name": "Trip to Köln"}).Has("was closed").Lacks("could not"); objects() != 0 {
		t.Fatal("the hosted copy is left")
	}

	// Google's keys for interoperability sign in the same way.
	configure("gcs", "papers", secret)
	if agent.Do("create_doc", kit.P{"name": "by HMAC", "content": "x"}).Has("uploaded"); objects() != 1 {
		t.Fatal("nothing arrived")
	}

	fails := func(name, reason string) {
		t.Helper()
		doc := kit.Result[saved](agent.Do("create_doc", kit.P{"name": name, "content": "Still here"}).Has("upload failed", reason, "local file is kept").Lacks("X-Amz", secret))
		if _, err := os.Stat(doc.Path); err != nil || doc.Hosted != "" {
			t.Fatalf("%+v: %v", doc, err)
		}
		agent.Do("read_page", nil).Has("/documents/", name, "Still here")
	}
	configure("s3", "papers", "wrong")
	fails("unsigned", "SignatureDoesNotMatch")
	configure("s3", "absent", secret)
	fails("homeless", "NoSuchBucket")
	kit.End(server)
	fails("offline", "could not be reached")
	agent.Do("delete_doc", kit.P{"name": "by HMAC"}).Has("may still be readable")
}
