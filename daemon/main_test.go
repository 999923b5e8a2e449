package daemon_test

import (
	"context"
	"log"
	"os"
	"path/filepath"
	"testing"
	"time"

	"architect-tool/action"
	"architect-tool/cli"
	"architect-tool/controlapi/client"
	"architect-tool/daemon"
	"architect-tool/internal/home"
	"architect-tool/test/kit"
)

type P = kit.P

// shared is the home of the daemon whose browser most tests use, each in a session of its own.
var shared home.Dir

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && (os.Args[1] == "extension" || os.Args[1] == "turn-tools") {
		os.Exit(cli.Main(os.Args[1:], daemon.Serve))
	}
	dir, err := kit.Isolate()
	if err != nil {
		log.Fatal(err)
	}
	shared = home.Dir(filepath.Join(dir, "shared"))
	stop := serve(shared)
	closeBrowser := openOwnBrowser(shared, extensionDisplay)
	status := m.Run()
	closeBrowser()
	stop()
	_ = os.RemoveAll(dir)
	os.Exit(status)
}

// serve runs a daemon in this process, where the race detector can see it.
func serve(dir home.Dir) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	go func() {
		defer close(done)
		if err := daemon.Serve(ctx, client.ServeOptions{Home: dir}); err != nil {
			log.Fatal(err)
		}
	}()
	for _, err := client.Find(ctx, dir); err != nil; _, err = client.Find(ctx, dir) {
		time.Sleep(5 * time.Millisecond)
	}
	return func() {
		cancel()
		<-done
	}
}

// private is a home with a daemon of its own.
func private(t *testing.T) home.Dir { return privateOn(t, extensionDisplay) }

func privateOn(t *testing.T, display string) home.Dir {
	dir := home.Dir(filepath.Join(t.TempDir(), "home"))
	t.Cleanup(serve(dir))
	t.Cleanup(openOwnBrowser(dir, display))
	return dir
}

func callerOn(t *testing.T, dir home.Dir, role action.Role, session string, browser action.BrowserChoice) kit.Caller {
	return kit.NewCaller(t, client.Options{Home: dir, Role: role, Session: session, Browser: browser, Bound: role == action.Agent})
}

// owner is the person, in a session that closes with the test.
func owner(t *testing.T) kit.Caller {
	c := callerOn(t, shared, action.Owner, t.Name(), action.BrowserChoice{})
	t.Cleanup(func() { c.Try("cleanup_sessions", P{"session_id": t.Name()}) })
	return c
}

// open serves a page, and goes there as the owner.
func open(t *testing.T, page string) (kit.Caller, kit.Reply) {
	t.Helper()
	c := owner(t)
	return c, c.Go(kit.NewSite(t, map[string]string{"/": page}).URL)
}

// say is markup for a page to report through: say('x') shows x.
const say = `<p id=out></p><script>function say(text) { out.textContent = text }</script>`
