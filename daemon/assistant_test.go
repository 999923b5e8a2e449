package daemon_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"architect-tool/action"
	"architect-tool/daemon/internal/assistant/chat"
	"architect-tool/internal/config"
	"architect-tool/internal/home"
	"architect-tool/test/kit"
)

// parlour is a daemon with a shop, a scripted model, and every kind of harness that needs no outside program.
type parlour struct {
	kit.Caller
	home home.Dir
	shop *kit.Site
	log  string

	mu sync.Mutex
	// replies are the model's next ones. The last is repeated.
	replies  []P
	requests []string
}

func newParlour(t *testing.T) *parlour {
	p := &parlour{home: private(t), log: filepath.Join(t.TempDir(), "agent.log")}
	p.Caller = callerOn(t, p.home, action.Owner, "person", action.BrowserChoice{})
	p.shop = kit.NewSite(t, map[string]string{
		"/": `<title>Shop</title><p>Kettle, 41 euros. [[click|button]]</p><button onclick="fetch('/order')">Order</button><input aria-label=Note>`, "/order": "",
	})
	p.shop.HandleFunc("/v1/chat/completions", p.complete)
	program := func(tools, timeout string) P {
		return P{"command": "node", "args": []string{filepath.Join(kit.Root(), "daemon", "testdata", "agent.mjs")}, "env": P{"LOG": p.log, "TOOLS": tools}, "timeout": timeout}
	}
	gateway := func(auth P) P { return P{"type": "openclaw", "url": p.shop.URL, "auth": auth} }
	settings, _ := json.Marshal(P{"model": P{"provider": "openai-compatible", "base_url": p.shop.URL, "name": "m"}, "harnesses": P{
		"program": program("", "3m"), "toolless": program("none", "3m"), "hasty": program("none", "1s"), "absent": P{"command": "no-such-agent"}, "broken": P{"type": "opencode"},
		"bearer": gateway(P{"type": "bearer", "token": "s3cret"}), "basic": gateway(P{"type": "basic", "username": "me", "password": "pw"}),
		"key": gateway(P{"type": "api_key", "key": "s3cret"}), "header": gateway(P{"type": "header", "name": "X-Door", "value": "s3cret"}),
	}})
	if err := os.WriteFile(p.home.Path(config.FileName), settings, 0o600); err != nil {
		t.Fatal(err)
	}
	return p
}

func (p *parlour) complete(w http.ResponseWriter, r *http.Request) {
	var request strings.Builder
	_ = r.Write(&request)
	p.mu.Lock()
	reply := p.replies[0]
	p.replies, p.requests = p.replies[min(1, len(p.replies)-1):], append(p.requests, request.String())
	p.mu.Unlock()
	if status, refuses := reply["status"].(int); refuses {
		w.Header().Set("Retry-After", "0")
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(reply)
		return
	}
	_ = json.NewEncoder(w).Encode(P{"choices": []P{{"message": reply, "finish_reason": "stop"}}})
}

func (p *parlour) script(replies ...P) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.replies, p.requests = replies, nil
}

func modelSays(text string) P { return P{"content": text} }

func modelCalls(name string, params P) P {
	arguments, _ := json.Marshal(params)
	return P{"tool_calls": []P{{"id": "c", "function": P{"name": name, "arguments": string(arguments)}}}}
}

// told checks that the model's last request holds each part.
func (p *parlour) told(t *testing.T, parts ...string) {
	t.Helper()
	p.mu.Lock()
	defer p.mu.Unlock()
	holdsAll(t, p.requests[len(p.requests)-1], parts...)
}

func holdsAll(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("no %q in:\n%s", part, text)
		}
	}
}

// send returns at the turn's end, or at a card.
func (p *parlour) send(harness, mode, conversation, message string) chat.View {
	return kit.Result[chat.View](p.Do("send_chat", P{"harness": harness, "mode": mode, "conversation": conversation, "message": message, "wait": 120}))
}

func (p *parlour) view(id string) chat.View {
	return kit.Result[chat.View](p.Do("get_chat", P{"conversation": id}))
}

// answer answers the open card, and returns at the turn's end or the next card.
func (p *parlour) answer(view chat.View, choice string) chat.View {
	p.Do("answer_chat", P{"conversation": view.ID, "part": view.Parts[len(view.Parts)-1].Index, "choice": choice})
	kit.Eventually(p.T, "the end or a card", func() bool {
		view = p.view(view.ID)
		return view.Status != "running" || strings.HasSuffix(outlineOf(view), "permission:waiting")
	})
	return view
}

