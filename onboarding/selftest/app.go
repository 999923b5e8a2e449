package selftest

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	mcpclient "github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"architect-tool/action"
	"architect-tool/controlapi/client"
	"architect-tool/internal/home"
	"architect-tool/internal/version"
)

type params = map[string]any

// test is the state that the steps share.
type test struct {
	Options
	home    home.Dir
	browser action.BrowserChoice

	// app stands for the AI app, and person for whoever sits at Studio.
	app    *mcpclient.Client
	person *client.Client

	shop, browserName string
}

// passedOn are the variables that AI apps leave to a server, and the one that holds the browser's further switches.
var passedOn = strings.Fields(`HOME LOGNAME PATH SHELL TERM USER APPDATA HOMEDRIVE HOMEPATH LOCALAPPDATA PROCESSOR_ARCHITECTURE
	SYSTEMDRIVE SYSTEMROOT TEMP USERNAME USERPROFILE ARCHITECT_TOOL_BROWSER_ARGS`)

func (t *test) mcpCommand() *exec.Cmd {
	cmd := exec.Command(t.Program, "mcp")
	if t.browser.Address != "" {
		cmd.Args = append(cmd.Args, "--cdp-url", t.browser.Address)
	} else if t.browser.ChromePath != "" {
		cmd.Args = append(cmd.Args, "--chrome-path", t.browser.ChromePath)
	}
	if t.browser.Window == action.WindowHeadless {
		cmd.Args = append(cmd.Args, "--headless")
	}
	inherited := slices.DeleteFunc(os.Environ(), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return !slices.Contains(passedOn, strings.ToUpper(name))
	})
	cmd.Env = slices.Concat(inherited, t.browser.Display, []string{home.Variable + "=" + string(t.home)})
	return cmd
}

func (t *test) connectApp(ctx context.Context) (err error) {
	command := func(context.Context, string, []string, []string) (*exec.Cmd, error) { return t.mcpCommand(), nil }
	if t.app, err = mcpclient.NewStdioMCPClientWithOptions(t.Program, nil, nil, transport.WithCommandFunc(command)); err != nil {
		return err
	}
	_, err = t.app.Initialize(ctx, mcp.InitializeRequest{Params: mcp.InitializeParams{
		ProtocolVersion: mcp.ProtocolVersion20251125, ClientInfo: mcp.Implementation{Name: "self-test", Version: version.String()},
	}})
	return err
}

// call has the AI app use a tool. A refusal is an error, whose text starts with its code.
func (t *test) call(ctx context.Context, tool string, arguments params) (text string, pictures int, err error) {
	result, err := t.app.CallTool(ctx, mcp.CallToolRequest{Params: mcp.CallToolParams{Name: tool, Arguments: arguments}})
	if err != nil {
		return "", 0, fmt.Errorf("%s: %w", tool, err)
	}
	for _, block := range result.Content {
		switch block := block.(type) {
		case mcp.TextContent:
			text += block.Text
		case mcp.ImageContent:
			pictures++
		}
	}
	if result.IsError {
		return "", 0, fmt.Errorf("%s: %s", tool, text)
	}
	return text, pictures, nil
}

// A move is one thing that is done in a step, and checked.
type move func(context.Context) error

func inOrder(ctx context.Context, moves ...move) error {
	for _, move := range moves {
		if err := move(ctx); err != nil {
			return err
		}
	}
	return nil
}

// does is a call of the AI app's, whose reply must hold each wanted text.
func (t *test) does(tool string, arguments params, wanted ...string) move {
	return func(ctx context.Context) error {
		text, _, err := t.call(ctx, tool, arguments)
		for _, part := range wanted {
			if err == nil && !strings.Contains(text, part) {
				return fmt.Errorf("%s: the reply lacks %q: %.400s", tool, part, text)
			}
		}
		return err
	}
}

// isRefused is a call of the AI app's that a guard must stop.
func (t *test) isRefused(code action.Code, tool string, arguments params) move {
	return func(ctx context.Context) error {
		_, _, err := t.call(ctx, tool, arguments)
		switch {
		case err == nil:
			return fmt.Errorf("%s went through, and should have been %s", tool, code)
		case strings.Contains(err.Error(), string(code)):
			return nil
		}
		return err
	}
}

func (t *test) personDoes(name string, arguments params) move {
	return func(ctx context.Context) error {
		return t.person.Execute(ctx, action.Request{Action: name, Params: arguments}).Err()
	}
}
