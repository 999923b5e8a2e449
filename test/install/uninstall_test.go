//go:build linux

package install

import (
	"context"
	"slices"
	"strings"
	"testing"

	"architect-tool/controlapi/client"
)

const (
	question  = "Also remove your logins"
	loginItem = ".config/autostart/architect-tool.desktop"
)

func (p *person) startAtLogin() {
	p.t.Helper()
	p.run("architect-tool", "set-settings", "--start-at-login")
	read(p.t, p.path(loginItem)).Has("daemon start")
}

// isLeft checks that nothing starts the program any more, and that it is not running.
func (p *person) isLeft() {
	p.t.Helper()
	if now := read(p.t, p.path(".cursor/mcp.json")).Text; now != cursorSettings {
		p.t.Errorf("Cursor's settings are now:\n%s", now)
	}
	if _, err := client.Find(context.Background(), p.data()); err == nil || exists(p.path(loginItem)) {
		p.t.Error("the daemon still runs, or starts at login")
	}
}

func TestUninstallingDisconnectsAndAsks(t *testing.T) {
	p := newPerson(t)
	p.install(release(t, ""))
	p.moveIn()
	p.startAtLogin()
	p.write(installedIn+"notes.txt", "mine")

	for _, answer := range []string{"", "\n", "no\n", "yes, but not that\n"} {
		p.typing(answer, "architect-tool", "uninstall").Has(question, "Disconnected Cursor", "are kept in")
		p.isLeft()
		if left := slices.DeleteFunc(p.files(), func(name string) bool {
			return !strings.HasPrefix(name, ".local/") || !strings.Contains(name, "architect")
		}); !slices.Equal(left, []string{installedIn + "notes.txt"}) {
			t.Fatalf("it left %q", left)
		}
		p.install(release(t, ""))
		p.run("architect-tool", "connect", "cursor")
	}
	p.isSignedIn("architect-tool")

	// A Snap keeps its profile outside the home.
	p.write("confined", "#!/bin/sh\n# snap run chromium\nexec chromium \"$@\"")
	p.run("chmod", "+x", p.path("confined"))
	p.run("architect-tool", "navigate", p.site.URL, "--chrome-path", p.path("confined"), "--profile", "snap", "--session", "snap")
	p.write("snap/chromium/common/mine", "")
	inSnap := func() []string {
		return slices.DeleteFunc(p.files(), func(name string) bool { return !strings.HasPrefix(name, "snap/") })
	}
	before := len(inSnap())
	p.run("architect-tool", "secret", "set", "PIN", "1234", "--domain", "example.com")
	ask := p.converse("architect-tool", "daemon")
	ask(`{"action": "secret_list"}`).Has("PIN")
	expect(t, 2, p.command("architect-tool", "uninstall", "--keep-data", "--remove-data")).Has("cannot both")
	p.typing("Y\n", "architect-tool", "uninstall").Has(question, "data was removed").Lacks("Secrets may be left")
	// An AI app that is still open must not bring anything back.
	ask(`{"action": "tabs"}`).Has("Install Architect Tool again")
	if p.isLeft(); exists(string(p.data())) || before < 2 || !slices.Equal(inSnap(), []string{"snap/chromium/common/mine"}) {
		t.Errorf("of the data, it left %q", p.files())
	}
}

func TestAnAppThatCannotBeDisconnectedHoldsTheUninstallBack(t *testing.T) {
	p := newPerson(t)
	p.install(release(t, ""))
	p.run("architect-tool", "connect", "cursor")
	p.write(".cursor/mcp.json", "{broken")
	p.write(".gemini/settings.json", "{broken, and never connected")
	p.fail("architect-tool", "uninstall", "--remove-data").
		Has("mcp.json has a mistake on line 1", "still installed", "--force").Lacks("gemini")
	if !exists(string(p.data())) {
		t.Fatal("the data is gone")
	}
	p.run("architect-tool", "uninstall", "--remove-data", "--force").Has("yourself", "was removed from").Lacks(question)
	if left := p.files(); !slices.Equal(left, []string{".cursor/mcp.json", ".gemini/settings.json"}) {
		t.Errorf("it left %q", left)
	}
}

func TestUninstallingLeavesWhatIsNotItsOwn(t *testing.T) {
	p := newPerson(t)
	p.install(release(t, ""))
	p.run("architect-tool", "connect", "cursor")
	p.write("Documents/letter.txt", "mine")
	// This copy was never installed, Cursor starts the other one, and its home is a folder of the person's.
	p.run("ARCHITECT_TOOL_HOME="+p.path("Documents"), release(t, linux), "uninstall", "--remove-data").
		Has("delete that file yourself", "are kept in").Lacks("Cursor")
	read(t, p.path("Documents/letter.txt")).Has("mine")
	read(t, p.path(".cursor/mcp.json")).Has("architect-tool")
	p.run("architect-tool", "--version")
	p.run(release(t, linux), "--version")
}
