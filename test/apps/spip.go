//go:build soak && unix

package apps

import (
	"testing"

	"architect-tool/test/kit"
)

// SPIP is in French, runs no periodic jobs, and is asked in SQL.
var spip = App{"spip", func(t testing.TB) Site {
	b := newBed(t)
	b.run("sh", "-ec", `cp -r "$0/usr/share" share; cd share/spip
		find . -xtype l -delete; mkdir -p tmp local IMG config/bases; cp "$1" config
		grep -rl /usr/share/ vendor ../php | xargs sed -i "s|/usr/share/|$APP_DIR/share/|"
		ln -s share/spip "$APP_DIR/www"`, kit.Tool("spip@trixie"), here("testdata/spip/mes_options.php"))
	b.env = append(b.env, "APP_PASSWORD="+password)
	b.run("php", here("testdata/spip/seed.php"), "core")
	b.run("php", here("testdata/spip/seed.php"), "rest")
	b.servePHP(b.path("www"), false)
	return Site{
		URL:    b.origin,
		Pages:  pages(b.origin+"/ecrire/?exec=", "accueil", "articles", "auteurs", "rubriques"),
		SignIn: login{b.origin + "/ecrire/", "#var_login", "#password", "#bando_haut"}.signIn,
		Ask:    b.sqlite("www/config/bases/spip.sqlite"),
	}
}}
