package cli

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"architect-tool/action"
	"architect-tool/controlapi/client"
	"architect-tool/engine/launch"
	"architect-tool/internal/home"
	"architect-tool/onboarding"
)

// globals are the flags that every command takes.
type globals struct {
	visible, headless, keepAlive, verbose, debug, json bool
	chromePath, profile, userDataDir, cdpURL, browser  string
	timeout, session                                   string
	asAgent                                            bool
	connectPort                                        int

	flags *pflag.FlagSet
	home  home.Dir
}

func (g *globals) declare(flags *pflag.FlagSet) {
	g.flags = flags
	flags.BoolVar(&g.visible, "visible", false, "show the browser's window")
	flags.BoolVar(&g.headless, "headless", false, "start the browser without a window")
	flags.StringVar(&g.chromePath, "chrome-path", "", "the browser's program")
	flags.StringVar(&g.timeout, "timeout", "", "how long an action may take (default 30s)")
	flags.StringVar(&g.session, "session", "", `the session whose tabs are used (default "cli")`)
	flags.BoolVar(&g.keepAlive, "keep-alive", false, "open a new session, and print its id")
	flags.StringVar(&g.profile, "profile", "", "the browser profile")
	flags.StringVar(&g.userDataDir, "user-data-dir", "", "a browser data folder, instead of a profile")
	flags.IntVar(&g.connectPort, "connect-port", 0, "attach to the browser that has this debugging port")
	flags.StringVar(&g.cdpURL, "cdp-url", "", "attach to the browser at this DevTools address")
	flags.StringVar(&g.browser, "browser", "", "managed, attach or extension")
	flags.BoolVar(&g.asAgent, "as-agent", false, "act with an agent's rights, in the session \"shell\" by default")
	flags.BoolVar(&g.verbose, "verbose", false, "say on stderr what is being done")
	flags.BoolVar(&g.debug, "debug", false, "as --verbose, and a daemon that this starts logs everything")
	flags.BoolVar(&g.json, "json", false, "print the whole reply as JSON")
}

// rivals are flags that answer one question, so that one on the command line beats the other's variable.
var rivals = [][]string{{"visible", "headless"}, {"profile", "user-data-dir", "connect-port", "cdp-url"}, {"session", "keep-alive"}}

// complete takes what the command line left out from the environment, and checks it all.
func (g *globals) complete(given *pflag.FlagSet) (err error) {
	decided := map[string]bool{}
	for _, group := range rivals {
		for _, name := range group {
			for _, other := range group {
				decided[other] = decided[other] || given.Changed(name)
			}
		}
	}
	// The daemon serves everyone, so it must not take on the variables of whoever happened to start it.
	if !given.Changed("background") {
		g.flags.VisitAll(func(flag *pflag.Flag) {
			variable := "ARCHITECT_TOOL_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
			if value := os.Getenv(variable); value != "" && !flag.Changed && !decided[flag.Name] && flag.Value.Set(value) != nil {
				err = fmt.Errorf("%s is not a valid %s", variable, flag.Value.Type())
			}
		})
	}
	if g.timeout != "" && err == nil {
		_, err = action.ParseTimeout(g.timeout)
	}
	switch {
	case err != nil:
		return err
	case g.visible && g.headless:
		return fmt.Errorf("--visible and --headless cannot both be given")
	case g.browser != "" && g.browser != "managed" && g.browser != "attach" && g.browser != "extension":
		return fmt.Errorf("--browser is managed, attach or extension")
	case g.connectPort < 0 || g.connectPort > 65535:
		return fmt.Errorf("--connect-port is from 1 to 65535")
	}
	if g.userDataDir = absolute(g.userDataDir); filepath.Base(g.chromePath) != g.chromePath {
		g.chromePath = absolute(g.chromePath)
	}
	g.home, err = home.Find()
	return err
}

func absolute(path string) string {
	if expanded, err := home.ExpandTilde(path); err == nil && path != "" {
		if whole, err := filepath.Abs(expanded); err == nil {
			return whole
		}
	}
	return path
}

// choice is the browser that the flags ask for. usual is the window of a command that has neither flag.
func (g *globals) choice(usual string) action.BrowserChoice {
	choice := action.BrowserChoice{
		Mode: g.browser, Profile: g.profile, ChromePath: g.chromePath, UserDataDir: g.userDataDir, Address: g.cdpURL, Window: usual, Display: launch.DisplayEnv(),
	}
	if g.connectPort != 0 {
		choice.Address = cmp.Or(g.cdpURL, strconv.Itoa(g.connectPort))
	}
	if g.visible {
		choice.Window = action.WindowVisible
	} else if g.headless {
		choice.Window = action.WindowHeadless
	}
	return choice
}

func (g *globals) options(name string, role action.Role, window string) client.Options {
	o := client.Options{Home: g.home, Name: name, Role: role, Session: g.session, Browser: g.choice(window)}
	if o.Program, _ = onboarding.Program(); g.debug {
		o.ServeArgs = []string{"--debug"}
	}
	return o
}
