package daemon_test

import (
	"crypto/sha1" //nolint:gosec // Cloudinary's signature is defined with it.
	"fmt"
	"io"
	"net/http"
	"os"
	"sync"
	"testing"

	"architect-tool/action"
	"architect-tool/internal/config"
	"architect-tool/test/kit"
)

// standInForCloudinary checks signatures, and delivers what it was sent from its other address.
func standInForCloudinary(t *testing.T) (site *kit.Site, files *sync.Map) {
	site, files = kit.NewSite(t, nil), &sync.Map{}
	site.HandleFunc("POST /v1_1/demo/raw/{verb}", func(w http.ResponseWriter, r *http.Request) {
		id := r.FormValue("public_id")
		signed := fmt.Sprintf("invalidate=true&public_id=%s&timestamp=%ssecret", id, r.FormValue("timestamp"))
		if r.FormValue("api_key") != "key" || r.FormValue("signature") != fmt.Sprintf("%x", sha1.Sum([]byte(signed))) { //nolint:gosec // See the import.
			http.Error(w, `{"error": {"message": "Invalid Signature"}}`, http.StatusUnauthorized)
		} else if file, _, err := r.FormFile("file"); err == nil && r.PathValue("verb") == "upload" {
			content, _ := io.ReadAll(file)
			files.Store(id, content)
			fmt.Fprintf(w, `{"secure_url": "%s/raw/v%d/%s"}`, site.Other, site.Hits(r.URL.Path), id)
		} else if r.PathValue("verb") == "destroy" {
			files.Delete(id)
		}
	})
	site.HandleFunc("GET /raw/{version}/{id...}", func(w http.ResponseWriter, r *http.Request) {
		content, _ := files.Load(r.PathValue("id"))
		fmt.Fprintf(w, "%s", content)
	})
	return site, files
}

func TestADocumentGoesToCloudinaryByDefault(t *testing.T) {
	dir := private(t)
	person, agent := callerOn(t, dir, action.Owner, "person", action.BrowserChoice{}), callerOn(t, dir, action.Agent, "writer", action.BrowserChoice{})
	cloud, files := standInForCloudinary(t)
	_ = os.WriteFile(dir.Path(config.FileName), fmt.Appendf(nil, `{"storage": {"endpoint": %q, "folder": "notes"}}`, cloud.URL), 0o600)
	useSecret := func(secret string) {
		_ = os.WriteFile(dir.Path(config.EnvName), []byte("CLOUDINARY_URL=cloudinary://key:"+secret+"@demo"), 0o600)
	}
	t.Setenv("CLOUDINARY_URL", "")
	_ = os.Unsetenv("CLOUDINARY_URL")

	useSecret("wrong")
	first := kit.Result[savedDoc](agent.Do("create_doc", P{"name": "plan", "content": "# Monday"}).Has("upload failed", "Invalid Signature", "local file is kept"))
	agent.Do("read_page", nil).Has("/documents/", "Monday")

	useSecret("secret")
	for _, day := range []string{"Tuesday", "Wednesday"} {
		doc := kit.Result[savedDoc](agent.Do("update_doc", P{"name": "plan", "content": "# " + day}).Has(cloud.Other+"/raw/", "/notes/", "uploaded"))
		if agent.Do("read_page", nil).Has(doc.URL, day); doc.Tab != first.Tab {
			t.Fatalf("%+v is not in the tab of %+v", doc, first)
		}
	}
	person.Do("set_policy", P{"allowlist": []string{"example.com"}})
	agent.Do("update_doc", P{"name": "plan", "content": "# Thursday"}).Has("uploaded", "hosted link could not be opened")
	agent.Do("read_page", nil).Has("/documents/", "Thursday")

	agent.Do("delete_doc", P{"name": "plan"})
	for id := range files.Range {
		t.Error(id, "is left")
	}
}
