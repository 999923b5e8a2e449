//go:build soak && unix

package apps

import (
	"testing"

	"architect-tool/test/kit"
)

// Cacti has no poller, and its devices are set not to be pinged. It is asked in SQL.
var cacti = App{"cacti", func(t testing.TB) Site {
	b := newBed(t)
	ask := b.mariadb("cacti")
	b.copyUnpacked(kit.Tool("cacti"), "usr/share/cacti/site")
	b.run("sh", "-ec", `rm -rf www/log www/cache www/rra www/include/config.php; mkdir www/log www/cache www/rra
		cp "$0" www/include`, here("testdata/cacti/config.php"))
	b.env = append(b.env, "APP_PASSWORD="+password)
	hash := b.ask("php", "-r", "echo password_hash($argv[1], PASSWORD_BCRYPT);", password)
	for _, sql := range []string{
		"source " + kit.Tool("cacti", "usr/share/cacti/conf_templates/cacti.sql"), "source " + here("testdata/cacti/seed.sql"),
		"UPDATE version SET cacti = '" + b.ask("cat", "www/include/cacti_version") + "'", "UPDATE user_auth SET password = '" + hash + "'",
	} {
		if problem := ask(sql); problem != "" {
			t.Fatalf("%.3000s", problem)
		}
	}
	b.servePHP(b.path("www"), false)
	return Site{
		URL:    b.origin,
		Pages:  pages(b.origin, "/host.php", "/sites.php", "/user_admin.php", "/user_group_admin.php", "/tree.php"),
		SignIn: login{b.origin + "/index.php", "#login_username", "#login_password", "#navigation"}.signIn,
		Ask:    ask,
	}
}}
