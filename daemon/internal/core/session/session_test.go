package session_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/coretest"
	"architect-tool/daemon/internal/core/store"
	"architect-tool/internal/home"
)

type P = coretest.P

func serve(t *testing.T, dir home.Dir) *coretest.Core {
	c := coretest.Open(t, dir)
	look := action.New(action.Spec{Name: "look", Effect: action.Reads, Page: true},
		func(context.Context, *action.Call, action.None) (*action.None, error) { return nil, nil })
	c.Serve(append(c.Sessions.Actions(), look))
	return c
}

// homeWith is a home in which an earlier daemon left sessions, each with a tab.
func homeWith(t *testing.T, settings string, sessions ...string) home.Dir {
	dir := home.Dir(t.TempDir())
	state, tabs, err := store.OpenBoth(dir, func(notice string) { t.Error(notice) })
	if err != nil {
		t.Fatal(err)
	}
	for i, name := range sessions {
		tab := P{"id": fmt.Sprint("t", i+1), "url": "https://example.com/" + name}
		err = errors.Join(err, tabs.Put("session:"+name, P{"name": name, "client": "app", "tabs": []P{tab}, "current": tab["id"]}))
	}
	if err := errors.Join(err, state.Close(), tabs.Close(), os.WriteFile(dir.Path("config.jsonc"), []byte(settings), 0o600)); err != nil {
		t.Fatal(err)
	}
	return dir
}

func withTabs(c *coretest.Core, names ...string) (open string) {
	for i, name := range names {
		if c.Sessions.SessionOf(fmt.Sprint("t", i+1)) == name {
			open += name
		}
	}
	return open
}

func TestConsentMayTakeMinutesAndIsAskedForOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := serve(t, home.Dir(t.TempDir()))
		var prompts, withdrawn atomic.Int32
		c.Sessions.FailDials(func(ctx context.Context) error {
			prompts.Add(1)
			<-ctx.Done()
			withdrawn.Add(1)
			return ctx.Err()
		})
		caller := coretest.Owner
		caller.Browser.Mode = "attach"
		for began := time.Now(); time.Since(began) < 9*time.Minute; {
			caller.Session = fmt.Sprint("s", time.Now().Unix())
			c.Expect(action.NeedsHuman, caller, "look", nil)
		}
		if prompts.Load() != 1 || withdrawn.Load() != 0 {
			t.Errorf("the person was asked %d times, and %d were withdrawn", prompts.Load(), withdrawn.Load())
		}
	})
}

func TestABrowserThatFailedIsTriedAgain(t *testing.T) {
	c, starts := serve(t, home.Dir(t.TempDir())), 0
	c.Sessions.FailDials(func(context.Context) error { starts++; return fmt.Errorf("failure %d", starts) })
	for _, want := range []string{"failure 1", "failure 2"} {
		if told := c.Expect(action.BrowserUnavailable, coretest.Agent, "look", nil).Text; !strings.Contains(told, want) {
			t.Errorf("want %s in %s", want, told)
		}
	}
}

func TestAProfileStaysInItsFolder(t *testing.T) {
	c, caller := serve(t, home.Dir(t.TempDir())), coretest.Owner
	c.Sessions.FailDials(func(context.Context) error { return errors.New("it was started") })
	for _, name := range []string{"../other", "a/b", `a\b`, ".", strings.Repeat("a", 65)} {
		caller.Browser.Profile = name
		c.Expect(action.BadRequest, caller, "look", nil)
	}
}

func TestTwinsGetSessionsOfTheirOwn(t *testing.T) {
	c := serve(t, home.Dir(t.TempDir()))
	first, leave := c.Sessions.Join(coretest.Agent, true)
	second, _ := c.Sessions.Join(coretest.Agent, true)
	leave()
	third, _ := c.Sessions.Join(coretest.Agent, true)
	if first != "s" || second != "s-2" || third != "s" {
		t.Error(first, second, third)
	}
}

func TestOnlyIdleSessionsAreClosed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		names := []string{"a", "b", "c"}
		c := serve(t, homeWith(t, `{"idle_minutes": 30}`, names...))
		expectAfter := func(wait time.Duration, want string) {
			t.Helper()
			time.Sleep(wait)
			if got := withTabs(c, names...); got != want {
				t.Fatalf("want the sessions %q, got %q", want, got)
			}
		}
		_, leave := c.Sessions.Join(action.Caller{Session: "b"}, false)
		release := c.Sessions.Hold("c", "app")
		expectAfter(29*time.Minute, "abc")
		expectAfter(2*time.Minute, "bc")
		leave()
		release()
		expectAfter(29*time.Minute, "bc")
		expectAfter(2*time.Minute, "")
	})
}
