//go:build soak && unix

package apps

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"architect-tool/test/kit"
)

// PocketBase is asked in SQL.
var pocketbase = App{"pocketbase", func(t testing.TB) Site {
	b, program := newBed(t), kit.Tool("pocketbase", "base")
	b.run(program, "superuser", "upsert", "admin@example.com", password, "--dir", b.path("data"), "--automigrate=false")
	b.serve(b.port, program, "serve", "--http", "127.0.0.1:"+b.port, "--dir", b.path("data"), "--automigrate=false")
	var session struct{ Token string }
	must(t, json.Unmarshal([]byte(b.send(http.MethodPost, "/api/collections/_superusers/auth-with-password",
		fmt.Sprintf(`{"identity": "admin@example.com", "password": %q}`, password))), &session))
	b.authorization = session.Token
	b.send(http.MethodPost, "/api/collections", `{"name": "suppliers", "fields": [{"name": "name", "type": "text", "required": true},
		{"name": "town", "type": "text"}, {"name": "terms", "type": "select", "values": ["Prepaid", "Monthly", "Yearly"]},
		{"name": "credit", "type": "number", "max": 9000}, {"name": "active", "type": "bool"}]}`)
	for i, name := range strings.Split("Hill Bakery,Maple Dairy,Oak Mill,River Press,Stone Works,Fern Florist,Lake Laundry,Elm Joinery", ",") {
		b.send(http.MethodPost, "/api/collections/suppliers/records", fmt.Sprintf(`{"name": %q, "town": "Leeds", "credit": %d}`, name, 100*i))
	}
	signIn := func(c kit.Caller) {
		visit(c, b.origin+"/_/#/login")
		c.Type("[type=email]", "admin@example.com")
		c.Do("type", kit.P{"selector": "[type=password]", "text": password, "submit": true})
		waitFor(c, "text=suppliers")
	}
	return Site{
		URL:    b.origin,
		Pages:  pages(b.origin+"/_/#/", "collections?collection=suppliers", "logs"),
		SignIn: signIn,
		Ask:    func(sql string) string { return b.ask("sqlite3", "-readonly", "data/data.db", sql) },
	}
}}
