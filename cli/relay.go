package cli

import (
	"os"

	"github.com/spf13/cobra"

	"architect-tool/mcpproxy"
)

// relayCommand is what the daemon has an agent start. The token is not an argument, which others could see.
func (p *program) relayCommand() *cobra.Command {
	return &cobra.Command{
		Use: "turn-tools URL", Short: "Serve the tools of one chat turn on stdio.", Hidden: true, Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return mcpproxy.Relay(cmd.Context(), args[0], os.Getenv("ARCHITECT_TURN_TOKEN"), p.stdin, p.stdout)
		},
	}
}
