package listing

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"architect-tool/action"
	"architect-tool/engine"
)

// That no pager was recognised does not show a list to be whole. Its count does, a pager that is off or has gone,
// or that every control beside it is known to do something else.

// UnendedError is the failure of a list for which there is no such evidence.
type UnendedError struct{ Controls []engine.Doubt }

func unended(doubts []engine.Doubt, notNext []string) error {
	// A button may count what is selected.
	uncounted := func(name string) string { return strings.Join(strings.FieldsFunc(name, unicode.IsDigit), "") }
	known := map[string]int{}
	for _, name := range notNext {
		known[uncounted(name)]++
	}
	unknown := slices.DeleteFunc(doubts, func(control engine.Doubt) bool {
		known[uncounted(control.Name)]--
		return known[uncounted(control.Name)] >= 0
	})
	if len(unknown) == 0 {
		return nil
	}
	return UnendedError{unknown}
}

// Names are those of the controls, as not_next takes them.
func (e UnendedError) Names() (names []string) {
	for _, control := range e.Controls {
		names = append(names, control.Name)
	}
	return names
}

func (e UnendedError) Error() string { return e.Unwrap().Error() }

// Unwrap gives it its code.
func (e UnendedError) Unwrap() error {
	const message = "The list may go on. What stands beside it (%s) was not pressed, since it may do something else."
	return action.Errorf(action.RunHalted, message, listed(e.Names())).
		WithHint("If one leads on, give its selector as next. If none does, give their names as not_next, or leave next out.")
}

func listed(names []string) string {
	const most = 5
	var quoted []string
	for _, name := range names[:min(most, len(names))] {
		if quoted = append(quoted, fmt.Sprintf("%.60q", name)); name == "" {
			quoted[len(quoted)-1] = "a button with no name"
		}
	}
	if len(names) > most {
		quoted = append(quoted, fmt.Sprint(len(names)-most, " more"))
	}
	return strings.Join(quoted, ", ")
}
