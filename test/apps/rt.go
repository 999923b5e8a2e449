//go:build soak && unix

package apps

import (
	"testing"

	"architect-tool/test/kit"
)

// Request Tracker sends no mail, and is asked in SQL.
var rt = App{"rt", func(t testing.TB) Site {
	b, root, seed := newBed(t), kit.Tool("rt", "usr/share/request-tracker5"), here("testdata/rt/seed.pl")
	// Debian fixes where everything is, so a copy of the library is pointed at other places.
	b.run("sh", "-ec", `cp -r "$0/lib" .; mkdir etc mason_data session_data; cp "$1" etc
		sed -i "s|'/usr/share/request-tracker5|'$0|; s|/var/[a-z]*/request-tracker5|$APP_DIR|; s|'/etc/request-tracker5|'$APP_DIR/etc|" \
			lib/RT/Generated.pm`, root, here("testdata/rt/RT_SiteConfig.pm"))
	b.env = append(b.env, "PERL5LIB="+b.path("lib"), "RT_SITE_CONFIG="+b.path("etc/RT_SiteConfig.pm"))
	b.seeded("rt.db", seed, kit.Tool("rt", "unpacked"), func() {
		b.run("perl", kit.Tool("rt", "usr/sbin/rt-setup-database-5"), "--action=init", "--dba-password=")
		b.run("perl", seed, password)
	})
	b.serve(b.port, "perl", root+"/libexec/rt-server", "--host", "127.0.0.1", "--port", b.port, "--max-workers", "4")
	return Site{
		URL:    b.origin,
		Pages:  pages(b.origin, "/", "/Ticket/Display.html?id=1", "/Ticket/Create.html?Queue=1", "/Search/Build.html", "/Admin/Users/"),
		SignIn: login{b.origin + "/", "#user", "[name=pass]", "#simple-search"}.signIn,
		Ask:    b.sqlite("rt.db"),
	}
}}
