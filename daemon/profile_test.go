package daemon_test

import (
	"fmt"
	"net/http"
	"path/filepath"
	"testing"

	"architect-tool/action"
	"architect-tool/internal/home"
	"architect-tool/test/kit"
)

// loginSite signs a browser in at /login, and says at / whether it is.
func loginSite(t *testing.T) *kit.Site {
	site := kit.NewSite(t, nil)
	site.HandleFunc("/login", func(w http.ResponseWriter, _ *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "user", Value: "ada", MaxAge: 3600})
		writePage(w, "<p>Welcome")
	})
	site.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		writePage(w, fmt.Sprintf("<p>Cookies: %d</p><button>Order</button>", len(r.Cookies())))
	})
	return site
}

func TestSessionsMoveToTheProfileThatTheSettingsChoose(t *testing.T) {
	t.Parallel()
	site, dir := loginSite(t), home.Dir(filepath.Join(t.TempDir(), "home"))
	stop := serve(dir)
	defer func() { stop() }()
	caller := func(session, profile string) kit.Caller {
		return callerOn(t, dir, action.Owner, session, action.BrowserChoice{Profile: profile})
	}
	person, idle, busy, asleep := caller("person", ""), caller("idle", ""), caller("busy", ""), caller("asleep", "")
	for _, c := range []kit.Caller{idle, busy, asleep, caller("named", "default")} {
		c.Go(site.URL + "/login")
		c.Go(site.URL).Has("Cookies: 1")
	}
	request := busy.Do("ask_human", P{"message": "Look", "wait": 0})
	person.Do("set_settings", P{"profile": "work"}).Has(`"reason":"busy"`, `"reason":"pinned"`)

	idle.Fail(action.TabClosed, "click", P{"selector": "button"}).Has("another browser or profile")
	idle.Go(site.URL).Has("Cookies: 0")
	busy.Go(site.URL).Has("Cookies: 1", "until its running or paused work has ended")
	busy.Try("stop_run", P{"run_id": kit.Result[map[string]any](request)["run_id"]})
	busy.Go(site.URL).Has("Cookies: 0")
	person.Do("get_settings", nil).Lacks(`"reason":"busy"`)

	stop()
	stop = serve(dir)
	asleep.Go(site.URL).Has("Cookies: 0", "another browser or profile")
	caller("named", "").Go(site.URL).Has("Cookies: 1")
}

func TestTheAssistantMovesToTheChosenProfile(t *testing.T) {
	t.Parallel()
	p, site := newParlour(t), loginSite(t)
	p.script(modelCalls("navigate", P{"url": site.URL + "/login"}), modelSays("In."))
	goes(t, p.send("builtin", "plan", "", "Open it."), "user navigate:done text end:done")
	p.Do("set_settings", P{"profile": "work"})
	p.script(modelCalls("navigate", P{"url": site.URL}), modelSays("Seen."))
	goes(t, p.send("builtin", "plan", "", "Who am I?"), "user navigate:done text end:done")
	p.told(t, "another browser or profile", "Cookies: 0")
}
