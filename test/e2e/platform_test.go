package e2e

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"architect-tool/action"
	"architect-tool/test/kit"
)

// wrongProgram can be run, and is no browser.
func wrongProgram(in *kit.Install) string {
	path := filepath.Join(in.User, "calculator")
	if err := os.WriteFile(path, []byte("#!/bin/sh\necho \"cannot open $HOME/sums\" >&2; exit 3\n"), 0o700); err != nil {
		in.T.Fatal(err)
	}
	return path
}

func TestAWrongBrowserIsNamedByHealthAndForgotten(t *testing.T) {
	kit.Slow(t)
	t.Parallel()
	in, site := install(t), kit.NewSite(t, counter)
	in.Run(0, words("daemon start"))
	person := in.Caller(action.Owner, "s")
	for range 2 { // The profile is new, and then one that a browser has used.
		person.Do("set_settings", P{"chrome_path": wrongProgram(in)})
		person.Do("check_health", nil).Has("calculator does not start")
		in.Run(1, words("doctor"), "failed   Browser", "exit status 3")
		person.Fail(action.BrowserUnavailable, "navigate", P{"url": site.URL})
		person.Do("set_settings", P{"chrome_path": ""})
		in.Run(0, words("doctor"), "It starts, from")
		person.Go(site.URL)
		in.Run(0, words("daemon stop"))
		in.Run(0, words("daemon start"))
	}
}

func TestTheSelfTest(t *testing.T) {
	kit.Slow(t)
	t.Parallel()
	in := install(t)
	report := func(status int, more ...string) string {
		path := filepath.Join(in.User, "report.txt")
		in.Run(status, append([]string{"doctor", "--self-test", "--output", path}, more...), path)
		text, _ := os.ReadFile(path)
		if strings.Contains(string(text), in.User) {
			t.Errorf("it names the person's folder: %s", text)
		}
		return string(text)
	}
	if text := report(0); strings.Count(text, "passed") != 9 || !strings.Contains(text, "Chrome/") {
		t.Errorf("a sound machine's report: %s", text)
	}
	text := report(1, "--chrome-path", wrongProgram(in))
	if !strings.Contains(text, "failed   The browser opens") || !strings.Contains(text, "/sums") || !strings.Contains(text, "skipped") {
		t.Errorf("a broken one's: %s", text)
	}
	if _, err := os.Stat(string(in.Home)); err == nil {
		t.Error("it used the person's home")
	}
}

func TestAMacsBrowserGetsItsOwnShortcuts(t *testing.T) {
	kit.Slow(t)
	t.Parallel()
	in := install(t)
	in.Env = append(in.Env, "ARCHITECT_TOOL_BROWSER_ARGS="+kit.OfflineSwitches+" --user-agent=Mozilla/5.0 (Macintosh)")
	in.Run(0, words("daemon start"))
	// Chromium on Linux does nothing for a Mac's keys, so what changes is the commands' doing.
	site := kit.NewSite(t, map[string]string{"/": `<textarea id=text onkeydown="held = event.metaKey ? 'Meta' : event.altKey ? 'Alt' : ''">`})
	c := in.Caller(action.Owner, "s")
	c.Go(site.URL)
	c.Type("#text", "one two\nthree four")
	for _, step := range [][3]string{
		{"Control+Backspace", "Alt", "one two\nthree "}, {"Control+Z", "Meta", "one two\nthree four"}, {"Control+Y", "Meta", "one two\nthree "},
		{"Control+Home Control+Shift+Right Control+X", "Meta", " two\nthree "}, {"Control+End Control+V", "Meta", " two\nthree one"},
		{"Shift+Home Backspace", "", " two\n"}, {"Control+A Backspace", "", ""},
	} {
		for _, key := range words(step[0]) {
			c.Do("press_key", P{"key": key})
		}
		c.Is("held + ':' + text.value", strconv.Quote(step[1]+":"+step[2]))
	}
}

func TestThePersonsWindowHasNoWarningBar(t *testing.T) {
	kit.Slow(t)
	t.Parallel()
	in, site := install(t), kit.NewSite(t, counter)
	in.Env = append(in.Env, kit.Display(t))
	// The bar is only in the tab that the browser starts with, where it takes room from the page.
	in.Run(0, []string{"navigate", site.URL, "--visible"})
	c := in.Caller(action.Owner, "cli")
	height := func() int { return kit.Result[struct{ Value int }](c.Do("evaluate", P{"expr": "innerHeight"})).Value }
	time.Sleep(1500 * time.Millisecond) // It slides in.
	first := height()
	c.Is("navigator.webdriver", "false")
	c.Do("tabs", P{"op": "new", "url": site.URL})
	c.Do("ask_human", P{"message": "Look", "wait": 0})
	if second := height(); first < second {
		t.Errorf("the first tab has %d pixels, and another %d", first, second)
	}
}

func TestTheSelfTestInStudio(t *testing.T) {
	kit.Slow(t)
	t.Parallel()
	in := install(t)
	in.Env = append(in.Env, kit.Display(t))
	node(in, "selftest.mjs")
}
