//go:build !windows

package extension

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"architect-tool/engine/launch"
	"architect-tool/internal/home"
)

// launcher is a script, since a host's manifest can carry neither arguments nor the home.
func launcher(dir home.Dir) string { return dir.Path("extension-host") }

func launcherText(dir home.Dir, program string) string {
	quote := func(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
	return fmt.Sprintf("#!/bin/sh\n%s=%s exec %s extension host \"$1\"\n", home.Variable, quote(string(dir)), quote(program))
}

func manifestPath(browser launch.Everyday) string {
	return filepath.Join(browser.DataDir, "NativeMessagingHosts", hostName+".json")
}

func register(_ home.Dir, browser launch.Everyday, manifest []byte) error {
	return write(manifestPath(browser), manifest)
}

func unregister(dir home.Dir, browser launch.Everyday) error {
	var manifest hostManifest
	data, _ := os.ReadFile(manifestPath(browser))
	if json.Unmarshal(data, &manifest) != nil || manifest.Path != launcher(dir) {
		return nil
	}
	return os.Remove(manifestPath(browser))
}
