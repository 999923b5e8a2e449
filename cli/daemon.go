package cli

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"architect-tool/action"
	"architect-tool/app"
	"architect-tool/controlapi/client"
	"architect-tool/gateway"
	"architect-tool/internal/home"
	"architect-tool/mcpproxy"
	"architect-tool/schema"
)

func command(use, short string, run func(*cobra.Command, []string) error) *cobra.Command {
	return &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs, RunE: run}
}

func (p *program) daemonCommands() []*cobra.Command {
	var tools []string
	const toolsUsage = "list more tools: all, or groups such as forms,inspect"
	var remote gateway.Options
	mcp := command("mcp", "Serve MCP for an AI app: on stdio, or with --http [address] to holders of a token.", func(cmd *cobra.Command, args []string) error {
		o := mcpproxy.Options{Client: p.options("", action.Agent, action.WindowPreferred), Tools: tools, Timeout: p.timeout, Log: p.stderr}
		if cmd.Flags().Changed("http") {
			return p.serveHTTP(cmd.Context(), remote, o, args)
		}
		p.json = false // Nothing but protocol may reach stdout, not even a failure.
		if err := mcpproxy.Serve(cmd.Context(), o, p.stdin, p.stdout); !errors.Is(err, context.Canceled) {
			return err
		}
		return nil
	})
	mcp.Flags().StringSliceVar(&tools, "tools", nil, toolsUsage)
	declareHTTP(mcp, &remote)

	var format string
	definitions := command("schema", "Print tool definitions for a function-calling model.", func(*cobra.Command, []string) (err error) {
		specs := action.Catalogue()
		if format != "openapi" {
			specs, err = schema.Select(specs, tools)
		}
		var encoded []byte
		if err == nil {
			encoded, err = schema.Tools(format, specs)
		}
		if err == nil {
			_, err = fmt.Fprintf(p.stdout, "%s\n", bytes.TrimSpace(encoded))
		}
		return err
	})
	definitions.Flags().StringVar(&format, "format", "openai", "openai, anthropic, gemini or openapi")
	definitions.Flags().StringSliceVar(&tools, "tools", nil, toolsUsage)

	serve := command("serve", "Run the daemon in the foreground.", p.runDaemon)
	serve.Flags().Bool("background", false, "log to the file only, and ignore the flags' environment variables")
	daemon := command("daemon", "Take requests as JSON lines on stdin, or start, stop or check the daemon.", p.jsonLines)
	daemon.Args = noSuchCommand
	daemon.AddCommand(
		command("start", "Start the daemon, if it is not running. Its browser flags become everyone's default.", p.startDaemon),
		command("stop", "Stop the daemon and the browser that it started.", p.stopDaemon),
		command("status", "Say whether the daemon is running. The exit status is 1 if it is not.", func(cmd *cobra.Command, _ []string) error {
			found, err := client.Find(cmd.Context(), p.home)
			if p.printStatus(found, err == nil); err != nil {
				return exit(exitFailed)
			}
			return nil
		}),
	)
	return []*cobra.Command{command("studio", "Open Studio.", p.studio), mcp, daemon, serve, definitions}
}

func (p *program) studio(cmd *cobra.Command, _ []string) error {
	o := p.options("studio", action.Owner, action.WindowPreferred)
	o.Session, o.Passing = "studio", true
	return app.Open(cmd.Context(), o, p.stdout)
}

func (p *program) runDaemon(cmd *cobra.Command, _ []string) error {
	o := client.ServeOptions{Home: p.home, Browser: p.choice(""), Debug: p.debug}
	background := cmd.Flags().Changed("background")
	if !background {
		o.Echo = p.stderr
	}
	err := p.serve(cmd.Context(), o)
	if errors.Is(err, client.ErrRunning) {
		if !background {
			fmt.Fprintln(p.stderr, "A daemon is already running for this home. `architect-tool daemon stop` ends it.")
		}
		return exit(client.ExitRunning)
	}
	if err != nil {
		fmt.Fprintln(p.stderr, err) // Whoever started it shows this line.
		return exit(exitFailed)
	}
	return nil
}

func (p *program) startDaemon(cmd *cobra.Command, _ []string) error {
	o := p.options("cli", action.Owner, "")
	p.flags.VisitAll(func(flag *pflag.Flag) {
		if flag.Value.String() != flag.DefValue {
			o.ServeArgs = append(o.ServeArgs, "--"+flag.Name+"="+flag.Value.String())
		}
	})
	started, err := client.Start(cmd.Context(), o)
	if err == nil {
		p.printStatus(started, true)
	}
	return err
}

func (p *program) stopDaemon(cmd *cobra.Command, _ []string) error {
	if err := client.Stop(cmd.Context(), p.home); err != nil && !errors.Is(err, client.ErrNotRunning) {
		return err
	}
	p.printStatus(home.Daemon{}, false)
	return nil
}

func (p *program) printStatus(daemon home.Daemon, running bool) {
	switch {
	case p.json && running:
		p.printJSON(map[string]any{"running": true, "url": daemon.URL, "pid": daemon.PID, "version": daemon.Version})
	case p.json:
		p.printJSON(map[string]any{"running": false})
	case running:
		fmt.Fprintf(p.stdout, "The daemon is running at %s (version %s, pid %d).\n", daemon.URL, daemon.Version, daemon.PID)
	default:
		fmt.Fprintln(p.stdout, "The daemon is stopped.")
	}
}

// jsonLines answers each line of its input with a line, in order.
func (p *program) jsonLines(cmd *cobra.Command, _ []string) error {
	daemon, err := client.New(p.options("json-lines", action.Agent, ""))
	if err != nil {
		return err
	}
	defer daemon.Close()
	done := make(chan error, 1)
	go func() {
		for lines := bufio.NewReaderSize(p.stdin, 1<<16); ; {
			line, err := readLine(lines)
			if len(bytes.TrimSpace(line)) > 0 {
				p.printJSON(p.answer(cmd.Context(), daemon, line))
			}
			if err != nil {
				done <- err
				return
			}
		}
	}()
	select {
	case err = <-done:
	case <-cmd.Context().Done():
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func (p *program) answer(ctx context.Context, daemon *client.Client, line []byte) action.Reply {
	request, err := action.ParseRequest(line)
	if err != nil {
		return action.Failure(request.ID, err)
	}
	request.Timeout = cmp.Or(request.Timeout, p.timeout)
	return daemon.Execute(ctx, request)
}

// readLine keeps no more of a line than shows that it is too long.
func readLine(lines *bufio.Reader) (line []byte, err error) {
	for {
		part, err := lines.ReadSlice('\n')
		if len(line) <= action.MaxRequestBytes {
			line = append(line, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, err
		}
	}
}
