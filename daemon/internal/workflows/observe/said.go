package observe

import (
	"slices"
	"strings"

	"architect-tool/daemon/internal/workflows/match"
	"architect-tool/daemon/internal/workflows/workflow"
)

// What a write's message says of its values.

// saidProof has the message in which a number or a date came back. On a whole page one may be there by chance.
func (w *draft) saidProof(i int, v match.Value, said []string) workflow.Proof {
	if workflow.IsTelling(v.Text) || v.Text == "0" || v.Text == "1" {
		return workflow.Proof{}
	}
	for _, line := range said {
		isMessage := len(said) <= shortNews || slices.Contains(w.deeds[i].noticed, line) || w.namesAnother(v, line)
		wording := w.dataAt(i).Wording(line)
		if isMessage && wording != "" && workflow.Showing(v.Text)(strings.ReplaceAll(line, "#"+v.Text, "")) {
			return workflow.Proof{Kind: "said", Texts: []string{wording}}
		}
	}
	return workflow.Proof{}
}

// namesAnother reports whether some lines have a value other than one, which is too long to be there by chance.
func (w *draft) namesAnother(v match.Value, lines ...string) bool {
	const short = 3
	return slices.ContainsFunc(w.values, func(other match.Value) bool {
		return other.Name != v.Name && len(other.Text) > short && slices.ContainsFunc(lines, workflow.Showing(other.Text))
	})
}

// wholeProofs are for a message that all of several were done.
func (w *draft) wholeProofs(i int, said []string) (proofs []workflow.Proof) {
	for _, line := range said {
		isMessage := slices.Contains(w.deeds[i].noticed, line) || len(said) == 1 && len(w.viewsAt(i)) > 0
		hasValue := slices.ContainsFunc(w.values, func(v match.Value) bool { return !workflow.IsTelling(v.Text) && v.IsIn(line) })
		if wording := w.dataAt(i).Wording(line); isMessage && !hasValue && wording != "" && workflow.IsWhole(line) {
			proofs = append(proofs, workflow.Proof{Kind: "whole", Texts: []string{wording}})
		}
	}
	return proofs
}

// nameProofs are for the texts that came to show with no number after them.
func (w *draft) nameProofs(i int, entered []match.Value) []workflow.Proof {
	d, proof := w.deeds[i], workflow.Proof{Kind: "named"}
	for _, v := range entered {
		isNumbered := func(line string) bool { return workflow.IsNumbered(line, v.Text) }
		isTyped := w.deeds[w.entered[v.Name]].kind() == "text" && workflow.IsTelling(v.Text)
		if isTyped && slices.ContainsFunc(d.added, v.IsIn) && !slices.ContainsFunc(d.added, isNumbered) {
			proof.Values = append(proof.Values, "{{"+v.Name+"}}")
		}
	}
	if len(proof.Values) == 0 {
		return nil
	}
	return []workflow.Proof{proof}
}
