package daemon_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"architect-tool/action"
	"architect-tool/test/kit"
)

func TestAPictureDoesNotShowWhatASensitiveFieldHolds(t *testing.T) {
	t.Parallel()
	form := func(pin, name string) string {
		return `<label>PIN <input id=pin value=` + pin + `></label><label>Name <input value=` + name + `></label>`
	}
	site := kit.NewSite(t, map[string]string{
		"/a": form("1111", "Ada"), "/b": form("8642", "Ada"), "/c": form("1111", "Bob"),
		"/framed/a": `<iframe src=OTHER/a></iframe>`, "/framed/b": `<iframe src=OTHER/b></iframe>`,
	})
	c := owner(t)
	pictureOf := func(path string) []byte {
		c.Go(site.URL + path)
		return c.Do("screenshot", nil).Images[0].Data
	}
	if !bytes.Equal(pictureOf("/framed/a"), pictureOf("/framed/b")) || !bytes.Equal(pictureOf("/a"), pictureOf("/b")) {
		t.Error("two PINs can be told apart")
	}
	if bytes.Equal(pictureOf("/a"), pictureOf("/c")) {
		t.Error("two names cannot be told apart")
	}
	c.Is(`pin.hasAttribute('style')`, "false")
}

func TestAPictureDoesNotShowAStoredSecretThatThePagePrints(t *testing.T) {
	t.Parallel()
	keys := []string{"pict-4417-aaaa", "pict-9052-zzzz"}
	c := owner(t)
	var pictures [][]byte
	for i, key := range keys {
		c.Do("secret_set", P{"name": fmt.Sprint("PICTURED_", i), "domain": "127.0.0.1", "value": key})
		c.Go(kit.NewSite(t, map[string]string{"/": `<h1>Keys</h1><p>Yours is <code>` + key + `</code>`}).URL)
		pictures = append(pictures, c.Do("screenshot", nil).Images[0].Data)
	}
	if !bytes.Equal(pictures[0], pictures[1]) {
		t.Error("two keys can be told apart")
	}
}

func TestAPictureSaysWhatScrollsInsideIt(t *testing.T) {
	t.Parallel()
	c, _ := open(t, `<body style=margin:0><h1 style="height:50px;margin:0">Terms</h1>
		<main aria-label=Clauses style="height:200px;overflow:auto"><p style="height:3200px;margin:0">Long</main>`)
	c.Do("screenshot", nil).Lacks("px more")
	c.Do("screenshot", P{"selector": "h1"}).Lacks("px more")
	c.Do("screenshot", P{"selector": "main"}).Has("3000 px more")
	pane := c.Do("screenshot", P{"full_page": true}).Has("3000 px more").Ref(`scrollable "Clauses"`)
	c.Do("scroll", P{"selector": pane, "direction": "bottom"}).Has("3000 of 3000")
}

func TestPicturesAreRightWhenThePageIsZoomed(t *testing.T) {
	t.Parallel()
	site := kit.NewSite(t, map[string]string{"/": `<body style="margin:0;height:2000px">
		<div style="position:absolute;left:calc(100% - 20px);top:calc(100vh - 20px);width:20px;height:20px;background:red"></div>
		<div id=far style="position:absolute;left:300px;top:1500px;width:40px;height:20px;background:red"></div>`})
	profile := t.TempDir()
	preferences := []byte(`{"partition":{"default_zoom_level":{"x":2.2239010857415455}}}`)
	folder := filepath.Join(profile, "Default")
	if os.Mkdir(folder, 0o700) != nil || os.WriteFile(filepath.Join(folder, "Preferences"), preferences, 0o600) != nil {
		t.Fatal("the profile could not be made")
	}
	c := callerOn(t, private(t), action.Owner, "s", action.BrowserChoice{UserDataDir: profile})
	c.Go(site.URL)
	c.Is("devicePixelRatio", "1.5")
	if view := picture(t, c.Do("screenshot", nil)); !isRed(view, view.Bounds().Dx()-5, view.Bounds().Dy()-5) {
		t.Error("the corner of the viewport is missing")
	}
	if part := picture(t, c.Do("screenshot", P{"selector": "#far"})); part.Bounds().Dx() != 40 || !isRed(part, 2, 2) || !isRed(part, 37, 17) {
		t.Error("the picture is not of the element")
	}
}
