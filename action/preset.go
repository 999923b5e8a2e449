package action

import (
	"cmp"
	"maps"
	"slices"
)

// Preset is another name for an action, with some of its parameters set.
type Preset struct {
	Name, Summary string
	// Group and Command are by default the action's group, and the preset's name.
	Group, Command string
	Aliases        []string
	// Set are the values that the name stands for. Those parameters cannot be given.
	Set map[string]any
}

// Preset declares p. It has the action's handler, effect and checks.
func (a Action) Preset(p Preset) Action {
	preset := a.Without(slices.Collect(maps.Keys(p.Set))...)
	preset.Name, preset.Summary, preset.Command, preset.Aliases = p.Name, p.Summary, p.Command, p.Aliases
	preset.Group, preset.Listed, preset.PresetOf = cmp.Or(p.Group, a.Group), false, a.Base()
	preset.bind = func(given map[string]any) (any, runner, error) {
		params := map[string]any{}
		maps.Copy(params, given)
		maps.Copy(params, p.Set)
		return a.bind(params)
	}
	return preset
}

// Without is the action with some of its optional parameters taken away.
func (a Action) Without(names ...string) Action {
	a.Params = slices.DeleteFunc(slices.Clone(a.Params), func(field Field) bool { return slices.Contains(names, field.Name) })
	for i, field := range a.Params {
		if slices.Contains(names, field.Or) {
			a.Params[i].Required, a.Params[i].Or = true, ""
		}
	}
	return a
}

// Base is the name of the action whose handler this one has: its own, unless it is a preset.
func (s Spec) Base() string { return cmp.Or(s.PresetOf, s.Name) }
