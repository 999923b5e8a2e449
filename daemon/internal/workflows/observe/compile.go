package observe

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"architect-tool/daemon/internal/workflows/match"
	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/engine"
)

// draft is a workflow as it is made from one demonstration, a step for each deed.
type draft struct {
	workflow.Workflow
	deeds  []*deed
	events []event
	// values are what the variables held, and entered the deed at which each was last entered.
	values  []match.Value
	entered map[string]int
	// constant marks the deeds whose values are no variables.
	constant map[int]bool
	answers  []workflow.Answer
}

func draftOf(t *trace, constant map[int]bool) *draft {
	w := &draft{Workflow: workflow.Workflow{Name: t.Task, Description: t.Instruction}, deeds: t.deeds(), events: t.events, entered: map[string]int{}, constant: constant}
	for i, d := range w.deeds {
		step := w.stepOf(i, d)
		if step.Tab, step.LeadsOn = d.Tab, w.leadsOn(i); d.downloads {
			step.Download, step.LeadsOn = &workflow.Download{}, false
		}
		w.Steps = append(w.Steps, step)
		w.Steps[i].Outcomes, w.Steps[i].Also, w.Steps[i].Awaits = w.outcomesOf(i), w.draftsOf(i), w.awaitsOf(i)
		w.Steps[i].Expect = w.checksOf(i)
	}
	w.markSignIn()
	w.forgetChangedDetails()
	w.forgetChangedTitles()
	return w
}

// isRecordsRow reports whether an element's row is one of a list, and not a line of a form.
func isRecordsRow(s engine.Sight, target match.Target) bool {
	isField := s.Kind != "press" && s.Kind != "check"
	isItsLabel := isField && len(target.Row) > 0 && strings.HasPrefix(cmp.Or(s.Name, s.Looks.Label), target.Row[0])
	if s.Row == nil || isItsLabel && len(s.Row.Cells) == 2 || isMenu(s) {
		return false
	}
	isItsName := slices.ContainsFunc(s.Row.Cells, func(cell engine.Shown) bool { return s.Name == cell.Label || s.Name == cell.Text })
	return len(target.Row) > 0 && !target.Beside || s.Kind == "press" && s.Role != "button" && (isItsName || len(s.Row.Cells) > 1)
}

// isPlainRow reports whether a person would call what an element is in a row: one of several with that control, or one of a table.
func isPlainRow(s engine.Sight) bool {
	const mostCells = 20
	return s.Row != nil && !isMenu(s) && slices.ContainsFunc(s.Levels, func(level engine.Level) bool {
		return level.Twin && len(s.Row.Cells) <= mostCells || len(level.Cells) > 1
	})
}

// isMenu reports whether what seems an element's row has nothing but commands, and is itself within a row.
func isMenu(s engine.Sight) bool {
	isText := func(cell engine.Shown) bool { return cell.Label == "" }
	return len(s.Levels) > 1 && !s.Levels[0].Twin && s.Levels[1].Declared && len(s.Row.Cells) > 2 && !slices.ContainsFunc(s.Row.Cells, isText)
}

// leadsOn reports whether a press only opened or closed something on the way to the next deed.
// One that brings up a question has chosen the write which the answer sends.
func (w *draft) leadsOn(i int) bool {
	d := w.deeds[i]
	if !d.isPress() || d.writes > 0 || i+1 == len(w.deeds) || w.deeds[i+1].Encounter == nil {
		return false
	}
	next := w.deeds[i+1]
	if next.isPress() && next.writes > 0 && (next.Fresh || d.moved()) {
		return false
	}
	return next.Fresh || next.pressedFresh || d.moved() || d.Sight.Dialog && !next.Sight.Dialog
}

