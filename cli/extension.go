package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"architect-tool/action"
	"architect-tool/internal/extension"
)

const loadingSteps = `Registered with %s. In the browser:
  1. Open chrome://extensions, and switch on Developer mode.
  2. Press "Load unpacked", and choose the folder above.
Then pass --browser extension, or press "Use this one" in the extension's popup.
`

func (p *program) extensionCommand() *cobra.Command {
	install := command("install", "Unpack the extension, print its folder, and register it with your browsers.", func(*cobra.Command, []string) error {
		done, err := extension.Install(p.home, p.options("cli", action.Owner, "").Program, p.userDataDir)
		if err != nil {
			return err
		}
		if p.json {
			p.printJSON(done)
			return nil
		}
		fmt.Fprintln(p.stdout, done.Folder)
		fmt.Fprintf(p.stderr, loadingSteps, strings.Join(done.Browsers, ", "))
		return nil
	})
	uninstall := command("uninstall", "Remove the extension's folder, and its registration with your browsers.", func(*cobra.Command, []string) error {
		if err := extension.Uninstall(p.home, p.userDataDir); err != nil {
			return err
		}
		fmt.Fprintln(p.stdout, "The extension can no longer connect. Remove it from the browser at chrome://extensions.")
		return nil
	})
	host := command("host <origin>", "What the browser starts for the extension.", func(cmd *cobra.Command, args []string) error {
		return extension.Host(cmd.Context(), p.options("extension", action.Owner, ""), args[0], p.stdin, p.stdout)
	})
	host.Args, host.Hidden = cobra.ExactArgs(1), true
	group := command("extension", "Use the browser that you already have, through an extension.", func(cmd *cobra.Command, _ []string) error { return cmd.Help() })
	group.Args = noSuchCommand
	group.AddCommand(install, uninstall, host)
	return group
}
