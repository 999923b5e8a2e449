package observe

import (
	"slices"
	"strings"
	"unicode"

	"architect-tool/daemon/internal/workflows/match"
)

// opensCell reports whether a press was on a table's cell, to type another value into it.
func (w *draft) opensCell(i int) bool {
	d, later := w.deeds[i], w.deeds[i+1:]
	at := slices.IndexFunc(later, func(d *deed) bool { return d.Type != "key" })
	if d.Type != "click" || d.Sight.Column == "" || d.writes > 0 || at < 0 || later[at].Type != "fill" {
		return false
	}
	// Its editor is in the cell, or is laid over it.
	editor := sightOf(later[at])
	return later[at].Caret || later[at].Fresh && (editor.Looks.Label == d.Sight.Column || editor.Name+editor.Looks.Label == "")
}

// wasSought reports whether a cell's wording is that of a search. A number, or what was typed into another cell, is there by chance.
func (w *draft) wasSought(wording string) bool {
	return slices.ContainsFunc(w.values, func(v match.Value) bool {
		return strings.Contains(wording, "{{"+v.Name+"}}") && strings.ContainsFunc(v.Text, unicode.IsLetter) && !w.writesCell(w.entered[v.Name])
	})
}

// columnTypedAt is the column of the cell that a deed typed into, if the press before it opened one.
func (w *draft) columnTypedAt(i int) string {
	for i--; w.deeds[i].Key == "F2" || w.deeds[i].Key == "Enter"; {
		i--
	}
	if !w.opensCell(i) {
		return ""
	}
	return w.deeds[i].Sight.Column
}

// writesCell reports whether a deed typed into a cell, or is a key that followed that.
func (w *draft) writesCell(i int) bool {
	for w.deeds[i].Type == "key" {
		i--
	}
	return w.deeds[i].Caret || w.deeds[i].Type == "fill" && w.columnTypedAt(i) != ""
}
