//go:build soak && unix

package apps

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"testing"

	"architect-tool/test/kit"
)

// Galleries are the pages in widgets. Each has window.cases once window.drawn resolves. ?only=NAME draws just one case.
var Galleries = []string{"mui", "antd", "element", "fomantic", "jqueryui", "shoelace", "editors"}

// Gallery bundles one, and serves it until the test ends.
func Gallery(t testing.TB, name string) (url string) {
	t.Helper()
	b := newBed(t)
	args := []string{here("widgets", name), "--bundle", "--minify", "--outfile=page.js", "--jsx=automatic", "--log-level=error"}
	for _, kind := range []string{"png", "svg", "woff", "woff2", "ttf", "eot"} {
		args = append(args, "--loader:."+kind+"=file")
	}
	b.run(filepath.Join(kit.Root(), "node_modules", ".bin", "esbuild"), args...)
	b.write("index.html", fmt.Sprintf(`<!doctype html><html lang="en"><meta charset="utf-8"><title>%s</title><link rel="icon" href="data:,">
		<link rel="stylesheet" href="page.css"><body><script src="page.js"></script>`, name))
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServer(http.Dir(b.dir)))
	mux.Handle("/node_modules/", http.FileServer(http.Dir(here())))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// Some style sheets name fonts on other servers.
		w.Header().Set("Content-Security-Policy", "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:")
		mux.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return server.URL + "/"
}
