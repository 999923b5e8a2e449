package daemon_test

import (
	"net/http"
	"strings"
	"testing"

	"architect-tool/action"
	"architect-tool/controlapi/client"
	"architect-tool/test/kit"
)

func TestAReadOnlyCallerChangesNothing(t *testing.T) {
	t.Parallel()
	site := kit.NewSite(t, map[string]string{"/": `<form action=/sent><button>Send</button></form>`})
	dir, person, agent := guarded(t)
	declareServers(t, dir, P{"other": P{"command": "no-such-program"}})
	reader := kit.NewCaller(t, client.Options{Home: dir, Session: "agent", Bound: true, ReadOnly: true})
	visit, click := P{"action": "navigate", "params": P{"url": site.URL}}, P{"action": "click", "params": P{"selector": "button"}}
	person.Do("save_workflow", P{"name": "look", "steps": []P{visit}})
	person.Do("save_workflow", P{"name": "send", "steps": []P{visit, click}})
	person.Do("save_workflow", P{"name": "stuck", "steps": []P{visit, {"action": "click", "params": P{"selector": "#missing"}}}})

	reader.Go(site.URL).Has("Send")
	reader.Do("batch", inBatch("get_page_text", nil)).Has("Send")
	reader.Do("run_workflow", P{"name": "look"})
	for name, params := range map[string]P{
		"click": {"selector": "button"}, "batch": {"steps": []P{click}}, "execute": click, "evaluate": {"expr": "1"},
		"run_workflow": {"name": "send"}, "dispatch": {"script": "send", "items": []P{{"vars": P{}}}}, "run_tasks": {"tasks": []P{{"steps": []P{visit, click}}}},
		"save_workflow": {"name": "new", "steps": []P{visit}}, "delete_workflow": {"name": "look"}, "get_workflow": {"name": "look", "path": "look.json"},
		"screenshot": {"output": "page.png"}, "confirm_interaction_mode": {"domain": "localhost", "mode": "cdp_only"}, "emergency_stop": nil, "other_tool": nil,
	} {
		reader.Fail(action.Forbidden, name, params).Has("read-only")
	}
	paused := kit.Result[struct {
		ID string `json:"run_id"`
	}](agent.Try("run_workflow", P{"name": "stuck", "timeout": "3s"}))
	reader.Fail(action.Forbidden, "resume_run", P{"run_id": paused.ID, "selector": "button"}).Has("may do more")
	kit.NewCaller(t, client.Options{Home: dir, Role: action.Owner, ReadOnly: true}).Fail(action.Forbidden, "set_policy", nil)
	if site.Hits("/sent") > 0 {
		t.Fatal("the form was sent")
	}
}

func TestACallersSitesStopEveryRouteBeforeItIsSent(t *testing.T) {
	t.Parallel()
	site := kit.NewSite(t, map[string]string{"/": `<a id=redirect href=/redirect>a</a> <a id=blank href="OTHER/out" target=_blank rel=noopener>b</a>
		<button id=hop onclick="window.open('/redirect')">c</button><button id=script onclick="setTimeout(() => location = 'OTHER/out', 50)">d</button>
		<button id=frame onclick="document.body.insertAdjacentHTML('beforeend', '<iframe src=OTHER/out></iframe>')">e</button>`})
	site.Handle("/redirect", http.RedirectHandler(site.Other+"/out", http.StatusFound))
	dir, person, agent := guarded(t)
	limited := kit.NewCaller(t, client.Options{Home: dir, Session: "limited", Bound: true, Sites: []string{"127.0.0.1"}})
	for _, url := range []string{site.Other + "/out", site.URL + "/redirect"} {
		person.Do("save_workflow", P{"name": "away", "steps": []P{{"action": "navigate", "params": P{"url": url}}}})
		limited.Fail(action.Forbidden, "navigate", P{"url": url})
		limited.Fail(action.Forbidden, "batch", inBatch("tabs", P{"op": "new", "url": url}))
		if reply := limited.Try("run_workflow", P{"name": "away"}).Has("localhost is not among"); reply.Error == nil {
			t.Fatal("the run went through")
		}
	}
	limited.Fail(action.Forbidden, "confirm_interaction_mode", P{"domain": "localhost", "mode": "cdp_only"})
	limited.Go(site.URL)
	for _, id := range []string{"redirect", "blank", "hop", "script", "frame"} {
		told := limited.Try("click", P{"selector": "#" + id}).Text
		kit.Eventually(t, "the refusal of #"+id, func() bool {
			told += limited.Do("find", P{"query": "zebra"}).Text
			return strings.Contains(told, "localhost is not among")
		})
	}
	if site.Hits("/out") > 0 {
		t.Errorf("%d documents got out", site.Hits("/out"))
	}
	agent.Go(site.Other).Has("localhost")
}

func TestACallersSitesBoundWhatIsRememberedAndOtherServers(t *testing.T) {
	t.Parallel()
	site := kit.NewSite(t, map[string]string{"/": `<button>Pay the rent</button>`})
	dir, person, _ := guarded(t)
	declareServers(t, dir, P{"other": P{"command": "no-such-program"}})
	limited := kit.NewCaller(t, client.Options{Home: dir, Session: "limited", Sites: []string{"example.com"}})
	person.Go(site.URL)
	person.Do("click", P{"selector": "button", "intent": "settle up"})
	limited.Do("get_selector_cache", nil).Lacks("settle up")
	limited.Fail(action.NotFound, "forget_intent", P{"host": "127.0.0.1", "intent": "settle up"})
	person.Do("get_selector_cache", nil).Has("settle up")
	limited.Fail(action.Forbidden, "other_tool", nil).Has("limited to some sites")
}
