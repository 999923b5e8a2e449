package learn

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/session"
	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/engine"
	"architect-tool/internal/sensitive"
)

const (
	mostByHand = 300
	mostNews   = 300
	// answerWait bounds the reading of a write's answer, which the browser has already.
	answerWait = 200 * time.Millisecond
)

// handStep is one action of an agent's, with what came of it.
type handStep struct {
	session, tab string
	step         workflow.Step
	// from and to are the tab's address before and after it, and labels name the elements that it set.
	from, to string
	labels   []string
	locators map[string]string
	news     []engine.Line
	writes   []answered
	// data is the page's, where a write has brought up a row or another page. target names the element that it was on.
	data   engine.Data
	target string
	// unfit says why it cannot be repeated.
	unfit string
}

type answered struct {
	method, url, body string
	status            int
	flags             []string
	// loads says that its answer is a page.
	loads bool
}

// keptByHand are the actions that a workflow can repeat as they were called, beside those of a candidate.
var keptByHand = []string{"fill_form", "click_and_wait", "drag", "dismiss", "set_files", "wait_for", "extract", "submit_form", "emulate"}

func (l *Learner) noteByHand(call *action.Call, page *engine.Page, from string, err error) {
	// extract reads through looks of its own.
	if call.Spec.Name == "look" && call.Parent.Spec.Name == "extract" && page.Target != "" {
		call = call.Parent
	}
	name := call.Spec.Name
	isKept := slices.Contains(repeatable, name) || slices.Contains(keptByHand, name)
	onlyReads := call.Spec.Effect == action.Reads || name == "evaluate" && !call.Reveals
	if call.InBackground() || onlyReads && (!isKept || err != nil) || err != nil && !page.HasSent() {
		return
	}
	done := handStep{
		session: call.Session, tab: page.ID, step: workflow.Step{Action: name, Params: maps.Clone(call.Params)}, from: from, to: page.Info().URL,
		labels: page.Filled, locators: page.Locators, news: slices.Clone(page.News[:min(len(page.News), mostNews)]), writes: writesOf(page),
	}
	hasRow := slices.ContainsFunc(done.news, func(line engine.Line) bool { return line.List != 0 })
	if done.target = page.Target; len(done.writes) > 0 && (hasRow || done.hasLoaded()) {
		done.data = dataOf(page)
	}
	isRefused := func(w answered) bool { return w.status >= http.StatusBadRequest && workflow.IsSameSite(w.url, from) }
	switch {
	case err != nil:
		done.unfit = "failed half way"
	case slices.ContainsFunc(done.writes, isRefused):
		done.unfit = "was refused by the site"
	case !isKept:
		done.unfit = "cannot be repeated on a later page"
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.byHand = append(l.byHand[max(0, len(l.byHand)+1-mostByHand):], done)
}

func writesOf(page *engine.Page) (writes []answered) {
	for _, request := range page.Writes() {
		ctx, cancel := context.WithTimeout(context.Background(), answerWait)
		writes = append(writes, answered{
			request.Method, request.URL, request.RequestBody, request.Status, page.Flags(ctx, request), request.Type == "document",
		})
		cancel()
	}
	return writes
}

func (one handStep) hasLoaded() bool {
	return slices.ContainsFunc(one.writes, func(w answered) bool { return w.loads })
}

func dataOf(page *engine.Page) engine.Data {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	data, _ := page.Data(ctx) // Without it the write has only what the reply told.
	return data
}

// ByHand makes a workflow of the last actions in the caller's tab or, for 0, of those since its last navigate.
func (l *Learner) ByHand(call *action.Call, last int) (*workflow.Workflow, error) {
	tab := session.Of(call).CurrentTab()
	l.mu.Lock()
	done := slices.DeleteFunc(slices.Clone(l.byHand), func(one handStep) bool { return one.session != call.Session || one.tab != tab })
	l.mu.Unlock()
	first := max(len(done)-last, 0)
	if last <= 0 {
		for first = max(len(done)-1, 0); first > 0 && done[first].step.Action != "navigate"; {
			first--
		}
	}
	if !slices.ContainsFunc(done[first:], func(one handStep) bool { return one.step.Action != "navigate" }) {
		return nil, action.Errorf(action.BadRequest, "No steps were given, and nothing has been done in this tab since its last navigate.").
			WithHint(`Do the task first, or give steps such as [{"action":"navigate","params":{"url":"https://example.com"}}].`)
	}
	d := &handDraft{Workflow: &workflow.Workflow{}, isSecret: l.policy.IsSecret, seen: map[string]bool{}, data: workflow.Data{}}
	d.boxes = map[string]bool{}
	if done[first].step.Action != "navigate" {
		d.Steps = workflow.Steps{{Action: "navigate", Params: map[string]any{"url": done[first].from}}}
	}
	for i, one := range done {
		if i >= first {
			if why := cmp.Or(one.unfit, d.add(one, done[i+1:])); why != "" {
				return nil, action.Errorf(action.BadRequest, "Action %d of the last %d, %s, %s. Nothing was saved.",
					i-first+1, len(done)-first, one.step.Action, why).WithHint("Do the task again from its start, with a selector or a ref for each step.")
			}
		}
		d.read(one)
	}
	d.tell(call)
	if err := d.errSecret(l.policy.Hide); err != nil {
		return nil, err
	}
	return d.Workflow, l.OnTaught(call.Caller, d.Workflow, d.answers)
}

// handDraft is a workflow as it is being made of such actions.
type handDraft struct {
	*workflow.Workflow
	isSecret func(text string) bool
	// seen are the texts that the tab has shown so far, and data the words of the values.
	seen map[string]bool
	data workflow.Data
	// unproved are the numbers of the writes of which the page said nothing.
	unproved []int
	// stored is how many of the variables earlier writes have had, and addresses are those of the pages so far.
	stored    int
	addresses []string
	// boxes are those that have been set since, by name.
	boxes   map[string]bool
	answers []workflow.Answer
}

func (d *handDraft) read(one handStep) {
	for _, line := range one.news {
		d.seen[line.Name] = true
	}
}

// add appends an action's steps, or says why it cannot.
func (d *handDraft) add(one handStep, later []handStep) (why string) {
	steps := one.step.Fields()
	for i, step := range steps {
		step.Params = maps.Clone(step.Params)
		for _, key := range []string{"tab", "max_tokens", "username", "password"} {
			delete(step.Params, key)
		}
		if one.step.Action == "fill_form" && step.Action == "type" && step.Params["submit"] == nil {
			step.Params["leave"] = true
		}
		if !d.relocate(step.Params, one.locators) {
			return "used a ref to an element that nothing else tells from its like"
		}
		if step.Action == "extract" {
			step.Returns = d.NameFor("text", "text")
		}
		label := cmp.Or(one.labels[min(i, len(one.labels)):]...)
		d.noteBox(cmp.Or(label, one.target), step)
		d.Steps = append(d.Steps, step.WithTyped(func(text string) string { return d.variable(label, text) }))
	}
	d.prove(one, later)
	return ""
}

// relocate puts a lasting selector in the place of each ref, and a variable where a selector picks by its value.
func (d *handDraft) relocate(params map[string]any, locators map[string]string) bool {
	for _, key := range []string{"selector", "to", "wait_for"} {
		text, isGiven := params[key].(string)
		if !isGiven {
			continue
		}
		if parsed, _ := engine.ParseSelector(text); parsed.IsRef() {
			if text = locators[parsed.String()]; text == "" {
				return false
			}
		}
		params[key] = d.withVariables(text)
	}
	return true
}

// withVariables leaves a short number alone, which is a record's by chance.
func (d *handDraft) withVariables(selector string) string {
	for _, v := range slices.Backward(d.Variables) {
		isTelling := strings.ContainsFunc(v.Example, unicode.IsLetter) || len(v.Example) > shortestPrivate
		if !isTelling || strings.EqualFold(v.Label, v.Example) {
			continue
		}
		if selector == "text="+v.Example {
			return "text={{" + v.Name + "}}"
		}
		for _, key := range []string{"[name=", "[row="} {
			selector = strings.ReplaceAll(selector, key+`"`+v.Example+`"`, key+`"{{`+v.Name+`}}"`)
		}
	}
	return selector
}

// variable declares one for a text that was typed into the element with a label, such as `textbox "City"`.
func (d *handDraft) variable(label, text string) string {
	role, name, _ := strings.Cut(label, " ")
	name = strings.Trim(name, `"`)
	if role == "checkbox" || role == "switch" || role == "radio" || storedSecretPattern.MatchString(text) {
		return text
	}
	variable := workflow.Variable{Name: d.NameFor(name, "text"), Label: name, Secret: d.isSecret(text) || sensitive.IsSecret(name)}
	if !variable.Secret {
		variable.Example = text
		d.data.Add(text)
	}
	d.Variables = append(d.Variables, variable)
	return "{{" + variable.Name + "}}"
}

func (d *handDraft) tell(call *action.Call) {
	call.Note("Nothing was sent again. Each write of a run must end as it did just now.")
	if len(d.unproved) > 0 {
		call.Note("The page said nothing after step %s, so only the site's answer proves that.", strings.Trim(fmt.Sprint(d.unproved), "[]"))
	}
}

// errSecret keeps out of a file what a reply would not show.
func (d *handDraft) errSecret(hide func(string) string) error {
	for i, step := range d.Steps {
		written := fmt.Sprint(step.Params, step.Expect)
		address, _ := step.Params["url"].(string)
		if hide(written) != written || sensitive.HideValues(address) != address {
			return action.Errorf(action.BadRequest, "Step %d would hold a secret or a key. Nothing was saved.", i+1).
				WithHint("Begin the task at an address without one.")
		}
	}
	return nil
}
