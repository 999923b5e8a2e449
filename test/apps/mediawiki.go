//go:build soak && unix

package apps

import (
	"strings"
	"testing"

	"architect-tool/test/kit"
)

// MediaWiki is in French, and is asked in SQL.
var mediawiki = App{"mediawiki", func(t testing.TB) Site {
	b := newBed(t)
	b.run("cp", "-r", kit.Tool("mediawiki", "usr/share/mediawiki"), "www")
	b.run("sh", "-ec", "cd www; rm -r LocalSettings.php config images extensions mw-config; mkdir images; mv extensions-core extensions")
	b.run("php", "www/maintenance/install.php", "--dbtype=sqlite", "--dbpath="+b.dir, "--dbname=wiki", "--lang=fr", "--server="+b.origin,
		"--scriptpath=", "--pass="+password, "--skins=Vector", "--extensions=WikiEditor", "Bureau", "admin")
	b.write("www/LocalSettings.php", b.read("www/LocalSettings.php")+"\nrequire '"+here("testdata/mediawiki/settings.php")+"';\n")
	var files []string
	for _, topic := range strings.Fields("Cantine Parking Congés Imprimantes Visiteurs Formation Voyages Badges") {
		b.write(topic+".txt", "== À savoir ==\nVoir aussi [[Accueil]].\n")
		files = append(files, topic+".txt")
	}
	b.run("php", append([]string{"www/maintenance/importTextFiles.php", "--user=admin"}, files...)...)
	b.servePHP(b.path("www"), false)
	return Site{
		URL:    b.origin,
		Pages:  pages(b.origin+"/index.php?title=", "Cantine", "Cantine&action=edit", "Special:Preferences", "Special:AllPages"),
		SignIn: login{b.origin + "/index.php?title=Special:UserLogin", "#wpName1", "#wpPassword1", "#pt-logout"}.signIn,
		Ask:    func(sql string) string { return b.ask("sqlite3", "-readonly", "wiki.sqlite", sql) },
	}
}}
