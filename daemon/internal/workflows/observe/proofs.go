package observe

import (
	"slices"
	"strings"
	"unicode"

	"architect-tool/daemon/internal/workflows/match"
	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/engine/control"
)

// longLabel is the most words of a text that names a value.
const longLabel = 4

// enteredFor are the values that a write has stored, without what only found its record.
func (w *draft) enteredFor(i int) []match.Value {
	return slices.DeleteFunc(w.storedBy(i), func(v match.Value) bool {
		return v.Text == "" || isSearchBox(sightOf(w.deeds[w.entered[v.Name]]))
	})
}

// proofsOf are the places in which a write came to show.
func (w *draft) proofsOf(i int, leadsOn bool) (proofs []workflow.Proof) {
	d, entered := w.deeds[i], w.enteredFor(i)
	if len(d.stored.Lines) == 0 {
		return nil
	}
	proofs = w.rowProofs(i, entered, leadsOn)
	for _, v := range entered {
		proof, own := w.labelProof(i, v), []string{"{{" + v.Name + "}}"}
		isInRow := slices.ContainsFunc(proofs, func(row workflow.Proof) bool { return slices.Contains(row.Values, own[0]) })
		// A field that is not loaded anew keeps what was typed, whatever the site has done.
		if proof.Kind == "" && d.left != "" && slices.ContainsFunc(d.stored.Filled, workflow.Writing(v.Text)) {
			proof.Kind = "field"
		} else if proof.Kind == "" && !isInRow && w.movesTotal(i, v) {
			proof.Kind = "total"
		}
		if proof.Values = own; proof.Kind != "" {
			proofs = append(proofs, proof)
		}
	}
	if len(entered) == 0 && w.takesRowAway(i) {
		proofs = append(proofs, workflow.Proof{Kind: "gone"})
	}
	return proofs
}

// rowProofs are about the row that has the values.
func (w *draft) rowProofs(i int, entered []match.Value, leadsOn bool) []workflow.Proof {
	d := w.deeds[i]
	row, found := workflow.NewRowOf(entered, d.stored.Lists, d.added, leadsOn)
	if row == nil || row.Doubtful {
		return nil
	}
	if len(workflow.ListingOf([][]string{{strings.Join(d.picked, "\n")}}, found.Values).Own) > 0 {
		return []workflow.Proof{{Kind: "picked", Values: row.Shows}}
	}
	fresh := found.NewTo(joinedLines(w.viewsAt(i)), d.stored.Lines)
	if !slices.ContainsFunc(slices.Concat(fresh...), func(cell string) bool { return slices.Contains(d.added, cell) }) {
		return nil
	}
	proofs := []workflow.Proof{{Kind: "row", Values: row.Shows}}
	// The rest of the row is the record's own, where the task has one.
	if w.seeksRecord(i) || len(entered) < len(w.values) {
		return proofs
	}
	for _, state := range w.valuesAndDates().States(workflow.Among(fresh[0], d.added)) {
		others := found.Others()
		lacking := slices.DeleteFunc(slices.Clone(others), func(row string) bool { return slices.Contains(workflow.Lines(row), state) })
		if len(lacking) == 0 {
			proofs = append(proofs, workflow.Proof{Kind: "state", Values: row.Shows, Texts: []string{state}})
		} else if len(lacking) < len(others) {
			proofs = append(proofs, workflow.Proof{Kind: "usual", Values: row.Shows, Texts: []string{state}})
		}
	}
	return proofs
}

func joinedLines(views [][]string) (texts []string) {
	for _, lines := range views {
		texts = append(texts, strings.Join(lines, "\n"))
	}
	return texts
}

// labelProof has the words after which a value came to show, outside any list or message. Its kind is "" if there are none.
func (w *draft) labelProof(i int, v match.Value) (proof workflow.Proof) {
	d, data, writes := w.deeds[i], w.dataAt(i), workflow.Writing(v.Text)
	news := workflow.Without(d.added, slices.Concat(d.listed, d.noticed, d.hovered))
	for at, line := range d.stored.Lines {
		if !slices.Contains(news, line) || !writes(line) {
			continue
		}
		label, rest, isInLine := strings.Cut(strings.ReplaceAll(line, "：", ":"), ":")
		if !isInLine || !writes(rest) {
			label, rest = strings.TrimRight(d.stored.Lines[max(at-1, 0)], ":："), line
		}
		label = strings.TrimSpace(label)
		isPlain := strings.ContainsFunc(label, unicode.IsLetter) && len(strings.Fields(label)) <= longLabel &&
			data.Wording(label) == (workflow.Data{}).Wording(label) && !strings.ContainsFunc(label, unicode.IsDigit)
		if !isPlain || len(match.Words(rest)) > len(match.Words(v.Text))+2 {
			continue
		}
		if variable := w.Variable(v.Name); variable != nil && slices.Equal(match.Words(variable.Label), match.Words(label)) {
			return workflow.Proof{Kind: "labelled", Texts: []string{label}}
		} else if proof.Kind == "" && (workflow.IsTelling(v.Text) || len(v.Text) > 2) {
			proof = workflow.Proof{Kind: "beside", Texts: []string{label}}
		}
	}
	return proof
}

// movesTotal reports whether a number on a page that was seen before has changed by a value.
func (w *draft) movesTotal(i int, v match.Value) bool {
	views := w.viewsAt(i)
	amount, err := control.ParseNumber(v.Text)
	// By 1 many a count changes, and so does a clock.
	return err == nil && amount != "0" && amount != "1" && len(views) > 0 && !slices.ContainsFunc(views, func(view []string) bool {
		return !workflow.HasMovedBy(view, w.deeds[i].stored.Lines, v.Text)
	})
}

// takesRowAway reports whether a write, on a page of its own, led back to a list that has lost the row which was picked.
func (w *draft) takesRowAway(i int) bool {
	d := w.deeds[i]
	for at, step := range slices.Backward(w.Steps[:i]) {
		if step.Target != nil && step.Target.PicksRow() {
			record := match.RecordOf(sightOf(w.deeds[at]))
			isBack := workflow.IsSamePage(w.deeds[at].URL, d.arrived) && !workflow.IsSamePage(d.URL, d.arrived)
			return isBack && len(record) > 0 && len(d.picked) == 0 && !slices.Contains(d.stored.Lines, record[0])
		}
	}
	return false
}
