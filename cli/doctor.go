package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"architect-tool/action"
	"architect-tool/controlapi/client"
	"architect-tool/onboarding"
	"architect-tool/onboarding/selftest"
)

func (p *program) doctorCommand() *cobra.Command {
	var selfTest bool
	var output string
	const short = "Check everything that the program needs, and say how to mend it."
	doctor := command("doctor", short, func(cmd *cobra.Command, _ []string) error {
		if selfTest {
			return p.selfTest(cmd, absolute(output))
		}
		if output != "" {
			return action.Errorf(action.BadRequest, "--output is for the self-test's report.").WithHint("Add --self-test.")
		}
		return p.checkHealth(cmd)
	})
	doctor.Flags().BoolVar(&selfTest, "self-test", false, "run the main job on the practice site, and save a report to send")
	doctor.Flags().StringVar(&output, "output", "", "the report's file, instead of one in Downloads")
	return doctor
}

func (p *program) checkHealth(cmd *cobra.Command) error {
	o := p.options("cli", action.Owner, "")
	o.Session, o.Passing = "cli", true
	daemon, err := client.New(o)
	if err != nil {
		return err
	}
	defer daemon.Close()
	// The list is made here, since it is this terminal's screen and apps that matter, and the daemon may be down.
	situation := onboarding.Situation{Home: p.home, Browser: o.Browser}
	var state struct {
		Checks []onboarding.Check
		Faults []string
	}
	reply := daemon.Execute(cmd.Context(), action.Request{Action: "check_health", Params: map[string]any{"afresh": true}})
	if reply.Error != nil {
		situation.Daemon = errors.New(reply.Error.Message)
	} else {
		situation.Daemon = json.Unmarshal(reply.Result, &state)
	}
	situation.Known, situation.Faults = state.Checks, state.Faults
	checks := onboarding.Health(cmd.Context(), situation)
	p.printChecks(checks)
	if slices.ContainsFunc(checks, func(check onboarding.Check) bool { return check.Level == onboarding.Failed }) {
		return exit(exitFailed)
	}
	return nil
}

func (p *program) printChecks(checks []onboarding.Check) {
	if p.json {
		p.printJSON(map[string]any{"checks": checks})
		return
	}
	for _, check := range checks {
		if fmt.Fprintf(p.stdout, "%-8s %s: %s\n", check.Level, check.Title, check.Message); check.Fix != "" {
			fmt.Fprintf(p.stdout, "%-8s Fix: %s\n", "", check.Fix)
		}
	}
}

func (p *program) selfTest(cmd *cobra.Command, output string) error {
	o := p.options("cli", action.Owner, "")
	test := selftest.Options{Home: p.home, Program: o.Program, Browser: o.Browser, Output: output}
	if !p.json {
		test.Progress = func(step selftest.Step) { fmt.Fprintln(p.stdout, step) }
	}
	report, err := selftest.Run(cmd.Context(), test)
	switch {
	case err != nil:
		return err
	case p.json:
		p.printJSON(report)
	default:
		fmt.Fprintf(p.stdout, "\nThe report is saved as %s. It holds nothing private.\n", report.Path)
	}
	if !report.Passed {
		return exit(exitFailed)
	}
	return nil
}
