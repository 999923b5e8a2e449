package onboarding

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"architect-tool/internal/home"
)

// offMark is a file that exists while an app is switched off. An app that is running keeps its
// connection when its entry goes, so the daemon refuses it by this.
func offMark(backupDir, id string) string { return filepath.Join(backupDir, id, "switched-off") }

// IsSwitchedOff reports whether the app behind an MCP client's name has been switched off, and not connected since.
func IsSwitchedOff(dir home.Dir, client string) bool {
	id, _ := AppOfClient(client)
	return id != "" && exists(offMark(dir.Path(backupFolder), id))
}

// SwitchOff is Disconnect that also marks the app as switched off, even if its entry cannot be removed.
func (m Machine) SwitchOff(id string) (Status, error) {
	return m.change(id, func(a app) (changed bool, err error) {
		mark := offMark(m.BackupDir, a.id)
		if err := writeAtomically(mark, nil, nil); err != nil {
			return false, writeFailed(mark, err)
		}
		changed, err = m.disconnect(a)
		if failure, ok := errors.AsType[*Error](err); ok {
			failure.Message = a.name + " can no longer use the browser, but its entry is still in its settings. " + failure.Message
		}
		return changed, err
	})
}

func (m Machine) switchOn(a app) error {
	mark := offMark(m.BackupDir, a.id)
	if err := os.Remove(mark); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return writeFailed(mark, err)
	}
	return nil
}
