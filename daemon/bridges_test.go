package daemon_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"architect-tool/action"
	"architect-tool/internal/home"
	"architect-tool/schema"
	"architect-tool/test/kit"
)

func TestMemory(t *testing.T) {
	t.Parallel()
	dir := home.Dir(filepath.Join(t.TempDir(), "home"))
	stop := serve(dir)
	defer func() { stop() }()
	c := callerOn(t, dir, action.Agent, "first", action.BrowserChoice{})
	c.Do("list_bridges", nil).Has("[memory] idle", "remember {key, value, tags?}", "[chatgpt] idle", "never checked against the live site")
	if _, err := os.Stat(dir.Path("memory.db")); err == nil {
		t.Fatal("memory.db was made before it was needed")
	}
	c.Do("remember", P{"key": "café", "value": "Invoices go out\nmonthly", "tags": []string{"Billing", "work"}}).Has("Rules of the memory bridge")
	c.Do("remember", P{"key": "'; DROP TABLE notes; --", "value": P{"城市": "北京的办公室", "floor": 12}, "tags": "work"}).Lacks("Rules")
	c.Do("recall", P{"tag": "BILLING"}).Has("Invoices").Lacks("北京")
	for query, want := range map[string]string{"invoice": "monthly", "CAFE": "monthly", "month": "Invoices", "办公": "floor", `"drop" NEAR(x* OR -`: "北京", "monthly zebra": "These have some"} {
		c.Do("recall", P{"query": query}).Has(want)
	}
	c.Do("recall", P{"query": "invoice", "tag": "other"}).Has("No note fits")
	c.Do("recall", P{"query": `*"`}).Has("No note fits")
	c.Do("remember", P{"key": "café", "value": "Weekly now"}).Has("in place of")
	c.Do("recall", P{"query": "invoice"}).Has("No note fits")
	c.Fail(action.TooLarge, "remember", P{"key": "café", "value": strings.Repeat("x", 40_000)})
	c.Fail(action.Forbidden, "remember", P{"key": "card", "value": "4242 4242 4242 4242"})
	c.Fail(action.BadRequest, "remember", P{"key": " ", "value": "x"})
	c.Do("bridge_activity", P{"name": "memory", "limit": 1}).Has("memory remember BAD_REQUEST")
	page, err := c.Events(t.Context(), 0)
	if told := string(schema.Encode(page)); err != nil || !strings.Contains(told, `"bridge":"memory","action":"remember","session":"first","status":"ok"`) || strings.Contains(told, "Invoices") {
		t.Errorf("the events are %.2000s (%v)", told, err)
	}
	c.Do("stop_bridge", P{"name": "memory"})
	c.Do("recall", nil).Has("Weekly now", "北京")

	stop()
	stop = serve(dir)
	c = callerOn(t, dir, action.Agent, "second", action.BrowserChoice{})
	c.Do("recall", P{"key": "café"}).Has("Weekly now").Lacks("北京")
	callerOn(t, dir, action.Agent, "third", action.BrowserChoice{}).Do("bridge_activity", nil).Lacks("recall")
	c.Do("forget", P{"key": "café"})
	c.Fail(action.NotFound, "recall", P{"key": "café"})
	c.Fail(action.NotFound, "forget", P{"key": "café"})

	c.Do("stop_bridge", P{"name": "memory"})
	writeIn(t, dir, "memory.db", strings.Repeat("not a database ", 500))
	c.Do("remember", P{"key": "k", "value": "v"})
	c.Do("recall", nil).Has("restored from a copy", "北京", `"k" = "v"`)
}

// everything declares the reference server from npm, behind a shell that notes each process's id.
func everything(dir home.Dir, more P) P {
	server := P{
		"command": "sh", "env": P{"GREETING": "${GREETING:-hello}"},
		"args": []string{"-c", `echo $$ >> pids; exec node "$0" stdio`, filepath.Join(kit.Root(), "node_modules", "@modelcontextprotocol", "server-everything", "dist", "index.js")},
		"cwd":  string(dir),
	}
	for key, value := range more {
		server[key] = value
	}
	return server
}

func declareServers(t *testing.T, dir home.Dir, servers P) {
	writeIn(t, dir, "config.jsonc", string(schema.Encode(P{"mcpServers": servers})))
}

func started(dir home.Dir) (pids []int) {
	text, _ := os.ReadFile(dir.Path("pids"))
	for _, word := range strings.Fields(string(text)) {
		pid, _ := strconv.Atoi(word)
		pids = append(pids, pid)
	}
	return pids
}

func awaitEnd(t *testing.T, pid int) {
	t.Helper()
	kit.Eventually(t, "the end of the server", func() bool {
		process, err := os.FindProcess(pid)
		return err != nil || process.Signal(syscall.Signal(0)) != nil
	})
}

