//go:build soak && unix

package apps

import (
	"testing"

	"architect-tool/test/kit"
)

// PostfixAdmin has no mail server behind it, and is asked in SQL.
var postfixadmin = App{"postfixadmin", func(t testing.TB) Site {
	b := newBed(t)
	ask := b.sqlite("mail.db")
	b.copyUnpacked(kit.Tool("postfixadmin"), "usr/share/postfixadmin")
	b.run("cp", kit.Tool("postfixadmin", "etc/postfixadmin/config.inc.php"), here("testdata/postfixadmin/config.local.php"), "www")
	b.write("www/dbconfig.inc.php", "<?php\n[$dbtype, $dbname, $dbuser, $dbpass] = ['sqlite', '"+b.path("mail.db")+"', '', ''];\n")
	b.run("sh", "-ec", "touch mail.db; mkdir www/templates_c; cd www/public; php upgrade.php")
	hash := b.ask("php", "-r", "echo password_hash($argv[1], PASSWORD_BCRYPT);", password)
	for _, sql := range []string{".read " + here("testdata/postfixadmin/seed.sql"), "UPDATE admin SET password = '" + hash + "'"} {
		if problem := ask(sql); problem != "" {
			t.Fatal(problem)
		}
	}
	b.servePHP(b.path("www/public"), false)
	return Site{
		URL:    b.origin,
		Pages:  pages(b.origin, "/main.php", "/list-virtual.php", "/list.php?table=domain", "/edit.php?table=mailbox"),
		SignIn: login{b.origin + "/login.php", "#fUsername", "#fPassword", "#main_menu"}.signIn,
		Ask:    ask,
	}
}}
