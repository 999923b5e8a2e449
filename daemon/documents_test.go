package daemon_test

import (
	"io"
	"net/http"
	"os"
	"strings"
	"testing"

	"architect-tool/action"
	"architect-tool/test/kit"
)

type savedDoc struct{ Path, URL, Tab, Format string }

func fetchDoc(t *testing.T, address, host string) (status int, header http.Header, body string) {
	t.Helper()
	request, _ := http.NewRequest("GET", address, nil)
	request.Host = host
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	content, _ := io.ReadAll(response.Body)
	return response.StatusCode, response.Header, string(content)
}

func TestADocumentIsWrittenShownReplacedAndDeleted(t *testing.T) {
	t.Parallel()
	dir := private(t)
	person, agent := callerOn(t, dir, action.Owner, "person", action.BrowserChoice{}), callerOn(t, dir, action.Agent, "writer", action.BrowserChoice{})
	person.Do("set_policy", P{"allowlist": []string{"example.com"}})
	person.Do("confirm_interaction_mode", P{"domain": "127.0.0.1", "mode": "denied"})

	doc := kit.Result[savedDoc](agent.Do("create_doc", P{"name": "Trip: Köln (1)", "format": "markdown", "content": "# Trains\n\n| Day | Fare |\n|-|-|\n| Mon | 12 |"}))
	if want := dir.Path("media", "writer", "Trip- Köln (1).md"); doc.Path != want || doc.Tab == "" {
		t.Fatalf("got %+v, want it open and at %s", doc, want)
	}
	agent.Do("read_page", nil).Has(`heading "Trains"`, "Fare")
	agent.Fail(action.BadRequest, "create_doc", P{"name": "Trip: Köln (1).txt", "content": "again"}).Has("update_doc")
	agent.Fail(action.Forbidden, "navigate", P{"url": kit.NewSite(t, nil).URL})

	again := kit.Result[savedDoc](agent.Do("update_doc", P{"name": "Trip: Köln (1)", "format": "text", "content": "<b>as it is</b>"}))
	if _, err := os.Stat(doc.Path); err == nil || again.Tab != doc.Tab || again.URL != doc.URL || !strings.HasSuffix(again.Path, ".txt") {
		t.Fatalf("%+v did not take the place of %+v", again, doc)
	}
	agent.Do("read_page", nil).Has("<b>as it is</b>")

	person.Fail(action.NotFound, "delete_doc", P{"name": "Trip: Köln (1)"})
	agent.Do("delete_doc", P{"name": "Trip: Köln (1)"})
	agent.Do("tabs", nil).Lacks("/documents/")
	if status, _, _ := fetchDoc(t, doc.URL, ""); status != http.StatusNotFound {
		t.Fatalf("a deleted document answers %d", status)
	}
	agent.Fail(action.NotFound, "update_doc", P{"name": "Trip: Köln (1)", "content": "x"})
}

func TestADocumentRunsNothingAndLoadsNothing(t *testing.T) {
	t.Parallel()
	c, site := owner(t), kit.NewSite(t, map[string]string{"/next": "<h1>Next</h1>"})
	content := strings.ReplaceAll(`<meta http-equiv=refresh content="0;url=SITE/leak"><link rel=stylesheet href=SITE/leak><h1>Quiet</h1>
		<script>document.querySelector('h1').textContent = 'Ran'; fetch('SITE/leak')</script><img src=SITE/leak><iframe src=SITE/leak></iframe>
		<p style="background: url(SITE/leak)"><a href=SITE/next>Onward</a>`, "SITE", site.URL)
	doc := kit.Result[savedDoc](c.Do("create_doc", P{"name": "page.html", "content": content}))
	c.Do("read_page", nil).Has(`heading "Quiet"`)
	c.Click("text=Onward").Has(`heading "Next"`)
	if site.Hits("/leak") > 0 {
		t.Fatal("the document made a request")
	}
	if _, header, _ := fetchDoc(t, doc.URL, ""); !strings.HasPrefix(header.Get("Content-Security-Policy"), "sandbox") {
		t.Fatalf("no sandbox in %v", header)
	}
	c.Is(`fetch('`+doc.URL+`').then((r) => r.text(), () => 'refused')`, `"refused"`)
	c.Do("create_doc", P{"name": "other", "content": "Private"})
	for address, host := range map[string]string{doc.URL: "evil.example", strings.TrimSuffix(doc.URL, "page") + "other": ""} {
		if status, _, body := fetchDoc(t, address, host); status != http.StatusNotFound {
			t.Fatalf("%s as %q gave %d: %s", address, host, status, body)
		}
	}
}

func TestADocumentStaysInItsFolder(t *testing.T) {
	t.Parallel()
	c := owner(t)
	for _, name := range []string{"../up", `a\b`, "", "..", ".env", "nul", "a\x00b", strings.Repeat("n", 200)} {
		c.Fail(action.BadRequest, "create_doc", P{"name": name, "content": "x"})
	}
	c.Fail(action.TooLarge, "create_doc", P{"name": "big", "content": strings.Repeat("x", 3<<20)})
	odd := callerOn(t, shared, action.Owner, "../..", action.BrowserChoice{})
	if doc := kit.Result[savedDoc](odd.Do("create_doc", P{"name": "a", "content": "x"})); !strings.HasPrefix(doc.Path, shared.Path("media", "--")) {
		t.Fatalf("it went to %s", doc.Path)
	}
	odd.Do("delete_doc", P{"name": "a"})
}
