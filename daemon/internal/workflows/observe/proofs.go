package observe

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"architect-tool/daemon/internal/workflows/match"
	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/engine"
	"architect-tool/engine/control"
)

// enteredFor are the values that a write has stored, without what only found its record.
func (w *draft) enteredFor(i int) []match.Value {
	return slices.DeleteFunc(w.storedBy(i), func(v match.Value) bool {
		return v.Text == "" || w.onlyFinds(w.entered[v.Name], i)
	})
}

// proofsOf are the places in which a write came to show. A function that finds none gives a proof of no kind.
// said are the lines by which the page told of it.
func (w *draft) proofsOf(i int, leadsOn bool, said []string) (proofs []workflow.Proof) {
	d, entered := w.deeds[i], w.enteredFor(i)
	if len(d.stored.Lines) == 0 {
		return nil
	}
	proofs = w.rowProofs(i, entered, leadsOn)
	for _, v := range entered {
		own := "{{" + v.Name + "}}"
		places := []workflow.Proof{w.cellProof(i, v)}
		// A value in a row is elsewhere by chance, as it is in the total of a list that has no other.
		if !slices.ContainsFunc(proofs, func(row workflow.Proof) bool { return slices.Contains(row.Values, own) }) {
			places = append(places, w.labelProof(i, v), w.groupProof(i, v), w.fieldProof(i, v), w.totalProof(i, v), w.saidProof(i, v, said))
		}
		// The first is the surest, but a form that only keeps what was typed shows nothing of what was stored.
		for _, place := range slices.DeleteFunc(places, func(proof workflow.Proof) bool { return proof.Kind == "" }) {
			place.Values = []string{own}
			if proofs = append(proofs, place); place.Kind != "kept" {
				break
			}
		}
	}
	proofs = slices.Concat(proofs, w.boxProofs(i), w.signProofs(i), w.nameProofs(i, entered), w.wholeProofs(i, said))
	if len(entered) == 0 && w.takesRowAway(i) {
		proofs = append(proofs, workflow.Proof{Kind: "gone"})
	}
	return proofs
}

