//go:build soak && unix

package apps

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"architect-tool/test/kit"
)

// What came of a replay, beside right and falseSuccess. The app's own data is the judge.
const halted = "HALTED"

var showsOnly = os.Getenv("SHOW_ONLY") != ""

// chore is a task that is shown once, and then replayed with other values.
type chore struct {
	app, name, path string
	// before is a query that prepares the app.
	before string
	show   func(p person, values []string)
	// shown are the values of the demonstration, and others those of each replay. The app refuses those of refused.
	shown, refused []string
	others         [][]string
	// picks are the indexes of those that are only pressed, and so are no variables until someone says so.
	picks []int
	// proof is a query for the app, in whose answer all the values must be. %[1]s is the first of them.
	// With none, they must be in the address at which the chore ends.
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

// next goes on to the next field with Tab.
func (p person) next(text string) {
	p.key("Tab")
	p.Do("insert_text", P{"text": text})
}

// choose types the start of an option's label into a select.
func (p person) choose(selector, label string) {
	p.T.Helper()
	first := strings.Fields(label)[0]
	for _, letter := range first[:min(4, len(first))] {
		p.Do("press_key", P{"selector": selector, "key": string(letter)})
	}
}

func (p person) link(name string)      { p.Click(fmt.Sprintf("role=link[name=%q]", name)) }
func (p person) hover(selector string) { p.Do("hover", P{"selector": selector}) }
func (p person) await(selector string) { p.Do("wait_for", P{"selector": selector}) }

func (p person) key(name string) { p.Do("press_key", P{"key": name}) }

// TestTaught shows each chore once, and replays it. APPS and CASES choose some.
// SHOW_ONLY replays none, so that a new chore can be written without seeing how the product does.
func TestTaught(t *testing.T) {
	var all score
	t.Cleanup(func() {
		t.Logf("in all: %d right, %d halted, %d false successes", all.count(right), all.count(halted), all.count(falseSuccess))
		if all.count(falseSuccess) > 0 || all.count(right) == 0 && !showsOnly {
			t.Error("want no false success")
		}
	})
	for _, app := range chosenApps(ChoreApps...) {
		own := choresOf(app.Name)
		if len(own) == 0 {
			continue
		}
		t.Run(app.Name, func(t *testing.T) {
			t.Parallel()
			site, c := app.Start(t), newCaller(t)
			site.SignIn(c)
			for _, one := range own {
				t.Run(one.name, func(t *testing.T) {
					c.T = t
					one.try(c, site, &all)
				})
			}
		})
	}
}

func choresOf(app string) []chore {
	return slices.DeleteFunc(slices.Clone(chores), func(one chore) bool { return one.app != app || !chosen("CASES", one.name) })
}

// score counts the outcomes of tests that run side by side.
type score struct {
	sync.Mutex
	outcomes []string
}

func (s *score) add(outcome string) {
	s.Lock()
	defer s.Unlock()
	s.outcomes = append(s.outcomes, outcome)
}

func (s *score) count(outcome string) int {
	return len(slices.DeleteFunc(slices.Clone(s.outcomes), func(one string) bool { return one != outcome }))
}

type taught struct {
	Variables []struct{ Name, Example string }
	Sentences []sentence
}

type sentence struct{ Text string }

func (one chore) teach(c kit.Caller, site Site) kit.Reply {
	visit(c, "about:blank")
	visit(c, site.URL+one.path)
	c.Do("observe_start", P{"task": one.name, "start": true})
	defer c.Try("observe_stop", P{"discard": true})
	one.show(person{c}, one.shown)
	time.Sleep(time.Second) // A person looks at the result before they press Done.
	saved := c.Do("observe_stop", nil)
	if !one.isDone(site, one.shown) {
		c.T.Fatalf("the demonstration did not do it:\n%.500s", site.Ask(one.query(one.shown)))
	}
	return one.varyPicks(c, saved)
}

// varyPicks makes a variable of each record that was picked with no search, as a person does with a step's pencil.
func (one chore) varyPicks(c kit.Caller, saved kit.Reply) kit.Reply {
	for _, value := range one.picks {
		steps := kit.Result[taught](saved).Sentences
		at := slices.IndexFunc(steps, func(step sentence) bool { return strings.Contains(step.Text, one.shown[value]) })
		saved = c.Do("make_variable", P{"name": one.name, "step": at + 1, "part": one.shown[value]})
	}
	return saved
}

func (one chore) try(c kit.Caller, site Site, all *score) {
	if one.before != "" {
		site.Ask(one.before)
	}
	if one.proof == "" {
		site.Ask = func(string) string { return c.Do("evaluate", P{"expr": "location.href"}).Text }
	}
	saved := one.teach(c, site)
	for i, values := range append(slices.Clone(one.others), one.refused) {
		if values == nil || showsOnly {
			continue
		}
		reply := one.replay(c, site, saved, values)
		outcome := falseSuccess
		switch isDone, isRefusal := reply.Error == nil && one.isDone(site, values), i == len(one.others); {
		case isDone, isRefusal && reply.Error != nil:
			outcome = right
		case reply.Error != nil:
			outcome = halted
		}
		if all.add(outcome); outcome != right || os.Getenv("VERBOSE") == "all" {
			c.T.Logf("%s with %q: %.400s\n%s", outcome, values, reply.Text, saved.Text)
			one.explain(c, site, values)
		}
	}
}

// explain tells all that is known of a replay that went wrong, if VERBOSE is set. With VERBOSE=all, it is asked of each replay.
func (one chore) explain(c kit.Caller, site Site, values []string) {
	if os.Getenv("VERBOSE") != "" {
		flow := c.Try("get_workflow", P{"name": one.name, "as_json": true})
		c.T.Logf("%s\nThe page: %s\nThe app: %.500s", flow.Result, c.Try("read_page", nil).Text, site.Ask(one.query(values)))
	}
}

// vars gives each variable the value in the place of the one that was shown.
func (one chore) vars(saved kit.Reply, values []string) P {
	vars := P{}
	for _, variable := range kit.Result[taught](saved).Variables {
		vars[variable.Name] = cmp.Or(variable.Example, password)
		if at := slices.Index(one.shown, variable.Example); at >= 0 {
			vars[variable.Name] = values[at]
		}
	}
	return vars
}

// replay runs what was saved with other values, on a site that may be another than the one that it was shown on.
func (one chore) replay(c kit.Caller, site Site, saved kit.Reply, values []string) kit.Reply {
	visit(c, "about:blank")
	return c.Try("run_workflow", P{"name": one.name, "vars": one.vars(saved, values), "origin": site.URL, "timeout": "20s", "wait": 200})
}

// isDone allows the app a moment to save.
func (one chore) isDone(site Site, values []string) bool {
	for until := time.Now().Add(3 * time.Second); time.Now().Before(until); time.Sleep(200 * time.Millisecond) {
		answer := strings.ToLower(site.Ask(one.query(values)))
		if !slices.ContainsFunc(values, func(value string) bool { return !strings.Contains(answer, strings.ToLower(value)) }) {
			return true
		}
	}
	return false
}

func (one chore) query(values []string) string {
	return strings.ReplaceAll(one.proof, "%[1]s", values[0])
}
