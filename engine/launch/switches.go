package launch

import (
	"os"
	"os/exec"
	"slices"
	"strings"
)

// argsVariable names the environment variable that adds switches to every launch.
const argsVariable = "ARCHITECT_TOOL_BROWSER_ARGS"

// quietSwitches drop greetings and the traffic that does nothing for the
// person. Safe Browsing and certificate updates stay on.
var quietSwitches = []string{
	"--no-first-run",
	"--no-default-browser-check",
	"--disable-search-engine-choice-screen",
	"--hide-crash-restore-bubble",
	"--disable-default-apps",
	"--disable-breakpad",
	"--disable-domain-reliability",
	"--metrics-recording-only",
	"--no-pings",
	"--disable-features=MediaRouter,OptimizationHints,OptimizationGuideModelDownloading,AutofillServerCommunication,Translate",
}

var appSwitches = []string{"--window-size=1180,800", "--disable-extensions", "--disable-sync"}

// separateEdgeSwitches keep Edge from signing a new profile in to the system's account, which would bring the person's saved
// passwords into it, and from staying on in the background with the profile locked.
var separateEdgeSwitches = []string{"--disable-sync", "--disable-features=msImplicitSignin,msEdgeStartupBoost"}

func systemSwitches(s System) []string {
	switch {
	case s.OS == "windows":
		// Without these it may start itself anew, and that process has no pipe and is not the one that is watched.
		return []string{"--edge-skip-compat-layer-relaunch", "--do-not-de-elevate"}
	case s.IsRoot:
		return []string{"--no-sandbox"} // The sandbox refuses to run as root.
	}
	return nil
}

func drivenSwitches(s System, headless bool) []string {
	switches := []string{
		"--remote-debugging-pipe",
		// The pipe alone sets navigator.webdriver.
		"--disable-blink-features=AutomationControlled",
		// An agent works in tabs that nobody is looking at.
		"--disable-background-timer-throttling",
		"--disable-backgrounding-occluded-windows",
		"--disable-renderer-backgrounding",
		"--disable-ipc-flooding-protection",
		"--disable-hang-monitor",
		// A page from this cache comes back without the events that name its frames.
		"--disable-features=BackForwardCache",
		// The browser would spend its first second of processor time on drawing these in advance.
		"--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI",
		// An image that is decoded in the background would be blank in a picture of the whole page.
		"--disable-checker-imaging",
		"--enable-features=CDPScreenshotNewSurface",
		"--enable-features=WebMCP",
	}
	// A process fewer to start and to talk to. Elsewhere that process has a sandbox, which is worth more.
	if s.OS == "linux" {
		switches = append(switches, "--enable-features=NetworkServiceInProcess2")
	}
	if headless {
		return append(switches, "--window-size=1280,800", "--mute-audio")
	}
	// Otherwise the window in which the person signs in warns of the switch for navigator.webdriver.
	return append(switches, "--test-type")
}

// command puts the browser's command line together. The profile's own
// switches come last, so that nothing overrides them.
func (p *profile) command(o Options, mode []string, page string) *exec.Cmd {
	machine := systemSwitches(p.system)
	if o.Headless {
		machine = append(machine, "--headless=new")
	}
	extra := splitSwitches(getenv(o.Env, argsVariable))
	args := mergeLists(slices.Concat(quietSwitches, machine, mode, extra, o.Args, p.switches()))
	cmd := exec.Command(p.Browser, append(args, page)...)
	cmd.Env = slices.Concat(os.Environ(), o.Env, p.env)
	return cmd
}

// splitSwitches cuts before each word that starts with "--", so a value may
// hold spaces without quoting.
func splitSwitches(text string) []string {
	var switches []string
	for _, word := range strings.Fields(text) {
		if strings.HasPrefix(word, "--") || len(switches) == 0 {
			switches = append(switches, word)
		} else {
			switches[len(switches)-1] += " " + word
		}
	}
	return switches
}

// mergeLists joins repeated feature lists, of which the browser would read
// only the last.
func mergeLists(switches []string) []string {
	var merged []string
	position := map[string]int{}
	for _, s := range switches {
		name, value, hasValue := strings.Cut(s, "=")
		if !hasValue || !strings.HasSuffix(name, "-features") {
			merged = append(merged, s)
		} else if i, seen := position[name]; seen {
			merged[i] += "," + value
		} else {
			position[name] = len(merged)
			merged = append(merged, s)
		}
	}
	return merged
}
