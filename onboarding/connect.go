package onboarding

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"
)

// Connect adds the entry to an app's settings, or repairs it. The status is
// read afresh from the files, after a failure too. Errors are of type *Error.
func (m Machine) Connect(id string) (Status, error) { return m.change(id, m.connect) }

// Disconnect removes the entry from an app's settings. It reports as Connect does.
func (m Machine) Disconnect(id string) (Status, error) { return m.change(id, m.disconnect) }

func (m Machine) change(id string, edit func(app) (changed bool, err error)) (Status, error) {
	a, err := findApp(id)
	if err != nil {
		return Status{}, err
	}
	unlock, err := m.lock()
	if err != nil {
		return m.status(a), writeFailed(m.BackupDir, err)
	}
	defer unlock()

	// Apps save their settings at any moment; start again from what they wrote.
	changed, err := edit(a)
	for retries := 3; retries > 0 && errors.Is(err, errChanged); retries-- {
		var again bool
		again, err = edit(a)
		changed = changed || again
	}
	status := m.status(a)
	status.Changed = changed
	return status, err
}

// lock keeps Studio and the command line from editing at the same time.
func (m Machine) lock() (unlock func(), err error) {
	if err := os.MkdirAll(m.BackupDir, 0o700); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	defer cancel()
	lock := flock.New(filepath.Join(m.BackupDir, "apps.lock"))
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return nil, err
	}
	return func() { _ = lock.Unlock() }, nil
}

func (m Machine) connect(a app) (changed bool, err error) {
	c := m.recall(a)
	plans, failure := m.planAll(a, c)
	if failure != nil {
		return false, failure
	}
	for _, p := range plans {
		if !p.needed() {
			continue
		}
		if err := m.CheckProgram(); err != nil {
			return false, err
		}
		if failure := p.checkEdit(a.format, p.edited, p.path); failure != nil {
			return false, failure
		}
	}
	for _, p := range plans {
		if _, known := c.Files[p.file]; !known {
			c.Files[p.file] = origin{} // so that Disconnect finds it if the app's files move
		}
		if p.needed() {
			if err := m.apply(a, p, c); err != nil {
				return changed, err
			}
			changed = true
		}
	}
	c.Program, c.Skill = m.Program, m.installSkill(a, c.Skill)
	if err := m.remember(a, c); err != nil {
		return changed, err
	}
	if status := m.status(a); status.State != Connected {
		return changed, writeFailed(status.File, errChanged)
	}
	return changed, m.switchOn(a)
}

// apply saves the way back, and then the edit.
func (m Machine) apply(a app, p plan, c connection) error {
	if err := m.checkClosed(a); err != nil {
		return err
	}
	backup, err := m.backUp(a, p.settings, c)
	if err != nil {
		return err
	}
	if !p.hasEntry {
		residue, err := a.format.remove(p.edited, p.path)
		if err != nil {
			return unreadable(p.file, err)
		}
		c.Files[p.file] = origin{Residue: digest(residue), Backup: backup, Created: missingPaths(p.file)}
		if err := m.remember(a, c); err != nil {
			return err
		}
	}
	if err := p.replace(p.edited); err != nil {
		return writeFailed(p.file, err)
	}
	return nil
}

func (m Machine) disconnect(a app) (changed bool, err error) {
	c := m.recall(a)
	c.Skill.remove()
	for _, file := range append(a.files(m), slices.Sorted(maps.Keys(c.Files))...) {
		removed, err := m.removeEntry(a, file, c)
		if changed = changed || removed; err != nil {
			return changed, err
		}
	}
	return changed, m.forget(a)
}

func (m Machine) removeEntry(a app, file string, c connection) (removed bool, err error) {
	s, failure := readSettings(file, a.format)
	if failure != nil {
		return false, failure
	}
	path := a.entryPath(s.doc)
	if entry, ok := lookup(s.doc, path...).(map[string]any); !ok || !m.owns(entry, c) {
		return false, nil
	}
	residue, err := a.format.remove(s.text, path)
	if err != nil {
		return false, unreadable(file, err)
	}
	if failure := s.checkEdit(a.format, residue, path); failure != nil {
		return false, failure
	}
	if err := m.checkClosed(a); err != nil {
		return false, err
	}
	if _, err := m.backUp(a, s, c); err != nil {
		return false, err
	}
	text, wasMissing := m.original(a, c.Files[file], residue)
	if !wasMissing {
		err = s.replace(text)
	} else if err = s.delete(); err == nil {
		for _, created := range c.Files[file].Created {
			_ = os.Remove(created) // fails, as it should, for a folder now in use
		}
	}
	if err != nil {
		return false, writeFailed(file, err)
	}
	return true, nil
}

func (m Machine) checkClosed(a app) error {
	if a.rewrites == nil || m.Processes == nil || !slices.ContainsFunc(m.Processes(), a.rewrites) {
		return nil
	}
	return &Error{Kind: AppRunning,
		Message: fmt.Sprintf("%s is open, and would undo the change.", a.name),
		Hint:    fmt.Sprintf("Quit %s fully, from the menu bar or tray too, then try again.", a.name)}
}
