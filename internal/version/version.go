// Package version says which build this is, and which of two builds is the newer.
package version

import (
	"runtime/debug"
	"strings"
	"sync"
	"time"

	"golang.org/x/mod/semver"
)

// number is set for a release with -ldflags "-X architect-tool/internal/version.number=1.2.3".
var number = "0.1.0"

var current = sync.OnceValue(func() string {
	info, ok := debug.ReadBuildInfo()
	if !ok || strings.Contains(number, "+") {
		return number
	}
	for _, setting := range info.Settings {
		if committed, err := time.Parse(time.RFC3339, setting.Value); setting.Key == "vcs.time" && err == nil {
			return number + "+" + committed.UTC().Format("20060102150405")
		}
	}
	return number
})

// String is the semantic version. A build from a checkout adds the time of its commit after a "+",
// so that pulling and building again replaces the daemon too.
func String() string { return current() }

// Newer reports whether a is newer than b. What cannot be compared is not newer.
func Newer(a, b string) bool {
	a, b = "v"+strings.TrimPrefix(a, "v"), "v"+strings.TrimPrefix(b, "v")
	if !semver.IsValid(a) || !semver.IsValid(b) {
		return false
	}
	if order := semver.Compare(a, b); order != 0 {
		return order > 0
	}
	return semver.Build(b) != "" && semver.Build(a) > semver.Build(b)
}
