// Package foreign reads other tools' recordings as workflows: those of Chrome DevTools' Recorder, and Selenium IDE's projects.
//
// No step is dropped in silence. One that cannot be taken is named, and becomes a step that asks the person to do it.
package foreign

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"architect-tool/internal/sensitive"
)

type object = map[string]any

// Recording is a workflow as decoded JSON.
type Recording struct {
	Name     string
	Workflow object
	// Untaken says which of its steps could not be taken, and why.
	Untaken []string
}

// Read gives the recordings in a file of one of the formats, and none for any other file.
func Read(data []byte) ([]Recording, error) {
	var probe struct {
		Tests []struct{ Commands json.RawMessage }
		Steps []struct{ Type string }
	}
	_ = json.Unmarshal(data, &probe) // Whoever reads it as a workflow says what is wrong with it.
	switch {
	case len(probe.Tests) > 0:
		return readSide(data)
	case len(probe.Steps) > 0 && probe.Steps[0].Type != "":
		return readRecorder(data)
	}
	return nil, nil
}

// draft is a workflow as it is being put together.
type draft struct {
	steps, variables []object
	untaken          []string
	// tab is the one of the steps that come next.
	tab int
}

func (d *draft) recording(name, origin string) Recording {
	// As decoded JSON has them.
	list := func(all []object) (items []any) {
		for _, one := range all {
			items = append(items, one)
		}
		return items
	}
	flow := object{"description": "Imported from " + origin + ".", "steps": list(d.steps), "variables": list(d.variables)}
	return Recording{name, flow, d.untaken}
}

func (d *draft) add(action string, params object) object {
	step := object{"action": action, "params": params}
	if d.tab > 0 {
		step["tab"] = json.Number(fmt.Sprint(d.tab))
	}
	d.steps = append(d.steps, step)
	return step
}

// refuse names a step that cannot be taken, and has a run wait for the person in its place.
func (d *draft) refuse(step, why string) {
	d.untaken = append(d.untaken, fmt.Sprintf("%s %s.", step, why))
	message := strings.ReplaceAll(step, "{{", "{ {") + " of the recording could not be imported. Please do it by hand."
	d.add("ask_human", object{"message": message})
}

// takeBack drops the latest step if it is one of some actions on the same element, and says whether it was.
func (d *draft) takeBack(selector string, actions ...string) bool {
	if len(d.steps) == 0 {
		return false
	}
	last := d.steps[len(d.steps)-1]
	if last["params"].(object)["selector"] != selector || !slices.Contains(actions, last["action"].(string)) {
		return false
	}
	d.steps = d.steps[:len(d.steps)-1]
	return true
}

// variable declares one that is called after a field, and gives its placeholder. hints are all that is known of the field.
// The recording's value is its default, unless it is a secret.
func (d *draft) variable(label, value string, hints ...string) string {
	words := regexp.MustCompile(`[\p{L}\p{N}]+`).FindAllString(strings.ToLower(label), 4)
	stem := fmt.Sprintf("%.40s", cmp.Or(strings.Join(words, "_"), "text"))
	name := d.freeName(stem)
	declared := object{"name": name, "example": value, "default": value}
	if slices.ContainsFunc(append(hints, label), isSecret) {
		declared = object{"name": name, "secret": true}
	}
	d.variables = append(d.variables, declared)
	return "{{" + name + "}}"
}

// conceal makes secrets of the variables in a text.
func (d *draft) conceal(text string) {
	for i, declared := range d.variables {
		if strings.Contains(text, fmt.Sprintf("{{%s}}", declared["name"])) {
			d.variables[i] = object{"name": declared["name"], "secret": true}
		}
	}
}

func isSecret(hint string) bool {
	words := regexp.MustCompile(`[\p{L}\p{N}_-]+`).FindAllString(hint, -1)
	return slices.ContainsFunc(append(words, hint), func(word string) bool { return sensitive.IsSecret(word) })
}

func (d *draft) freeName(stem string) string {
	bare := strings.NewReplacer("_", "", "-", "")
	name := stem
	isSame := func(other any) bool { return strings.EqualFold(bare.Replace(fmt.Sprint(other)), bare.Replace(name)) }
	for n := 2; slices.ContainsFunc(d.variables, func(v object) bool { return isSame(v["name"]) }) ||
		slices.ContainsFunc(d.steps, func(step object) bool { return isSame(step["returns"]) }); n++ {
		name = fmt.Sprintf("%s_%d", stem, n)
	}
	return name
}

func quoted(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text) + `"`
}
