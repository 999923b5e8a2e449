package cli

import (
	"bufio"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"architect-tool/action"
	"architect-tool/installer"
)

func (p *program) installCommands() []*cobra.Command {
	install := command("install", "Install this copy for you alone, or upgrade to it.", func(cmd *cobra.Command, _ []string) error {
		return p.printReport(installer.Install(cmd.Context(), p.options("cli", action.Owner, "")))
	})

	var removal installer.Removal
	var keepData bool
	uninstall := command("uninstall", "Disconnect the AI apps and remove the program. It asks before it removes your data.", func(cmd *cobra.Command, _ []string) (err error) {
		if keepData && removal.Data {
			return action.Errorf(action.BadRequest, "--keep-data and --remove-data cannot both be given.").WithHint("Give neither, and you are asked.")
		}
		if question := installer.DataQuestion(p.home); question != "" && !keepData && !removal.Data {
			if removal.Data, err = p.confirm(cmd.Context(), question); err != nil {
				fmt.Fprintln(p.stderr, "\nNothing was changed.")
				return exit(exitFailed)
			}
		}
		return p.printReport(installer.Uninstall(cmd.Context(), p.options("cli", action.Owner, ""), removal))
	})
	uninstall.Flags().BoolVar(&keepData, "keep-data", false, "keep your logins, workflows and settings, without asking")
	uninstall.Flags().BoolVar(&removal.Data, "remove-data", false, "remove them, without asking")
	uninstall.Flags().BoolVar(&removal.Force, "force", false, "go on when an AI app cannot be disconnected")
	return []*cobra.Command{install, uninstall}
}

// confirm takes only a yes for a yes. The end of the input is a no, and Ctrl+C is an error.
func (p *program) confirm(ctx context.Context, question string) (bool, error) {
	fmt.Fprint(p.stderr, question, " [y/N] ")
	answers := make(chan string, 1)
	go func() {
		line, err := bufio.NewReader(p.stdin).ReadString('\n')
		if err != nil {
			fmt.Fprintln(p.stderr) // Nobody pressed Enter.
		}
		answers <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case answer := <-answers:
		return answer == "y" || answer == "yes", nil
	case <-ctx.Done():
		return false, ctx.Err()
	}
}

// printReport prints a failure with no code before it, because the Windows installer shows it in a dialog.
func (p *program) printReport(report installer.Report, err error) error {
	if p.json {
		if err == nil {
			p.printJSON(report)
		}
		return err
	}
	for _, note := range report.Notes {
		fmt.Fprintln(p.stdout, note)
	}
	if err != nil {
		fmt.Fprintln(p.stderr, err)
		return exit(exitFailed)
	}
	return nil
}
