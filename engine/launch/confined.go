package launch

import (
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
)

var (
	snapName  = regexp.MustCompile(`(?:/snap/bin/|\bsnap run +)(\w[\w-]*)`)
	flatpakID = regexp.MustCompile(`(?:/flatpak/exports/bin/|\bflatpak run +(?:-\S+ +)*)(\w+(?:\.[\w-]+){2,})`)
)

// sharedDir is a folder that both a Snap or Flatpak browser and this process
// can see, or "" for an ordinary browser. Those packages have a private /tmp
// and cannot read hidden folders of the home.
func sharedDir(browser string) string {
	home, err := os.UserHomeDir()
	if err != nil {
		return ""
	}
	link, _ := os.Readlink(browser)
	clues := browser + "\n" + link + "\n" + scriptText(browser)
	if m := snapName.FindStringSubmatch(clues); m != nil {
		return filepath.Join(home, "snap", m[1], "common", "architect-tool")
	}
	if m := flatpakID.FindStringSubmatch(clues); m != nil {
		return filepath.Join(home, ".var", "app", m[1], "data", "architect-tool")
	}
	return ""
}

// confinedName names the folder in a sharedDir that stands in for a profile's.
func confinedName(dir string) string {
	id := sha256.Sum256([]byte(dir))
	return fmt.Sprintf("%s-%x", filepath.Base(dir), id[:4])
}

// ConfinedCopies lists the folders in which Snap and Flatpak browsers keep a profile.
func ConfinedCopies(dir string) (found []string) {
	home, _ := os.UserHomeDir() // Without one, nothing matches.
	for _, shared := range []string{"snap/*/common", ".var/app/*/data"} {
		matches, _ := fs.Glob(os.DirFS(home), shared+"/architect-tool/"+confinedName(dir))
		for _, match := range matches {
			found = append(found, filepath.Join(home, match))
		}
	}
	return found
}

// scriptText is the start of a wrapper script, such as Ubuntu's
// chromium-browser, which hands over to the Snap.
func scriptText(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	text, _ := io.ReadAll(io.LimitReader(file, 8<<10))
	if len(text) < 2 || string(text[:2]) != "#!" {
		return ""
	}
	return string(text)
}
