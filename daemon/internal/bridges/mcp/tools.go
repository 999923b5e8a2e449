package mcp

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"

	"architect-tool/action"
	"architect-tool/daemon/internal/bridges/hub"
	"architect-tool/internal/config"
	"architect-tool/schema"
)

const mostName = 200

// tool is one of a server's tools, as an action.
type tool struct {
	// name is the server's own for it.
	name string
	spec action.Spec
	// takesAny says that its parameters cannot be checked by name.
	takesAny bool
}

var unsafeInName = regexp.MustCompile(`[^a-z0-9]`)

func actionName(name string) string { return unsafeInName.ReplaceAllString(strings.ToLower(name), "_") }

func toolsOf(server config.Server, listed []mcp.Tool) []tool {
	tools := []tool{}
	for _, given := range listed {
		name := actionName(server.Name + "_" + given.Name)
		// Two names that differ only in case or punctuation must not lead to one tool.
		for stem, n := name, 2; find(tools, name) != nil; n++ {
			name = fmt.Sprintf("%s_%d", stem, n)
		}
		about := strings.Join(strings.Fields(cmp.Or(given.Description, given.Title, given.Name)), " ")
		summary := fmt.Sprintf("%.300s", about)
		spec := action.Spec{
			Name: name, Group: hub.Group, Summary: summary, Detail: fmt.Sprintf("%.4000s", about[len(summary):]),
			Effect: action.Manages, Listed: server.Listed, Open: true, Params: paramsOf(given.InputSchema),
		}
		if hint := given.Annotations.ReadOnlyHint; hint != nil && *hint {
			spec.Effect = action.Reads
		}
		folded := map[string]bool{}
		for _, param := range spec.Params {
			folded[action.Fold(param.Name)] = true
		}
		extra := given.InputSchema.AdditionalProperties
		tools = append(tools, tool{given.Name, spec, len(folded) < len(spec.Params) || extra != false && (extra != nil || len(spec.Params) == 0)})
	}
	return tools
}

func find(tools []tool, name string) *tool {
	if at := slices.IndexFunc(tools, func(t tool) bool { return action.Fold(t.spec.Name) == action.Fold(name) }); at >= 0 {
		return &tools[at]
	}
	return nil
}

func paramsOf(input mcp.ToolInputSchema) []action.Field {
	fields := []action.Field{}
	for _, name := range slices.Sorted(maps.Keys(input.Properties)) {
		field := fieldOf(input.Properties[name])
		field.Name, field.Required, field.Secret = name, slices.Contains(input.Required, name), true
		fields = append(fields, field)
	}
	slices.SortStableFunc(fields, func(a, b action.Field) int {
		return slices.Index(input.PropertyOrder, a.Name) - slices.Index(input.PropertyOrder, b.Name)
	})
	return fields
}

// fieldOf takes a property's type. The rest of its schema is for the server to enforce, and is only described.
func fieldOf(property any) action.Field {
	given, _ := property.(map[string]any)
	field, rest := action.Field{Type: "any"}, maps.Clone(given)
	field.Description, _ = given["description"].(string)
	if kind, _ := given["type"].(string); slices.Contains([]string{"string", "integer", "number", "boolean", "object", "array"}, kind) {
		field.Type = kind
		delete(rest, "type")
	}
	if field.Type == "array" {
		field.Items = new(fieldOf(given["items"]))
		delete(rest, "items")
		field.Description = strings.TrimSpace(field.Description + " " + field.Items.Description)
		field.Items.Description = ""
	}
	delete(rest, "description")
	if delete(rest, "title"); len(rest) > 0 {
		field.Description = strings.TrimSpace(fmt.Sprintf("%s %.1500s", field.Description, schema.Encode(rest)))
	}
	return field
}

// arguments holds what was given to the tool's names and types, as for any action.
func (t *tool) arguments(given map[string]any) (map[string]any, error) {
	if t.takesAny {
		return given, nil
	}
	// To an action null is nothing, but a server may mean something by it.
	spec, nulls := t.spec, map[string]any{}
	spec.Open, spec.Params = false, slices.Clone(spec.Params)
	for i, param := range spec.Params {
		if value, present := given[param.Name]; present && value == nil && param.Type == "any" {
			nulls[param.Name], spec.Params[i].Required = nil, false
		}
	}
	checked, err := spec.Check(given)
	if err == nil {
		maps.Copy(checked, nulls)
	}
	return checked, err
}
