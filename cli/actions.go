package cli

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/term"

	"architect-tool/action"
	"architect-tool/controlapi/client"
	"architect-tool/mcpproxy"
)

func pathOf(spec action.Spec) []string {
	return strings.Fields(cmp.Or(spec.Command, dashed(spec.Name)))
}

func (p *program) addActions(root *cobra.Command) {
	for _, group := range groups {
		root.AddGroup(&group)
	}
	for _, spec := range action.Catalogue() {
		if !root.ContainsGroup(spec.Group) {
			root.AddGroup(&cobra.Group{ID: spec.Group, Title: spec.Group + ":"})
		}
		path, command := pathOf(spec), p.actionCommand(spec)
		// An action that lives under another command also answers to its own name.
		if len(path) > 1 {
			spec.Command = ""
			plain := p.actionCommand(spec)
			plain.Hidden = true
			root.AddCommand(plain)
		}
		if len(path) == 1 {
			command.GroupID = spec.Group
			root.AddCommand(command)
			continue
		}
		parent, _, _ := root.Find(path[:1])
		if parent == root {
			parent = &cobra.Command{Use: path[0], Short: families[path[0]], GroupID: spec.Group, Args: noSuchCommand, RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() }}
			root.AddCommand(parent)
		}
		parent.AddCommand(command)
	}
}

func (p *program) actionCommand(spec action.Spec) *cobra.Command {
	path := pathOf(spec)
	command := &cobra.Command{Use: path[len(path)-1], Short: spec.Summary, Long: strings.TrimSpace(spec.Summary + "\n" + spec.Detail), Hidden: spec.Group == action.StudioGroup}
	for _, field := range spec.Params {
		if field.Positional {
			command.Use += " [" + dashed(field.Name) + "]"
		}
		for i, name := range flagNames(field) {
			declare(command, dashed(name), field).Hidden = i > 0
		}
	}
	var pairs []string
	if command.Flags().Lookup("vars") != nil {
		command.Flags().StringArrayVar(&pairs, "var", nil, "one value, as name=value (may be repeated)")
	}
	command.RunE = func(cmd *cobra.Command, args []string) error {
		params, err := p.paramsOf(spec, cmd.Flags(), args)
		if err == nil && len(pairs) > 0 {
			params["vars"], err = withPairs(params["vars"], pairs)
		}
		if err == nil {
			params, err = spec.Check(params)
		}
		if err != nil {
			failure := action.AsError(err)
			return action.Errorf(action.BadRequest, "%s", failure.Message).WithHint("See `%s --help`.", cmd.CommandPath())
		}
		return p.execute(cmd.Context(), spec.Name, params)
	}
	return command
}

// flagNames leaves out the alias session, which on the command line is the global flag.
func flagNames(field action.Field) []string {
	return append([]string{field.Name}, slices.DeleteFunc(slices.Clone(field.Aliases), func(alias string) bool { return alias == "session" })...)
}

func isList(field action.Field) bool {
	return field.Many || field.Type == "array" && field.Items.Type != "object" && field.Items.Type != "any"
}

func declare(command *cobra.Command, name string, field action.Field) *pflag.Flag {
	flags, usage := command.Flags(), field.Description
	if len(field.Enum) > 0 {
		usage = strings.TrimSpace(strings.Join(field.Enum, "|") + " " + usage)
	}
	switch {
	case field.Type == "boolean":
		flags.Bool(name, false, usage)
	case isList(field):
		flags.StringArray(name, nil, strings.TrimSpace(usage+" (may be repeated)"))
	case field.Name == "vars":
		flags.String(name, "", "all values as a JSON object")
	case field.Type == "array" || field.Type == "object":
		flags.String(name, "", strings.TrimSpace(usage+" (JSON)"))
	case field.Type == "integer" || field.Type == "number":
		flags.Var(new(number), name, usage)
	default:
		flags.String(name, "", usage)
	}
	if len(field.Enum) > 0 {
		_ = command.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(field.Enum, cobra.ShellCompDirectiveNoFileComp)) // The flag is there.
	}
	return flags.Lookup(name)
}

