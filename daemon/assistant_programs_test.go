package daemon_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"architect-tool/action"
	"architect-tool/daemon/internal/assistant/chat"
	"architect-tool/internal/config"
	"architect-tool/internal/home"
	"architect-tool/test/kit"
)

func (p *parlour) logged() string {
	text, _ := os.ReadFile(p.log)
	return string(text)
}

// lastLogged is the first group of a pattern's last match in the program's log.
func (p *parlour) lastLogged(pattern string) string {
	all := regexp.MustCompile(pattern).FindAllStringSubmatch(p.logged(), -1)
	return all[len(all)-1][1]
}

// begin sends a message, and returns once the agent has written something.
func (p *parlour) begin(message string) string {
	id := kit.Result[chat.View](p.Do("send_chat", P{"harness": "program", "message": message})).ID
	kit.Eventually(p.T, "the agent write", func() bool { return len(p.view(id).Parts) > 1 })
	return id
}

// knock is the status with which the last turn's tools answer a token, or 0.
func (p *parlour) knock(token string) int {
	request, _ := http.NewRequest(http.MethodPost, p.lastLogged(`"turn-tools","(.*?)"`), strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"ping"}`))
	request.Header = http.Header{"Authorization": {"Bearer " + token}, "Content-Type": {"application/json"}}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	return response.StatusCode
}

func TestTheAssistantWithAProgram(t *testing.T) {
	t.Parallel()
	p := newParlour(t)
	p.Do("list_harnesses", nil).Has("cannot be switched off", `in the harness "broken"`)
	p.Fail(action.BadRequest, "send_chat", P{"harness": "broken", "message": "Hello"})
	goes(t, p.send("absent", "plan", "", "Hello"), "user end:failed", "no-such-agent")

	first := goes(t, p.send("program", "plan", "", agentSteps(
		`{"think":"Hm."},{"say":"Looking."},{"call":["navigate",{"url":%q}]},{"call":["click",{"selector":"button"}]},{"ask":["rm -r","execute"]}`, p.shop.URL)),
		"user thought text navigate:done click:failed permission:refused text end:done", "needs “Click and type”", "rm -r: reject_once")
	p.hasOrders(t, 0)

	goes(t, p.send("program", "plan", "", agentSteps(`{"flood":20000},{"say":"Still here."}`)), "user thought text end:done", "Still here.")

	// It starts cold, and is told what was said. One that refuses our tools writes its actions.
	goes(t, p.send("toolless", "plan", first.ID, agentSteps(`{"say":"So: [[find|Order]] and `+"`[[reload]]`"+`"}`)), "user text find:done text end:done")
	holdsAll(t, p.logged(), "<earlier-conversation>", "Looking.", "The outcomes of your actions")

	// A card names the controls and the site, and no ref.
	order, note := p.lastLogged(`(@e\d+) button \\"Order`), p.lastLogged(`(@e\d+) textbox \\"Note`)
	for request, want := range map[string]string{
		fmt.Sprintf(`"architect_click","other",{"ref":%q}`, order):                                              "“click” on the button “Order” at 127.0.0.1.",
		`"architect_execute","other",{"action":"type","params":{"selector":"input","text":"Hi"}}`:               `“type” on the field “Note” at 127.0.0.1. {"text":"Hi"}`,
		fmt.Sprintf(`"architect_fill_form","other",{"fields":[{"selector":%q,"value":"Hi"}]}`, note):            "the field “Note”",
		fmt.Sprintf(`"architect_batch","other",{"steps":[{"action":"click","params":{"selector":%q}}]}`, order): "the button “Order” at 127.0.0.1",
		`"architect_click","other",{"selector":"@e9999"}`:                                                       "cannot be found",
		`"architect_tool_click","other",{}`:                                                                     "a tool of its own",
	} {
		asking := goes(t, p.send("program", "build", "", agentSteps(`{"ask":[%s]}`, request)), "user permission:waiting")
		if shown := asking.Parts[1].Text + " " + asking.Parts[1].Detail; !strings.Contains(shown, want) || strings.Contains(shown, "@e") {
			t.Errorf("the card for %s says: %s", request, shown)
		}
		p.answer(asking, "deny")
	}

	// A tool of its own is shown whatever it is called, and one that was refused is known not to have run.
	goes(t, p.send("program", "plan", "", agentSteps(`{"use":["architect.txt","edit"]},{"ask":["architect.txt","edit"]}`)), "user architect.txt:skipped permission:refused text end:done")

	// Approving all browser actions approves no others.
	view := p.send("program", "build", "", agentSteps(`{"ask":["mcp_architect_click","other"]},{"ask":["mcp_architect_type","other"]},{"ask":["ls","execute"]}`))
	view = goes(t, p.answer(view, "all_browser"), "user permission:allowed text permission:waiting", "architect_type: allow_once")
	goes(t, p.answer(view, "deny"), "user permission:allowed text permission:refused text end:done", "ls: reject_once")
	p.Fail(action.NotFound, "answer_chat", P{"conversation": view.ID, "part": 3, "choice": "allow"})

	// Stop reaches the agent, and the turn's token ends with it.
	id := p.begin(agentSteps(`{"say":"Wait."},{"hang":true},{"say":"Too late."},{"call":["reload",{}]}`))
	token := p.lastLogged(`ARCHITECT_TURN_TOKEN","value":"(.*?)"`)
	if right, wrong := p.knock(token), p.knock("wrong"); right != http.StatusOK || wrong != http.StatusUnauthorized {
		t.Fatalf("the turn's token got %d, and another %d", right, wrong)
	}
	p.Do("stop_chat", nil)
	if p.knock(token) == http.StatusOK {
		t.Fatal("the token outlived its turn")
	}
	kit.Eventually(t, "the cancellation", func() bool { return strings.Contains(p.logged(), "session/cancel") })

	// One that takes no notice is ended.
	deaf := p.begin(agentSteps(`{"say":"Wait."},{"hang":false}`))
	pid, _ := strconv.Atoi(p.lastLogged(`"pid":(\d+)`))
	p.Do("stop_chat", P{"conversation": deaf})
	program, _ := os.FindProcess(pid)
	kit.Eventually(t, "the program end", func() bool { return program.Signal(syscall.Signal(0)) != nil })
	goes(t, p.view(id), "user text end:stopped")
	goes(t, p.view(deaf), "user text end:stopped")

	died := goes(t, p.send("program", "plan", "", agentSteps(`{"say":"Half"},{"die":"out of memory"}`)), "user text end:failed", "ended unexpectedly")
	goes(t, p.send("program", "plan", died.ID, "Again"), "user text end:done")
	goes(t, p.send("program", "plan", "", agentSteps(`{"fail":"Invalid API key"}`)), "user end:failed", "Invalid API key")
	goes(t, p.send("hasty", "plan", "", agentSteps(`{"hang":true}`)), "user end:timed_out", "said nothing for 1 second", "rate limit")
}

