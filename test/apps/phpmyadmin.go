//go:build soak && unix

package apps

import (
	"strings"
	"testing"
)

// phpMyAdmin is asked in SQL, in the database shop.
var phpmyadmin = App{"phpmyadmin", func(t testing.TB) Site {
	b := newBed(t)
	ask := b.mariadb("shop")
	if problem := ask("source " + here("testdata/phpmyadmin/shop.sql")); problem != "" {
		t.Fatal(problem)
	}
	// Debian fixes where the settings are, so a copy is pointed at others.
	b.run("cp", "-rL", "/usr/share/phpmyadmin", "www")
	b.run("cp", here("testdata/phpmyadmin/config.inc.php"), ".")
	const paths = "www/libraries/vendor_config.php"
	b.write(paths, strings.NewReplacer("/etc/phpmyadmin", b.dir, "/var/lib/phpmyadmin", b.dir).Replace(b.read(paths)))
	b.servePHP(b.path("www"), false)
	return Site{
		URL: b.origin,
		Pages: pages(b.origin+"/index.php?db=shop&route=", "/database/structure", "/sql&table=products", "/table/change&table=orders",
			"/database/sql", "/table/search&table=orders", "/table/structure&table=products", "/database/export",
			"/preferences/main-panel"),
		SignIn: login{b.origin + "/index.php", "#input_username", "#input_password", "#pma_navigation"}.signIn,
		Ask:    ask,
	}
}}
