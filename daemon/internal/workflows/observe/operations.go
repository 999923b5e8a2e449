package observe

import (
	"cmp"
	"slices"
	"strings"

	"architect-tool/daemon/internal/workflows/match"
	"architect-tool/daemon/internal/workflows/workflow"
)

// A run does what the person meant, and not each gesture by which they did it.

// withOperation puts the setting of a control in the place of the presses that set it. A press that also
// brought something up, as Add does when it empties a quantity, stays what it was.
func withOperation(all []*deed, set *deed) []*deed {
	from := len(all)
	for from > 1 && set.isMadeOf(all[from-1]) {
		from--
	}
	if from == len(all) {
		return all
	}
	last := all[len(all)-1]
	if added, removed := workflow.Difference(last.removed, last.added); !set.Calendar && len(added) > len(removed) {
		return all
	}
	set.Time, set.position = last.Time, all[from].position
	return append(all[:from], set)
}

func (d *deed) isMadeOf(part *deed) bool {
	isEarlierValue := part.Type == "fill" && (part.Node == d.Node || d.Calendar && part.kind() == "choice")
	return slices.Contains(d.Parts, part.Node) || isEarlierValue || part.Type == "hover"
}

func (d *deed) isCopiedInto(values ...string) bool {
	return len(d.Values) == 1 && slices.ContainsFunc(values, func(value string) bool { return strings.Contains(value, d.Values[0]) })
}

// read makes a step of a copy. What follows the text, such as the row that it finds, follows the step's result.
func (w *draft) read(i int, d *deed, step *workflow.Step) {
	step.Action, step.Returns = "extract", w.NameFor(cmp.Or(d.Sight.Name, step.Target.Within), "copied")
	if len(d.Around) == 2 && d.Around[0]+d.Around[1] != "" {
		step.Between = workflow.Anchors(d.Around[0], d.Values[0], d.Around[1])
	}
	w.values, w.entered[step.Returns] = append(w.values, match.Value{Name: step.Returns, Text: d.Values[0]}), i
}

// pasted is a value with the result of an earlier copy in the place of that text. It is false if it has none.
func (w *draft) pasted(i int, value string) (string, bool) {
	for at, earlier := range slices.Backward(w.deeds[:i]) {
		if earlier.Type == "copy" && w.deeds[i].Pasted && earlier.isCopiedInto(value) {
			return strings.Replace(value, earlier.Values[0], "{{"+w.Steps[at].Returns+"}}", 1), true
		}
	}
	return "", false
}

// markSignIn finds the steps from the way in to the press that sends the password.
func (w *draft) markSignIn() {
	isAtWall := func(i int) bool { return i < len(w.deeds) && w.deeds[i].Encounter != nil && w.deeds[i].Wall == "login" }
	password := slices.IndexFunc(w.deeds, func(d *deed) bool { return d.Secret && sightOf(d).Looks.Type == "password" })
	if password < 0 || !isAtWall(password) {
		return
	}
	from, to := password, password+1
	for isAtWall(from - 1) {
		from--
	}
	for isAtWall(to) || to < len(w.deeds) && w.deeds[to].Encounter == nil && w.deeds[to].Type == "key" {
		to++
	}
	way, target := w.deeds[from-1], w.Steps[from-1].Target
	if target != nil && way.isPress() && way.writes == 0 && !target.Varies() && len(target.Row) == 0 {
		from--
	}
	for i := from; i < to && to < len(w.Steps); i++ {
		w.Steps[i].SignsIn = true
	}
}

// questionOf asks whether a record that stayed fixed should go with a typed value that has its name.
func (w *draft) questionOf(i int, target *match.Target) *workflow.Question {
	d := w.deeds[i]
	if target == nil || !d.isPress() || target.Varies() || len(target.Row) == 0 && (len(d.Sight.Levels) == 0 || d.kind() != "press") {
		return nil
	}
	picked := match.Value{Text: target.Picked()}
	for _, v := range slices.Backward(w.values) {
		isTyped := w.deeds[w.entered[v.Name]].kind() == "text" && workflow.IsTelling(v.Text)
		if isTyped && workflow.IsTelling(picked.Text) && !w.isChoice(i) && (v.IsIn(picked.Text) || picked.IsIn(v.Text)) {
			return &workflow.Question{Kind: workflow.Follows, About: "{{" + v.Name + "}}"}
		}
	}
	return nil
}
