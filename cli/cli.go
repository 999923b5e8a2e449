// Package cli is the command line. Each action of the catalogue is a command, beside the few that
// start, connect and check the program.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"architect-tool/action"
	"architect-tool/controlapi/client"
	"architect-tool/internal/system"
	"architect-tool/internal/version"
)

const (
	exitFailed = 1
	exitUsage  = 2
)

// Serve runs the daemon.
type Serve func(context.Context, client.ServeOptions) error

// exit ends the program with a status, when all has been said.
type exit int

func (e exit) Error() string { return fmt.Sprint("exit status ", int(e)) }

type program struct {
	globals
	serve          Serve
	stdin          io.Reader
	stdout, stderr io.Writer
	// running is set once the command line has been understood.
	running bool
}

// Main runs a command line, and returns its exit status.
func Main(args []string, serve Serve) int {
	system.CompleteEnvironment()
	p := &program{serve: serve, stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // A second signal ends the program at once.
	root := p.root()
	// These two stay running, and would keep a command for each action in memory for nothing.
	if len(args) == 0 || args[0] != "serve" && args[0] != "mcp" {
		p.addActions(root)
	}
	root.SetArgs(respelled(root, args))
	command, err := root.ExecuteContextC(ctx)
	if status, said := errors.AsType[exit](err); said || err == nil {
		return int(status)
	}
	failure, coded := errors.AsType[*action.Error](err)
	if !coded && p.running {
		failure = action.Errorf(action.Internal, "%v", err)
	} else if !coded {
		failure = action.Errorf(action.BadRequest, "%v", err).WithHint("See `%s --help`.", command.CommandPath())
	}
	p.print(action.Failure(nil, failure))
	if failure.Code == action.BadRequest || failure.Code == action.UnknownAction {
		return exitUsage
	}
	return exitFailed
}

func (p *program) root() *cobra.Command {
	cobra.MousetrapHelpText = "" // A double-click is how Studio is opened.
	root := &cobra.Command{
		Use: "architect-tool", Version: version.String(), SilenceErrors: true, SilenceUsage: true,
		Short: "Lets AI agents drive your own browser. With no command it opens Studio.",
		Args:  noSuchCommand,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			err := p.complete(cmd.Flags())
			p.running = err == nil
			return err
		},
		RunE: p.studio,
	}
	showHelp(root)
	root.SetOut(p.stdout)
	root.SetErr(p.stderr)
	p.declare(root.PersistentFlags())
	root.AddGroup(&cobra.Group{ID: "program", Title: "The program:"})
	for _, command := range slices.Concat(p.daemonCommands(), p.setupCommands(), p.installCommands(), []*cobra.Command{p.extensionCommand()}) {
		command.GroupID = "program"
		root.AddCommand(command)
	}
	root.AddCommand(p.relayCommand())
	root.SetGlobalNormalizationFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		return pflag.NormalizedName(dashed(name))
	})
	return root
}

func noSuchCommand(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	unknown := action.Errorf(action.UnknownAction, "There is no command %.64q.", args[0])
	if hint, guessed := guesses[args[0]]; guessed && !cmd.HasParent() {
		return unknown.WithHint("%s", hint)
	}
	var names []string
	for _, command := range cmd.Commands() {
		names = append(names, command.Name())
	}
	return unknown.WithHint("The nearest is %s; `%s --help` lists them all.", action.Nearest(args[0], names), cmd.CommandPath())
}

// dashed is a name as the command line spells it.
func dashed(name string) string {
	var spelled strings.Builder
	for i, r := range name {
		if r >= 'A' && r <= 'Z' && i > 0 && name[i-1] >= 'a' {
			spelled.WriteByte('-')
		}
		spelled.WriteRune(r)
	}
	return strings.ToLower(strings.ReplaceAll(spelled.String(), "_", "-"))
}

// respelled lets an action be named in any way that the API accepts, such as readPage or snapshot.
func respelled(root *cobra.Command, args []string) []string {
	command, rest, _ := root.Find(args)
	for i := 0; command == root && i < len(args) && len(rest) > 0; i++ {
		if name, isFlag := strings.CutPrefix(args[i], "--"); isFlag {
			if flag := root.PersistentFlags().Lookup(name); flag != nil && flag.NoOptDefVal == "" {
				i++
			}
			continue
		}
		if spec, err := action.Lookup(action.Catalogue(), args[i]); err == nil {
			return slices.Concat(args[:i], pathOf(*spec), args[i+1:])
		}
		break
	}
	return append([]string{}, args...) // Given nil, cobra would read the process's own.
}
