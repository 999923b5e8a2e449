package onboarding

import (
	"fmt"
	"slices"
	"strings"
)

// app is one row of the table of AI apps.
type app struct {
	id, name string
	clients  []string // how its MCP clientInfo name starts, in lower case

	programs []string               // its commands
	bundles  []string               // its names in macOS's Applications
	installs []string               // its folders under Windows's local or shared program folders
	folders  func(Machine) []string // folders that show it has run, if not those of its files
	files    func(Machine) []string // the settings files that each need the entry

	format     format
	key        string // holds the servers
	shape      shape
	rejectsBOM bool
	// rewrites recognises the program of an app that undoes edits made while it runs.
	rewrites func(program string) bool

	takeEffect, install string
}

var apps = []app{
	{
		id: "claude-desktop", name: "Claude Desktop", clients: []string{"claude-ai", "claude-desktop", "local-agent-mode"},
		programs: []string{"claude-desktop"}, bundles: []string{"Claude"}, installs: []string{"AnthropicClaude"},
		folders: claudeDesktopFolders, files: claudeDesktopFiles,
		format: strictJSON, key: "mcpServers", rejectsBOM: true, rewrites: isClaudeDesktop,
		takeEffect: "Open Claude Desktop. If it is open already, quit it fully first, from the menu bar or tray too.",
		install:    "Download Claude from claude.ai/download, open it and sign in. Then quit it and come back here.",
	},
	{
		id: "cursor", name: "Cursor", clients: []string{"cursor"},
		programs: []string{"cursor", "cursor-agent"}, bundles: []string{"Cursor"}, installs: []string{"cursor"},
		files:  func(m Machine) []string { return []string{m.inHome(".cursor/mcp.json")} },
		format: looseJSON, key: "mcpServers",
		takeEffect: "Restart Cursor, and check that “architect” is switched on under MCP in its settings.",
		install:    "Download Cursor from cursor.com, open it and sign in. Then come back here.",
	},
	{
		id: "windsurf", name: "Windsurf", clients: []string{"windsurf", "devin", "codeium"},
		programs: []string{"windsurf", "devin-desktop"}, bundles: []string{"Windsurf", "Devin"}, installs: []string{"Windsurf", "Devin"},
		files:  windsurfFiles,
		format: looseJSON, key: "mcpServers", rejectsBOM: true,
		takeEffect: "Restart Windsurf or Devin Desktop.",
		install:    "Windsurf is now called Devin Desktop. Download it from its website, open it and sign in. Then come back here.",
	},
	{
		id: "continue", name: "Continue", clients: []string{"continue"},
		folders: func(m Machine) []string { return []string{continueFolder(m)} },
		files:   func(m Machine) []string { return in(continueFolder(m), "mcpServers/architect.json") },
		format:  looseJSON, key: "mcpServers",
		takeEffect: "Reload your editor, and switch Continue to Agent mode.",
		install:    "Add the Continue extension to VS Code or a JetBrains editor, and open it once. Then come back here.",
	},
	{
		id: "claude-code", name: "Claude Code", clients: []string{"claude-code"},
		programs: []string{"claude"},
		folders:  func(m Machine) []string { return []string{m.folder("CLAUDE_CONFIG_DIR", m.inHome(".claude"))} },
		files:    func(m Machine) []string { return in(m.folder("CLAUDE_CONFIG_DIR", m.Home), ".claude.json") },
		format:   strictJSON, key: "mcpServers", shape: shape{kind: "stdio"},
		takeEffect: "Start a new Claude Code session.",
		install:    "In a terminal, run “npm install -g @anthropic-ai/claude-code”, then run “claude” and sign in.",
	},
	{
		id: "codex", name: "Codex", clients: []string{"codex"},
		programs: []string{"codex"}, bundles: []string{"Codex"},
		files:  func(m Machine) []string { return in(m.folder("CODEX_HOME", m.inHome(".codex")), "config.toml") },
		format: tomlFormat{}, key: "mcp_servers", shape: shape{allowList: true},
		takeEffect: "Start a new Codex session.",
		install:    "In a terminal, run “npm install -g @openai/codex”, then run “codex” and sign in.",
	},
	{
		id: "vscode", name: "VS Code", clients: []string{"visual-studio-code", "vscode", "code-oss"},
		programs: []string{"code"}, bundles: []string{"Visual Studio Code"}, installs: []string{"Microsoft VS Code"},
		folders: func(m Machine) []string { return in(m.appData(), "Code") }, files: vscodeFiles,
		format: looseJSON, key: "servers", shape: shape{kind: "stdio"},
		takeEffect: "Open the chat in VS Code, and say yes when it asks whether to trust “architect”.",
		install:    "Download Visual Studio Code from code.visualstudio.com, open its chat and sign in. Then come back here.",
	},
	{
		id: "gemini", name: "Gemini CLI", clients: []string{"gemini-cli"},
		programs: []string{"gemini"},
		files:    func(m Machine) []string { return in(m.folder("GEMINI_CLI_HOME", m.Home), ".gemini/settings.json") },
		format:   jsonFormat{comments: true}, key: "mcpServers",
		takeEffect: "Start a new Gemini CLI session.",
		install:    "In a terminal, run “npm install -g @google/gemini-cli”, then run “gemini” and sign in.",
	},
	{
		id: "zed", name: "Zed", clients: []string{"zed"},
		programs: []string{"zed", "zeditor"}, bundles: []string{"Zed"}, installs: []string{"Zed"},
		files:  zedFiles,
		format: looseJSON, key: "context_servers",
		takeEffect: "Start a new thread in Zed's agent panel.",
		install:    "Download Zed from zed.dev, open its agent panel and sign in. Then come back here.",
	},
	{
		id: "opencode", name: "OpenCode", clients: []string{"opencode"},
		programs: []string{"opencode"}, bundles: []string{"OpenCode"},
		files:  openCodeFiles,
		format: looseJSON, key: "mcp", shape: shape{kind: "local", openCode: true},
		takeEffect: "Restart OpenCode.",
		install:    "In a terminal, run “npm install -g opencode-ai”, then run “opencode” and choose a model.",
	},
}

// IDs lists the ids of the apps, in the order they are shown.
func IDs() []string {
	ids := make([]string, len(apps))
	for i, a := range apps {
		ids[i] = a.id
	}
	return ids
}

// AppOfClient names the app behind an MCP clientInfo name. For a client that
// is not in the table the id is empty, and the name is the client's own.
func AppOfClient(clientInfoName string) (id, displayName string) {
	name := dashed(clientInfoName)
	for _, a := range apps {
		if slices.ContainsFunc(a.clients, func(c string) bool { return strings.HasPrefix(name+"-", c+"-") }) {
			return a.id, a.name
		}
	}
	if name == "" {
		return "", "An AI app"
	}
	return "", clientInfoName
}

func findApp(id string) (app, error) {
	for _, a := range apps {
		if dashed(id) == a.id || dashed(id) == dashed(a.name) {
			return a, nil
		}
	}
	return app{}, &Error{Kind: UnknownApp,
		Message: fmt.Sprintf("There is no app called %q.", id),
		Hint:    "Choose one of " + strings.Join(IDs(), ", ") + "."}
}

// dashed turns "Visual Studio Code" into "visual-studio-code".
func dashed(name string) string {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return strings.ContainsRune(" -_/", r) })
	return strings.Join(words, "-")
}
