package desktop

import (
	"errors"

	"golang.org/x/sys/windows/registry"
)

// runKey holds the commands that Windows runs at login.
const runKey, runName = `Software\Microsoft\Windows\CurrentVersion\Run`, "architect-tool"

func hasRunCommand() bool {
	key, err := registry.OpenKey(registry.CURRENT_USER, runKey, registry.QUERY_VALUE)
	if err != nil {
		return false
	}
	defer key.Close()
	_, _, err = key.GetStringValue(runName)
	return err == nil
}

// setRunCommand removes it for "".
func setRunCommand(command string) error {
	key, _, err := registry.CreateKey(registry.CURRENT_USER, runKey, registry.SET_VALUE)
	if err != nil {
		return err
	}
	defer key.Close()
	if command != "" {
		return key.SetStringValue(runName, command)
	}
	if err := key.DeleteValue(runName); !errors.Is(err, registry.ErrNotExist) {
		return err
	}
	return nil
}
