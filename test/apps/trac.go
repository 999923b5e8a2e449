//go:build soak && unix

package apps

import (
	"testing"

	"architect-tool/test/kit"
)

// Trac has no sign-in, sends no mail, and is asked in SQL.
var trac = App{"trac", func(t testing.TB) Site {
	b := newBed(t)
	b.env = append(b.env, "PYTHONPATH="+kit.Tool("trac@trixie", "usr/lib/python3/dist-packages"))
	b.serve(b.port, "/usr/bin/python3", here("testdata/trac/serve.py"))
	return Site{
		URL:   b.origin,
		Pages: pages(b.origin, "/report/1", "/newticket", "/roadmap", "/admin/ticket/components"),
		SignIn: func(c kit.Caller) {
			visit(c, b.origin+"/roadmap")
			waitFor(c, "text=Office move")
		},
		Ask: b.sqlite("project/db/trac.db"),
	}
}}