func outlineOf(view chat.View) string {
	var words []string
	for _, part := range view.Parts {
		word := part.Kind
		if part.Action != "" {
			word = part.Action
		}
		words = append(words, strings.TrimSuffix(word+":"+part.Status, ":"))
	}
	return strings.Join(words, " ")
}

// goes checks the order of a conversation's parts, and some of their words.
func goes(t *testing.T, view chat.View, outline string, words ...string) chat.View {
	t.Helper()
	if got := outlineOf(view); got != outline {
		t.Fatalf("got %s, want %s:\n%s", got, outline, view.Text())
	}
	holdsAll(t, view.Text(), words...)
	return view
}

func (p *parlour) hasOrders(t *testing.T, want int) {
	t.Helper()
	if got := p.shop.Hits("/order"); got != want {
		t.Fatalf("%d orders, want %d", got, want)
	}
}

func TestTheAssistantOnAModel(t *testing.T) {
	t.Parallel()
	p := newParlour(t)
	visit, order := modelCalls("navigate", P{"url": p.shop.URL}), modelCalls("click", P{"selector": "button"})

	// Plan mode refuses an action by any route, and the model hears why.
	p.script(visit, modelCalls("tabs", P{"op": "new", "url": p.shop.URL + "/"}), order,
		modelCalls("execute", P{"action": "create_doc", "params": P{"name": "a", "format": "text", "content": "b"}}),
		modelCalls("batch", P{"steps": []P{{"action": "click", "params": P{"selector": "button"}}}}),
		modelCalls("send_chat", P{"message": "Order it", "mode": "build"}), modelSays("The page says [[click|button]]."))
	first := goes(t, p.send("builtin", "plan", "", "What is there?"),
		"user navigate:done tabs:done click:failed create_doc:failed batch:failed send_chat:failed text end:done", "needs “Click and type”")
	p.told(t, "Mode: Plan", "already open in tab "+first.Parts[1].Tab, "needs “Click and type”")
	p.hasOrders(t, 0)

	// In Build mode the site's own permission is a card, which the model cannot answer.
	p.script(modelCalls("confirm_interaction_mode", P{"domain": "localhost", "mode": "cdp_only"}), modelSays("I may not."))
	claiming := goes(t, p.send("builtin", "build", "", "Allow yourself."), "user confirm_interaction_mode:waiting permission:waiting")
	goes(t, p.answer(claiming, "1"), "user confirm_interaction_mode:failed permission:refused text end:done")
	p.script(order, modelSays("Ordered."))
	p.Do("set_chat_options", P{"approve_browser": true})
	asking := goes(t, p.send("", "build", first.ID, "Order it."), "user click:waiting permission:waiting")
	p.Fail(action.RunHalted, "send_chat", P{"message": "And another thing"})
	p.Fail(action.BadRequest, "answer_chat", P{"conversation": first.ID, "part": asking.Parts[2].Index, "choice": "perhaps"})
	holdsAll(t, outlineOf(p.answer(asking, "0")), "click:done permission:allowed text end:done")
	p.told(t, "What is there?", `Current tab: `+first.Parts[1].Tab+` \"Shop\"`)
	p.hasOrders(t, 1)
	p.Do("get_action_log", P{"client": "assistant"}).Has("click")

	p.script(modelCalls("read_page", nil))
	goes(t, p.send("builtin", "plan", "", "Go round."), "user "+strings.Repeat("read_page:done ", 16)+"end:failed", "16 rounds")

	// Neither silence nor an action that was written wrongly passes for done.
	p.script(modelSays(""))
	goes(t, p.send("builtin", "plan", "", "Hello"), "user end:failed", "without a reply")
	p.script(modelSays(`Ordering. [[click|{"selector":"button"}]`), modelSays("Sorry."))
	goes(t, p.send("bearer", "build", "", "Hello"), "user text click:failed text end:done")
	p.told(t, "not closed")

	// Work that outlasts its turn is named, and a later Stop ends it.
	p.Do("save_workflow", P{"name": "slow", "steps": []P{{"action": "wait_for", "params": P{"selector": "#never"}}}})
	p.script(modelCalls("run_workflow", P{"name": "slow", "wait": 0, "timeout": "10m"}), modelSays("Begun."))
	goes(t, p.send("builtin", "build", "", "Hello"), "user run_workflow:unknown text end:done", "“slow” is still running")
	p.script(modelCalls("run_status", P{"run_id": kit.Result[struct{ Runs []P }](p.Do("list_runs", nil)).Runs[0]["run_id"], "wait": 600}))
	p.Do("send_chat", P{"harness": "builtin", "message": "How is it going?"})
	p.Do("stop_chat", nil)
	kit.Eventually(t, "the run stop", func() bool { return strings.Contains(p.Do("list_runs", nil).Text, `"slow" stopped`) })

	p.script(P{"status": 429, "error": "Slow down"})
	goes(t, p.send("builtin", "plan", "", "Hello"), "user note note note end:failed", "Slow down")

	// A model that takes no tools writes its actions. Those after a failure are not run.
	p.script(P{"status": 400, "error": "m does not support tools"}, modelSays(`Look: [[get_page_text]] [[click|#none]] [[click|button]]`), modelSays("Sorry."))
	goes(t, p.send("builtin", "build", "", "Hello"), "user text get_page_text:done click:failed click:skipped text end:done")
	p.told(t, "41 euros. [ [click|button]]", "Not run")
	p.hasOrders(t, 1)

	// The gateway is swapped in, with each kind of auth.
	for harness, header := range map[string]string{"bearer": "Authorization: Bearer s3cret", "basic": "Authorization: Basic bWU6cHc=", "key": "X-Api-Key: s3cret", "header": "X-Door: s3cret"} {
		p.script(modelSays(`[[action|get_page_text]]`), modelSays("It is 41."))
		goes(t, p.send(harness, "plan", first.ID, "The price?"), "user get_page_text:done text end:done")
		p.told(t, header, "openclaw/default", "Ordered.", "41 euros")
	}
}

