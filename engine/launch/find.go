package launch

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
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

// brands is in order of preference.
var brands = []brand{chrome, {
	name: "Brave", keyword: "brave",
	commands: []string{"brave-browser", "brave-browser-stable", "brave"},
	snap:     "brave", flatpak: "com.brave.Browser", macApp: "Brave Browser", windowsExe: `BraveSoftware\Brave-Browser\Application\brave.exe`,
	dataDirs: map[string]string{"linux": "BraveSoftware/Brave-Browser", "darwin": "BraveSoftware/Brave-Browser", "windows": `BraveSoftware\Brave-Browser\User Data`},
}, {
	name: "Microsoft Edge", keyword: "edge",
	commands: []string{"microsoft-edge-stable", "microsoft-edge"},
	flatpak:  "com.microsoft.Edge", macApp: "Microsoft Edge", windowsExe: `Microsoft\Edge\Application\msedge.exe`,
	dataDirs: map[string]string{"linux": "microsoft-edge", "darwin": "Microsoft Edge", "windows": `Microsoft\Edge\User Data`},
}, {
	name: "Chromium", keyword: "chromium",
	commands: []string{"chromium", "chromium-browser"},
	snap:     "chromium", flatpak: "org.chromium.Chromium", macApp: "Chromium", windowsExe: `Chromium\Application\chrome.exe`,
	dataDirs: map[string]string{"linux": "chromium", "darwin": "Chromium", "windows": `Chromium\User Data`},
}}

// Find returns the absolute path of a browser: the explicit one (a path, a
// command or a macOS app), or else the best one installed.
func Find(explicit string) (string, error) {
	if explicit == "" {
		if path := firstInstalled(brands...); path != "" {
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

func firstInstalled(among ...brand) string {
	for _, b := range among {
		for _, place := range b.places(runtime.GOOS) {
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

func (b brand) places(system string) []string {
	home, _ := os.UserHomeDir()
	var places []string
	switch system {
	case "darwin":
		return []string{"/Applications/" + b.macApp + ".app", home + "/Applications/" + b.macApp + ".app"}
	case "windows":
		for _, variable := range []string{"ProgramFiles", "ProgramFiles(x86)", "LOCALAPPDATA"} {
			if root := os.Getenv(variable); root != "" {
				places = append(places, root+`\`+b.windowsExe)
			}
		}
		return places
	}
	places = append(places, b.commands...)
	if b.snap != "" {
		places = append(places, "/snap/bin/"+b.snap)
	}
	return append(places, home+"/.local/share/flatpak/exports/bin/"+b.flatpak, "/var/lib/flatpak/exports/bin/"+b.flatpak)
}

// everydayDirs are the data folders that the browser uses when a person starts it.
func (b brand) everydayDirs() []string {
	settings, err := os.UserConfigDir()
	if runtime.GOOS == "windows" {
		settings, err = os.UserCacheDir() // %LOCALAPPDATA%
	}
	relative, known := b.dataDirs[runtime.GOOS]
	if err != nil || !known {
		return nil
	}
	dirs := []string{filepath.Join(settings, relative)}
	if home, err := os.UserHomeDir(); err == nil && runtime.GOOS == "linux" {
		dirs = append(dirs, filepath.Join(home, ".var/app", b.flatpak, "config", relative))
		if b.snap != "" {
			dirs = append(dirs, filepath.Join(home, "snap", b.snap, "common", relative), filepath.Join(home, "snap", b.snap, "current/.config", relative))
		}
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
