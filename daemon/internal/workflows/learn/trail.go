package learn

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/policy"
	"architect-tool/daemon/internal/workflows/match"
	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/engine"
	"architect-tool/internal/sensitive"
)

const (
	trailKey    = "trail"
	mostDeeds   = 1000
	longestStep = 2000
	// saveAfter keeps the disk out of an action's time. A crash loses that much of the trail.
	saveAfter = 5 * time.Second
)

// trail is the latest actions, as far as a script could repeat them.
type trail struct {
	Deeds     []deed   `json:"deeds"`
	Dismissed []string `json:"dismissed,omitempty"`
}

// deed is one action that worked.
type deed struct {
	Session string `json:"session"`
	// Lane is the tab, or the item of a dispatch, whose deeds follow one another.
	Lane string `json:"lane"`
	// Shape is the same for deeds that differ only in their data. Without one no script can repeat it.
	Shape string        `json:"shape,omitempty"`
	Step  workflow.Step `json:"step,omitzero"`
	// Name is its element's wording, and Enters the variables for what it typed.
	Name   string              `json:"name,omitempty"`
	Enters []workflow.Variable `json:"enters,omitempty"`
	// Address is the page that it opened or began on, unless that cannot be kept whole.
	Host    string `json:"host,omitempty"`
	Address string `json:"address,omitempty"`
	ByAgent bool   `json:"by_agent,omitempty"`
}

// repeatable are the actions that a candidate can hold.
var repeatable = []string{"navigate", "back", "forward", "reload", "click", "double_click", "right_click", "hover", "type", "select", "check", "press_key", "insert_text", "handle_dialog"}

var (
	labelPattern        = regexp.MustCompile(`(?s)^([a-z]+) (".+")$`)
	storedSecretPattern = regexp.MustCompile(`^\{\{secret\.[\w-]+\}\}$`)
	placeholderPattern  = regexp.MustCompile(`\{\{[^{}]*\}\}`)
)

// Saw implements browse.Memory.
func (l *Learner) Saw(call *action.Call, page *engine.Page, from string, err error) {
	l.noteByHand(call, page, from, err)
	// A script can only read, unless its caller has the site's own rights.
	if call.Spec.Effect == action.Reads || call.Spec.Name == "evaluate" && !call.Reveals {
		return
	}
	lane, isSaved := l.laneOf(call)
	steps, labels := workflow.Step{Action: call.Spec.Name, Params: call.Params}.Fields(), page.Filled
	if call.Spec.Name != "fill_form" {
		labels = []string{page.Target}
	}
	// A run waits for each step's element by itself.
	if call.Spec.Name == "click_and_wait" {
		steps[0] = workflow.Step{Action: "click", Params: map[string]any{"selector": call.Params["selector"]}}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	for i, step := range steps {
		d := deed{Session: call.Session, Lane: lane, ByAgent: call.Caller.Role != action.Owner}
		l.describe(&d, step, cmp.Or(labels[min(i, len(labels)):]...), from)
		if err != nil && engine.KindOf(err) != engine.OutcomeUnknown || isSaved {
			continue
		}
		if err != nil || d.Shape == "" {
			d = deed{Session: call.Session, Lane: lane}
		}
		l.trail.Deeds = append(l.trail.Deeds[max(0, len(l.trail.Deeds)+1-mostDeeds):], d)
		if l.saving == nil {
			l.saving = time.AfterFunc(saveAfter, l.Flush)
		}
	}
}

// laneOf also says whether the call is a step of a workflow that is saved already.
func (l *Learner) laneOf(call *action.Call) (lane string, isSaved bool) {
	for outer := call.Parent; outer != nil; outer = outer.Parent {
		switch outer.Spec.Name {
		case "replay":
			return call.Tab, true
		case "item":
			return fmt.Sprint("item ", outer.ID), false
		}
	}
	return call.Tab, false
}

// describe fills a deed in. label names its element, as `button "Save"`. The caller holds the lock.
func (l *Learner) describe(d *deed, step workflow.Step, label, from string) {
	role, name := "", ""
	if found := labelPattern.FindStringSubmatch(label); found != nil && !strings.HasSuffix(label, `…"`) {
		role = found[1]
		name, _ = strconv.Unquote(found[2])
	}
	selector, _ := step.Params["selector"].(string)
	parsed, _ := engine.ParseSelector(selector)
	isBox := role == "checkbox" || role == "switch"
	name, nameIsClean := l.generalised(name, d.Lane)
	selector, selectorIsClean := l.generalised(selector, d.Lane)
	// A ref means nothing later, so the element's wording stands in for it.
	byWording := parsed.IsRef() || step.Params["intent"] != nil
	isKept := nameIsClean && (byWording && name != "" || !byWording && selectorIsClean)
	if step.Action == "navigate" {
		from = fmt.Sprint(step.Params["url"])
	}
	d.Name, d.Host, d.Address = name, policy.Domain(from), l.keepable(from)
	d.Step = step.WithTyped(func(text string) string {
		if isBox && (text == "true" || text == "false") || storedSecretPattern.MatchString(text) {
			return text
		}
		variable := workflow.Variable{Name: (&workflow.Workflow{Variables: d.Enters}).NameFor(withoutPlaceholders(name), "text"), Label: name}
		variable.Secret = l.policy.IsSecret(text) || sensitive.IsSecret(name)
		d.Enters = append(d.Enters, variable)
		l.noteTyped(d.Lane, variable.Name, text)
		return "{{" + variable.Name + "}}"
	})
	for _, key := range []string{"tab", "max_tokens", "intent", "url", "selector"} {
		delete(d.Step.Params, key)
	}
	if byWording {
		d.Step.Target = &match.Target{Role: role, Name: name}
	} else if selector != "" {
		d.Step.Params["selector"] = selector
	}
	if encoded, _ := json.Marshal(d.Step); isKept && slices.Contains(repeatable, step.Action) && len(encoded) <= longestStep {
		d.Shape = digest(d.Host, string(encoded))
	}
}

func isField(step workflow.Step) bool { return step.Action == "type" || step.Action == "select" }

func withoutPlaceholders(text string) string { return placeholderPattern.ReplaceAllString(text, " ") }

// generalised puts a lane's latest variables where a text shows their values, and says whether that
// leaves nothing private.
func (l *Learner) generalised(text, lane string) (_ string, isClean bool) {
	if !l.isPrivate(text) {
		return text, true
	}
	var values []match.Value
	for _, e := range slices.Backward(l.typed) {
		if e.lane == lane && len(values) < 8 && !slices.ContainsFunc(values, func(v match.Value) bool { return v.Name == e.Name }) {
			values = append(values, e.Value)
		}
	}
	text = match.Generalise(text, values)
	return text, !l.isPrivate(withoutPlaceholders(text))
}

// keepable is an address that holds no data, or "". Like the journal, the trail keeps no query.
func (l *Learner) keepable(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || len(address) > 500 || strings.ContainsAny(address, "?=@") || parsed.Scheme == "data" || l.isPrivate(parsed.Path+" "+parsed.Fragment) {
		return ""
	}
	return address
}

// Flush writes the trail, if it has changed.
func (l *Learner) Flush() {
	l.flushing.Lock()
	defer l.flushing.Unlock()
	l.mu.Lock()
	waiting, now := l.saving, trail{slices.Clone(l.trail.Deeds), slices.Clone(l.trail.Dismissed)}
	l.saving = nil
	l.mu.Unlock()
	if waiting != nil {
		waiting.Stop()
		l.put(trailKey, now)
	}
}
