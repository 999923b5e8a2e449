package store

import (
	"fmt"
	"os"
	"strings"

	"architect-tool/internal/home"
)

// replace sets a damaged database aside, goes on with its copy or else with an empty one, and says what that loses.
func (s *Store) replace() error {
	// Closing would fold the write-ahead log into the damaged file, so a copy of it is kept first.
	log, _ := os.ReadFile(s.path + "-wal")
	_ = s.db.Close()
	aside, err := home.SetAside(s.path)
	if err != nil {
		return err
	}
	if len(log) > 0 {
		_ = os.WriteFile(aside+"-wal", log, 0o600)
	}
	s.removeFiles()
	outcome, err := s.restore()
	if err != nil {
		_ = s.db.Close()
		s.removeFiles()
		outcome, err = "Lost: "+s.Holds+". Nothing else is affected.", s.open()
	}
	s.tell(fmt.Sprintf("A file of Architect Tool's was damaged. %s The file was set aside as %s, in case it can be repaired.", outcome, aside))
	return err
}

func (s *Store) removeFiles() {
	for _, ending := range []string{"", "-wal", "-shm"} {
		_ = os.Remove(s.path + ending)
	}
}

// restore opens the copy in the database's place, and says what it lacks.
func (s *Store) restore() (outcome string, err error) {
	if !s.backup.exists() {
		return "", os.ErrNotExist
	}
	if err := s.openCopy(); err != nil {
		_, _ = home.SetAside(s.backup.path)
		return "", err
	}
	restored := "It held " + s.Holds + ", and was restored from a copy"
	if len(s.backup.changed) == 0 {
		return restored + ". Nothing was lost.", nil
	}
	lost := []string{"what changed after that"}
	if s.restored != nil {
		if lost, err = s.restored(s.db, s.backup.changed); err != nil {
			return "", err
		}
	}
	made, err := os.Stat(s.backup.path)
	if err != nil {
		return "", err
	}
	s.backup.schedule()
	return fmt.Sprintf("%s made at %s. Lost: %s.", restored, made.ModTime().Format("15:04:05 on 2 January"), strings.Join(lost, "; ")), nil
}

func (s *Store) openCopy() error {
	data, err := os.ReadFile(s.backup.path)
	if err != nil {
		return err
	}
	if err := home.WriteFile(s.path, data); err != nil {
		return err
	}
	if err := s.open(); err != nil {
		return err
	}
	var verdict string
	if err := s.db.QueryRow("PRAGMA quick_check(1)").Scan(&verdict); err != nil {
		return err
	}
	if verdict != "ok" || len(data) == 0 {
		return fmt.Errorf("the copy is damaged too: %s", verdict)
	}
	return nil
}
