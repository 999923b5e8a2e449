//go:build soak && unix

package apps

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"architect-tool/test/kit"
)

// Gitea is asked in SQL.
var gitea = App{"gitea", func(t testing.TB) Site {
	b := newBed(t)
	b.write("app.ini", strings.NewReplacer("APP_DIR", b.dir, "APP_PORT", b.port).Replace(b.ask("cat", here("testdata/gitea/app.ini"))))
	program := b.unprivileged(kit.Tool("bin", "gitea"), "--work-path", b.dir, "--config", b.path("app.ini"))
	b.serve(b.port, program[0], append(program[1:], "web")...)
	for _, user := range []string{"admin", "maria", "noor"} {
		b.run(program[0], append(program[1:], "admin", "user", "create", "--admin", "--must-change-password=false",
			"--username", user, "--email", user+"@example.com", "--password", password)...)
	}
	b.authorization = "Basic " + base64.StdEncoding.EncodeToString([]byte("admin:"+password))
	b.send(http.MethodPost, "/api/v1/user/repos", `{"name": "office", "auto_init": true}`)
	for _, label := range []string{"Urgent", "Facilities", "Finance", "Travel"} {
		b.send(http.MethodPost, "/api/v1/repos/admin/office/labels", fmt.Sprintf(`{"name": %q, "color": "#207de5"}`, label))
	}
	for _, thing := range []string{"printer", "kettle", "window", "carpet"} {
		for _, deed := range []string{"Replace the", "Insure the", "Clean the"} {
			b.send(http.MethodPost, "/api/v1/repos/admin/office/issues", fmt.Sprintf(`{"title": "%s %s", "body": "On floor two."}`, deed, thing))
		}
	}
	return Site{
		URL:    b.origin,
		Pages:  pages(b.origin+"/admin/office", "", "/issues", "/issues/3", "/issues/new", "/labels", "/milestones/new"),
		SignIn: login{b.origin + "/user/login", "#user_name", "#password", ".dashboard"}.signIn,
		Ask:    func(sql string) string { return b.ask("sqlite3", "-readonly", "data/gitea.db", sql) },
	}
}}
