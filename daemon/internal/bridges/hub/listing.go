package hub

import (
	"context"
	"fmt"
	"strings"
	"sync"

	"architect-tool/action"
	"architect-tool/engine"
	"architect-tool/engine/outline"
)

type described struct {
	Name    string `json:"name"`
	Summary string `json:"summary"`
	Health
	Rules     []string `json:"rules"`
	Actions   []string `json:"actions"`
	PerMinute int      `json:"calls_per_minute"`

	specs []action.Spec
}

type listing struct {
	Bridges []described `json:"bridges"`

	inFull bool
}

func (l *listing) Text() string {
	var lines []string
	for _, b := range l.Bridges {
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("[%s] %s: %s %s", b.Name, b.Status, b.Summary, b.Detail)))
		if rules := strings.Join(b.Rules, " "); l.inFull && rules != "" {
			lines = append(lines, fmt.Sprintf("Rules: %.6000s", rules))
		} else if rules != "" {
			lines = append(lines, "Rules: "+clipRules(rules))
		}
		lines = append(lines, b.usage(engine.DefaultBudget/len(l.Bridges), l.inFull)...)
	}
	return strings.Join(append(lines, "Call them with execute {action, params}; capabilities explains one."), "\n")
}

// usage is a line for each action while the budget lasts, and then names alone.
func (b described) usage(budget int, inFull bool) (lines []string) {
	for i, spec := range b.specs {
		line := spec.Usage()
		if inFull {
			line += ": " + spec.Summary
		}
		if budget -= outline.Tokens(line); budget < 0 {
			return append(lines, fmt.Sprintf("And %d more: %.3000s", len(b.specs)-i, strings.Join(b.Actions[i:], ", ")))
		}
		lines = append(lines, line)
	}
	return lines
}

func (h *Hub) list(ctx context.Context, call *action.Call, in maybeNamed) (*listing, error) {
	bridges, err := h.matching(call, in.Name)
	if err != nil {
		return nil, err
	}
	result := &listing{make([]described, len(bridges)), in.Name != ""}
	var checks sync.WaitGroup
	for i, b := range bridges {
		checks.Go(func() {
			one := described{Name: b.Name, Summary: b.Summary, Health: b.Service.Check(ctx), Actions: []string{}, PerMinute: b.limiter.Burst()}
			one.Rules, one.specs = append([]string{}, b.Service.Rules()...), b.Service.Specs()
			for _, spec := range one.specs {
				one.Actions = append(one.Actions, spec.Name)
			}
			result.Bridges[i] = one
		})
	}
	checks.Wait()
	return result, nil
}
