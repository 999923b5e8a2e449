package learn

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"architect-tool/daemon/internal/workflows/match"
	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/engine"
)

// Where the site showed what an agent's write had stored, a run reads its own values back.

// noteRow keeps the row in which a write's values came to show, so that a run does not take an older one for its own.
func (d *handDraft) noteRow(outcome *workflow.Outcome, one handStep, later []handStep) {
	stored := slices.DeleteFunc(d.values()[d.stored:], func(v match.Value) bool { return v.Text == "" })
	signsIn := slices.ContainsFunc(d.Variables[d.stored:], func(v workflow.Variable) bool { return v.Secret })
	// An address with new data is the record's own page.
	list := d.data.LandingAt(one.to, d.addresses)
	if list == nil || signsIn {
		return
	}
	var added []string
	for _, line := range one.news {
		if !d.seen[line.Name] {
			added = append(added, line.Name)
		}
	}
	// A reply may give several cells as one line.
	told := strings.Join(added, "\n")
	cells := workflow.Lines(strings.Join(slices.Concat(one.data.Lists()...), "\n"))
	added = append(added, slices.DeleteFunc(cells, func(cell string) bool { return !strings.Contains(told, cell) })...)
	row, found := workflow.NewRowOf(stored, one.data.Lists(), added)
	if row == nil || found.MayBeFound(len(later) > 0) {
		return
	}
	outcome.NewRow = row
	d.answers = append(d.answers, workflow.Answer{Form: one.from, Writes: outcome.Writes, Tally: found.Tally(one.from)})
	isStage := len(later) > 0 && len(later[0].writes) > 0
	isItsAnswer := func(w answered) bool {
		return workflow.IsSamePage(w.url, one.to) && w.status < http.StatusMultipleChoices
	}
	if outcome.Leaves && !row.Doubtful && !isStage && !slices.ContainsFunc(one.writes, isItsAnswer) {
		outcome.Landing = list
	}
}

// proofsOf are the labels and the fields at which a write's values came to show, outside its row.
func (d *handDraft) proofsOf(one handStep, row *workflow.NewRow) (proofs []workflow.Proof) {
	var lines, news []string
	for _, line := range one.news {
		if lines = append(lines, line.Name); line.List == 0 && !line.Notice {
			news = append(news, line.Name)
		}
	}
	cameBack := one.hasLoaded() && workflow.IsSamePage(one.from, one.to)
	for _, v := range d.Variables[d.stored:] {
		own := "{{" + v.Name + "}}"
		if v.Example == "" || row != nil && !row.Doubtful && slices.Contains(row.Shows, own) {
			continue
		}
		proof := d.data.LabelProof(v.Example, v.Label, lines, news)
		if cameBack && slices.ContainsFunc(one.data.Filled, workflow.Writing(v.Example)) {
			proof = workflow.Proof{Kind: "field"}
		}
		if proof.Values = []string{own}; proof.Kind != "" {
			proofs = append(proofs, proof)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(d.boxes)) {
		if cameBack && slices.Contains(one.data.Filled, engine.Ticked(name, d.boxes[name])) {
			proofs = append(proofs, workflow.Proof{Kind: "box", Texts: []string{name}})
		}
	}
	return proofs
}

// noteBox keeps how a step has set the element with a label, if that is a box. A press is taken to tick it.
func (d *handDraft) noteBox(label string, step workflow.Step) {
	if found := labelPattern.FindStringSubmatch(label); found != nil && (found[1] == "checkbox" || found[1] == "radio") {
		name, _ := strconv.Unquote(found[2]) // One that cannot be read is no box's.
		d.boxes[name] = fmt.Sprint(step.Params["checked"]) != "false" && fmt.Sprint(step.Params["text"]) != "false"
	}
}
