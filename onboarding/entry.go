package onboarding

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"architect-tool/internal/home"
)

// entryName has no underscore, which Gemini CLI would misread.
const entryName = "architect"

// shape is how an app's entry differs from {"command": …, "args": ["mcp"]}.
type shape struct {
	kind      string // the value of "type", if the app wants one
	allowList bool   // the app passes on only the variables named in "env_vars"
	openCode  bool   // one list for command and arguments, "environment", and maybe "mcp.servers"
}

// desktopVariables are what a browser needs to open a window and reach the keyring.
var desktopVariables = map[string][]any{
	"linux": {"DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR",
		"XDG_SESSION_TYPE", "XDG_CURRENT_DESKTOP", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"},
	"windows": {"APPDATA", "LOCALAPPDATA", "ProgramFiles", "ProgramFiles(x86)", "SystemRoot"},
}

func (s shape) envKey() string {
	if s.openCode {
		return "environment"
	}
	return "env"
}

// entryPath is where the entry is in a document, or where it belongs.
func (a app) entryPath(doc map[string]any) []string {
	servers, nested := lookup(doc, a.key, "servers").(map[string]any)
	_, isAServer := servers["type"].(string)
	if a.shape.openCode && nested && !isAServer && lookup(doc, a.key, entryName) == nil {
		return []string{a.key, "servers", entryName}
	}
	return []string{a.key, entryName}
}

// newEntry is the entry for a file that has none, to be put at path.
func (m Machine) newEntry(a app, path []string) object {
	var entry object
	if a.shape.kind != "" {
		entry = object{{"type", a.shape.kind}}
	}
	if !a.shape.openCode {
		entry = append(entry, member{"command", m.Program}, member{"args", []any{"mcp"}})
	} else if entry = append(entry, member{"command", []any{m.Program, "mcp"}}); len(path) == 2 {
		entry = append(entry, member{"enabled", true}) // The nested layout has no such field.
	}
	if names := desktopVariables[m.OS]; a.shape.allowList && names != nil {
		entry = append(entry, member{"env_vars", names})
	}
	var env object
	for _, name := range slices.Sorted(maps.Keys(m.Env)) {
		env = append(env, member{name, m.Env[name]})
	}
	if env != nil {
		entry = append(entry, member{a.shape.envKey(), env})
	}
	return entry
}

// commandOf reads an entry in any of the layouts that apps have used.
func commandOf(entry map[string]any) (program string, args []any) {
	args, _ = entry["args"].([]any)
	switch command := entry["command"].(type) {
	case string:
		program = command
	case []any:
		if len(command) > 0 {
			program, _ = command[0].(string)
			args = command[1:]
		}
	case map[string]any: // older Zed
		program, _ = command["path"].(string)
		args, _ = command["args"].([]any)
	}
	return program, args
}

// owns tells our entry, however stale, from another server of the same name.
func (m Machine) owns(entry map[string]any, c connection) bool {
	program, args := commandOf(entry)
	parts := segments(program)
	if len(parts) == 0 {
		return entry["url"] == nil && entry["serverUrl"] == nil && entry["httpUrl"] == nil
	}
	return program == m.Program || program == c.Program ||
		strings.HasPrefix(strings.ToLower(parts[len(parts)-1]), programName) ||
		len(args) > 0 && args[0] == "mcp" && filepath.IsAbs(program) && !exists(program)
}

// A repair changes one field of the entry, so that what the person added stays.
type repair struct {
	problem string // follows the app's name
	field   []string
	value   any // nil removes the field
}

func (m Machine) repairs(a app, entry map[string]any) []repair {
	const outdated = "has an incomplete connection to Architect Tool."
	var list []repair
	add := func(problem string, value any, field ...string) { list = append(list, repair{problem, field, value}) }

	program, args := commandOf(entry)
	problem := m.programProblem(program)
	if problem != "" {
		program = m.Program
	} else {
		problem = outdated
	}
	if !slices.Contains(args, any("mcp")) {
		args = []any{"mcp"}
	}
	ensure := func(field string, want any) {
		if !equal(entry[field], want) {
			add(problem, want, field)
		}
	}
	if a.shape.openCode {
		ensure("command", append([]any{program}, args...))
	} else {
		ensure("command", program)
		ensure("args", args)
	}
	// "stdio" goes without saying.
	if a.shape.kind != "" && (a.shape.openCode || entry["type"] != nil) {
		ensure("type", a.shape.kind)
	}

	const off = "has Architect Tool switched off in its settings."
	if entry["enabled"] == false {
		add(off, true, "enabled")
	}
	if entry["disabled"] == true {
		add(off, false, "disabled")
	}

	if a.shape.allowList {
		names, _ := entry["env_vars"].([]any)
		missing := slices.DeleteFunc(slices.Clone(desktopVariables[m.OS]), func(name any) bool { return slices.Contains(names, name) })
		if len(missing) > 0 {
			add("would start Architect Tool without a way to show the browser.", slices.Concat(names, missing), "env_vars")
		}
	}

	const elsewhere = "would start Architect Tool with other settings than these."
	envKey := a.shape.envKey()
	for _, name := range slices.Sorted(maps.Keys(m.Env)) {
		if lookup(entry, envKey, name) != m.Env[name] {
			add(elsewhere, m.Env[name], envKey, name)
		}
	}
	if set := lookup(entry, envKey, home.Variable); set != nil && m.Env[home.Variable] == "" && set != m.defaultProgramHome() {
		add(elsewhere, nil, envKey, home.Variable)
	}
	return list
}

func (m Machine) programProblem(program string) string {
	switch {
	case !filepath.IsAbs(program):
		return "is not told where Architect Tool is."
	case !exists(program):
		return fmt.Sprintf("looks for Architect Tool at %s, where it no longer is.", program)
	case !sameFile(program, m.Program) && m.CheckProgram() == nil:
		return fmt.Sprintf("starts another copy of Architect Tool, at %s.", program)
	}
	return ""
}

// snippet is a whole settings file with only our entry, for people to copy from.
func (m Machine) snippet(a app) string {
	if m.CheckProgram() != nil {
		m.Program = "/path/to/" + programName
	}
	path := a.entryPath(nil)
	text, _ := a.format.set(nil, path, m.newEntry(a, path)) // An empty file always takes an entry.
	return string(text)
}
