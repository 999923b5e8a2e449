package launch

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// brand says where one maker's browser and its everyday profile are found.
type brand struct {
	name string
	// keyword is in the path of each of its builds.
	keyword       string
	commands      []string
	snap, flatpak string
	macApp        string
	windowsExe    string
	// dataDirs is the default data folder by system, below its settings folder.
	dataDirs map[string]string
}

var chrome = brand{
	name: "Google Chrome", keyword: "chrome",
	commands: []string{"google-chrome-stable", "google-chrome", "/opt/google/chrome/chrome"},
	flatpak:  "com.google.Chrome", macApp: "Google Chrome", windowsExe: `Google\Chrome\Application\chrome.exe`,
	dataDirs: map[string]string{"linux": "google-chrome", "darwin": "Google/Chrome", "windows": `Google\Chrome\User Data`},
}

var brave = brand{
	name: "Brave", keyword: "brave",
	commands: []string{"brave-browser", "brave-browser-stable", "brave"},
	snap:     "brave", flatpak: "com.brave.Browser", macApp: "Brave Browser", windowsExe: `BraveSoftware\Brave-Browser\Application\brave.exe`,
	dataDirs: map[string]string{"linux": "BraveSoftware/Brave-Browser", "darwin": "BraveSoftware/Brave-Browser", "windows": `BraveSoftware\Brave-Browser\User Data`},
}

var edge = brand{
	name: "Microsoft Edge", keyword: "edge",
	commands: []string{"microsoft-edge-stable", "microsoft-edge"},
	flatpak:  "com.microsoft.Edge", macApp: "Microsoft Edge", windowsExe: `Microsoft\Edge\Application\msedge.exe`,
	dataDirs: map[string]string{"linux": "microsoft-edge", "darwin": "Microsoft Edge", "windows": `Microsoft\Edge\User Data`},
}

// brands is in order of preference.
var brands = []brand{chrome, brave, edge, {
	name: "Chromium", keyword: "chromium",
	commands: []string{"chromium", "chromium-browser"},
	snap:     "chromium", flatpak: "org.chromium.Chromium", macApp: "Chromium", windowsExe: `Chromium\Application\chrome.exe`,
	dataDirs: map[string]string{"linux": "chromium", "darwin": "Chromium", "windows": `Chromium\User Data`},
}}

// Find returns the absolute path of a browser: the explicit one (a path, a
// command or a macOS app), or else the best one installed.
func Find(explicit string) (string, error) {
	if explicit == "" {
		if path := ThisSystem().firstInstalled(brands...); path != "" {
			return path, nil
		}
		return "", &Error{
			"No supported browser was found on this computer.",
			"Install Google Chrome, Brave, Microsoft Edge or Chromium, or name yours with --chrome-path.",
		}
	}
	if path := executable(explicit); path != "" {
		return path, nil
	}
	return "", &Error{
		fmt.Sprintf("There is no browser that can be run at %s.", explicit),
		"Correct --chrome-path (or the same setting in the environment or config), or remove it to use an installed browser.",
	}
}

func (s System) firstInstalled(among ...brand) string {
	for _, b := range among {
		for _, place := range b.places(s) {
			if path := executable(place); path != "" {
				return path
			}
		}
	}
	return ""
}

// executable resolves a command, a path or a macOS app, or returns "".
func executable(place string) string {
	if app, ok := strings.CutSuffix(filepath.Base(place), ".app"); ok {
		place = filepath.Join(place, "Contents", "MacOS", app)
	}
	path, err := exec.LookPath(place)
	if err != nil {
		return ""
	}
	if path, err = filepath.Abs(path); err != nil {
		return ""
	}
	return path
}

func (b brand) places(s System) []string {
	switch s.OS {
	case "darwin":
		return []string{"/Applications/" + b.macApp + ".app", s.Home + "/Applications/" + b.macApp + ".app"}
	case "windows":
		return b.windowsPlaces(s)
	}
	places := slices.Clone(b.commands)
	if b.snap != "" {
		places = append(places, "/snap/bin/"+b.snap)
	}
	return append(places, s.Home+"/.local/share/flatpak/exports/bin/"+b.flatpak, "/var/lib/flatpak/exports/bin/"+b.flatpak)
}

func (b brand) windowsPlaces(s System) (places []string) {
	for _, folder := range s.ProgramFolders {
		places = append(places, folder+`\`+b.windowsExe)
	}
	if s.Registered == nil {
		return places
	}
	for _, path := range s.Registered(b.windowsExe[strings.LastIndexByte(b.windowsExe, '\\')+1:]) {
		// Chrome and Chromium register the same name.
		if other, known := brandOf(path); !known || other.name == b.name {
			places = append(places, path)
		}
	}
	return places
}

// everydayDirs are the data folders that the browser uses when a person starts it.
func (b brand) everydayDirs(s System) []string {
	relative, known := b.dataDirs[s.OS]
	if s.Settings == "" || !known {
		return nil
	}
	dirs := []string{filepath.Join(s.Settings, relative)}
	if s.Home == "" || s.OS != "linux" {
		return dirs
	}
	dirs = append(dirs, filepath.Join(s.Home, ".var/app", b.flatpak, "config", relative))
	if b.snap != "" {
		snap := filepath.Join(s.Home, "snap", b.snap)
		dirs = append(dirs, filepath.Join(snap, "common", relative), filepath.Join(snap, "current/.config", relative))
	}
	return dirs
}

// brandOf tells a browser's maker from the end of its path. Chrome is tried
// last, because Chromium's program may be called "chrome" too.
func brandOf(path string) (brand, bool) {
	parts := strings.FieldsFunc(strings.ToLower(path), func(r rune) bool { return r == '/' || r == '\\' })
	end := strings.Join(parts[max(0, len(parts)-3):], "/")
	for i := len(brands) - 1; i >= 0; i-- {
		if strings.Contains(end, brands[i].keyword) {
			return brands[i], true
		}
	}
	return brand{}, false
}
