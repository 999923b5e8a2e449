package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"architect-tool/action"
	"architect-tool/gateway"
	"architect-tool/mcpproxy"
)

func declareHTTP(mcp *cobra.Command, o *gateway.Options) {
	flags := mcp.Flags()
	flags.StringVar(&o.Address, "http", "", "serve Streamable HTTP at /mcp, on this address")
	flags.Lookup("http").NoOptDefVal = gateway.DefaultAddress
	flags.StringVar(&o.PublicURL, "public-url", "", "the https address of the tunnel or proxy in front of it")
	flags.StringVar(&o.CertFile, "tls-cert", "", "a PEM file with the certificate and its chain")
	flags.StringVar(&o.KeyFile, "tls-key", "", "a PEM file with the certificate's key")
	// A flag whose value may be left out takes none after a space, so the address arrives as an argument.
	mcp.Args = func(cmd *cobra.Command, args []string) error {
		switch {
		case flags.Changed("http") && o.Address == gateway.DefaultAddress:
			return cobra.MaximumNArgs(1)(cmd, args)
		case !flags.Changed("http") && o.PublicURL+o.CertFile+o.KeyFile != "":
			return errors.New("--public-url, --tls-cert and --tls-key go with --http")
		}
		return cobra.NoArgs(cmd, args)
	}
}

func (p *program) serveHTTP(ctx context.Context, o gateway.Options, mcp mcpproxy.Options, args []string) error {
	if o.MCP = mcp; len(args) > 0 {
		o.Address = args[0]
	}
	if p.session != "" {
		return action.Errorf(action.BadRequest, "Over HTTP each client has a session of its own.").WithHint("Leave --session out.")
	}
	return gateway.Serve(ctx, o, func(local, public string) {
		if p.json {
			p.printJSON(map[string]string{"url": local, "public_url": public})
			return
		}
		if fmt.Fprintln(p.stdout, "Serving MCP at", local); public != "" {
			fmt.Fprintln(p.stdout, "Apps elsewhere connect to", public)
		}
		fmt.Fprintln(p.stdout, "Each needs OAuth, or a token from `architect-tool tokens issue --label <name>`.")
	})
}
