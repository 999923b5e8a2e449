package config

import (
	"regexp"

	"architect-tool/internal/home"
)

var variableUse = regexp.MustCompile(`\$\{([\pL\d_]+)`)

// VariablesInUse names the variables that the settings of a home read, and that may hold its secrets.
func VariablesInUse(dir home.Dir) []string {
	names := []string{"MODEL_API_KEY"}
	text, _, _ := readText(dir.Path(FileName)) // A file that cannot be read uses none.
	for _, use := range variableUse.FindAllSubmatch(text, -1) {
		names = append(names, string(use[1]))
	}
	if storage, present, _ := readSection[Storage](dir, storageKey); present {
		storage.takeUsualVariables(func(name string) (string, bool, error) {
			names = append(names, name)
			return "", false, nil
		})
	}
	return names
}
