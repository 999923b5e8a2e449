//go:build soak && unix

package apps

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"architect-tool/test/kit"
)

// Actual keeps its budget in the browser, so it is asked there: for an expression in its own query language.
var actual = App{"actual", func(t testing.TB) Site {
	root := here("node_modules/@actual-app/web/build")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cross-Origin-Opener-Policy", "same-origin")
		w.Header().Set("Cross-Origin-Embedder-Policy", "require-corp")
		if _, err := os.Stat(filepath.Join(root, r.URL.Path)); err != nil {
			r.URL.Path = "/"
		}
		http.FileServer(http.Dir(root)).ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	var owner kit.Caller
	signIn := func(c kit.Caller) {
		owner = c
		visit(c, server.URL)
		for _, button := range []string{"Start budgeting", "Close"} {
			waitFor(c, `role=button[name="`+button+`"]`)
			c.Click(`role=button[name="` + button + `"]`)
		}
	}
	ask := func(query string) string {
		return owner.Do("evaluate", kit.P{"expr": "async () => (await $query(" + query + ")).data"}).Text
	}
	return Site{URL: server.URL, Pages: pages(server.URL, "/budget", "/accounts", "/payees", "/schedules"), SignIn: signIn, Ask: ask}
}}
