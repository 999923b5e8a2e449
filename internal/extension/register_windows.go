package extension

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"golang.org/x/sys/windows/registry"

	"architect-tool/engine/launch"
	"architect-tool/internal/home"
)

// launcher is a script, since a host's manifest can carry neither arguments nor the home.
func launcher(dir home.Dir) string { return dir.Path("extension-host.bat") }

func launcherText(dir home.Dir, program string) string {
	literal := strings.NewReplacer("%", "%%").Replace
	// The script is read in the console's code page, and chcp would swallow the browser's first message.
	return fmt.Sprintf("@echo off\r\nchcp 65001 <nul >nul\r\nset \"%s=%s\"\r\n\"%s\" extension host %%1\r\n", home.Variable, literal(string(dir)), literal(program))
}

// keyOf is where a browser looks for hosts, whatever its data folder. Most read Chrome's.
func keyOf(browser launch.Everyday) string {
	maker := map[string]string{"Chromium": `Chromium`, "Microsoft Edge": `Microsoft\Edge`}[browser.Name]
	if maker == "" {
		maker = `Google\Chrome`
	}
	return `Software\` + maker + `\NativeMessagingHosts\` + hostName
}

func manifestPath(dir home.Dir) string { return dir.Path("extension-host.json") }

func register(dir home.Dir, browser launch.Everyday, manifest []byte) error {
	key, _, err := registry.CreateKey(registry.CURRENT_USER, keyOf(browser), registry.SET_VALUE)
	if err != nil {
		return err
	}
	return errors.Join(write(manifestPath(dir), manifest), key.SetStringValue("", manifestPath(dir)), key.Close())
}

func unregister(dir home.Dir, browser launch.Everyday) error {
	key, err := registry.OpenKey(registry.CURRENT_USER, keyOf(browser), registry.QUERY_VALUE)
	if err != nil {
		return nil
	}
	path, _, _ := key.GetStringValue("")
	if err := key.Close(); err != nil || path != manifestPath(dir) {
		return err
	}
	return errors.Join(registry.DeleteKey(registry.CURRENT_USER, keyOf(browser)), os.RemoveAll(manifestPath(dir)))
}
