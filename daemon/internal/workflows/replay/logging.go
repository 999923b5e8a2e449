package replay

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"architect-tool/daemon/internal/workflows/match"
	"architect-tool/daemon/internal/workflows/workflow"
)

// generaliser words a step's element for the log. One that a variable picked is named as the step names it, since the page may
// have reworded the value.
func (p *Player) generaliser(step workflow.Step) func(target string) string {
	name, _ := step.Params["selector"].(string)
	if step.Target != nil {
		name = step.Target.Name
	}
	return func(target string) string {
		if role, _, _ := strings.Cut(target, " "); workflow.HasPlaceholder(name) {
			return fmt.Sprintf("%s %q", role, name)
		}
		return match.Generalise(target, p.namedValues())
	}
}

func (p *Player) namedValues() (values []match.Value) {
	known := p.given()
	// Of a cell's names, that by its heading comes last, and so wins.
	for _, name := range slices.Sorted(maps.Keys(known)) {
		if known[name] != "" && !strings.HasSuffix(name, ".link") {
			values = append(values, match.Value{Name: name, Text: known[name]})
		}
	}
	return values
}
