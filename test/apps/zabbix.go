//go:build soak && unix

package apps

import (
	"testing"

	"architect-tool/test/kit"
)

// Zabbix is its frontend alone, with no server to watch any host, and is asked in SQL.
var zabbix = App{"zabbix", func(t testing.TB) Site {
	b := newBed(t)
	ask := b.mariadb("zabbix")
	b.run("cp", "-r", kit.Tool("zabbix", "usr/share/zabbix"), "www")
	b.run("cp", here("testdata/zabbix/zabbix.conf.php"), ".")
	// Its data is cut where the templates begin, which are slow to load. It wants a locale by the name of its language.
	b.run("sh", "-ec", `rm -r www/local; sed -i "s|/etc/zabbix|$APP_DIR|" www/include/classes/core/CConfigFile.php
		{ zcat "$0/schema.sql.gz"; zcat "$0/data.sql.gz" | sed '/^INSERT INTO .hosts. /Q'; echo 'COMMIT;'; } >schema.sql
		mkdir locales; ln -s /usr/lib/locale/C.utf8 locales/en_US.utf8`, kit.Tool("zabbix", "usr/share/zabbix-server-mysql"))
	b.env = append(b.env, "LOCPATH="+b.path("locales"), "APP_PASSWORD="+password)
	hash := b.ask("php", "-r", "echo password_hash($argv[1], PASSWORD_BCRYPT);", password)
	for _, sql := range []string{
		"ALTER DATABASE zabbix COLLATE utf8mb4_bin", "source schema.sql", "source " + here("testdata/zabbix/seed.sql"),
		"UPDATE users SET passwd = '" + hash + "'",
	} {
		if problem := ask(sql); problem != "" {
			t.Fatalf("%.3000s", problem)
		}
	}
	b.servePHP(b.path("www"), false)
	return Site{
		URL:    b.origin,
		Pages:  pages(b.origin, "/zabbix.php?action=host.list", "/zabbix.php?action=user.list", "/maintenance.php", "/hostgroups.php"),
		SignIn: login{b.origin + "/index.php", "#name", "#password", ".menu-main"}.signIn,
		Ask:    ask,
	}
}}
