//go:build soak && unix

package apps

import (
	"fmt"
	"strings"
	"testing"
)

// Roundcube is asked in SQL for its contacts and settings, and for a path of Mailpit's API for the mail that it sent.
var roundcube = App{"roundcube", func(t testing.TB) Site {
	b := newBed(t)
	sent, smtpPort := startMailpit(t)
	b.env = append(b.env, "ROUNDCUBE_CONFIG_DIR="+b.dir, "SMTP_PORT="+smtpPort, "IMAP_PORT="+startIMAP(t, letters()))
	b.run("cp", "/etc/roundcube/defaults.inc.php", "/etc/roundcube/mimetypes.php", here("testdata/roundcube/config.inc.php"), ".")
	seed := `INSERT INTO users (username, mail_host) VALUES ('admin', '127.0.0.1');
		INSERT INTO identities (user_id, standard, name, email) VALUES (1, 1, 'Ada Admin', 'admin@example.com');`
	for _, person := range people {
		first, last, _ := strings.Cut(person, " ")
		seed += fmt.Sprintf(`INSERT INTO contacts (user_id, name, email, firstname, surname, words)
			VALUES (1, '%s', '%s', '%s', '%s', lower('%[1]s %[2]s'));`, person, mailbox(person), first, last)
	}
	b.run("sqlite3", "roundcube.db", "PRAGMA synchronous = OFF", ".read /usr/share/roundcube/SQL/sqlite.initial.sql", seed)
	b.servePHP("/var/lib/roundcube/public_html", true)
	return Site{
		URL: b.origin,
		Pages: pages(b.origin+"/?_task=", "mail", "mail&_action=compose", "mail&_action=show&_mbox=INBOX&_uid=3", "addressbook",
			"settings&_action=preferences", "settings&_action=folders", "settings&_action=identities"),
		SignIn: login{b.origin + "/?_task=mail", "#rcmloginuser", "#rcmloginpwd", "#messagelist"}.signIn,
		Ask: func(query string) string {
			if strings.HasPrefix(query, "/") {
				return sent.get(query)
			}
			return b.sqlite("roundcube.db")(query)
		},
	}
}}
