//go:build soak && unix

package apps

import (
	"testing"

	"architect-tool/test/kit"
)

// Syncthing has no sign-in, and neither looks for other devices nor listens for them. It is asked in SQL, over a table of its folders.
var syncthing = App{"syncthing", func(t testing.TB) Site {
	b := newBed(t)
	b.run("cp", here("testdata/syncthing/config.xml"), ".")
	b.serve(b.port, kit.Tool("syncthing", "usr/bin/syncthing"), "serve", "--home", b.dir, "--gui-address", b.origin,
		"--no-browser", "--no-upgrade", "--no-restart", "--no-default-folder")
	return Site{
		URL:   b.origin,
		Pages: pages(b.origin, "/"),
		SignIn: func(c kit.Caller) {
			visit(c, b.origin)
			waitFor(c, "text=Invoices")
		},
		Ask: func(sql string) string {
			b.write("folders.json", b.ask(kit.Tool("syncthing", "usr/bin/syncthing"), "cli", "--gui-address", "127.0.0.1:"+b.port,
				"--gui-apikey", password, "config", "dump-json"))
			return b.ask("sqlite3", ":memory:",
				"WITH folders AS (SELECT value AS folder FROM json_each(CAST(readfile('folders.json') AS TEXT), '$.folders')) "+sql)
		},
	}
}}
