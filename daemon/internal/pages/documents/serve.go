package documents

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	_ "embed"
	"encoding/base32"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
)

// Route is the pattern of documents' addresses.
const Route = "GET /documents/{signature}/{folder}/{name}"

const (
	// contentSources gives a document no scripts, no forms and nothing from elsewhere.
	contentSources = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:; base-uri 'none'; form-action 'none'"
	// contentPolicy adds what only a header can: an origin of its own, and no frame around it.
	contentPolicy = "sandbox allow-popups allow-popups-to-escape-sandbox; " + contentSources + "; frame-ancestors 'none'"
)

//go:embed style.css
var style string

func (d *Documents) signature(doc document) string {
	mac := hmac.New(sha256.New, []byte(d.key()))
	fmt.Fprintf(mac, "%s/%s", doc.folder, doc.stem)
	return strings.ToLower(base32.StdEncoding.EncodeToString(mac.Sum(nil)[:15]))
}

func (d *Documents) address(doc document) string {
	return fmt.Sprintf("http://127.0.0.1:%d/documents/%s/%s/%s", d.Port(), d.signature(doc), doc.folder, url.PathEscape(doc.stem))
}

func (d *Documents) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	for name, value := range map[string]string{
		"Content-Security-Policy": contentPolicy, "Cross-Origin-Resource-Policy": "same-origin", "Referrer-Policy": "no-referrer",
		"X-Content-Type-Options": "nosniff", "X-DNS-Prefetch-Control": "off", "Cache-Control": "no-store",
	} {
		w.Header().Set(name, value)
	}
	doc, found := document{folder: r.PathValue("folder"), stem: r.PathValue("name")}, false
	// Under another host name, a site that points its own name here could read the page.
	if r.Host == fmt.Sprint("127.0.0.1:", d.Port()) && hmac.Equal([]byte(r.PathValue("signature")), []byte(d.signature(doc))) {
		doc, found = d.find(doc)
	}
	if !found {
		http.Error(w, "There is no such document. It may have been deleted.", http.StatusNotFound)
		return
	}
	content, err := os.ReadFile(d.path(doc))
	if err != nil {
		http.Error(w, "The document cannot be read.", http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = w.Write(render(doc, content))
}

var (
	markdown = sync.OnceValue(func() goldmark.Markdown {
		return goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithParserOptions(parser.WithAutoHeadingID()))
	})
	// A link or a frame can make the browser connect to a host, whatever the content policy says.
	connects = regexp.MustCompile(`(?i)<(link|i?frame)\b`)
)

// render makes a page of a document. HTML inside Markdown is left out.
func render(doc document, content []byte) []byte {
	content = bytes.TrimPrefix(content, []byte("\uFEFF"))
	if doc.format == "html" {
		return connects.ReplaceAll(content, []byte("<inert-$1"))
	}
	var page bytes.Buffer
	fmt.Fprintf(&page, `<!doctype html><meta name="viewport" content="width=device-width"><title>%s</title><style>%s</style><main>`, html.EscapeString(doc.stem), style)
	if doc.format == "markdown" {
		_ = markdown().Convert(content, &page) // Only the writer can fail, and a buffer does not.
	} else {
		fmt.Fprintf(&page, "<pre class=\"text\">\n%s</pre>", html.EscapeString(string(content)))
	}
	page.WriteString("</main>")
	return page.Bytes()
}
