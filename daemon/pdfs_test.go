package daemon_test

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"architect-tool/action"
	"architect-tool/test/kit"
)

func saved(t *testing.T, reply kit.Reply) []byte {
	t.Helper()
	data, err := os.ReadFile(kit.Result[struct{ Path string }](reply).Path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// printed is a PDF of some markup, as the browser makes one.
func printed(t *testing.T, c kit.Caller, markup string) []byte {
	t.Helper()
	c.Go(kit.NewSite(t, map[string]string{"/": markup}).URL)
	return saved(t, c.Do("pdf", nil))
}

func TestAPDFInATabReadsAsItsTextAndSavesAsItsFile(t *testing.T) {
	t.Parallel()
	c := owner(t)
	file := printed(t, c, `<p>Sum due 71.20 in Zürich<p style="break-before:page">Second sheet <label>PIN <input value=80417></label>`)
	site := kit.NewSite(t, map[string]string{"/": `<a href=/bill>Link</a><form method=post action=/once><button>Form</button></form>
		<a href=# onclick="fetch('/bill').then((r) => r.blob()).then((blob) => location = window.URL.createObjectURL(blob));
			return false">Blob</a>`,
		"/framed": `<h1>Preview</h1><iframe src=/bill width=600 height=400></iframe>`})
	serve := func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/pdf")
		w.Header().Set("Cache-Control", "no-store")
		_, _ = w.Write(file)
	}
	site.HandleFunc("/bill", serve)
	site.HandleFunc("POST /once", serve)
	if extensionDisplay != "" {
		c.Go(site.URL)
		for _, way := range []string{"Link", "Form"} {
			path := c.Click("text=" + way).Find(`(/\S+\.pdf)`)
			c.Do("read_file", P{"path": path, "timeout": "2m"}).Has("Sum due 71.20")
		}
		c.Try("click", P{"selector": "text=Blob"}).Has("PDF")
		c.Go(site.URL).Has("Link")
		return
	}
	for _, way := range []string{"Link", "Form", "Blob"} {
		c.Go(site.URL)
		c.Do("click", P{"selector": "text=" + way, "timeout": "2m"}).Has("PDF ", "[page 1 of 2]\nSum due 71.20 in Zürich", "Second sheet").
			Lacks("80417")
		c.Do("get_page_text", nil).Has("Sum due 71.20").Lacks("100%")
		if !bytes.Equal(saved(t, c.Do("pdf", nil)), file) {
			t.Errorf("what came by the %s was saved as another file", way)
		}
	}
	if site.Hits("/once") != 1 {
		t.Errorf("the form was sent %d times", site.Hits("/once"))
	}
	frame := c.Go(site.URL + "/framed").Has("a PDF").Ref("iframe")
	c.Do("read_page", P{"selector": frame}).Has("Sum due 71.20")
	c.Do("get_page_text", nil).Has("Preview", "Sum due 71.20")
	if !bytes.Equal(saved(t, c.Do("pdf", P{"selector": frame})), file) {
		t.Error("the frame's PDF was saved as another file")
	}
}

func TestAPDFsTableKeepsItsColumns(t *testing.T) {
	t.Parallel()
	c, path := owner(t), filepath.Join(t.TempDir(), "bill.pdf")
	file := printed(t, c, `<h1>Your statement</h1><table width=600><tr><th>Item<th>Debit<th>Credit
		<tr><td>Rent, <b>all</b> of Avenue Two<td>500.00<td><tr><td>Refund<td><td>70.25</table>`)
	if err := os.WriteFile(path, file, 0o600); err != nil {
		t.Fatal(err)
	}
	c.Do("read_file", P{"path": path, "timeout": "2m"}).
		Has("Your statement\nItem | Debit | Credit\nRent, all of Avenue Two | 500.00 |\nRefund | | 70.25")
}

func TestReadFile(t *testing.T) {
	t.Parallel()
	c, folder := owner(t), t.TempDir()
	read := func(name string, content []byte) P {
		if err := os.WriteFile(filepath.Join(folder, name), content, 0o600); err != nil {
			t.Fatal(err)
		}
		return P{"path": filepath.Join(folder, name), "timeout": "2m"}
	}
	bill := printed(t, c, "Sum due 71.20")
	c.Do("read_file", read("bill", bill)).Has("<page-content>\nSum due 71.20\n</page-content>")
	c.Fail(action.BadRequest, "read_file", read("cut.pdf", bill[:200])).Has("damaged")
	c.Do("read_file", read("wide.csv", []byte("\xff\xfea\x00;\x00\xe9\x00\r\x00\n\x001\x00"))).Has("a;é\n1")
	old := read("old.csv", []byte("Caf\xe9"))
	c.Fail(action.BadRequest, "read_file", old).Has("not UTF-8", "encoding")
	old["encoding"] = "windows-1252"
	c.Do("read_file", old).Has("Café")
	c.Fail(action.BadRequest, "read_file", read("picture.png", []byte("\x89PNG\x00\x00")))

	var long strings.Builder
	for n := range 2000 {
		fmt.Fprintf(&long, "line %d\n", n)
	}
	params, all := read("long.txt", []byte(long.String())), ""
	for params["cursor"] = "b0"; params["cursor"] != ""; {
		part := kit.Result[struct{ Content, Cursor string }](withinBudget(t, c.Do("read_file", params), 3000))
		all, params["cursor"] = all+part.Content+"\n", part.Cursor
	}
	if all != long.String() {
		t.Errorf("the parts have %d bytes of %d", len(all), long.Len())
	}
	agent := callerOn(t, shared, action.Agent, t.Name()+"-agent", action.BrowserChoice{})
	agent.Fail(action.Forbidden, "read_file", old)
	agent.Fail(action.Forbidden, "read_file", P{"path": shared.Path("daemon.json")})
}
