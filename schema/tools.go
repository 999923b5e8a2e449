package schema

import (
	"slices"
	"strings"

	"architect-tool/action"
	"architect-tool/internal/version"
)

// Formats are the formats of [Tools].
var Formats = []string{"openai", "anthropic", "gemini", "openapi"}

// Tools defines the actions as tools, in the form that goes into the `tools` member of a request
// to a model's API, or as an OpenAPI document.
func Tools(format string, specs []action.Spec) ([]byte, error) {
	type function struct {
		Name        string  `json:"name"`
		Description string  `json:"description"`
		Parameters  *Schema `json:"parameters,omitempty"`
		InputSchema *Schema `json:"input_schema,omitempty"`
	}
	tools := make([]any, len(specs))
	for i, spec := range specs {
		tool := function{Name: spec.Name, Description: spec.Summary}
		switch format {
		case "openai":
			tool.Parameters = new(Input(spec))
			tools[i] = struct {
				Type     string   `json:"type"`
				Function function `json:"function"`
			}{"function", tool}
		case "anthropic":
			tool.InputSchema = new(Input(spec))
			tools[i] = tool
		case "gemini":
			// Gemini refuses an object without properties, at the root too.
			if len(spec.Params) > 0 {
				tool.Parameters = new(closed.object(spec.Params))
			}
			tools[i] = tool
		}
	}
	switch format {
	case "openai", "anthropic":
		return encode(tools, "  "), nil
	case "gemini":
		return encode([]object{{"functionDeclarations": tools}}, "  "), nil
	case "openapi":
		return OpenAPI(specs, version.String()), nil
	}
	return nil, action.Errorf(action.BadRequest, "There is no format %q.", format).WithHint("Use one of %s.", strings.Join(Formats, ", "))
}

// Select picks the actions to show to a model: the listed ones without their rare parameters, and
// in full those of the given groups. The group "all" is every group. Owner-only actions are never
// picked, since a model could not use them.
func Select(specs []action.Spec, groups []string) ([]action.Spec, error) {
	known := Groups(specs)
	wanted := map[string]bool{}
	for _, group := range groups {
		group = action.Fold(strings.TrimSpace(group))
		if group != "all" && !slices.ContainsFunc(known, func(name string) bool { return action.Fold(name) == group }) {
			return nil, action.Errorf(action.BadRequest, "There is no group of tools %q.", group).
				WithHint("Use all, or any of %s.", strings.Join(known, ", "))
		}
		wanted[group] = true
	}
	picked := []action.Spec{}
	for _, spec := range specs {
		switch {
		case spec.Effect == action.OwnerOnly:
		case wanted["all"] || wanted[action.Fold(spec.Group)]:
			picked = append(picked, spec)
		case spec.Listed:
			spec.Params = withoutRare(spec.Params)
			picked = append(picked, spec)
		}
	}
	return picked, nil
}

// Groups names the actions' groups, in the order in which they first appear.
func Groups(specs []action.Spec) []string {
	var groups []string
	for _, spec := range specs {
		if !slices.Contains(groups, spec.Group) {
			groups = append(groups, spec.Group)
		}
	}
	return groups
}

func withoutRare(fields []action.Field) []action.Field {
	var kept []action.Field
	for _, field := range fields {
		if field.Rare && !field.Required {
			continue
		}
		field.Fields = withoutRare(field.Fields)
		if field.Items != nil {
			items := *field.Items
			items.Fields = withoutRare(items.Fields)
			field.Items = &items
		}
		kept = append(kept, field)
	}
	return kept
}