func (w *draft) stepOf(i int, d *deed) workflow.Step {
	step := workflow.Step{Action: "click", Params: map[string]any{}}
	if d.Encounter != nil {
		values := w.valuesBehind(i, d.Sight)
		step.Target = new(match.Describe(*d.Encounter, values, d.Fresh))
		if w.opensCell(i) && !w.wasSought(step.Target.Name) {
			step.Target = new(match.DescribeCell(d.Sight, values))
		}
		if d.writes > 0 && !w.wasOffered(i, step.Target) {
			step.Target.KeepWording(d.Sight, values)
		}
		if step.Target.Scrolled = d.Scrolled; isRecordsRow(d.Sight, *step.Target) && !w.isChoice(i) {
			step.Target.Shown = d.Sight.Row
		}
		step.Target.Layout = len(step.Target.Row) > 0 && !isPlainRow(d.Sight) && !step.Target.Varies()
		if d.isPress() && w.mayBeContinued(i-1) {
			step.Target.Continue(d.Sight, *w.Steps[i-1].Target, w.values, d.Fresh)
		}
	}
	switch d.Type {
	case "navigate":
		if step.Action, step.Params["url"] = "navigate", d.URL; strings.HasPrefix(d.Text, "reload") && i > 0 {
			step.Action, step.Params = "reload", nil
		}
	case "fill":
		w.enter(i, d, &step)
	case "upload":
		var files []any
		for _, name := range d.Values {
			files = append(files, w.variable(i, d, workflow.Variable{Label: cmp.Or(d.Sight.Looks.Label, d.Sight.Looks.Field, "file"), Example: name, File: true}))
		}
		step.Action, step.Params["files"] = "set_files", files
	case "key":
		step.Action, step.Params["key"] = "press_key", d.Key
	case "hover":
		step.Action, step.Optional = "hover", true
	case "drag":
		// What is dragged stands beside its goal only by chance.
		values := slices.DeleteFunc(w.valuesBehind(i, d.To.Sight), func(v match.Value) bool {
			return v.IsIn(d.Sight.Name) && !v.IsIn(d.To.Sight.Name)
		})
		step.Action, step.To = "drag", new(match.Describe(*d.To, values, false))
		step.To.Lands = d.lands
	case "copy":
		w.read(i, d, &step)
	case "point":
		w.point(d, &step)
	case "dialog":
		step.Action, step.Params["accept"], step.Optional = "handle_dialog", d.Checked, d.Key == "beforeunload"
		if step.Target = (&match.Target{Kind: "dialog", Name: match.Generalise(d.Text, w.values)}); len(d.Values) > 0 {
			step.Params["text"] = w.variable(i, d, workflow.Variable{Label: d.Text, Example: d.Values[0], Secret: d.Secret})
		}
	default:
		w.press(i, d, &step)
		step.Question = w.questionOf(i, step.Target)
	}
	return step
}

// mayBeContinued reports whether a step brought up something about its record. Text beside a link to another page names none.
func (w *draft) mayBeContinued(i int) bool {
	d, target := w.deeds[i], w.Steps[i].Target
	return target != nil && d.changedText() && !w.isChoice(i) && (!d.moved() || !target.Beside || target.Varies())
}

func (w *draft) enter(i int, d *deed, step *workflow.Step) {
	label := labelOf(d, step.Target)
	// The search box in a dropdown is the dropdown's.
	if opener := sightOf(w.deeds[i-1]); label == "" && opener.Looks.Opens {
		label = cmp.Or(opener.Looks.Label, opener.Name)
	}
	if d.Caret || d.Sight.Name+d.Sight.Looks.Label == "" {
		label = cmp.Or(w.columnTypedAt(i), label)
	}
	values := w.templatesOf(i, d, label)
	if d.Caret {
		step.Action, step.Target, step.Params["text"] = "insert_text", nil, cmp.Or(append(values, "")...)
		return
	}
	if step.Action = "select"; d.kind() == "choice" && len(values) == 1 {
		step.Params["value"] = values[0]
	} else if d.kind() == "choice" {
		step.Params["value"] = append([]any{}, values...)
	} else {
		step.Action, step.Params["text"] = "type", cmp.Or(append(values, "")...)
	}
	leaves := (len(d.Parts) > 0 || d.Calendar) && !d.submit
	for flag, set := range map[string]bool{"submit": d.submit, "append": d.Append, "prepend": d.Prepend, "leave": leaves} {
		if set {
			step.Params[flag] = true
		}
	}
}

