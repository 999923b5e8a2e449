package daemon_test

import (
	"net/http"
	"os/exec"
	"path/filepath"
	"testing"

	"architect-tool/test/kit"
)

func TestRealPartsFromNPM(t *testing.T) {
	t.Parallel()
	built := t.TempDir()
	bundle := exec.Command(filepath.Join(kit.Root(), "node_modules", ".bin", "esbuild"), "testdata/parts.js", "--bundle", "--outdir="+built, "--log-level=error")
	if out, err := bundle.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	site := kit.NewSite(t, map[string]string{"/": `<link rel=stylesheet href=parts.css><body><script src=parts.js></script>`})
	site.Handle("/", http.FileServer(http.Dir(built)))
	c := owner(t)
	page := c.Go(site.URL).Has(`button "React submit" disabled`)

	c.Type("label=React name", "Ada").Has(`"React submit" enabled`, "Looked up Ada").Lacks("Ticks")
	c.Type("label=React name", "").Has(`"React submit" disabled`)
	c.Type("label=React day", "2026-05-06")
	c.Do("type", P{"selector": "label=React name", "text": "Bo", "submit": true}).Has("React got Bo 2026-05-06")
	c.Click(page.Ref(`clickable "Plain div"`)).Has("React div")

	c.Do("fill_form", P{"fields": []P{
		{"selector": "label=Vue name", "value": "王芳"}, {"selector": "label=Vue size", "value": "L"}, {"selector": "label=Vue gift", "value": true},
		{"selector": page.Ref(`textbox "Town"`), "value": "Oslo"}, {"selector": "sl-checkbox", "value": true},
	}}).Has("Vue has 王芳 L true")
	c.Do("select", P{"selector": page.Ref(`combobox "Pet"`), "value": "Dog"})
	c.Do("select", P{"selector": "sl-select", "value": "cat"})
	c.Is(`['sl-input', 'sl-select', 'sl-checkbox'].map((tag) => document.querySelector(tag)).map((e) => e.checked ?? e.value)`, `["Oslo","cat",true]`)
	c.Click(c.Click("text=Review").Ref(`button "Confirm"`)).Has(`- @`)

	c.Type("label=Story", "Draft")
	c.Type("label=Story", "One\nTwö")
	c.Do("type", P{"selector": "label=Story", "text": " more", "append": true})
	c.Is("editor.state.doc.content.content.map((p) => p.textContent)", `["One","Twö more"]`)
}
