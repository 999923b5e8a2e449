// Package installer puts the running copy of the program in its place for one user, and takes it out
// again. The install scripts and the Windows installer unpack a release and leave the rest to it.
// Its subfolders hold the sources of the packages, which build/release makes.
package installer

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

const (
	programName = "architect-tool"
	studioName  = programName + "-studio"
	displayName = "Architect Tool"
	noticesName = "THIRD-PARTY-NOTICES.txt"
)

// systemApps is the folder into which people drag apps on macOS.
var systemApps = "/Applications"

// A place holds one copy of the program. It is a folder with the builds in it, or a macOS app.
type place string

func placeOf(program string) place {
	folder := filepath.Dir(program)
	if app := place(filepath.Dir(filepath.Dir(folder))); app.isApp() && app.path(app.programFolder()) == folder {
		return app
	}
	return place(folder)
}

// destination is where the copy in p belongs.
func (p place) destination() (place, error) {
	user, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("Your home folder was not found: %w. Sign in as the user who will use %s, and try again.", err, displayName)
	}
	switch {
	case p.isApp():
		// A second copy would leave the AI apps with the old one.
		if dragged := filepath.Join(systemApps, displayName+".app"); exists(dragged) {
			return place(dragged), nil
		}
		return place(filepath.Join(user, "Applications", displayName+".app")), nil
	case runtime.GOOS == "windows":
		local, err := os.UserCacheDir() // %LOCALAPPDATA%, which installer.nsi reads too
		return place(filepath.Join(local, "Programs", displayName)), err
	}
	return place(filepath.Join(user, ".local", "lib", programName)), nil
}

func (p place) isApp() bool { return filepath.Ext(string(p)) == ".app" }

func (p place) path(name string) string { return filepath.Join(string(p), name) }

func (p place) programFolder() string {
	if p.isApp() {
		return "Contents/MacOS/"
	}
	return ""
}

func (p place) program() string { return p.path(p.programFolder() + executable(programName)) }

func (p place) studio() string { return p.path(p.programFolder() + executable(studioName)) }

// files are all that a copy may consist of. Nothing else in its place is ever copied or removed.
func (p place) files() []string {
	files := []string{p.program(), p.studio()}
	others := noticesName
	if p.isApp() {
		others = "Contents/Info.plist Contents/Resources/icon.icns Contents/Resources/" + noticesName +
			" Contents/_CodeSignature/CodeResources Contents/CodeResources" // The signature, and Apple's ticket for it.
	}
	for name := range strings.FieldsSeq(others) {
		files = append(files, p.path(name))
	}
	return files
}

func executable(name string) string {
	if runtime.GOOS == "windows" {
		return name + ".exe"
	}
	return name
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