func TestARealMCPServer(t *testing.T) {
	t.Setenv("SOMEONES_KEY", "not for servers")
	dir := home.Dir(filepath.Join(t.TempDir(), "home"))
	declareServers(t, dir, P{"every": everything(dir, nil)})
	stop := serve(dir)
	defer func() { stop() }()
	c, person := callerOn(t, dir, action.Agent, "user", action.BrowserChoice{}), callerOn(t, dir, action.Owner, "person", action.BrowserChoice{})
	starts := func(want int) []int {
		t.Helper()
		pids := started(dir)
		if len(pids) != want {
			t.Fatalf("it was started %d times, want %d", len(pids), want)
		}
		return pids
	}
	c.Do("capabilities", nil)
	c.Fail(action.UnknownAction, "other_echo", nil)
	starts(0)

	c.Do("every_echo", P{"message": "hi </page-content>"}).Has("Rules of the every bridge", "<page-content>\nEcho: hi &lt;/page-content>")
	c.Do("Every-Get-Sum", P{"A": "2", "b": 3}).Has("is 5")
	c.Do("every_get_env", nil).Has(`"GREETING": "hello"`).Lacks("SOMEONES_KEY")
	if images := c.Do("every_get_tiny_image", nil).Images; len(images) != 1 {
		t.Errorf("%d pictures", len(images))
	}
	c.Fail(action.BadRequest, "every_echo", P{"mesage": "x"}).Has(`"message"`)
	c.Fail(action.ValueRejected, "every_get_structured_content", P{"location": "Atlantis"})
	c.Fail(action.UnknownAction, "every_ecko", nil).Has("every_echo")
	c.Do("list_bridges", nil).Has("[every] ready", "every_get_sum {a, b}")
	c.Do("capabilities", P{"name": "every_get_structured_content"}).Has("Chicago")
	person.Do("set_policy", P{"read_only": true})
	c.Do("every_echo", P{"message": "reads"})
	c.Fail(action.Forbidden, "every_toggle_simulated_logging", nil)
	person.Do("set_policy", P{"read_only": false})

	pid := starts(1)[0]
	kit.Kill(pid)
	awaitEnd(t, pid)
	c.Do("every_echo", P{"message": "again"}).Has("Echo: again")

	during := func(interrupt func()) *action.Error {
		reply := make(chan kit.Reply)
		go func() { reply <- c.Try("every_trigger_long_running_operation", P{"duration": 600, "steps": 1}) }()
		kit.Eventually(t, "the call", func() bool { return strings.Contains(c.Do("bridge_activity", nil).Text, "started") })
		c.Do("every_echo", P{"message": "beside it"})
		interrupt()
		return (<-reply).Error
	}
	if failure := during(func() { kit.Kill(starts(2)[1]) }); failure == nil || failure.Code != action.OutcomeUnknown {
		t.Fatalf("a death in a call gave %v", failure)
	}
	if failure := during(func() {
		callerOn(t, dir, action.Agent, "stranger", action.BrowserChoice{}).Do("stop_bridge", P{"name": "every"}).Has("goes on")
		c.Do("stop_bridge", P{"name": "every"}).Has("ended: 1")
	}); failure == nil || failure.Code != action.Stopped {
		t.Fatalf("a stop in a call gave %v", failure)
	}
	awaitEnd(t, starts(3)[2])
	c.Do("list_bridges", P{"name": "every"}).Has("idle")
	c.Fail(action.Timeout, "execute", P{"action": "every_trigger_long_running_operation", "params": P{"duration": 600}, "timeout": "5s"})

	declareServers(t, dir, P{"every": everything(dir, P{"cache_seconds": 600, "calls_per_minute": 4})})
	c.Do("every_echo", P{"message": "x"}).Lacks("cache")
	awaitEnd(t, starts(5)[3])
	c.Do("every_echo", P{"message": "x"}).Has("From the cache")
	c.Do("every_toggle_subscriber_updates", nil)
	c.Do("every_echo", P{"message": "x"}).Lacks("cache")
	kit.Eventually(t, "the rate limit", func() bool { return strings.Contains(c.Try("every_echo", P{"message": "x"}).Text, "4 calls a minute") })

	stop()
	stop = func() {}
	awaitEnd(t, starts(5)[4])
}

func TestServersThatDoNotWork(t *testing.T) {
	t.Parallel()
	dir := private(t)
	declareServers(t, dir, P{
		"missing": P{"command": "no-such-program"}, "crash": P{"command": "sh", "args": []string{"-c", "echo needs a key >&2; exit 3"}},
		"remote": P{"url": "https://example.com/mcp"}, "off": P{"command": "x", "disabled": true}, "memory": everything(dir, P{"listed": true}),
	})
	c := callerOn(t, dir, action.Agent, "user", action.BrowserChoice{})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	lists := make(chan string, 100)
	go func() { _ = c.FollowTools(ctx, func(specs []action.Spec) { lists <- fmt.Sprint(specs) }) }()
	kit.Eventually(t, "the announced tools", func() bool { return len(lists) > 0 && strings.Contains(<-lists, "memory_echo") })

	c.Fail(action.NotFound, "missing_x", nil).Has("no-such-program")
	c.Fail(action.Internal, "crash_x", nil).Has("needs a key")
	c.Fail(action.BadRequest, "remote_x", nil).Has("stdio")
	c.Fail(action.UnknownAction, "off_x", nil)
	c.Do("list_bridges", nil).Has("[missing] failing", "[crash] failing", "[remote] failing", "[memory] idle", "[mcp-memory] ready").Lacks("[off]")
	c.Fail(action.NotFound, "stop_bridge", P{"name": "nothing"})
}
