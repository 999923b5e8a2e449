package onboarding

import (
	"errors"
	"maps"
	"path/filepath"
	"slices"
)

// DisconnectAll takes this copy of the program out of every app, and returns their names. An app that
// starts another copy keeps it. One app's failure does not keep the others connected.
func (m Machine) DisconnectAll() (names []string, err error) {
	for _, a := range apps {
		if !m.isStartedBy(a) {
			continue
		}
		if _, failure := m.Disconnect(a.id); failure != nil {
			err = errors.Join(err, failure)
		} else {
			names = append(names, a.name)
		}
	}
	return names, err
}

func (m Machine) isStartedBy(a app) bool {
	c := m.recall(a)
	isOtherCopy := func(program string) bool {
		return filepath.IsAbs(program) && exists(program) && !sameFile(program, m.Program)
	}
	return slices.ContainsFunc(append(a.files(m), slices.Collect(maps.Keys(c.Files))...), func(file string) bool {
		s, failure := readSettings(file, a.format)
		if failure != nil {
			return c.Program != "" && !isOtherCopy(c.Program) // A broken file matters only if we wrote to it.
		}
		entry, found := lookup(s.doc, a.entryPath(s.doc)...).(map[string]any)
		program, _ := commandOf(entry)
		return found && m.owns(entry, c) && !isOtherCopy(program)
	})
}
