//go:build soak && unix

package apps

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"architect-tool/test/kit"
)

// mariadb starts a private server with one database, and gives a way to query that.
// Its user admin has every right in the database, and none over files or the server.
func (b *bed) mariadb(database string) (ask func(sql string) string) {
	b.t.Helper()
	socket := b.path("db.sock")
	options := []string{"--no-defaults", "--datadir=" + b.path("db"), "--innodb-log-file-size=4M", "--innodb-flush-log-at-trx-commit=0"}
	b.run("mariadb-install-db", append(options, "--auth-root-authentication-method=normal", "--skip-test-db", "--skip-name-resolve")...)
	b.serve(socket, "/usr/sbin/mariadbd", append(options, "--socket="+socket, "--user=root", "--skip-networking", "--local-infile=0",
		"--secure-file-priv="+b.dir, "--character-set-server=utf8mb4")...)
	client := []string{"--no-defaults", "--socket=" + socket, "--user=root", "--skip-column-names", "--raw"}
	b.run("mariadb", append(client, "-e", fmt.Sprintf("CREATE DATABASE %s; GRANT ALL ON %[1]s.* TO admin@localhost IDENTIFIED BY '%s'",
		database, password))...)
	return func(sql string) string { return b.ask("mariadb", append(client, "-e", sql, database)...) }
}

func (b *bed) sqlite(file string) (ask func(sql string) string) {
	return func(sql string) string { return b.ask("sqlite3", "-cmd", ".timeout 5000", b.path(file), sql) }
}

// seeded puts a database that is slow to make in the bed. A copy is kept in .tools for as long as the script and the app stay the same.
func (b *bed) seeded(file, script, app string, seed func()) {
	b.t.Helper()
	source, err := os.ReadFile(script)
	must(b.t, err)
	installed, err := os.Stat(app)
	must(b.t, err)
	kept := kit.Tool("seeded", fmt.Sprintf("%.8x-%s", sha256.Sum256(fmt.Append(source, installed.ModTime().Unix())), file))
	if _, err := os.Stat(kept); err == nil {
		b.run("cp", kept, file)
		return
	}
	seed()
	must(b.t, os.MkdirAll(filepath.Dir(kept), 0o755))
	b.run("cp", file, kept+b.port)
	must(b.t, os.Rename(kept+b.port, kept))
}
