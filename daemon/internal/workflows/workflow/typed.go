package workflow

import (
	"encoding/json"
	"strings"
	"unicode/utf8"
)

// typedKeys are the parameters that hold what an action enters into a page.
var typedKeys = map[string]string{"type": "text", "insert_text": "text", "handle_dialog": "text", "select": "value", "fill_form": "value", "press_key": "key"}

// WithTyped is a step, under its declared names, with each text that it enters changed. Named keys
// and the states of checkboxes are no such text.
func (s Step) WithTyped(change func(text string) string) Step {
	s.Params = mapTexts(s.Params, "", func(key, text string) string {
		isKeyName := s.Action == "press_key" && utf8.RuneCountInString(strings.TrimPrefix(text, "Shift+")) > 1
		if key != typedKeys[s.Action] || text == "" || isKeyName || s.Action == "fill_form" && isSwitch(text) {
			return text
		}
		return change(text)
	}).(map[string]any)
	return s
}

func isSwitch(text string) bool { return text == "true" || text == "false" }

// Fields are the steps that set the fields of a fill_form one by one. Any other step is itself.
func (s Step) Fields() []Step {
	fields, _ := s.Params["fields"].([]any)
	if s.Action != "fill_form" || len(fields) == 0 {
		return []Step{s}
	}
	steps := make([]Step, len(fields))
	for i, given := range fields {
		field, _ := given.(map[string]any)
		one := Step{Action: "select", Params: map[string]any{"selector": field["selector"], "value": field["value"]}, Tab: s.Tab}
		if values, _ := field["value"].([]any); len(values) == 1 {
			// type sets a control of any kind.
			one.Action, one.Params = "type", map[string]any{"selector": field["selector"], "text": values[0]}
		}
		if i == len(fields)-1 && s.Params["submit"] == true && one.Action == "type" {
			one.Params["submit"] = true
		}
		steps[i] = one
	}
	if last := steps[len(steps)-1]; s.Params["submit"] == true && last.Action != "type" {
		steps = append(steps, Step{Action: "press_key", Params: map[string]any{"key": "Enter"}, Tab: s.Tab})
	}
	return steps
}

// HasPlaceholder reports whether a text uses a variable or a stored secret.
func HasPlaceholder(text string) bool { return placeholderPattern.MatchString(text) }

// Renamed is a copy of the step in which variables have the new names that the map gives them.
func (s Step) Renamed(names map[string]string) Step {
	placeholders := map[string]string{}
	for old, name := range names {
		if name != "" {
			placeholders[old] = "{{" + name + "}}"
		}
	}
	return s.replacing(placeholders)
}

// replacing is a copy of the step with texts in the place of some variables, wherever it names them.
func (s Step) replacing(texts map[string]string) (copied Step) {
	encoded, _ := json.Marshal(s) // It came from JSON.
	_ = json.Unmarshal(placeholderPattern.ReplaceAllFunc(encoded, func(placeholder []byte) []byte {
		text, isNamed := texts[placeholdersIn(string(placeholder))[0]]
		if !isNamed {
			return placeholder
		}
		inQuotes, _ := json.Marshal(text)
		return inQuotes[1 : len(inQuotes)-1]
	}), &copied)
	copied.Depth, copied.InElse = s.Depth, s.InElse
	return copied
}

// Uses are the variables that a step names anywhere: in its parameters, its targets or its checks.
func (s Step) Uses() (names []string) {
	encoded, _ := json.Marshal(s) // It came from JSON.
	for _, name := range placeholdersIn(string(encoded)) {
		if !IsStoredSecret(name) {
			names = append(names, name)
		}
	}
	return names
}

// Has reports whether a workflow of that name is saved.
func (l *Library) Has(name string) bool { return l.find(name) != "" }

// IsStoredSecret reports whether a placeholder's name is that of a stored secret.
func IsStoredSecret(name string) bool { return strings.HasPrefix(name, "secret.") }
