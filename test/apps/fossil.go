//go:build soak && unix

package apps

import (
	"testing"

	"architect-tool/test/kit"
)

// Fossil syncs with no other repository, and is asked in SQL.
var fossil = App{"fossil", func(t testing.TB) Site {
	b, program := newBed(t), kit.Tool("fossil", "usr/bin/fossil")
	b.env = append(b.env, "USER=admin", "APP_PASSWORD="+password)
	b.run("sh", "-e", here("testdata/fossil/seed.sh"), program)
	b.serve(b.port, program, "server", "--localhost", "--nojail", "--port", b.port, "office.fossil")
	return Site{
		URL:    b.origin,
		Pages:  pages(b.origin, "/ticket", "/rptview?rn=1", "/timeline", "/setup_ulist"),
		SignIn: login{b.origin + "/login", "#u", "#p", ".mainmenu a[href='/setup']"}.signIn,
		Ask:    b.sqlite("office.fossil"),
	}
}}
