package gateway_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"architect-tool/action"
	"architect-tool/gateway"
	"architect-tool/test/kit"
)

// do runs an action as a token's holder, and gives the reply whatever it is.
func (d *door) do(token, name string, params P) string {
	return d.try("POST /execute", encode(P{"action": name, "params": params}), bearer(token)).body
}

func TestATokenReachesNoOtherSessionsFiles(t *testing.T) {
	d := open(t, gateway.Options{})
	token := d.issue("filer", nil)
	pathOf := regexp.MustCompile(`"path":"([^"]+)"`)
	private := pathOf.FindStringSubmatch(string(d.person.Do("create_doc", P{"name": "diary", "content": "Dear diary"}).Result))[1]
	own := pathOf.FindStringSubmatch(d.do(token, "create_doc", P{"name": "diary", "content": "Mine"}))[1]
	for name, params := range map[string]P{"plan": {"file": private}, "screenshot": {"output": private}, "dispatch": {"script": "any", "items_file": private}} {
		if got := d.do(token, name, params); !strings.Contains(got, "not this connection's") {
			t.Errorf("%s: %s", name, got)
		}
	}
	for _, output := range []string{own + ".png", "loose.png", "shots/a.png", "person/a.png"} {
		if got := d.do(token, "screenshot", P{"output": output}); !strings.Contains(got, "Saved to") {
			t.Errorf("%s: %s", output, got)
		}
	}
	if entries, _ := os.ReadDir(shared.Path("media", "person")); len(entries) != 1 {
		t.Error("the person's folder holds", entries)
	}
}

func TestRevokingClearsAwayPausedRunsAndTabs(t *testing.T) {
	d, site := open(t, gateway.Options{}), kit.NewSite(t, map[string]string{"/left": "Left", "/kept": "Kept"})
	token := d.issue("leaver", nil)
	d.person.Go(site.URL + "/kept")
	visit := P{"action": "navigate", "params": P{"url": site.URL + "/left"}}
	d.do(token, "navigate", P{"url": site.URL + "/left"})
	id := regexp.MustCompile(`"run_id":"(\w+)"`).FindStringSubmatch(d.do(token, "run_tasks", P{"tasks": []P{visit, visit}, "limit": 1}))[1]
	d.person.Do("sessions", nil).Has(site.URL + "/left")
	d.person.Do("tokens_revoke", P{"id": "leaver"})
	d.person.Fail(action.Stopped, "run_status", P{"run_id": id}).Has("revoked")
	d.person.Do("sessions", nil).Has(site.URL + "/kept").Lacks(site.URL + "/left")
}
