package workflow

import (
	"embed"
	"slices"
	"strings"
)

//go:embed presets
var presetFiles embed.FS

// Presets names the built-in workflows that no file of the person's replaces.
func (l *Library) Presets() []string {
	var names []string
	files, _ := presetFiles.ReadDir("presets")
	for _, file := range files {
		names = append(names, strings.TrimSuffix(file.Name(), ".json"))
	}
	return slices.DeleteFunc(names, func(name string) bool { return l.find(name) != "" })
}

// preset is the built-in workflow of a name, or nil.
func preset(name string) *Workflow {
	name = strings.ToLower(name)
	data, err := presetFiles.ReadFile("presets/" + name + ".json")
	if err != nil {
		return nil
	}
	w, err := Parse(data)
	if err != nil {
		panic("workflow: the preset " + name + " is broken: " + err.Error())
	}
	w.Name = name
	return w
}

// presetSummaries describe the presets, for the lists that ask for them.
func (l *Library) presetSummaries() []Summary { return l.summarise(l.Presets()) }