// templatesOf are the values that a deed entered, with variables and earlier results in the place of their texts.
func (w *draft) templatesOf(i int, d *deed, label string) (values []any) {
	for _, value := range d.Values {
		if template, isPasted := w.pasted(i, value); isPasted {
			values = append(values, template)
			continue
		}
		// The line break between a text and what is added to it belongs to the step.
		text := value
		if d.Append || d.Prepend {
			text = cmp.Or(strings.Trim(value, "\n"), value)
		}
		placeholder := w.variable(i, d, workflow.Variable{Label: label, Example: text, Kind: d.valueKind(), Options: d.Sight.Options})
		values = append(values, strings.Replace(value, text, placeholder, 1))
	}
	if d.Secret {
		values = []any{w.variable(i, d, workflow.Variable{Label: cmp.Or(label, "password"), Secret: true})}
	}
	return values
}

// valueKind is what the control of a deed takes, if that is not any text.
func (d *deed) valueKind() string {
	switch s := d.Sight; {
	case d.Calendar || s.Looks.Type == "date":
		return "date"
	case len(d.Parts) > 0 || s.Role == "spinbutton" || s.Role == "slider":
		return "number"
	case s.Kind == "choice":
		return "choice"
	}
	return ""
}

var repeatPattern = regexp.MustCompile(`(?i)confirm|repeat|again\b|re-?enter|re-?type|verify`)

// variable declares a value as a variable and gives its placeholder, unless it is a constant.
func (w *draft) variable(i int, d *deed, v workflow.Variable) string {
	if !v.Secret && (v.Example == "" || w.constant[i] && !v.File) {
		return v.Example
	}
	// The same value again is the same variable where it confirms the first, or looks it up later.
	for _, earlier := range slices.Backward(w.Variables) {
		sent := slices.ContainsFunc(w.deeds[w.entered[earlier.Name]:i], (*deed).sent)
		again := repeatPattern.MatchString(v.Label) || sent && len(v.Example) >= 4 && earlier.Label != v.Label && d.kind() == "text" && isSearchBox(d.Sight)
		if earlier.Example == v.Example && earlier.Secret == v.Secret && again && (!v.Secret || d.Repeats) {
			return "{{" + earlier.Name + "}}"
		}
	}
	v.Name, v.Label = w.NameFor(cmp.Or(withoutAsides(v.Label), v.Label), "value"), strings.Trim(v.Label, " :*")
	if w.Variables, w.entered[v.Name] = append(w.Variables, v), i; !v.Secret {
		w.values = append(w.values, match.Value{Name: v.Name, Text: v.Example})
	}
	return "{{" + v.Name + "}}"
}

func (w *draft) press(i int, d *deed, step *workflow.Step) {
	switch {
	case d.Type == "check":
		step.Action, step.Params["checked"] = "check", d.Checked
	case d.double:
		step.Params["double"] = true
	case d.Type != "click":
		step.Params["button"] = strings.TrimSuffix(d.Type, "_click")
	}
	// A press beside a menu only closes it.
	if isBackground(d) && !d.double && len(d.added) == 0 && d.writes == 0 && !d.moved() && !placesCaret(w.deeds[i+1:]) {
		*step = workflow.Step{Action: "dismiss", Optional: true}
		if d.Backdrop == "dialog" {
			step.Params = map[string]any{"in_dialog": true}
		}
		return
	}
	if target := step.Target; w.isChoice(i) && target.Name == d.Sight.Name && target.Name != "" && !w.constant[i] {
		w.choose(i, d, target)
	}
}

