//go:build soak && unix

package apps

import (
	"fmt"
	"strings"
	"testing"
)

// DokuWiki is asked for a file of its data folder, such as pages/start.txt.
var dokuwiki = App{"dokuwiki", func(t testing.TB) Site { return startDokuwiki(t, "") }}

func startDokuwiki(t testing.TB, root string) Site {
	b := newBed(t)
	b.run("cp", "-rL", root+"/usr/share/dokuwiki", "www")
	// Without Debian's preload, the settings and the data are beside the code. The plugins install code, or call other servers.
	b.run("sh", "-ec", `cd www; rm -f inc/preload.php install.php; mkdir conf data
		(cd "$0/etc/dokuwiki"; cp *.conf dokuwiki.php license.php mediameta.php manifest.json plugins.required.php "$APP_DIR/www/conf")
		(cd lib/plugins; rm -rf extension popularity authad authldap authpdo testing)
		cd data; mkdir attic cache index locks log media media_attic media_meta meta pages tmp`, root)
	b.run("cp", here("testdata/dokuwiki/local.protected.php"), "www/conf")
	b.write("www/conf/local.php", "<?php\n$conf['title'] = 'Office Handbook';\n")
	b.write("www/conf/acl.auth.php", "* @ALL 1\n* @user 8\n")
	hash := b.ask("php", "-r", "echo password_hash($argv[1], PASSWORD_BCRYPT);", password)
	b.write("www/conf/users.auth.php", "admin:"+hash+":Ada Admin:admin@example.com:admin,user\n"+
		"maria:!:Maria Silva:maria@example.com:user\n")
	start := "====== Office Handbook ======\n\n"
	for _, topic := range strings.Fields("Holidays Expenses Parking Printers Visitors Security Training Travel Kitchen Laptops Meetings") {
		start += "  * [[office:" + topic + "]]\n"
		b.write("www/data/pages/office/"+strings.ToLower(topic)+".txt",
			fmt.Sprintf("====== %s ======\n\nRead this **first**.\n\n===== Whom to ask =====\n\n^ Name ^ Room ^\n| Maria | 12 |\n", topic))
	}
	b.write("www/data/pages/start.txt", start)
	b.run("php", "www/bin/indexer.php", "-q")
	b.servePHP(b.path("www"), false)
	return Site{
		URL: b.origin,
		Pages: pages(b.origin+"/doku.php?", "id=start", "id=office:travel&do=edit", "do=search&q=Maria", "do=media",
			"do=admin&page=config", "do=admin&page=usermanager", "do=admin&page=acl"),
		SignIn: login{b.origin + "/doku.php?do=login", "[name=u]", "[name=p]", "li.action.logout"}.signIn,
		Ask:    func(file string) string { return b.read("www/data/" + file) },
	}
}
