//go:build soak && unix

package apps

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"architect-tool/test/kit"
)

// Verdaccio is asked for a path of its API, such as /date-tools.
var verdaccio = App{"verdaccio", func(t testing.TB) Site {
	b := newBed(t)
	b.run("cp", here("testdata/verdaccio/config.yaml"), ".")
	b.serve(b.port, "node", here("node_modules/verdaccio/bin/verdaccio"),
		"--config", b.path("config.yaml"), "--listen", "127.0.0.1:"+b.port)
	for _, subject := range []string{"date", "money", "colour", "address"} {
		for _, kind := range []string{"tools", "parser", "picker"} {
			b.publish(subject+"-"+kind, "1.0.0")
		}
	}
	b.publish("money-parser", "2.7.1")
	return Site{
		URL:    b.origin,
		Pages:  pages(b.origin, "/", "/-/web/detail/money-parser", "/-/web/detail/money-parser/v/1.0.0", "/-/web/detail/date-tools"),
		SignIn: func(kit.Caller) {}, // Anyone may do anything.
		Ask:    b.get,
	}
}}

func (b *bed) publish(name, version string) {
	b.t.Helper()
	file, readme := name+"-"+version+".tgz", "# "+name+"\n\nShared by the office's apps.\n\n```js\nimport '"+name+"';\n```\n"
	manifest := kit.P{"name": name, "version": version, "description": "Our " + strings.ReplaceAll(name, "-", " "), "readme": readme,
		"license": "MIT", "keywords": strings.Split(name, "-"), "author": kit.P{"name": people[0]},
		"dependencies": kit.P{"date-tools": "^1.0.0"}, "dist": kit.P{"tarball": b.origin + "/" + name + "/-/" + file}}
	b.write("package/README.md", readme)
	b.run("tar", "czf", file, "package")
	body, _ := json.Marshal(kit.P{"_id": name, "name": name, "readme": readme, "dist-tags": kit.P{"latest": version},
		"versions": kit.P{version: manifest}, "_attachments": kit.P{file: kit.P{"data": []byte(b.read(file))}}})
	if reply := b.send(http.MethodPut, "/"+name, string(body)); !strings.Contains(reply, `"success"`) {
		b.t.Fatal("Verdaccio refused a package:", reply)
	}
}
