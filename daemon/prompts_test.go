package daemon_test

import (
	"fmt"
	"net/http"
	"testing"

	"architect-tool/action"
	"architect-tool/test/kit"
)

// inBothModes runs a test in a browser with no window, and in one with.
func inBothModes(t *testing.T, test func(t *testing.T, c kit.Caller)) {
	t.Parallel()
	t.Run("headless", func(t *testing.T) { test(t, owner(t)) })
	t.Run("window", func(t *testing.T) { test(t, withWindow(t)) })
}

func withWindow(t *testing.T) kit.Caller {
	display := kit.Display(t)
	c := callerOn(t, privateOn(t, display), action.Owner, "cli", action.BrowserChoice{Display: []string{display}})
	c.Do("open_browser", nil)
	return c
}

func TestPrintingStopsNothing(t *testing.T) {
	inBothModes(t, func(t *testing.T, c kit.Caller) {
		c.Go(kit.NewSite(t, map[string]string{"/": say + `<button onclick="print()">Print</button><button onclick="say('alive')">Other</button>
			<button onclick="const w = window.open(); w.document.write('Slip 9'); w.document.close(); w.print(); w.close()">Slip</button>`}).URL)
		c.Click("text=Print").Has("asked to print")
		c.Do("pdf", nil)
		c.Click("text=Other").Has("alive")
		c.Do("read_page", P{"tab": c.Click("text=Slip").Find(`new tab (t\d+)`)}).Has("Slip 9")
	})
}

func TestAPermissionPromptIsTold(t *testing.T) {
	t.Parallel()
	c := withWindow(t)
	c.Go(kit.NewSite(t, map[string]string{"/": `<button onclick="navigator.geolocation.getCurrentPosition(() => {})">Near</button>
		<button onclick="Notification.requestPermission()">Tell</button><a href="ledger:open">App</a>`}).URL)
	c.Click("text=Near").Has("asking the person", "where they are")
	c.Click("text=Tell").Has("asking the person", "notifications")
	c.Click("text=App").Has("in another program")
	c.Do("console", nil).Lacks("geolocation")
}

func TestHTTPAuthenticationGoesToThePersonOrTakesASecret(t *testing.T) {
	inBothModes(t, func(t *testing.T, c kit.Caller) {
		site := kit.NewSite(t, map[string]string{"/": `<a href=/staff/list>Staff</a>`})
		site.HandleFunc("/staff/", func(w http.ResponseWriter, r *http.Request) {
			if user, password, _ := r.BasicAuth(); user != "ada" || password != "open-sesame-71" {
				w.Header().Set("WWW-Authenticate", "Basic realm=Staff")
				w.WriteHeader(http.StatusUnauthorized)
				fmt.Fprint(w, "Keep out")
				return
			}
			fmt.Fprint(w, "Welcome")
		})
		const wants = "wants a user name and a password"
		staff := site.URL + "/staff/list"
		c.Go(site.URL)
		c.Click("text=Staff").Has(wants)
		c.Fail(action.NeedsHuman, "navigate", P{"url": staff}).Has(wants, "ask_human")
		c.Fail(action.NeedsHuman, "navigate", P{"url": staff, "username": "ada", "password": "wrong-guess"})
		c.Do("secret_set", P{"name": "STAFF", "value": "open-sesame-71", "domain": "127.0.0.1"})
		login := P{"url": site.Other + "/staff/list", "username": "ada", "password": "{{secret.STAFF}}"}
		c.Fail(action.Forbidden, "navigate", login)
		login["url"] = staff
		c.Do("navigate", login).Has("Welcome")
	})
}
