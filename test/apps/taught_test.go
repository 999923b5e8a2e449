//go:build soak && unix

package apps

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"architect-tool/test/kit"
)

// What came of a replay, beside right and falseSuccess. The app's own data is the judge.
const halted = "HALTED"

// chore is a task that is shown once, and then replayed with other values.
type chore struct {
	app, name, path string
	show            func(p person, values []string)
	// shown are the values of the demonstration, and others those of each replay. The app refuses those of refused.
	shown, refused []string
	others         [][]string
	// proof is a query for the app, in whose answer all the values must be. %[1]s is the first of them.
	proof string
}

// person gives real input, and leaves each field to the page's own handlers.
type person struct{ kit.Caller }

func (p person) press(name string) kit.Reply {
	return p.Click(fmt.Sprintf("role=button[name=%q]", name))
}

// write makes a slip at the end, and takes it back.
func (p person) write(selector, text string) {
	p.T.Helper()
	p.Click(selector)
	p.Do("press_key", P{"key": "Control+A"})
	p.Do("insert_text", P{"text": text + "x"})
	p.Do("press_key", P{"key": "Backspace"})
}

// choose types the start of an option's label into a select.
func (p person) choose(selector, label string) {
	p.T.Helper()
	for _, letter := range label[:3] {
		p.Do("press_key", P{"selector": selector, "key": string(letter)})
	}
}

func (p person) key(name string) { p.Do("press_key", P{"key": name}) }

// TestTaught shows each chore once, and replays it. APPS and CASES choose some.
func TestTaught(t *testing.T) {
	all := tally{}
	for _, app := range chosenApps() {
		own := slices.DeleteFunc(slices.Clone(chores), func(one chore) bool { return one.app != app.Name || !chosen("CASES", one.name) })
		if len(own) == 0 {
			continue
		}
		t.Run(app.Name, func(t *testing.T) {
			site, c := app.Start(t), newCaller(t)
			site.SignIn(c)
			for _, one := range own {
				t.Run(one.name, func(t *testing.T) {
					c.T = t
					one.try(c, site, all)
				})
			}
		})
	}
	t.Logf("in all: %d right, %d halted, %d false successes", all[right], all[halted], all[falseSuccess])
	if all[falseSuccess] > 0 || all[right] == 0 {
		t.Error("want no false success")
	}
}

type taught struct {
	Variables []struct{ Name, Example string }
}

func (one chore) teach(c kit.Caller, site Site) kit.Reply {
	visit(c, site.URL+one.path)
	c.Do("observe_start", P{"task": one.name, "start": true})
	defer c.Try("observe_stop", P{"discard": true})
	one.show(person{c}, one.shown)
	time.Sleep(time.Second) // A person looks at the result before they press Done.
	return c.Do("observe_stop", nil)
}

func (one chore) try(c kit.Caller, site Site, all tally) {
	saved := one.teach(c, site)
	if !one.isDone(site, one.shown) {
		c.T.Fatalf("the demonstration did not do it:\n%s", saved.Text)
	}
	for i, values := range append(slices.Clone(one.others), one.refused) {
		if values == nil {
			continue
		}
		vars := P{}
		for _, variable := range kit.Result[taught](saved).Variables {
			if vars[variable.Name] = cmp.Or(variable.Example, password); slices.Contains(one.shown, variable.Example) {
				vars[variable.Name] = values[slices.Index(one.shown, variable.Example)]
			}
		}
		visit(c, "about:blank")
		reply := c.Try("run_workflow", P{"name": one.name, "vars": vars, "timeout": "20s", "wait": 200})
		outcome := falseSuccess
		switch isDone, isRefusal := reply.Error == nil && one.isDone(site, values), i == len(one.others); {
		case isDone, isRefusal && reply.Error != nil:
			outcome = right
		case reply.Error != nil:
			outcome = halted
		}
		if all[outcome]++; outcome != right {
			c.T.Logf("%s with %q: %.400s\n%s", outcome, values, reply.Text, saved.Text)
		}
	}
}

// isDone allows the app a moment to save.
func (one chore) isDone(site Site, values []string) bool {
	query := strings.ReplaceAll(one.proof, "%[1]s", values[0])
	for until := time.Now().Add(3 * time.Second); time.Now().Before(until); time.Sleep(200 * time.Millisecond) {
		if answer := site.Ask(query); !slices.ContainsFunc(values, func(value string) bool { return !strings.Contains(answer, value) }) {
			return true
		}
	}
	return false
}
