//go:build soak && unix

package apps

import (
	"testing"

	"architect-tool/test/kit"
)

// Shaarli is in French. It has no database, so it is asked in SQL over a table of its links that is made for each query.
var shaarli = App{"shaarli", func(t testing.TB) Site {
	b := newBed(t)
	b.copyUnpacked(kit.Tool("shaarli"), "usr/share/shaarli")
	b.run("sh", "-ec", `mkdir data tmp cache pagecache
		sed -i "s|/usr/share/shaarli|$APP_DIR/www|; s|/var/[a-z]*/shaarli|$APP_DIR|" www/*.php www/application/config/ConfigManager.php`)
	// It asks each new link for its title, and is told that there is no answer.
	b.write("www/init.php", b.read("www/init.php")+"\nif (!function_exists('curl_exec')) { function curl_exec() { return false; } }\n")
	b.run("php", here("testdata/shaarli/seed.php"), password)
	b.servePHP(b.path("www"), false)
	return Site{
		URL:    b.origin,
		Pages:  pages(b.origin, "/", "/admin/add-shaare", "/admin/tags", "/tags/list", "/admin/configure"),
		SignIn: login{b.origin + "/login", "#login-form [name=login]", "#login-form [name=password]", "#shaarli-menu-shaare"}.signIn,
		Ask:    func(sql string) string { return b.ask("php", here("testdata/shaarli/ask.php"), sql) },
	}
}}
