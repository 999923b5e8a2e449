package selftest

import (
	"context"
	"encoding/json"
	"errors"
	"regexp"
	"strings"

	"architect-tool/action"
	"architect-tool/controlapi/client"
)

const (
	shopSite     = "practice.localhost"
	cactusNote   = "#plants li:nth-child(2) input"
	cactusButton = "#plants li:nth-child(2) button"
)

// steps each build on those before.
var steps = []struct {
	name string
	run  func(*test, context.Context) error
}{
	{"An AI app connects, and starts the background service", (*test).connect},
	{"The browser opens the practice shop", (*test).openShop},
	{"A site must be allowed before it is used", (*test).askFirst},
	{"Typing and clicking", (*test).buy},
	{"Editing shortcuts", (*test).edit},
	{"A picture of the page", (*test).picture},
	{"A workflow replays", (*test).replay},
	{"A login lasts when the background service restarts", (*test).restart},
	{"The guards and Stop hold", (*test).guard},
}

func (t *test) connect(ctx context.Context) (err error) {
	if err := inOrder(ctx, t.connectApp, t.does("get_policy", nil)); err != nil {
		return err
	}
	o := client.Options{Home: t.home, Program: t.Program, Name: "self-test", Role: action.Owner, Session: "person", Passing: true}
	if t.person, err = client.New(o); err != nil {
		return err
	}
	reply := t.person.Execute(ctx, action.Request{Action: "studio_state"})
	var state struct {
		PracticeURL string `json:"practice_url"`
	}
	if err = reply.Err(); err == nil {
		err = json.Unmarshal(reply.Result, &state)
	}
	t.shop = state.PracticeURL
	return err
}

var browserVersion = regexp.MustCompile(`\b(Chrome|HeadlessChrome|Edg)/[\d.]+`)

func (t *test) openShop(ctx context.Context) error {
	t.browserName = t.browser.ChromePath
	if t.browser.Address != "" {
		t.browserName = "one that was running"
	}
	return t.does("navigate", params{"url": t.shop}, "Cactus", "Add to basket")(ctx)
}

func (t *test) noteVersion(ctx context.Context) error {
	agent, _, err := t.call(ctx, "evaluate", params{"expr": "navigator.userAgent"})
	t.browserName = strings.Join(append([]string{t.browserName}, browserVersion.FindAllString(agent, -1)...), ", ")
	return err
}

func (t *test) askFirst(ctx context.Context) error {
	return inOrder(ctx,
		t.isRefused(action.ConfirmationRequired, "click", params{"selector": cactusButton}),
		t.does("read_page", nil, "It is empty."),
		t.personDoes("confirm_interaction_mode", params{"domain": shopSite, "mode": "js_first"}),
		t.noteVersion,
	)
}

func (t *test) buy(ctx context.Context) error {
	return inOrder(ctx,
		t.does("type", params{"selector": cactusNote, "text": "Für Zoë, 谢谢"}),
		t.does("click", params{"selector": cactusButton}, "Cactus, with the note “Für Zoë, 谢谢”", "It holds 1 plant."),
	)
}

// edit uses a PC's keys, which must do the same on a Mac.
func (t *test) edit(ctx context.Context) error {
	moves := []move{t.does("type", params{"selector": cactusNote, "text": "wrong"})}
	press := func(keys string) {
		for key := range strings.FieldsSeq(keys) {
			moves = append(moves, t.does("press_key", params{"key": key}))
		}
	}
	press("Control+A Backspace Control+Z Control+Y o k Space n o Control+Shift+Left Backspace Backspace Home x End y")
	return inOrder(ctx, append(moves, t.does("click", params{"selector": cactusButton}, "“xoky”"))...)
}

func (t *test) picture(ctx context.Context) error {
	_, pictures, err := t.call(ctx, "screenshot", nil)
	if err == nil && pictures != 1 {
		return errors.New("screenshot: the reply has no picture")
	}
	return err
}

func (t *test) replay(ctx context.Context) error {
	inRow := func(role, name string) params {
		return params{"role": role, "name": name, "row": []string{"{{plant}}"}}
	}
	workflow := params{"name": "Buy a plant", "variables": []string{"plant", "note"}, "steps": []params{
		{"action": "navigate", "params": params{"url": t.shop}},
		{"action": "type", "target": inRow("textbox", "Gift note"), "params": params{"text": "{{note}}"}},
		{"action": "click", "target": inRow("button", "Add to basket")},
		{"action": "extract", "params": params{"selector": "#basket li"}, "returns": "bought"},
	}}
	values := params{"plant": "Sunflower", "note": "Get well"}
	return inOrder(ctx,
		t.does("save_workflow", workflow),
		t.does("run_workflow", params{"name": workflow["name"], "vars": values}, "Sunflower, with the note “Get well”"),
	)
}

func (t *test) restart(ctx context.Context) error {
	return inOrder(ctx,
		t.does("navigate", params{"url": t.shop}),
		t.does("evaluate", params{"expr": "document.cookie = 'visitor=self-test'"}),
		func(ctx context.Context) error { return client.Stop(ctx, t.home) },
		t.does("navigate", params{"url": t.shop}),
		t.does("evaluate", params{"expr": "'kept: ' + document.cookie.includes('visitor=self-test')"}, "kept: true"),
	)
}

func (t *test) guard(ctx context.Context) error {
	click := params{"selector": cactusButton}
	return inOrder(ctx,
		t.isRefused(action.Forbidden, "set_policy", params{"every_site": true}),
		t.personDoes("set_policy", params{"allowlist": []string{shopSite}, "blocked_selectors": []string{cactusButton}}),
		t.isRefused(action.Forbidden, "click", click),
		t.does("read_page", nil, "It is empty."),
		// The shop under another name is another site.
		t.isRefused(action.Forbidden, "navigate", params{"url": strings.Replace(t.shop, shopSite, "other.localhost", 1)}),
		t.does("tabs", params{"op": "close"}), // A browser that was running would keep it.
		t.personDoes("emergency_stop", nil),
		t.isRefused(action.Stopped, "navigate", params{"url": t.shop}),
	)
}
