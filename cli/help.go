package cli

import "github.com/spf13/cobra"

// groups are the catalogue's, in the order in which a newcomer needs them.
var groups = []cobra.Group{
	{ID: "browse", Title: "Using pages:"},
	{ID: "inspect", Title: "Inspecting pages:"},
	{ID: "forms", Title: "Forms:"},
	{ID: "documents", Title: "Documents:"},
	{ID: "workflows", Title: "Teaching and replaying:"},
	{ID: "bulk", Title: "Scripts, and many items at once:"},
	{ID: "runs", Title: "Long work:"},
	{ID: "policy", Title: "Guards:"},
	{ID: "secrets", Title: "Secrets:"},
	{ID: "sessions", Title: "Sessions and profiles:"},
	{ID: "tokens", Title: "Agents elsewhere:"},
	{ID: "assistant", Title: "The assistant and its model:"},
	{ID: "tasks", Title: "Verified tasks:"},
	{ID: "learning", Title: "Learning:"},
	{ID: "sites", Title: "Rules, adapters and WebMCP:"},
	{ID: "bridges", Title: "Memory, chat sites, WordPress and MCP servers:"},
	{ID: "daemon", Title: "The log and the catalogue:"},
	{ID: "studio", Title: "What Studio uses:"},
}

// families describe the commands that only hold others.
var families = map[string]string{
	"observe": "Record a task as the person shows it, and compare the recordings.",
	"profile": "List, create or delete browser profiles. Each keeps its own logins.",
	"rules":   "List, show or check what is known about sites.",
	"script":  "List, show or run scripts, and see the repeated steps that could become one.",
	"secret":  "Keep, list or delete the passwords that agents type without seeing them.",
	"tokens":  "Issue, list or revoke tokens for mcp --http, and answer the apps that ask for one.",
}

// guesses are words that people try, whose nearest command by spelling is not what they mean.
var guesses = map[string]string{
	"start":   "`architect-tool studio` opens Studio, and `architect-tool daemon start` starts the daemon alone.",
	"status":  "`architect-tool daemon status` says whether it runs, and `architect-tool doctor` whether all is well.",
	"stop":    "`architect-tool emergency-stop` halts every agent, and `architect-tool daemon stop` ends the daemon.",
	"teach":   "`architect-tool observe start <name>` records a task.",
	"version": "`architect-tool --version` prints it.",
}

// number is a flag that the help calls one. It keeps its text, which the action's own check reads.
type number string

func (n *number) String() string { return string(*n) }
func (n *number) Type() string   { return "number" }

func (n *number) Set(text string) error {
	*n = number(text)
	return nil
}