// paramsOf gathers the flags, and gives the arguments to the positional parameters that are left.
func (p *program) paramsOf(spec action.Spec, flags *pflag.FlagSet, args []string) (map[string]any, error) {
	params := map[string]any{}
	for _, field := range spec.Params {
		var values []string
		for _, name := range flagNames(field) {
			if flag := flags.Lookup(dashed(name)); flag.Changed && isList(field) {
				values = append(values, flag.Value.(pflag.SliceValue).GetSlice()...)
			} else if flag.Changed {
				values = []string{flag.Value.String()}
			}
		}
		if values == nil && field.Positional && len(args) > 0 {
			taken := 1
			if isList(field) {
				taken = len(args)
			}
			values, args = args[:taken], args[taken:]
		}
		if values == nil && field.Required && field.Secret && spec.Effect == action.OwnerOnly {
			values = []string{p.readSecret(field.Name)}
		}
		if values != nil {
			params[field.Name] = valueOf(field, values)
		}
	}
	if len(args) > 0 {
		return nil, action.Errorf(action.BadRequest, "There are more arguments than %s takes. Put quotes around text with spaces.", spec.Name)
	}
	return params, nil
}

func valueOf(field action.Field, values []string) any {
	var list []any
	if !isList(field) || len(values) > 1 || json.Unmarshal([]byte(values[0]), &list) != nil {
		list = nil
		for _, value := range values {
			list = append(list, value)
		}
	}
	for i, value := range list {
		if text, ok := value.(string); ok && field.Path {
			list[i] = absolute(text)
		}
	}
	if !isList(field) {
		return list[0]
	}
	return append([]any{}, list...)
}

// withPairs adds name=value pairs to a JSON object, which may be missing.
func withPairs(given any, pairs []string) (map[string]any, error) {
	vars := map[string]any{}
	if text, ok := given.(string); ok && (json.Unmarshal([]byte(text), &vars) != nil || vars == nil) {
		return nil, action.Errorf(action.BadRequest, "--vars is not a JSON object.")
	}
	for _, pair := range pairs {
		name, value, ok := strings.Cut(pair, "=")
		if !ok {
			return nil, action.Errorf(action.BadRequest, "--var takes name=value.")
		}
		vars[name] = value
	}
	return vars, nil
}

// readSecret keeps a value out of the shell's history and the list of processes.
func (p *program) readSecret(name string) string {
	if file, ok := p.stdin.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		fmt.Fprintf(p.stderr, "%s (not shown): ", name)
		defer fmt.Fprintln(p.stderr)
		typed, _ := term.ReadPassword(int(file.Fd()))
		return string(typed)
	}
	line, _ := bufio.NewReader(p.stdin).ReadString('\n')
	return strings.TrimRight(line, "\r\n")
}

func (p *program) execute(ctx context.Context, name string, params map[string]any) error {
	o := p.options("cli", action.Owner, "")
	if p.asAgent {
		o = p.options("shell", action.Agent, action.WindowPreferred)
		if folder, _ := os.Getwd(); !p.keepAlive {
			o.Session = cmp.Or(o.Session, mcpproxy.SessionOf(o.Name, folder))
		}
	}
	if o.Passing = true; p.keepAlive && o.Session == "" {
		o.Session = strings.ToLower(rand.Text()[:8])
	}
	if o.Session = cmp.Or(o.Session, o.Name); p.keepAlive && p.json {
		fmt.Fprintln(p.stderr, "Session:", o.Session)
	} else if p.keepAlive {
		fmt.Fprintln(p.stdout, "Session:", o.Session)
	}
	daemon, err := client.New(o)
	if err != nil {
		return err
	}
	defer daemon.Close()
	started := time.Now()
	reply := p.seeThrough(ctx, daemon, action.Request{Action: name, Params: params, Timeout: p.timeout})
	if p.verbose || p.debug {
		fmt.Fprintf(p.stderr, "%s in session %s: %s after %s\n", name, o.Session, reply.Status, time.Since(started).Round(time.Millisecond))
	}
	if p.print(reply); reply.Error != nil {
		return exit(exitFailed)
	}
	return nil
}
