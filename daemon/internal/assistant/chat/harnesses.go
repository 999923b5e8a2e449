package chat

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"architect-tool/action"
	"architect-tool/daemon/internal/assistant/model"
	"architect-tool/internal/config"
)

const builtinName = "Built-in"

// wellKnown are the programs that are found without being named in the config. Each takes the argument acp.
var wellKnown = []string{"OpenCode", "OpenClaw", "Hermes"}

// programFolders are the PATH and the usual places of installers, which an app that was started by a
// double-click does not have in it.
func programFolders() []string {
	folders := filepath.SplitList(os.Getenv("PATH"))
	if user, err := os.UserHomeDir(); err == nil {
		for _, folder := range []string{".opencode/bin", ".local/bin", ".npm-global/bin", ".bun/bin", ".volta/bin", "AppData/Roaming/npm"} {
			folders = append(folders, filepath.Join(user, folder))
		}
	}
	return append(folders, "/opt/homebrew/bin", "/usr/local/bin")
}

// findProgram is a command's path, or "".
func findProgram(command string) string {
	folders := programFolders()
	if filepath.Base(command) != command {
		folders = []string{""}
	}
	for _, folder := range folders {
		if path, err := exec.LookPath(filepath.Join(folder, command)); err == nil && filepath.IsAbs(path) {
			return path
		}
	}
	return ""
}

// harnesses are those of the config, the built-in one, and those that are installed. Nothing is
// started, and no port is tried.
func (a *Assistant) harnesses() ([]config.Harness, error) {
	all, err := config.Harnesses(a.Home)
	if err != nil {
		return nil, action.Errorf(action.BadRequest, "%v", err).WithHint("Mend the file, and try again.")
	}
	offer := func(found config.Harness) {
		if !slices.ContainsFunc(all, func(h config.Harness) bool { return action.Fold(h.Name) == action.Fold(found.Name) }) {
			all = append(all, found)
		}
	}
	if a.Models.Ready() {
		offer(config.Harness{Name: builtinName, Type: config.HarnessBuiltin})
	}
	for _, name := range wellKnown {
		if path := findProgram(strings.ToLower(name)); path != "" {
			offer(config.Harness{Name: name, Type: config.HarnessACP, Command: path, Args: []string{"acp"}})
		}
	}
	return slices.DeleteFunc(all, func(h config.Harness) bool { return h.Disabled }), nil
}

// harnessNamed is the first that works when no name is given.
func (a *Assistant) harnessNamed(name string) (config.Harness, error) {
	all, err := a.harnesses()
	if err != nil {
		return config.Harness{}, err
	}
	for _, h := range all {
		if action.Fold(h.Name) == action.Fold(name) && h.Problem != nil {
			return h, action.Errorf(action.BadRequest, "%v", h.Problem).WithHint("Mend the file, or choose another agent.")
		} else if action.Fold(h.Name) == action.Fold(name) || name == "" && h.Problem == nil {
			return h, nil
		}
	}
	if name == "" || action.Fold(name) == config.HarnessBuiltin {
		return config.Harness{}, model.ErrNoModel
	}
	return config.Harness{}, action.Errorf(action.NotFound, "There is no agent %.40q.", name).
		WithHint("Choose another one, or set up a model.")
}

// runs reports whether a harness's command line names a program.
func runs(h config.Harness, program string) bool {
	return slices.ContainsFunc(append([]string{h.Command}, h.Args...), func(word string) bool {
		return strings.HasPrefix(strings.ToLower(filepath.Base(word)), program)
	})
}

// takesTools is false for OpenClaw, which rejects a session's own MCP servers.
func takesTools(h config.Harness) bool {
	return *cmp.Or(h.Tools, new(h.Type != config.HarnessOpenClaw && !runs(h, "openclaw")))
}

// identityOf tells whether an agent's own session can still be taken up.
func identityOf(h config.Harness) string {
	return encoded([]any{h.Name, h.Command, h.URL, takesTools(h)})
}

func (t *turn) open() (agent, error) {
	switch t.harness.Type {
	case config.HarnessACP:
		return t.openACP()
	case config.HarnessOpenCode:
		return t.openOpenCode()
	case config.HarnessOpenClaw:
		return t.openGateway(), nil
	}
	return t.openBuiltin()
}

type offered struct {
	Name    string `json:"name"`
	Type    string `json:"type"`
	Title   string `json:"title" doc:"What to call it."`
	Warning string `json:"warning,omitempty" doc:"What it can do that cannot be denied to it."`
	Problem string `json:"problem,omitempty"`
}

type harnessList struct {
	Harnesses []offered `json:"harnesses"`
	options
}

func (l *harnessList) Text() string {
	var lines []string
	for _, h := range l.Harnesses {
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s (%s)  %s", h.Name, h.Type, cmp.Or(h.Problem, h.Warning))))
	}
	return cmp.Or(strings.Join(lines, "\n"), "There is no agent to chat with. Set up a model, or name one under harnesses in config.jsonc.")
}

func (a *Assistant) listHarnesses(context.Context, *action.Call, action.None) (*harnessList, error) {
	all, err := a.harnesses()
	if err != nil {
		return nil, err
	}
	list := &harnessList{[]offered{}, a.options()}
	for _, h := range all {
		one := offered{Name: h.Name, Type: h.Type, Title: h.Name}
		if h.Name == builtinName {
			one.Title = cmp.Or(a.Models.Name(), "Your model")
		}
		switch {
		case h.Problem != nil:
			one.Problem = h.Problem.Error()
		case h.Type == config.HarnessOpenClaw, h.Type == config.HarnessACP && !runs(h, "opencode"):
			one.Warning = h.Name + " may have tools of its own that run commands and change files. " +
				"They cannot be switched off from here, not even with " + planLabel + ", and a page that it reads could talk it into using them."
		}
		list.Harnesses = append(list.Harnesses, one)
	}
	return list, nil
}
