package action

import (
	"slices"
	"strings"
)

var separators = strings.NewReplacer("_", "", "-", "")

// Fold is the form in which names are compared: whatever their case, `_` and `-`.
func Fold(name string) string { return strings.ToLower(separators.Replace(name)) }

func withoutBrowser(folded string) string { return strings.TrimPrefix(folded, "browser") }

func answersTo(given, name string, aliases []string) bool {
	return Fold(name) == given || slices.ContainsFunc(aliases, func(alias string) bool { return Fold(alias) == given })
}

// Lookup finds the spec that a caller means by name. A leading `browser_` is ignored.
func Lookup(specs []Spec, name string) (*Spec, error) {
	folded := Fold(name)
	short := withoutBrowser(folded)
	for _, given := range []string{folded, short} {
		for i := range specs {
			if answersTo(given, specs[i].Name, specs[i].Aliases) {
				return &specs[i], nil
			}
		}
	}
	if folded == "" {
		return nil, Errorf(BadRequest, "The request names no action.").WithHint(`Send {"action": "navigate", "params": {"url": "…"}}; capabilities lists the actions.`)
	}
	names := make([]string, len(specs))
	for i, spec := range specs {
		names[i] = spec.Name
	}
	return nil, Errorf(UnknownAction, "There is no action %q.", clip(name)).
		WithHint("The nearest is %s; capabilities lists them all.", Nearest(short, names))
}

// Nearest is the name that takes the fewest edits to reach, preferring one that the given name
// starts with or is the start of.
func Nearest(given string, names []string) string {
	given = Fold(clip(given))
	best, least := "", 0
	for _, name := range names {
		folded := Fold(name)
		cost := 2 * editDistance(given, folded)
		if strings.Contains(folded, given) || strings.Contains(given, folded) {
			cost = min(cost, 3)
		}
		if best == "" || cost < least {
			best, least = name, cost
		}
	}
	return best
}

func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			replace := diagonal + rank(a[i] != b[j])
			diagonal, row[j+1] = row[j+1], min(replace, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}

// clip keeps a name that is echoed in an error short.
func clip(name string) string {
	const most = 64
	if len(name) > most {
		return strings.ToValidUTF8(name[:most], "") + "…"
	}
	return name
}
