// Package home locates the folder that holds everything architect-tool stores, and writes files in
// it safely.
package home

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
)

// Variable is the environment variable that moves the home folder.
const Variable = "ARCHITECT_TOOL_HOME"

// Dir is the absolute path of a home folder.
type Dir string

// Find returns the folder named by [Variable], or else ~/.architect-tool. It creates nothing.
func Find() (Dir, error) {
	path := os.Getenv(Variable)
	if path == "" {
		path = "~/.architect-tool"
	}
	path, err := ExpandTilde(path)
	if err == nil {
		path, err = filepath.Abs(path)
	}
	if err != nil {
		return "", fmt.Errorf("cannot find the home folder (%w); set %s to a folder of your own", err, Variable)
	}
	return Dir(path), nil
}

// ExpandTilde does what a shell would do with a leading ~, for paths that come from files.
func ExpandTilde(path string) (string, error) {
	if path == "" || path[0] != '~' || len(path) > 1 && !os.IsPathSeparator(path[1]) {
		return path, nil
	}
	user, err := os.UserHomeDir()
	return filepath.Join(user, path[1:]), err
}

// Path joins parts to the folder.
func (d Dir) Path(parts ...string) string {
	return filepath.Join(append([]string{string(d)}, parts...)...)
}

// Ensure creates the folder and its subfolders, and closes it to other users.
func (d Dir) Ensure() error {
	for _, name := range []string{"profiles", "scripts", "traces", "rules", "downloads", "media", "logs"} {
		if err := os.MkdirAll(d.Path(name), 0o700); err != nil {
			return d.Unusable(err)
		}
	}
	info, err := os.Stat(string(d))
	// Windows has no such bits: there the folder inherits the access list of the user's profile.
	if err == nil && runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
		err = os.Chmod(string(d), info.Mode().Perm()&0o700)
	}
	if err != nil {
		return d.Unusable(err)
	}
	return nil
}

// Unusable words a failure to write in the folder.
func (d Dir) Unusable(cause error) error {
	return fmt.Errorf("cannot write in the home folder %s (%w); check its permissions and the free space, or set %s to another folder", d, cause, Variable)
}