func (w *draft) point(d *deed, step *workflow.Step) {
	step.Action, step.Returns = "extract", w.NameFor(cmp.Or(d.Sight.Name, step.Target.Within, d.Sight.Looks.ID), d.kind())
	if d.kind() == "list" {
		step.Params["list"] = true
	}
}

// compile makes a workflow of the last demonstration. The earlier ones of the same task tell its
// constants from its variables. planned says that several were meant from the start.
func compile(last *trace, earlier []*trace, planned bool) *workflow.Workflow {
	w := draftOf(last, nil)
	compared, differs := map[int]bool{}, map[int]bool{}
	for _, t := range earlier {
		other := draftOf(t, nil)
		pairs := align(w.shapes(), other.shapes())
		if len(pairs)*4 < len(w.Steps)*3 {
			continue // That was another way of doing it.
		}
		for ours, theirs := range pairs {
			compared[ours], differs[ours] = true, differs[ours] || w.choice(ours) != other.choice(theirs)
		}
	}
	constant, anyDiffers := map[int]bool{}, false
	for i := range compared {
		constant[i], anyDiffers = !differs[i], anyDiffers || differs[i] && i > 0
	}
	// The same demonstration once more is a correction, and says nothing of what varies.
	if planned {
		w = draftOf(last, constant)
	} else if anyDiffers {
		w.askIfFixed(constant)
	}
	for i, step := range w.Steps {
		if differs[i] && step.Target != nil && step.Action != "type" && step.Action != "select" && step.Target.Picked() != "" {
			w.Vary(i, w.NameForPick(i))
		}
	}
	if w.Start() == "about:blank" && len(w.Steps) > 1 {
		w.Steps = w.Steps[1:]
	}
	return &w.Workflow
}

// askIfFixed leaves it to the person whether a value that they gave twice is always the same. Until then a run may leave it out.
func (w *draft) askIfFixed(same map[int]bool) {
	for n, v := range w.Variables {
		if at := w.entered[v.Name]; same[at] && !v.Secret && !v.File && w.Steps[at].Question == nil {
			w.Variables[n].Default, w.Steps[at].Question = &v.Example, &workflow.Question{Kind: workflow.Fixed, About: "{{" + v.Name + "}}"}
		}
	}
}

// choice is what was entered or picked at a step.
func (w *draft) choice(i int) string {
	d, target := w.deeds[i], w.Steps[i].Target
	if len(d.Values) > 0 || target == nil {
		return strings.Join(d.Values, "\n")
	} else if w.isChoice(i) {
		return d.Sight.Name
	}
	return target.Picked()
}

// shapes are the steps without what may differ from one run to the next.
func (w *draft) shapes() []string {
	shapes := make([]string, len(w.Steps))
	for i, step := range w.Steps {
		if shapes[i] = step.Action; step.Target != nil {
			s := sightOf(w.deeds[i])
			if shapes[i] += " " + s.Role; len(step.Target.Row) > 0 || s.Kind != "press" && s.Kind != "radio" || !w.isChoice(i) && len(s.Levels) == 0 {
				shapes[i] += " " + match.Fold(step.Target.Name)
			}
		}
	}
	return shapes
}

// align pairs the members of two lists, as many as can stay in order.
func align(a, b []string) map[int]int {
	longest := make([][]int, len(a)+1)
	for i := len(a); i >= 0; i-- {
		longest[i] = make([]int, len(b)+1)
		for j := len(b) - 1; j >= 0 && i < len(a); j-- {
			if longest[i][j] = max(longest[i+1][j], longest[i][j+1]); a[i] == b[j] {
				longest[i][j] = longest[i+1][j+1] + 1
			}
		}
	}
	pairs := map[int]int{}
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch {
		case a[i] == b[j]:
			pairs[i], i, j = j, i+1, j+1
		case longest[i+1][j] >= longest[i][j+1]:
			i++
		default:
			j++
		}
	}
	return pairs
}
