//go:build !windows

package extension

import (
	"encoding/json"
	"errors"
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

func manifestPath(dataDir string) string {
	return filepath.Join(dataDir, "NativeMessagingHosts", hostName+".json")
}

func register(_ home.Dir, browser launch.Everyday, manifest []byte) (err error) {
	for _, dataDir := range browser.HostDirs {
		err = errors.Join(err, write(manifestPath(dataDir), manifest))
	}
	return err
}

func unregister(dir home.Dir, browser launch.Everyday) (err error) {
	for _, dataDir := range browser.HostDirs {
		var manifest hostManifest
		data, _ := os.ReadFile(manifestPath(dataDir))
		if json.Unmarshal(data, &manifest) == nil && manifest.Path == launcher(dir) {
			err = errors.Join(err, os.Remove(manifestPath(dataDir)))
		}
	}
	return err
}