// rowProofs are about the row that has the values.
func (w *draft) rowProofs(i int, entered []match.Value, leadsOn bool) []workflow.Proof {
	d := w.deeds[i]
	row, found := workflow.NewRowOf(entered, d.stored.Lists, d.added)
	if row == nil || row.Doubtful || workflow.ShowsAll(strings.Join(d.picked, "\n"), found.Values) {
		return nil
	}
	fresh := found.NewTo(joinedLines(w.viewsAt(i)), d.stored.Lines)
	if !slices.ContainsFunc(slices.Concat(fresh...), func(cell string) bool { return slices.Contains(d.added, cell) }) {
		return nil
	}
	others := found.Others()
	proofs := []workflow.Proof{{Kind: "row", Values: row.Shows, MayBePaged: len(others) == 0 || !slices.Contains(row.Places, 0)}}
	// A receipt may have a number twice, as asked for and as granted. A sum has it twice only if it is taken once.
	isReceipt := len(others) == 0 && !d.moved() && !slices.Contains(workflow.NumbersIn(found.Row(found.Own[0])), "1")
	if isReceipt && found.CellsWithValues() > len(found.Values) {
		proofs[0].Cells = found.CellsWithValues()
	}
	// The rest of the row is the record's own, where the task has one.
	if w.seeksRecord(i) || len(entered) < len(w.values) || found.MayBeFound(leadsOn) {
		return proofs
	}
	states := map[string][]string{}
	for _, state := range w.valuesAndDates().States(workflow.Among(fresh[0], d.added)) {
		lacking := slices.DeleteFunc(slices.Clone(others), func(row string) bool { return slices.Contains(workflow.Lines(row), state) })
		switch {
		case len(others) == 0:
			states["receipt"] = append(states["receipt"], state)
		case len(lacking) == 0, len(lacking) == len(others) && mayBeState(state, fresh[0], others):
			states["state"] = append(states["state"], state)
		case len(lacking) < len(others):
			states["usual"] = append(states["usual"], state)
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(states)) {
		proofs = append(proofs, workflow.Proof{Kind: kind, Values: row.Shows, Texts: states[kind]})
	}
	return proofs
}

// mayBeState reports whether a new row's cell that no other has is in a column of few texts. Initials are none.
func mayBeState(cell string, cells, others []string) bool {
	const longInitials = 3
	var column []string
	for _, row := range others {
		if theirs := workflow.Lines(row); len(theirs) == len(cells) {
			column = append(column, theirs[slices.Index(cells, cell)])
		}
	}
	repeats := len(others) == 1 || len(slices.Compact(slices.Sorted(slices.Values(column)))) < len(column)
	return repeats && len(cell) > longInitials
}

// pickBefore is the last deed up to one that picked a row, or nil.
func (w *draft) pickBefore(i int) *deed {
	for at, step := range slices.Backward(w.Steps[:i+1]) {
		if step.Target != nil && step.Target.PicksRow() {
			return w.deeds[at]
		}
	}
	return nil
}

// cellProof has the cell of the picked row that came to show a value, or that has changed by it.
func (w *draft) cellProof(i int, v match.Value) workflow.Proof {
	pick, cells := w.pickBefore(i), w.deeds[i].picked
	if pick == nil {
		return workflow.Proof{}
	}
	fresh := match.NewAt(sightOf(pick), cells)
	at := slices.IndexFunc(cells, func(cell string) bool { return slices.Contains(fresh, cell) && workflow.Showing(v.Text)(cell) })
	if at >= 0 {
		return workflow.Proof{Kind: "picked", Cell: at, Cells: len(cells)}
	} else if isAmount(v.Text) && workflow.MovedBy(match.TextsAround(sightOf(pick)), cells, v.Text) != "" {
		return workflow.Proof{Kind: "moved"}
	}
	return workflow.Proof{}
}

// groupProof has the options of a choice, where they are headings and the picked record came to stand under the chosen one.
func (w *draft) groupProof(i int, v match.Value) workflow.Proof {
	pick, options := w.pickBefore(i), sightOf(w.deeds[w.entered[v.Name]]).Options
	if pick == nil || len(match.TextsAround(sightOf(pick))) == 0 {
		return workflow.Proof{}
	}
	record := match.TextsAround(sightOf(pick))[0]
	if !slices.Contains(workflow.GroupsOf(record, options, w.deeds[i].stored.Lines), v.Text) {
		return workflow.Proof{}
	}
	return workflow.Proof{Kind: "group", Texts: options}
}

// fieldProof is for a form that has a value still. One that was not loaded anew may be cleared in a moment, so it need not have it.
func (w *draft) fieldProof(i int, v match.Value) workflow.Proof {
	d := w.deeds[i]
	isItsForm := workflow.IsSamePage(d.URL, d.arrived) || w.deeds[w.entered[v.Name]].uses(d.stored.Lines)
	isItsRecord := v.Text != "1" && w.deeds[w.entered[v.Name]].kind() == "text" && w.namesAnother(v, d.added...)
	switch {
	case !isItsForm && !isItsRecord || !slices.Contains(d.stored.Filled, v.Text):
		return workflow.Proof{}
	case d.left == "":
		return workflow.Proof{Kind: "kept"}
	}
	return workflow.Proof{Kind: "field"}
}

// boxProofs are for the boxes that a write has sent, and that came back as they were set.
func (w *draft) boxProofs(i int) (proofs []workflow.Proof) {
	for _, d := range slices.Backward(w.deeds[:i]) {
		if d.sent() || w.deeds[i].left == "" {
			break
		}
		if name := sightOf(d).Name; d.Type == "check" && slices.Contains(w.deeds[i].stored.Filled, engine.Ticked(name, d.Checked)) {
			proofs = append(proofs, workflow.Proof{Kind: "box", Texts: []string{name}})
		}
	}
	return proofs
}

// signProofs are for the few signs that a write brought up. More are those of a page.
func (w *draft) signProofs(i int) []workflow.Proof {
	const most = 2
	signs := w.dataAt(i).NewSigns(w.deeds[i].unmarked, w.deeds[i].marked)
	if len(signs) == 0 || len(signs) > most {
		return nil
	}
	return []workflow.Proof{{Kind: "sign", Texts: signs}}
}

func joinedLines(views [][]string) (texts []string) {
	for _, lines := range views {
		texts = append(texts, strings.Join(lines, "\n"))
	}
	return texts
}

// labelProof has the words after which a value came to show, outside any list or message.
func (w *draft) labelProof(i int, v match.Value) workflow.Proof {
	d, variable := w.deeds[i], cmp.Or(w.Variable(v.Name), &workflow.Variable{})
	news := workflow.Without(d.added, slices.Concat(d.listed, d.noticed, d.hovered))
	// An option that was picked goes as its text comes to stand elsewhere, so that is no news.
	if d.Type == "click" && d.Fresh && match.Fold(sightOf(d).Name) == match.Fold(v.Text) && !d.moved() {
		news = append(news, sightOf(d).Name)
	}
	// A receipt may have the very lines of the review before it, and as a list. There only the field's own label counts.
	if proof := w.dataAt(i).LabelProof(v.Text, variable.Label, d.stored.Lines, d.stored.Lines); proof.Kind == "labelled" && d.moved() &&
		len(w.viewsAt(i)) == 0 {
		return proof
	}
	return w.dataAt(i).LabelProof(v.Text, variable.Label, d.stored.Lines, news)
}

// totalProof has the line in which a number has changed by a value, on a page that was seen before.
func (w *draft) totalProof(i int, v match.Value) (proof workflow.Proof) {
	if !isAmount(v.Text) {
		return proof
	}
	for _, view := range w.viewsAt(i) {
		line := workflow.MovedBy(view, w.deeds[i].stored.Lines, v.Text)
		words := workflow.Unnumbered(line)
		// A line that names its record has other words in another run.
		if line == "" || w.dataAt(i).Wording(words) != (workflow.Data{}).Wording(words) {
			return workflow.Proof{}
		}
		proof = workflow.Proof{Kind: "total", Texts: []string{words}}
	}
	return proof
}

// takesRowAway reports whether a write, on a page of its own, led back to a list that has lost the row which was picked.
func (w *draft) takesRowAway(i int) bool {
	d, pick := w.deeds[i], w.pickBefore(i)
	if pick == nil {
		return false
	}
	record := match.RecordOf(sightOf(pick))
	isBack := workflow.IsSamePage(pick.URL, d.arrived) && !workflow.IsSamePage(d.URL, d.arrived)
	return isBack && len(record) > 0 && len(d.picked) == 0 && !slices.Contains(d.stored.Lines, record[0])
}

// isAmount leaves out 1, by which many a count changes, and so does a clock.
func isAmount(value string) bool {
	amount, err := control.ParseNumber(value)
	return err == nil && amount != "0" && amount != "1"
}
