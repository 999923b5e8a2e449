package launch

import "os"

// Everyday is a browser that the person starts themselves.
type Everyday struct{ Name, DataDir string }

// vivaldi can hold the extension, but is never launched from here.
var vivaldi = brand{name: "Vivaldi", commands: []string{"vivaldi"}, macApp: "Vivaldi", windowsExe: `Vivaldi\Application\vivaldi.exe`,
	dataDirs: map[string]string{"linux": "vivaldi", "darwin": "Vivaldi", "windows": `Vivaldi\User Data`}}

// EverydayBrowsers lists those that are installed, or have been run.
func EverydayBrowsers() (found []Everyday) {
	for _, b := range append([]brand{vivaldi}, brands...) {
		dirs := b.everydayDirs()
		if len(dirs) == 0 {
			continue
		}
		// The other folders are those of Snap and Flatpak, whose browsers can start no program of ours.
		if _, err := os.Stat(dirs[0]); err == nil || firstInstalled(b) != "" {
			found = append(found, Everyday{b.name, dirs[0]})
		}
	}
	return found
}
