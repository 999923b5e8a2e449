package workflow

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"architect-tool/action"
	"architect-tool/schema"
)

// deepest is how far loops, conditions and called workflows may nest.
const deepest = 8

// Steps are a workflow's in the order in which they read, so that each has one number. A file nests them.
type Steps []Step

// MarshalJSON puts each block's steps inside it.
func (s Steps) MarshalJSON() ([]byte, error) {
	nested, _ := s.nested(0, len(s))
	return schema.Encode(append([]any{}, nested...)), nil
}

func (s Steps) nested(from, to int) (body, otherwise []any) {
	for i := from; i < to; i = s.End(i) {
		step := s[i]
		if step.Body, step.Else = s.nested(i+1, s.End(i)); step.InElse {
			otherwise = append(otherwise, step)
		} else {
			body = append(body, step)
		}
	}
	return body, otherwise
}

// UnmarshalJSON lays the steps of each block out after it.
func (s *Steps) UnmarshalJSON(data []byte) error {
	var outer []Step
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if err := decoder.Decode(&outer); err != nil {
		return err
	}
	*s = nil
	for _, step := range outer {
		branches := [][]any{step.Body, step.Else}
		step.Body, step.Else = nil, nil
		*s = append(*s, step)
		for branch, given := range branches {
			if err := s.addBranch(given, branch == 1); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *Steps) addBranch(given []any, isElse bool) error {
	if len(given) == 0 {
		return nil
	}
	inner, err := action.Decode[struct {
		Steps Steps `json:"steps"`
	}](map[string]any{"steps": given})
	for _, step := range inner.Steps {
		step.InElse = step.InElse || isElse && step.Depth == 0
		step.Depth++
		*s = append(*s, step)
	}
	return err
}

// nesting is how deep the blocks go in decoded JSON.
func nesting(steps any) (depth int) {
	list, _ := steps.([]any)
	for _, step := range list {
		members, _ := step.(map[string]any)
		for key, inner := range members {
			if key = action.Fold(key); key == "steps" || key == "else" {
				depth = max(depth, 1+nesting(inner))
			}
		}
	}
	return depth
}

// End is the index after a step and all that is in it.
func (s Steps) End(index int) int {
	end := index + 1
	for end < len(s) && s[end].Depth > s[index].Depth {
		end++
	}
	return end
}

// Parent is the index of the block that a step is in, or -1.
func (s Steps) Parent(index int) int {
	parent := index - 1
	for parent >= 0 && s[parent].Depth >= s[index].Depth {
		parent--
	}
	return parent
}

// LoopAround is the index of the nearest loop that a step is in, or -1.
func (s Steps) LoopAround(index int) int {
	for index = s.Parent(index); index >= 0 && s[index].ForEach == nil; {
		index = s.Parent(index)
	}
	return index
}

// FirstLoop is the index of that, or -1.
func (s Steps) FirstLoop() int {
	return slices.IndexFunc(s, func(step Step) bool { return step.ForEach != nil })
}

// Next is where a run goes on after a step and all that is in it. After the last step of a loop, that is the loop.
func (s Steps) Next(index int) int {
	end, parent := s.End(index), s.Parent(index)
	switch {
	case parent < 0 || end < s.End(parent) && s[end].InElse == s[index].InElse:
		return end
	case s[parent].ForEach != nil:
		return parent
	}
	return s.Next(parent)
}

// Branch is where a run goes on from a condition.
func (s Steps) Branch(index int, holds bool) int {
	for i := index + 1; i < s.End(index); i = s.End(i) {
		if s[i].InElse != holds {
			return i
		}
	}
	return s.Next(index)
}

// Calls reports whether a step runs another workflow.
func (s Step) Calls() bool { return action.Fold(s.Action) == "runworkflow" }

// IsBlock reports whether a step has steps of its own.
func (s Step) IsBlock() bool { return s.ForEach != nil || s.If != nil }

func (s Steps) validateShape(index int) error {
	step, inner := s[index], s[index+1:s.End(index)]
	hasElse := slices.ContainsFunc(inner, func(one Step) bool { return one.InElse && one.Depth == step.Depth+1 })
	switch {
	case step.IsBlock() == (step.Action != "") || step.ForEach != nil && step.If != nil:
		return errors.New("must have one of action, for_each and if")
	case step.IsBlock() != (len(inner) > 0):
		return errors.New("must have steps if it is a for_each or an if, and only then")
	case hasElse && step.If == nil:
		return errors.New("has an else with no if")
	case step.If != nil && (slices.Contains(valueless, step.If.Kind) || strings.HasSuffix(step.If.Kind, "appears")):
		return errors.New("has a condition on what a step caused; check how the page stands, or compare a value")
	case step.ForEach != nil:
		return step.ForEach.validate()
	}
	return nil
}
