//go:build soak && unix

package apps

import (
	"fmt"
	"strings"
	"testing"

	"architect-tool/test/kit"
)

// Node-RED is in German, and is asked in SQL over the flows that have been deployed: a table nodes (id, type, name, flow, json).
var nodered = App{"nodered", func(t testing.TB) Site {
	b := newBed(t)
	var flows []string
	for _, name := range strings.Fields("Einkauf Versand Empfang Lager Kantine Archiv") {
		flows = append(flows, fmt.Sprintf(`{"id": "%[2]s", "type": "tab", "label": "%[1]s"},
			{"id": "%[2]s-1", "z": "%[2]s", "type": "inject", "name": "Start", "x": 110, "y": 60, "wires": [["%[2]s-2"]],
				"props": [{"p": "payload"}], "payload": "", "payloadType": "date", "repeat": "", "crontab": "", "onceDelay": 0.1},
			{"id": "%[2]s-2", "z": "%[2]s", "type": "delay", "name": "Frist %[1]s", "x": 300, "y": 60, "wires": [[]], "outputs": 1,
				"pauseType": "delay", "timeout": "5", "timeoutUnits": "seconds", "rate": "1", "nbRateUnits": "1", "rateUnits": "second",
				"randomFirst": "1", "randomLast": "5", "randomUnits": "seconds"}`, name, fmt.Sprint("f", len(flows))))
	}
	b.write("flows.json", "["+strings.Join(flows, ",")+"]")
	b.run("cp", here("testdata/nodered/settings.cjs"), ".")
	b.serve(b.port, "node", here("node_modules/node-red/red.js"), "--no-telemetry", "--userDir", b.dir,
		"--settings", b.path("settings.cjs"))
	signIn := func(c kit.Caller) {
		visit(c, b.origin)
		c.Do("evaluate", kit.P{"expr": "localStorage.setItem('editor-language', 'de')"})
		waitFor(c, ".red-ui-flow-node")
	}
	const nodes = "WITH nodes AS (SELECT value ->> 'id' id, value ->> 'type' type, coalesce(value ->> 'label', value ->> 'name') name, " +
		"value ->> 'z' flow, value json FROM json_each(CAST(readfile('flows.json') AS TEXT))) "
	ask := func(sql string) string { return b.ask("sqlite3", ":memory:", nodes+sql) }
	return Site{URL: b.origin, Pages: pages(b.origin, "/"), SignIn: signIn, Ask: ask}
}}
