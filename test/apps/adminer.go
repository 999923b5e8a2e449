//go:build soak && unix

package apps

import (
	"testing"

	"architect-tool/test/kit"
)

// Adminer is in German, and is asked in SQL, in the database buero.
var adminer = App{"adminer", func(t testing.TB) Site {
	b := newBed(t)
	ask := b.mariadb("buero")
	if problem := ask("source " + here("testdata/adminer/seed.sql")); problem != "" {
		t.Fatal(problem)
	}
	b.run("cp", "-r", kit.Tool("adminer", "usr/share/adminer"), here("testdata/adminer/www"), ".")
	b.servePHP(b.path("www"), false)
	return Site{
		URL:    b.origin,
		Pages:  pages(b.origin+"/?username=admin&db=buero", "", "&select=kunden", "&edit=rechnungen", "&table=inventar"),
		SignIn: login{b.origin + "/?username=admin&db=buero", "#username", "[name='auth[password]']", "#logout"}.signIn,
		Ask:    ask,
	}
}}
