package launch

// Everyday is a browser that the person starts themselves.
type Everyday struct {
	Name string
	// HostDirs are the data folders in which it may look for native hosts.
	HostDirs []string
}

// vivaldi can hold the extension, but is never launched from here.
var vivaldi = brand{name: "Vivaldi", commands: []string{"vivaldi"}, macApp: "Vivaldi", windowsExe: `Vivaldi\Application\vivaldi.exe`,
	dataDirs: map[string]string{"linux": "vivaldi", "darwin": "Vivaldi", "windows": `Vivaldi\User Data`}}

// EverydayBrowsers lists those that are installed, or have been run.
func (s System) EverydayBrowsers() (found []Everyday) {
	for _, b := range append([]brand{vivaldi}, brands...) {
		// The other folders are those of Snap and Flatpak, whose browsers can start no program of ours.
		dirs := b.everydayDirs(s)
		if len(dirs) == 0 || !exists(dirs[0]) && s.firstInstalled(b) == "" {
			continue
		}
		hostDirs := []string{dirs[0]}
		if b.name == brave.name && s.OS == "darwin" {
			hostDirs = append(hostDirs, chrome.everydayDirs(s)...) // Most of its versions read only Chrome's.
		}
		found = append(found, Everyday{b.name, hostDirs})
	}
	return found
}
