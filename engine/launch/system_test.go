package launch

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestWindowsIsAskedWhereBrowsersAre(t *testing.T) {
	const moved, chromium = `D:\Apps\Google\Chrome\Application\chrome.exe`, `D:\Apps\Chromium\Application\chrome.exe`
	s := System{OS: "windows", ProgramFolders: []string{`C:\Program Files (x86)`}, Registered: func(name string) []string {
		return map[string][]string{"chrome.exe": {chromium, moved}}[name]
	}}
	if got := edge.places(s); !slices.Equal(got, []string{`C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe`}) {
		t.Errorf("Edge is looked for in %q", got)
	}
	if got := chrome.places(s); !slices.Contains(got, moved) || slices.Contains(got, chromium) {
		t.Errorf("Chrome is looked for in %q", got)
	}
}

func TestEachSystemsSwitches(t *testing.T) {
	const (
		msedge    = `C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe`
		macEdge   = "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge"
		macChrome = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"
	)
	for _, c := range []struct {
		system   System
		pin      pin
		headless bool
		has, not string
	}{
		{System{OS: "windows"}, pin{Browser: msedge}, false, "layer-relaunch de-elevate msImplicitSignin disable-sync", "sandbox"},
		{System{OS: "windows"}, pin{Browser: msedge, Borrowed: true}, false, "do-not-de-elevate", "msImplicitSignin disable-sync"},
		{System{OS: "darwin"}, pin{Browser: macEdge}, true, "msImplicitSignin", "de-elevate test-type"},
		{System{OS: "darwin"}, pin{Browser: macChrome}, false, "AutomationControlled test-type", "disable-sync NetworkServiceInProcess"},
		{System{OS: "linux", IsRoot: true}, pin{Browser: "/usr/bin/chromium"}, true, "no-sandbox NetworkServiceInProcess", "de-elevate"},
	} {
		p := &profile{pin: c.pin, system: c.system}
		line := strings.Join(p.command(Options{Headless: c.headless}, drivenSwitches(c.system, c.headless), "").Args, " ")
		isThere := func(part string) bool { return strings.Contains(line, part) }
		missing := slices.DeleteFunc(strings.Fields(c.has), isThere)
		if len(missing) > 0 || slices.ContainsFunc(strings.Fields(c.not), isThere) || strings.Count(line, "--disable-features") != 1 {
			t.Errorf("on %s, want %s and none of %s in: %s", c.system.OS, c.has, c.not, line)
		}
	}
}

func TestBraveOnMacOSAlsoReadsChromesHosts(t *testing.T) {
	for system, wanted := range map[string][]string{
		"darwin": {"BraveSoftware/Brave-Browser", "Google/Chrome"},
		"linux":  {"BraveSoftware/Brave-Browser"},
	} {
		s := System{OS: system, Settings: t.TempDir()}
		for i, folder := range wanted {
			wanted[i] = filepath.Join(s.Settings, folder)
		}
		if err := os.MkdirAll(wanted[0], 0o700); err != nil {
			t.Fatal(err)
		}
		found := s.EverydayBrowsers()
		if !slices.ContainsFunc(found, func(b Everyday) bool { return b.Name == "Brave" && slices.Equal(b.HostDirs, wanted) }) {
			t.Errorf("on %s: %v", system, found)
		}
	}
}

func TestALinkIsHandedOnToANewProcess(t *testing.T) {
	const program, app = "/Applications/Brave Browser.app/Contents/MacOS/Brave Browser", "/usr/bin/open|-n|-a|/Applications/Brave Browser.app"
	for url, want := range map[string]string{"": app, "https://shop.test/?a=1 2": app + "|--args|--|https://shop.test/?a=1 2"} {
		if got := strings.Join(everydayCommand(program, url), "|"); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestOnlyAPagesHelperShowsAWindow(t *testing.T) {
	const helper = "/Applications/Google Chrome.app/Contents/Frameworks/Google Chrome Helper (Renderer) --type=renderer"
	for listing, want := range map[string]bool{
		"  70 " + helper + " --lang=en\n": true,
		" 700 " + helper + "\n":           false,
		"  70 " + helper + " --extension-process\n  70 " + helper + " --top-chrome-webui\n  70 Helper --type=gpu-process\n": false,
	} {
		if showsPage(listing, 70) != want {
			t.Errorf("want %v for %s", want, listing)
		}
	}
}
