package chat

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/coder/acp-go-sdk"

	"architect-tool/action"
	"architect-tool/internal/config"
	"architect-tool/internal/version"
)

// restFor is how long a program is kept for the next message.
const restFor = 10 * time.Minute

// process is an agent's program that has shaken hands.
type process struct {
	*program
	// entry is the harness as it was written when this was started.
	entry string
	hello acp.InitializeResponse
}

// isOpenCode matters because OpenCode is known to take a new MCP server with each session. Another
// program might stay with that of an earlier turn, so it is started afresh.
func (p *process) isOpenCode() bool {
	return p.hello.AgentInfo != nil && strings.EqualFold(p.hello.AgentInfo.Name, "opencode")
}

// resting keeps one process between turns.
type resting struct {
	mu    sync.Mutex
	kept  *process
	timer *time.Timer
}

func (r *resting) take() *process {
	r.mu.Lock()
	defer r.mu.Unlock()
	kept := r.kept
	if r.kept = nil; kept != nil {
		r.timer.Stop()
	}
	return kept
}

// put ends the process that was kept, and keeps another, which may be nil.
func (r *resting) put(next *process) {
	if old := r.take(); old != nil {
		old.stop()
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.kept = next; next != nil {
		r.timer = time.AfterFunc(restFor, func() { r.put(nil) })
	}
}

// process is the resting one if that fits, and otherwise a new one.
func (t *turn) process(folder string) (*process, error) {
	h := t.harness
	if kept := t.resting.take(); kept != nil && kept.entry == encoded(h) && kept.isAlive() {
		return kept, nil
	} else if kept != nil {
		kept.stop()
	}
	path := findProgram(h.Command)
	if path == "" {
		return nil, action.Errorf(action.NotFound, "%s cannot be started: there is no program %q.", h.Name, h.Command).WithHint("Install it, or give its whole path.")
	}
	cmd := exec.Command(path, h.Args...)
	cmd.Dir, cmd.Env = folder, t.environment()
	started, err := startProgram(cmd)
	if err != nil {
		return nil, action.Errorf(action.NotFound, "%s cannot be started: %v.", h.Name, err).WithHint("Install it again.")
	}
	p := &process{program: started, entry: encoded(h)}
	greeting := acp.InitializeRequest{ProtocolVersion: 1, ClientInfo: &acp.Implementation{Name: "architect-tool", Version: version.String()}}
	p.hello, err = await(t.ctx, send[acp.InitializeResponse](started, acp.AgentMethodInitialize, greeting))
	if err == nil && p.hello.ProtocolVersion > 1 {
		err = fmt.Errorf("it speaks version %d of the Agent Client Protocol, and this program speaks 1", p.hello.ProtocolVersion)
	}
	if err != nil {
		p.stop()
		return nil, t.explain(p, err)
	}
	return p, nil
}

// common are the variables that a program needs or may call its own, even if our settings read them too.
var common = regexp.MustCompile(`(?i)^(HOME|USER\w*|SHELL|LANG|TE?MP(DIR)?|\w*(APPDATA|DISPLAY|_PROXY)|(XDG|PROGRAM|SYSTEM)\w+|(OPENAI|OPENROUTER|ANTHROPIC)_API_KEY)$`)

// inherited is the daemon's environment, without what is the daemon's own and the keys of providers that the agent does not use.
func (t *turn) inherited(environ []string) []string {
	ours := config.VariablesInUse(t.Home)
	return slices.DeleteFunc(environ, func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		isOurs := strings.HasPrefix(name, "ARCHITECT_") || slices.Contains(ours, name) && !common.MatchString(name)
		return isOurs || isAnothersKey(t.harness, name)
	})
}

// environment is a program's, with OpenCode's own tools denied.
// Any program gets that, since a script may start OpenCode under another name.
func (t *turn) environment() []string {
	const variable = "OPENCODE_CONFIG_CONTENT"
	env := append(t.inherited(os.Environ()), "PATH="+strings.Join(programFolders(), string(os.PathListSeparator)))
	content := os.Getenv(variable)
	for name, value := range t.harness.Env {
		if env = append(env, fmt.Sprint(name, "=", value)); name == variable {
			content = fmt.Sprint(value)
		}
	}
	var settings object
	if json.Unmarshal([]byte(content), &settings) != nil || settings == nil {
		settings = object{}
	}
	// The last rule that fits decides, so their order must be kept, which a map would not.
	var rules []string
	for _, rule := range t.openCodeRules(takesTools(t.harness)) {
		rules = append(rules, encoded(rule.Permission)+":"+encoded(rule.Action))
	}
	// An agent's rules come after the person's general ones.
	own := object{"mode": "primary", "description": "Works in the browser.", "permission": json.RawMessage("{" + strings.Join(rules, ",") + "}")}
	settings["agent"], settings["default_agent"] = object{openCodeAgent: own}, openCodeAgent
	if t.harness.Model != "" {
		settings["model"] = t.harness.Model
	}
	return append(env, variable+"="+encoded(settings))
}
