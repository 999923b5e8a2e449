//go:build soak && unix

package apps

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"testing"

	"architect-tool/test/kit"
)

// Deluge has made-up torrents with no tracker, and looks for no peers. It is asked in SQL, over tables of its torrents and labels.
var deluge = App{"deluge", func(t testing.TB) Site {
	b, daemon := newBed(t), kit.FreePort(t)
	b.env = append(b.env, "PYTHONPATH="+kit.Tool("deluge@trixie", "usr/lib/python3/dist-packages"), "APP_PASSWORD="+password)
	b.run("/usr/bin/python3", here("testdata/deluge/configure.py"), daemon, kit.FreePort(t))
	b.serve(daemon, kit.Tool("deluge@trixie", "usr/bin/deluged"), "-d", "-c", b.dir, "--ui-interface", "127.0.0.1")
	b.serve(b.port, kit.Tool("deluge@trixie", "usr/bin/deluge-web"), "-d", "-c", b.dir, "-i", "127.0.0.1", "-p", b.port)
	call := func(method, params string) string {
		return b.ask("curl", "-sS", "--compressed", "-b", "cookies", "-c", "cookies", b.origin+"/json",
			"--json", fmt.Sprintf(`{"id": 1, "method": %q, "params": [%s]}`, method, params))
	}
	call("auth.login", `"`+password+`"`)
	call("web.connect", `"bed"`)
	for _, name := range []string{
		"Annual report", "Brand photos", "Board recordings", "Floor plans", "Safety videos", "Survey data",
		"Old catalogue", "Spring flyer", "Trial footage",
	} {
		call("core.add_torrent_magnet", fmt.Sprintf(`"magnet:?xt=urn:btih:%.20x&dn=%s", {}`, sha256.Sum256([]byte(name)), url.QueryEscape(name)))
	}
	return Site{
		URL:   b.origin,
		Pages: pages(b.origin, "/"),
		SignIn: func(c kit.Caller) {
			visit(c, b.origin)
			c.Do("evaluate", kit.P{"expr": fmt.Sprintf(`() => new Promise(done => Ext.Ajax.request({
				url: 'json', jsonData: {id: 1, method: 'auth.login', params: [%q]}, callback: () => done(),
			}))`, password)})
			visit(c, b.origin)
			waitFor(c, "text=Annual report")
		},
		Ask: func(sql string) string {
			b.write("torrents.json", call("core.get_torrents_status", `{}, ["name", "state", "max_download_speed", "max_connections"]`))
			b.write("labels.json", call("label.get_labels", ""))
			return b.ask("sqlite3", ":memory:",
				"WITH torrents AS (SELECT value AS torrent FROM json_each(CAST(readfile('torrents.json') AS TEXT), '$.result')), "+
					"labels AS (SELECT value AS label FROM json_each(CAST(readfile('labels.json') AS TEXT), '$.result')) "+sql)
		},
	}
}}
