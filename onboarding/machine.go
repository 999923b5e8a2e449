// Package onboarding finds the AI apps on a computer, and adds or removes this
// program's entry in their settings without disturbing anything else there.
package onboarding

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"architect-tool/internal/home"
)

const programName = "architect-tool"

// Machine is all that the package knows about a computer, so that any system
// can be tested on any other. A nil function finds nothing.
type Machine struct {
	OS        string                            // as runtime.GOOS
	Home      string                            // the person's home folder
	Root      string                            // holds system-wide folders such as Applications
	Getenv    func(name string) string          // as os.Getenv
	LookPath  func(name string) (string, error) // as exec.LookPath
	Processes func() []string                   // the paths of the running programs
	Program   string                            // the absolute path that apps are told to start
	Env       map[string]string                 // variables that apps are told to start it with
	BackupDir string                            // holds backups, and which apps were connected
}

// ThisMachine describes the computer that the program runs on.
func ThisMachine(backupDir string) (Machine, error) {
	user, err := os.UserHomeDir()
	if err != nil {
		return Machine{}, fmt.Errorf("finding your home folder: %w", err)
	}
	self, err := os.Executable()
	if err != nil {
		return Machine{}, fmt.Errorf("finding this program's file: %w", err)
	}
	m := Machine{
		OS: runtime.GOOS, Home: user, Root: "/", BackupDir: backupDir,
		Getenv: os.Getenv, LookPath: exec.LookPath, Processes: runningPrograms,
	}
	m.Program = m.programFor(self)
	if custom := os.Getenv(home.Variable); custom != "" {
		if custom, err = filepath.Abs(custom); err != nil {
			return Machine{}, fmt.Errorf("reading %s: %w", home.Variable, err)
		}
		if custom != m.defaultProgramHome() {
			m.Env = map[string]string{home.Variable: custom}
		}
	}
	return m, nil
}

func (m Machine) defaultProgramHome() string { return m.inHome("." + programName) }

// programFor picks the path to register, given the running program's.
func (m Machine) programFor(self string) string {
	if target, err := filepath.EvalSymlinks(self); err == nil {
		self = target
	}
	lean := filepath.Join(filepath.Dir(self), programName+filepath.Ext(self))
	if strings.HasPrefix(strings.ToLower(filepath.Base(self)), programName+"-studio") && exists(lean) {
		self = lean
	}
	// A package manager's link outlives the versioned folder it points into.
	if link := m.onPath(programName); filepath.IsAbs(link) && sameFile(link, self) {
		return link
	}
	return self
}

// CheckProgram returns an *Error if m.Program will not be there the next time
// an app starts it. Connect then refuses to save it.
func (m Machine) CheckProgram() error {
	const install = "Install Architect Tool, open the installed copy, and connect again."
	within := func(prefix string) bool {
		return slices.ContainsFunc(segments(filepath.Dir(m.Program)), func(s string) bool { return strings.HasPrefix(s, prefix) })
	}
	switch {
	case within("AppTranslocation"):
		return &Error{Kind: TemporaryProgram,
			Message: "macOS is running Architect Tool from a temporary place.",
			Hint:    "Quit it, drag it into Applications with the Finder, and open it from there."}
	case within("go-build"), within(".mount_"):
		return &Error{Kind: TemporaryProgram, Message: "Architect Tool is running from a temporary folder.", Hint: install}
	case !filepath.IsAbs(m.Program) || !exists(m.Program):
		return &Error{Kind: TemporaryProgram, Message: fmt.Sprintf("Architect Tool is no longer at %s.", m.Program), Hint: install}
	}
	return nil
}

func (m Machine) onPath(program string) string {
	if m.LookPath == nil {
		return ""
	}
	path, err := m.LookPath(program)
	if err != nil {
		return ""
	}
	return path
}

// folder is the value of a variable that moves a folder, or its usual place.
func (m Machine) folder(variable, usual string) string {
	if m.Getenv == nil || m.Getenv(variable) == "" {
		return usual
	}
	if moved, err := filepath.Abs(m.Getenv(variable)); err == nil {
		return moved
	}
	return usual
}

func (m Machine) inHome(path string) string { return filepath.Join(m.Home, path) }

func (m Machine) xdgConfig() string { return m.folder("XDG_CONFIG_HOME", m.inHome(".config")) }

func (m Machine) localAppData() string { return m.folder("LOCALAPPDATA", m.inHome("AppData/Local")) }

// appData is where desktop apps keep their settings.
func (m Machine) appData() string {
	switch m.OS {
	case "darwin":
		return m.inHome("Library/Application Support")
	case "windows":
		return m.folder("APPDATA", m.inHome("AppData/Roaming"))
	}
	return m.xdgConfig()
}

// segments splits a path of any system.
func segments(path string) []string {
	return strings.FieldsFunc(path, func(r rune) bool { return r == '/' || r == '\\' })
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
