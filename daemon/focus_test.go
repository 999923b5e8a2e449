package daemon_test

import (
	"fmt"
	"strings"
	"testing"

	"architect-tool/action"
	"architect-tool/test/kit"
)

// desk is a screen with a visible browser, in which the person has one tab and an agent another.
type desk struct {
	t             *testing.T
	display       string
	person, agent kit.Caller
}

func newDesk(t *testing.T) desk {
	site := kit.NewSite(t, map[string]string{
		"/": `<title>Agent</title>` + say + `<script>onmessage = (e) => say('heard ' + e.data); const sized = 'width=500,height=400'</script>
			<a id=link href=/new?link target=_blank rel=opener>Link</a> <a id=stranger href=/new target=_blank>Stranger</a>
			<button id=count onclick="say('count ' + (window.n = -~window.n))">Count</button>
			<button id=tab onclick="window.open('/new?tab')">Tab</button>
			<button id=popup onclick="window.open('/new?popup', '', sized)">Window</button>
			<button id=insistent onclick="window.open('/new?insistent', '', sized).focus()">Insistent</button>`,
		"/new":  `<title>New</title><body style="background:red">` + say + `<button onclick="say('clicked ' + document.visibilityState); opener?.postMessage(location.search)">Answer</button>`,
		"/mine": `<title>Mine</title>`,
	})
	display := kit.Display(t)
	dir := privateOn(t, display)
	agent := callerOn(t, dir, action.Agent, "agent", action.BrowserChoice{})
	d := desk{t: t, display: display, agent: agent}
	d.person = callerOn(t, dir, action.Owner, "cli", action.BrowserChoice{Display: []string{d.display}})
	allow(d.person, "127.0.0.1", "cdp_only")
	d.person.Do("open_browser", P{"url": site.URL + "/mine"})
	d.awaitFront("Mine")
	agent.Go(site.URL)
	return d
}

func (d desk) xdotool(args ...string) string {
	out, _ := kit.On(d.display, "xdotool", args...).Output()
	return strings.TrimSpace(string(out))
}

func (d desk) front() string { return d.xdotool("getactivewindow", "getwindowname") }

func (d desk) awaitFront(title string) {
	d.t.Helper()
	defer func() {
		if d.t.Failed() {
			d.t.Logf("%q is in front", d.front())
		}
	}()
	kit.Eventually(d.t, title+" in front", func() bool { return strings.HasPrefix(d.front(), title) })
}

// openEditor puts another program of the person's in front.
func (d desk) openEditor() {
	d.t.Helper()
	kit.Background(d.t, kit.On(d.display, "xev", "-name", "Editor"))
	d.awaitFront("Editor")
}

// newWatchedDesk has the agent's tab on show, behind the person's editor.
func newWatchedDesk(t *testing.T) desk {
	d := newDesk(t)
	d.agent.Do("ask_human", P{"message": "Watch this", "wait": 0})
	d.awaitFront("Agent")
	d.openEditor()
	return d
}

// shown lists the titles of the browser's windows that are not minimized.
func (d desk) shown() string {
	return d.xdotool("search", "--onlyvisible", "--name", " - Chromium$", "getwindowname", "%@")
}

func TestWhatAnAgentOpensLeavesThePersonInFront(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	defer func() { t.Logf("%q is in front, and %q shown", d.front(), d.shown()) }()
	opener := tabsOf(d.agent)[0].ID
	openEach := func(front, shown string) {
		t.Helper()
		for _, kind := range strings.Fields("link stranger tab popup insistent") {
			inFront := func(when string) {
				t.Helper()
				kit.Eventually(t, fmt.Sprintf("%s in front, and %q shown, %s the %s", front, shown, when, kind), func() bool {
					return strings.HasPrefix(d.front(), front) && d.shown() == shown
				})
			}
			popup := d.agent.Click("#" + kind).Find(`new tab (t\d+)`)
			inFront("after opening")
			d.agent.Do("read_page", P{"tab": popup}).Has(`button "Answer"`)
			d.agent.Do("click", P{"tab": popup, "selector": "button"}).Has("clicked visible")
			if !isRed(picture(t, d.agent.Do("screenshot", P{"tab": popup})), 200, 200) {
				t.Fatalf("the picture is not of the %s", kind)
			}
			if kind != "stranger" {
				d.agent.Do("wait_for", P{"tab": opener, "text": "heard ?" + kind})
			}
			inFront("after using")
			d.agent.Do("tabs", P{"op": "close", "tab": popup})
			inFront("after closing")
		}
	}
	const mine = "Mine - Chromium"
	openEach("Mine", mine)

	window := d.xdotool("getactivewindow")
	d.openEditor()
	openEach("Editor", mine)

	d.xdotool("windowminimize", window) // Its --sync does not wait.
	kit.Eventually(t, "the window minimized", func() bool { return d.shown() == "" })
	openEach("Editor", "")
}

func TestClicksInAWatchedTabLeaveThePersonInTheirProgram(t *testing.T) {
	t.Parallel()
	d := newWatchedDesk(t)
	for n := 1; n <= 12; n++ {
		// Some come close upon each other.
		if d.agent.Click("#count").Has(fmt.Sprint("count ", n)); n%4 < 2 {
			d.awaitFront("Editor")
		}
	}
	d.agent.Click("#count")
	d.agent.Do("ask_human", P{"message": "Your turn", "wait": 0})
	d.awaitFront("Agent")
	d.agent.Click("#popup") // It leaves the front as it finds it, and outlasts the undoing of a click.
	d.awaitFront("Agent")
}

func TestAPopupIsInFrontWhenItIsThePersons(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	// stays gives the daemon as long as it takes to put back the front after an agent's click.
	stays := func(what string) {
		t.Helper()
		d.awaitFront("New")
		window := d.xdotool("getactivewindow")
		d.agent.Click("#popup")
		kit.Eventually(t, what+" stay in front", func() bool { return d.xdotool("getactivewindow") == window && strings.HasPrefix(d.front(), "New") })
		d.xdotool("key", "ctrl+w")
	}
	opener := tabsOf(d.agent)[0].ID
	popup := d.agent.Click("#popup").Find(`new tab (t\d+)`)
	d.agent.Do("tabs", P{"op": "select", "tab": popup})
	d.agent.Do("ask_human", P{"message": "Sign in here", "wait": 0})
	d.agent.Do("tabs", P{"op": "select", "tab": opener})
	stays("the popup that was handed over")

	d.awaitFront("Mine")
	d.agent.Do("ask_human", P{"message": "Your turn", "wait": 0})
	for _, kind := range strings.Fields("popup tab") {
		d.awaitFront("Agent")
		at := kit.Result[struct{ Value []string }](d.agent.Do("evaluate", P{"expr": `((box) => [screenX + (outerWidth - innerWidth) / 2 + box.x + 15, screenY + outerHeight - innerHeight + box.y + 8].map((n) => '' + Math.round(n)))(document.querySelector('#` + kind + `').getBoundingClientRect())`})).Value
		d.xdotool("mousemove", at[0], at[1], "click", "1")
		stays("the person's own " + kind)
	}
}

func TestKeysForAnotherProgramDoNotReachTheAgentsPage(t *testing.T) {
	t.Parallel()
	d := newWatchedDesk(t)
	kit.Background(t, kit.On(d.display, "xdotool", "key", "--repeat", "100000", "--delay", "5", "--repeat-delay", "5", "Return"))
	for n := 1; n <= 8; n++ {
		d.agent.Click("#count")
		d.awaitFront("Editor")
	}
	d.agent.Do("read_page", nil).Has("count 8")
}
