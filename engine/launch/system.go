package launch

import (
	"os"
	"runtime"
)

// System is all that this package's choices depend on, so that those for any computer can be tested on any other.
type System struct {
	// OS is as runtime.GOOS.
	OS string
	// Home is the person's folder, and Settings the one below which browsers keep their everyday profiles.
	Home, Settings string
	// ProgramFolders are those that Windows installs programs in.
	ProgramFolders []string
	// Registered lists where Windows has noted a program of that file name. It may be nil.
	Registered func(name string) []string
	IsRoot     bool
}

// ThisSystem describes the computer that the program runs on.
func ThisSystem() System {
	s := System{OS: runtime.GOOS, IsRoot: os.Geteuid() == 0}
	s.Home, _ = os.UserHomeDir() // Without one, only what is installed for everyone is found.
	s.findFolders()
	return s
}

// RunsAppsOnce reports whether the system takes every process of a browser for the same app. One that was started here
// then gets the person's links and Dock clicks, and stays after its last window has closed.
func (s System) RunsAppsOnce() bool { return s.OS == "darwin" }