// withSettings is a parlour without a browser.
func withSettings(t *testing.T, settings string) *parlour {
	dir := home.Dir(filepath.Join(t.TempDir(), "home"))
	t.Cleanup(serve(dir))
	if err := os.WriteFile(dir.Path(config.FileName), []byte(settings), 0o600); err != nil {
		t.Fatal(err)
	}
	return &parlour{home: dir, Caller: callerOn(t, dir, action.Owner, "person", action.BrowserChoice{})}
}

func TestAProgramGetsNoneOfTheDaemonsSecrets(t *testing.T) {
	names := []string{"OFFICE_PASSWORD", "MODEL_API_KEY", "CLOUDINARY_URL", "GIVEN", "AGENTS_OWN_KEY"}
	for _, name := range names {
		t.Setenv(name, "s3cret")
	}
	log := filepath.Join(t.TempDir(), "agent.log")
	p := withSettings(t, fmt.Sprintf(`{"storage": {"provider": "cloudinary"}, "harnesses": {
		"office": {"type": "opencode", "url": "http://127.0.0.1:1", "auth": {"type": "basic", "password": "${OFFICE_PASSWORD}"}},
		"program": {"command": "node", "args": [%q], "tools": false, "env": {"LOG": %q, "GIVEN": "${GIVEN}", "SEEN": "${HOME}"}}}}`,
		filepath.Join(kit.Root(), "daemon", "testdata", "agent.mjs"), log))
	p.log = log
	goes(t, p.send("program", "plan", "", agentSteps(`{"tell":["%s","HOME"]},{"say":"Told."}`, strings.Join(names, `","`))), "user text end:done")
	holdsAll(t, p.logged(), `"has":["GIVEN","AGENTS_OWN_KEY","HOME"]`)
	if folder := p.lastLogged(`"folder":"(.*?)"`); strings.HasPrefix(folder, string(p.home)) {
		t.Fatalf("it started in %s, below the home's .env", folder)
	}
}

func TestStopReachesAServerThatHadNotBegun(t *testing.T) {
	t.Parallel()
	var isBusy atomic.Bool
	server := kit.NewSite(t, map[string]string{"/session/s/prompt_async": ""})
	server.HandleFunc("/session", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"id":"s"}`) })
	server.HandleFunc("/event", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, "data: {}\n\n")
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	})
	// It takes the prompt up just after the first abort.
	var aborts atomic.Int32
	server.HandleFunc("/session/s/abort", func(http.ResponseWriter, *http.Request) { isBusy.Store(aborts.Add(1) == 1) })
	server.HandleFunc("/session/status", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, map[bool]string{true: `{"s":{"type":"busy"}}`, false: `{}`}[isBusy.Load()])
	})
	p := withSettings(t, fmt.Sprintf(`{"harnesses": {"server": {"type": "opencode", "url": %q, "tools": false}}}`, server.URL))
	p.Do("send_chat", P{"harness": "server", "message": "Hello"})
	kit.Eventually(t, "the prompt", func() bool { return server.Hits("/session/s/prompt_async") == 1 })
	p.Do("stop_chat", nil)
	kit.Eventually(t, "the server stop", func() bool { return aborts.Load() == 2 })
}
