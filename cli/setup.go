package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"architect-tool/action"
	"architect-tool/controlapi/client"
	"architect-tool/internal/config"
	"architect-tool/onboarding"
)

func (p *program) setupCommands() []*cobra.Command {
	var ifFound bool
	connect := command("connect [app]", "Connect an AI app. Without one, list them.", func(_ *cobra.Command, args []string) error {
		return p.changeApp(args, func(machine onboarding.Machine, id string) (onboarding.Status, error) {
			if status, err := machine.App(id); ifFound && err == nil && !status.Installed {
				return status, exit(0)
			}
			return machine.Connect(id)
		})
	})
	connect.Flags().BoolVar(&ifFound, "if-found", false, "do nothing if the app is not on this computer")
	disconnect := command("disconnect <app>", "Disconnect an AI app, and cut it off at once.", func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return action.Errorf(action.BadRequest, "Name the app to disconnect.").WithHint("`architect-tool connect` lists them.")
		}
		defer p.cutOffApps(cmd.Context())
		return p.changeApp(args, onboarding.Machine.SwitchOff)
	})
	connect.Args, connect.ValidArgs, connect.Long = cobra.MaximumNArgs(1), onboarding.IDs(), connect.Short+"\nThe apps: "+strings.Join(onboarding.IDs(), ", ")+"."
	disconnect.Args, disconnect.ValidArgs = cobra.MaximumNArgs(1), onboarding.IDs()
	return []*cobra.Command{
		connect, disconnect,
		command("skill", "Print a SKILL.md for agents that use a shell. connect installs it.", p.printSkill),
		p.doctorCommand(),
		command("init", "Write a commented config.jsonc and its schema. It never overwrites.", p.initConfig),
	}
}

func (p *program) printSkill(*cobra.Command, []string) error {
	machine, err := onboarding.MachineOf(p.home)
	if err == nil {
		_, err = fmt.Fprint(p.stdout, machine.Skill())
	}
	return err
}

func (p *program) changeApp(args []string, change func(onboarding.Machine, string) (onboarding.Status, error)) error {
	machine, err := onboarding.MachineOf(p.home)
	if err == nil {
		err = p.home.Ensure()
	}
	if err != nil {
		return err
	}
	if len(args) == 0 {
		p.listApps(machine.Apps())
		return nil
	}
	status, err := change(machine, args[0])
	if failure, ok := errors.AsType[*onboarding.Error](err); ok {
		refusal := action.Errorf(action.BadRequest, "%s", failure.Message).WithHint("%s", failure.Hint)
		if failure.Kind == onboarding.UnknownApp {
			return refusal
		}
		p.print(action.Failure(nil, refusal))
		return exit(exitFailed)
	}
	switch {
	case err != nil:
		return err
	case p.json:
		p.printJSON(status)
	case status.State == onboarding.Connected:
		fmt.Fprintf(p.stdout, "%s is set up, in %s.\n%s\n", status.Name, status.File, status.TakeEffect)
		if status.Skill != "" {
			fmt.Fprintf(p.stdout, "Its skill is in %s.\n", status.Skill)
		}
	default:
		fmt.Fprintf(p.stdout, "%s is disconnected.\n", status.Name)
	}
	return nil
}

// cutOffApps has a daemon that is running end what a disconnected app is doing. It starts none.
func (p *program) cutOffApps(ctx context.Context) {
	if _, err := client.Find(ctx, p.home); err != nil {
		return
	}
	o := p.options("cli", action.Owner, "")
	o.Session, o.Passing = "cli", true
	daemon, err := client.New(o)
	if err == nil {
		defer daemon.Close()
		err = daemon.Execute(ctx, action.Request{Action: "cut_off_apps"}).Err()
	}
	if err != nil {
		fmt.Fprintf(p.stderr, "What the app is doing now could not be ended (%v). `architect-tool daemon stop` ends it.\n", err)
	}
}

func (p *program) listApps(apps []onboarding.Status) {
	if p.json {
		p.printJSON(apps)
		return
	}
	for _, app := range apps {
		state := strings.ReplaceAll(string(app.State), "_", " ")
		if app.SwitchedOff {
			state = "switched off"
		}
		if !app.Installed {
			state = "not found"
		}
		fmt.Fprintln(p.stdout, strings.TrimSpace(fmt.Sprintf("%-15s %-15s %-14s %s", app.ID, app.Name, state, app.Problem)))
	}
	fmt.Fprintln(p.stdout, "\nConnect one with: architect-tool connect <app>")
}

func (p *program) initConfig(*cobra.Command, []string) error {
	created, err := config.Init(p.home)
	if p.json {
		p.printJSON(map[string]any{"created": append([]string{}, created...)})
		return err
	}
	for _, path := range created {
		fmt.Fprintln(p.stdout, "Wrote", path)
	}
	if path := p.home.Path(config.FileName); err == nil && !slices.Contains(created, path) {
		fmt.Fprintln(p.stdout, path, "is there already, and was left as it is.")
	}
	return err
}
