package replay

import (
	"testing"

	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/engine"
)

func TestWhatBecameOfARow(t *testing.T) {
	post := func(url string, status int, body string) engine.Request {
		return engine.Request{Method: "POST", Type: "fetch", URL: url, Status: status, RequestBody: body}
	}
	const page, save, counter = "https://app.shop.test/", "https://api.shop.test/save", "https://counter.test/hit"
	blocked := engine.Request{Method: "POST", Type: "fetch", URL: counter, Error: "net::ERR_BLOCKED_BY_CLIENT"}
	byForm := engine.Request{Method: "GET", Type: "document", URL: page + "save?name=Ada", Status: 200}
	for name, c := range map[string]struct {
		sent             []engine.Request
		lost, turnedDown bool
	}{
		"refused":                     {sent: []engine.Request{post(save, 422, ""), blocked}, turnedDown: true},
		"stored":                      {sent: []engine.Request{post(save, 200, ""), post(save, 422, "")}},
		"only a counter is refused":   {sent: []engine.Request{blocked, post(counter, 403, "")}},
		"stored by a form with GET":   {sent: []engine.Request{byForm, post(save, 403, "")}},
		"unanswered":                  {sent: []engine.Request{post(save, 0, "")}, lost: true},
		"unanswered on another host":  {sent: []engine.Request{post("https://base.test/", 0, "name=Ada+King")}, lost: true},
		"a counter has given no word": {sent: []engine.Request{post(counter, 0, "seen=1")}},
	} {
		lost, turnedDown := lostAnAnswer(c.sent, page, workflow.Values{"name": "Ada King", "count": "1"}), wasTurnedDown(c.sent, page)
		if lost != c.lost || turnedDown != c.turnedDown {
			t.Errorf("%s: lost %v, and turned down %v", name, lost, turnedDown)
		}
	}
}
