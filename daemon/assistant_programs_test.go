package daemon_test

import (
	"net/http"
	"os"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"architect-tool/action"
	"architect-tool/daemon/internal/assistant"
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
	id := kit.Result[assistant.View](p.Do("send_chat", P{"harness": "program", "message": message})).ID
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
	p := newParlour(t)
	p.Do("list_harnesses", nil).Has("cannot be switched off", `in the harness \"broken\"`)
	p.Fail(action.BadRequest, "send_chat", P{"harness": "broken", "message": "Hello"})
	goes(t, p.send("absent", "plan", "", "Hello"), "user end:failed", "no-such-agent")

	first := goes(t, p.send("program", "plan", "", agentSteps(
		`{"think":"Hm."},{"say":"Looking."},{"call":["navigate",{"url":%q}]},{"call":["click",{"selector":"button"}]},{"ask":["rm -r","execute"]}`, p.shop.URL)),
		"user thought text navigate:done click:failed permission:refused text end:done", "needs Build mode", "rm -r: reject_once")
	p.hasOrders(t, 0)

	// It starts cold, and is told what was said. One that refuses our tools writes its actions.
	goes(t, p.send("toolless", "plan", first.ID, agentSteps(`{"say":"So: [[find|Order]] and `+"`[[reload]]`"+`"}`)), "user text find:done text end:done")
	holdsAll(t, p.logged(), "<earlier-conversation>", "Looking.", "The outcomes of your actions")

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
	kit.Eventually(t, "the program end", func() bool { return syscall.Kill(pid, 0) != nil })
	goes(t, p.view(id), "user text end:stopped")
	goes(t, p.view(deaf), "user text end:stopped")

	died := goes(t, p.send("program", "plan", "", agentSteps(`{"say":"Half"},{"die":"out of memory"}`)), "user text end:failed", "ended unexpectedly")
	goes(t, p.send("program", "plan", died.ID, "Again"), "user text end:done")
	goes(t, p.send("hasty", "plan", "", agentSteps(`{"hang":true}`)), "user end:timed_out", "said nothing for 1s")
}