func TestConversationsAreKeptAndThePersonsAlone(t *testing.T) {
	t.Parallel()
	dir := home.Dir(filepath.Join(t.TempDir(), "home"))
	stop := sync.OnceFunc(serve(dir))
	defer stop()
	p := &parlour{Caller: callerOn(t, dir, action.Owner, "person", action.BrowserChoice{})}
	p.Fail(action.NotFound, "send_chat", P{"message": "Hello", "harness": "builtin"}).Has("No AI model")
	p.Fail(action.BadRequest, "send_chat", P{"message": " "})
	p.Fail(action.TooLarge, "send_chat", P{"message": strings.Repeat("a", 100_001)})
	for name, params := range map[string]P{"send_chat": {"message": "Hello"}, "list_chats": nil, "set_chat_options": {"approve_browser": true}} {
		callerOn(t, dir, action.Agent, "other", action.BrowserChoice{}).Fail(action.Forbidden, name, params)
	}

	model := kit.NewSite(t, nil)
	arrived, _ := model.Hold("/v1/chat/completions", "")
	p.Do("set_model", P{"provider": "openai-compatible", "base_url": model.URL, "name": "m"})
	id := kit.Result[chat.View](p.Do("send_chat", P{"message": "Ünfinished <b>work</b>", "harness": "builtin"})).ID
	<-arrived
	stop()
	defer serve(dir)()
	p.Caller = callerOn(t, dir, action.Owner, "person", action.BrowserChoice{})
	goes(t, p.view(id), "user end:failed", "Ünfinished <b>work</b>", "was closed")
	p.Do("list_chats", nil).Has(id)

	p.Do("send_chat", P{"message": "Again", "conversation": id})
	<-arrived
	p.Do("emergency_stop", nil)
	kit.Eventually(t, "the turn end", func() bool { return p.view(id).Status == "stopped" })
	p.Fail(action.Stopped, "send_chat", P{"message": "Hello"})
	p.Do("delete_chat", P{"conversation": id})
	p.Do("list_chats", nil).Lacks(id)
	p.Fail(action.NotFound, "get_chat", P{"conversation": id})
	for _, name := range []string{"chats.db", "chats.db-wal"} {
		if kept, err := os.ReadFile(dir.Path(name)); err != nil || strings.Contains(string(kept), "Ünfinished") {
			t.Fatalf("%s still holds the deleted conversation (%v)", name, err)
		}
	}
}

func agentSteps(format string, args ...any) string { return "[" + fmt.Sprintf(format, args...) + "]" }
