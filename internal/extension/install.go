// Package extension puts the browser extension on this computer, and is the native host through
// which it reaches the daemon. The extension itself is in frontend/extension.
package extension

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"architect-tool/action"
	"architect-tool/engine/launch"
	"architect-tool/frontend"
	"architect-tool/internal/home"
)

const hostName = "architect_tool"

// ID is the extension's id in every browser, which follows from the key in its manifest.
func ID() string {
	var manifest struct{ Key []byte }
	data, _ := fs.ReadFile(frontend.Extension(), "manifest.json")
	_ = json.Unmarshal(data, &manifest) // It is embedded.
	var id []byte
	sum := sha256.Sum256(manifest.Key)
	for _, pair := range sum[:16] {
		id = append(id, 'a'+pair>>4, 'a'+pair&15)
	}
	return string(id)
}

func origin() string { return "chrome-extension://" + ID() + "/" }

// Folder is where the extension is unpacked.
func Folder(dir home.Dir) string { return dir.Path("extension") }

// Installation says what [Install] did.
type Installation struct {
	Folder   string   `json:"folder" doc:"What to load as an unpacked extension."`
	ID       string   `json:"id"`
	Browsers []string `json:"browsers" doc:"Those that can now reach the daemon."`
}

// Install unpacks the extension, and registers program as its host: with the browser that has
// userDataDir or, for "", with each one found.
func Install(dir home.Dir, program, userDataDir string) (*Installation, error) {
	if err := dir.Ensure(); err != nil {
		return nil, err
	}
	browsers := browsersFor(userDataDir)
	if len(browsers) == 0 {
		return nil, action.Errorf(action.BrowserUnavailable, "No Chrome, Brave, Edge, Vivaldi or Chromium was found.").
			WithHint("Install one and open it once, or name its data folder with --user-data-dir.")
	}
	manifest, _ := json.MarshalIndent(hostManifest{hostName, "Connects the Architect Tool extension to the program", launcher(dir), "stdio", []string{origin()}}, "", "  ")
	_, err := unpack(dir)
	err = errors.Join(err, write(launcher(dir), []byte(launcherText(dir, program))), os.Chmod(launcher(dir), 0o700))
	done := &Installation{Folder: Folder(dir), ID: ID()}
	for _, browser := range browsers {
		done.Browsers, err = append(done.Browsers, browser.Name), errors.Join(err, register(dir, browser, manifest))
	}
	if err != nil {
		return nil, action.Errorf(action.Internal, "The extension could not be set up: %v.", err).WithHint("Check that the folder is yours and that the disk has room, then try again.")
	}
	return done, nil
}

// Uninstall takes back what [Install] did for this home. The person removes the extension from their browser.
func Uninstall(dir home.Dir, userDataDir string) (err error) {
	for _, browser := range browsersFor(userDataDir) {
		err = errors.Join(err, unregister(dir, browser))
	}
	return errors.Join(err, os.RemoveAll(Folder(dir)), os.RemoveAll(launcher(dir)))
}

// Installed reports whether a browser could start the host.
func Installed(dir home.Dir) bool {
	_, err := os.Stat(launcher(dir))
	return err == nil
}

// HostedBy reports whether it is this program that a browser would start.
func HostedBy(dir home.Dir, program string) bool {
	text, _ := os.ReadFile(launcher(dir))
	return string(text) == launcherText(dir, program)
}

type hostManifest struct {
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Path        string   `json:"path"`
	Type        string   `json:"type"`
	Origins     []string `json:"allowed_origins"`
}

// unpack writes the files that differ, and says whether any did.
func unpack(dir home.Dir) (changed bool, err error) {
	files := frontend.Extension()
	err = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		path := filepath.Join(Folder(dir), name)
		data, _ := fs.ReadFile(files, name)
		if there, err := os.ReadFile(path); err == nil && bytes.Equal(there, data) {
			return nil
		}
		changed = true
		return write(path, data)
	})
	return changed, err
}

func write(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return home.WriteFile(path, data)
}

func browsersFor(userDataDir string) []launch.Everyday {
	if userDataDir == "" {
		return launch.ThisSystem().EverydayBrowsers()
	}
	return []launch.Everyday{{Name: "the browser in " + filepath.Clean(userDataDir), HostDirs: []string{userDataDir}}}
}
