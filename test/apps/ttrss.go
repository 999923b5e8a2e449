//go:build soak && unix

package apps

import (
	"testing"

	"architect-tool/test/kit"
)

// Tiny Tiny RSS has its articles from the seed, fetches none, and is asked in SQL.
var ttrss = App{"ttrss", func(t testing.TB) Site {
	b := newBed(t)
	ask := b.mariadb("ttrss")
	b.copyUnpacked(kit.Tool("ttrss"), "usr/share/tt-rss/www")
	b.run("cp", here("testdata/ttrss/config.php"), "www")
	// The bed's PHP runs as whoever runs the test, and that may be root.
	b.run("sh", "-ec", `mkdir -p www/feed-icons cache/images cache/upload cache/export cache/feeds
		sed -i 's/posix_getuid() == 0/false/' www/include/sanity_check.php`)
	b.env = append(b.env, "APP_PASSWORD="+password)
	for _, sql := range []string{
		"source " + kit.Tool("ttrss", "usr/share/tt-rss/schema/ttrss_schema_mysql.sql"), "source " + here("testdata/ttrss/seed.sql"),
		"UPDATE ttrss_users SET pwd_hash = CONCAT('SHA1:', SHA1('" + password + "'))",
	} {
		if problem := ask(sql); problem != "" {
			t.Fatalf("%.3000s", problem)
		}
	}
	b.servePHP(b.path("www"), false)
	return Site{
		URL:    b.origin,
		Pages:  pages(b.origin, "/", "/prefs.php"),
		SignIn: login{b.origin + "/", "#login", "[name=password]", "#feeds-holder"}.signIn,
		Ask:    ask,
	}
}}
