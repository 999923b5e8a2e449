//go:build soak && unix

// Package apps is a test bed of software that others wrote: real web apps, and galleries of widget libraries.
//
// Each app starts on loopback with fresh data, reaches nothing outside, and ends with its test. Whatever would let its
// administrator harm the machine is switched off, so that a test may click and type anything.
package apps

import (
	"encoding/json"
	"fmt"
	"testing"

	"architect-tool/test/kit"
)

// App is a web app that a test can start.
type App struct {
	Name  string
	Start func(t testing.TB) Site
}

// Site is an app that is running.
type Site struct {
	// URL is its origin.
	URL string
	// Pages are addresses worth starting from.
	Pages []string
	// SignIn signs the caller's browser in, unless it is already.
	SignIn func(c kit.Caller)
	// Ask puts a query to the app's own database or API. Each app's file says of what kind.
	Ask func(query string) string
}

// Apps are those on which anything may be done.
var Apps = []App{wordpress, roundcube, phpmyadmin, redmine, dokuwiki, tryton, jupyterlab, verdaccio, mailpit, miniflux}

// ChoreApps are only for scripted chores. Not all that their administrators can do has been switched off.
var ChoreApps = []App{
	gitea, mediawiki, pocketbase, django, tiddlywiki, actual, nodered, zabbix, shaarli, rt, ttrss, postfixadmin, adminer, cacti, mlflow,
	trac, wagtail, postorius, superset, spip, syncthing, fossil, hoteldruid, deluge,
}

// password is that of each app's administrator. The seeds have it too.
const password = "test-bed-password"

func pages(origin string, paths ...string) (all []string) {
	for _, path := range paths {
		all = append(all, origin+path)
	}
	return all
}

// login is a sign-in form: its address, and CSS selectors for its two fields and for what shows once signed in.
type login struct{ url, user, password, inside string }

// signIn uses a script, so that a fault in the product's typing does not keep a test out of the app.
func (l login) signIn(c kit.Caller) {
	c.T.Helper()
	visit(c, l.url)
	values, _ := json.Marshal(map[string]string{l.user: "admin", l.password: password})
	c.Do("evaluate", kit.P{"expr": fmt.Sprintf(`() => {
		if (document.querySelector(%q)) return;
		for (const [field, value] of Object.entries(%s)) document.querySelector(field).value = value;
		setTimeout(() => document.querySelector(%q).form.querySelector('[type=submit], button:not([type])').click());
	}`, l.inside, values, l.password)})
	waitFor(c, l.inside)
}

// visit leaves the current page even if that asks whether to.
func visit(c kit.Caller, url string) {
	c.T.Helper()
	c.Try("handle_dialog", kit.P{"accept": false})
	if c.Try("navigate", kit.P{"url": url}).Error != nil || c.Try("evaluate", kit.P{"expr": "1"}).Error != nil {
		c.Try("handle_dialog", kit.P{"accept": true})
		c.Go(url)
	}
}

func waitFor(c kit.Caller, selector string) {
	c.T.Helper()
	c.Do("wait_for", kit.P{"selector": selector, "state": "attached", "timeout_ms": 45_000})
}
