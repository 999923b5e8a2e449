package launch

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
)

const busVariable = "DBUS_SESSION_BUS_ADDRESS"

var displayVariables = []string{
	"DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", busVariable,
	"XDG_RUNTIME_DIR", "XDG_SESSION_TYPE", "XDG_CURRENT_DESKTOP", "KDE_SESSION_VERSION",
}

// HasDisplay reports whether a window can open. env holds NAME=value pairs
// that override this process's environment.
func HasDisplay(env []string) bool {
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" {
		return true
	}
	return getenv(env, "DISPLAY") != "" || getenv(env, "WAYLAND_DISPLAY") != ""
}

// DisplayEnv is what another process needs to open a window on this one's
// desktop, as NAME=value pairs.
func DisplayEnv() []string {
	var env []string
	for _, name := range displayVariables {
		if value := os.Getenv(name); value != "" {
			env = append(env, name+"="+value)
		}
	}
	return env
}

func getenv(overrides []string, name string) string {
	for _, pair := range slices.Backward(overrides) {
		if value, ok := strings.CutPrefix(pair, name+"="); ok {
			return value
		}
	}
	return os.Getenv(name)
}

// sessionBus is the address through which the desktop's keyring is reached,
// or "". Some AI apps strip it from the environment, so its usual place counts too.
func sessionBus(env []string) string {
	if address := getenv(env, busVariable); address != "" {
		return address
	}
	dir := getenv(env, "XDG_RUNTIME_DIR")
	if dir == "" {
		dir = fmt.Sprintf("/run/user/%d", os.Getuid())
	}
	if exists(dir + "/bus") {
		return "unix:path=" + dir + "/bus"
	}
	return ""
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
