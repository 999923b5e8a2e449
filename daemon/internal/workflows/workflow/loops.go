package workflow

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/listing"
	"architect-tool/daemon/internal/workflows/match"
	"architect-tool/engine"
)

// Loop is the list that some steps are done for.
type Loop struct {
	Rows  json.RawMessage `json:"rows" doc:"A selector of the list or of its rows, or how it looked when it was shown."`
	Next  string          `json:"next,omitempty" doc:"The selector of Next or Load more, scroll, or auto. Without it there is one page."`
	Limit int             `json:"limit,omitempty" doc:"It is done after so many rows. Without it, a run fails after 10,000."`
	As    string          `json:"as,omitempty" doc:"The name of the row among the variables; row by default."`
	Shown *listing.Print  `json:"shown,omitempty" doc:"The row that the person changed when they showed it. It counts as finished."`
	// NotNext may have a name several times, and an empty one.
	NotNext []string `json:"not_next,omitempty" doc:"The names of the controls beside the list that do not lead to more rows."`
	// Columns are those of the row that was shown, by their names as variables.
	Columns []string `json:"columns,omitempty"`
}

// Name is that of the row in hand. Its cells are {{name.heading}}.
func (l Loop) Name() string { return cmp.Or(l.As, "row") }

// Source is the list, with values for its variables.
func (l Loop) Source(values Values) (source engine.ListSource, err error) {
	var template string
	if json.Unmarshal(l.Rows, &template) == nil {
		parsed, err := engine.ParseSelector(values.fill(template, selector))
		return engine.ListSource{Selector: &parsed}, err
	}
	if json.Unmarshal(l.Rows, &source.Look) != nil || source.Look == nil || source.Look.Path == "" {
		return source, errors.New("it is neither a selector nor a list's look")
	}
	return source, nil
}

func (l Loop) validate() error {
	source, err := l.Source(nil)
	pager, invalid := listing.PagerSelector(l.Next)
	switch {
	case err != nil:
		return fmt.Errorf("has rows that cannot be used: %w", err)
	case invalid != nil:
		return errors.New("has a next that is not a selector, scroll or auto")
	case source.Selector != nil && source.Selector.IsRef() || pager != nil && pager.IsRef():
		return errors.New("names its rows or its next by a ref, which means nothing on a later page; use a selector")
	case l.Limit < 0 || l.Limit > 10*listing.MostRows:
		return fmt.Errorf("has a limit that is not from 1 to %d", 10*listing.MostRows)
	case !IsVariableName(l.Name()):
		return errors.New("has an as that is no name for a variable")
	}
	return nil
}

// Names reports whether a placeholder's name is that of the loop's row, or of one of its cells.
func (l Loop) Names(name string) bool {
	row, _, _ := strings.Cut(name, ".")
	return action.Fold(row) == action.Fold(l.Name())
}

func (s Steps) isOfRow(name string, index int) bool {
	loop := s.LoopAround(index)
	return loop >= 0 && (s[loop].ForEach.Names(name) || s.isOfRow(name, loop))
}

// CellNames are the variables of a row's cells.
func (l Loop) CellNames(headings []string, columns int) (names []string) {
	for column, heading := range listing.HeadingsOf(headings, columns) {
		words := slices.DeleteFunc(match.Words(heading), func(word string) bool { return !variablePattern.MatchString(word) })
		name := l.Name() + "." + strings.Join(words, "_")
		if len(words) == 0 || slices.Contains(names, name) {
			name = fmt.Sprintf("%s.column_%d", l.Name(), column+1)
		}
		names = append(names, name)
	}
	return names
}

// Values are the variables that a row gives: each cell by its heading and by its number, with the address and the words of its link.
func (l Loop) Values(headings []string, row listing.Record) Values {
	values := Values{l.Name(): row.Name}
	for column, name := range l.CellNames(headings, len(row.Cells)) {
		var cell engine.Shown
		if column < len(row.Cells) {
			cell = row.Cells[column]
		}
		for _, name := range []string{name, fmt.Sprintf("%s.%d", l.Name(), column+1)} {
			values[name], values[name+".link"], values[name+".label"] = cell.Text, cell.Link, cell.Label
		}
	}
	// A card may lack a part that the one which was shown had.
	if source, _ := l.Source(nil); source.Look != nil && len(source.Look.Headings) == 0 {
		for _, name := range l.Columns {
			values[name] = cmp.Or(values[name], "")
		}
	}
	return values
}

// Holds reports whether a target is sought only in the loop's row in hand.
func (l Loop) Holds(t *match.Target) bool {
	return t != nil && !t.Beside && slices.Equal(t.Row, []string{"{{" + l.Name() + "}}"})
}
