package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// firstCommands are what a newcomer needs, in the order of a first day.
var firstCommands = []struct{ usage, summary string }{
	{"studio", "Open Studio, to sign in to your sites and watch."},
	{"connect <app>", "Connect an AI app. Without one, list them."},
	{"doctor", "Check everything, and say how to mend it."},
	{"navigate <url>", "Open a page, and print its outline with a ref for each element."},
	{"read-page", "Print the outline again."},
	{"click <ref>", "Click, and print what that caused."},
	{"type <ref> <text>", "Replace a field's value."},
	{"screenshot", "Take a picture of the page."},
	{"observe start <name>", "Record a task as you show it once."},
	{"run-workflow <name>", "Do a recorded task again."},
	{"dispatch <name> <file>", "Do it for each row of a spreadsheet."},
	{"emergency-stop", "Halt every agent."},
}

const helpWidth = 100

// showHelp gives the program a help that fits on a few screens. Its commands keep the usual one.
func showHelp(root *cobra.Command) {
	usual := root.HelpFunc()
	root.SetHelpFunc(func(cmd *cobra.Command, args []string) {
		if cmd != root {
			usual(cmd, args)
			return
		}
		out := root.OutOrStdout()
		fmt.Fprintf(out, "%s\n\nUsage:\n  %s [command] [flags]\n\nStart here:\n", root.Short, root.Name())
		for _, first := range firstCommands {
			fmt.Fprintf(out, "  %-24s%s\n", first.usage, first.summary)
		}
		fmt.Fprintf(out, "\nAll commands. `%s <command> --help` explains one.\n", root.Name())
		for _, group := range root.Groups() {
			listGroup(out, group, root.Commands())
		}
		fmt.Fprintf(out, "\nFlags:\n%s", root.LocalFlags().FlagUsages())
	})
}

// listGroup prints the names of a group's commands as a paragraph.
func listGroup(out io.Writer, group *cobra.Group, all []*cobra.Command) {
	commands := slices.DeleteFunc(slices.Clone(all), func(c *cobra.Command) bool { return c.GroupID != group.ID || c.Hidden })
	if len(commands) == 0 {
		return
	}
	line := "  " + group.Title
	for _, command := range commands {
		if len(line)+1+len(command.Name()) > helpWidth {
			fmt.Fprintln(out, line)
			line = strings.Repeat(" ", 5)
		}
		line += " " + command.Name()
	}
	fmt.Fprintln(out, line)
}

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
