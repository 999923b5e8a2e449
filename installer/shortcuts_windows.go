package installer

import (
	"errors"
	"path/filepath"
	"unsafe"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"
)

// addShortcuts puts p on the PATH. That is not left to installer.nsi, since NSIS cuts long strings short.
func addShortcuts(p place, report *Report) error {
	report.note("Terminals that you open from now on know the command %s.", programName)
	return changePath(func(list string) string { return withFolder(list, string(p)) })
}

// removeShortcuts also takes back what installer.nsi added, so that uninstalling from a terminal is as complete.
func removeShortcuts(p place) error {
	err := registry.DeleteKey(registry.CURRENT_USER, `Software\Microsoft\Windows\CurrentVersion\Uninstall\`+programName)
	if errors.Is(err, registry.ErrNotExist) {
		err = nil
	}
	if menu, noMenu := windows.KnownFolderPath(windows.FOLDERID_Programs, 0); noMenu == nil {
		err = errors.Join(err, discard(filepath.Join(menu, displayName+".lnk")))
	}
	return errors.Join(err, discard(p.path("uninstall.exe")), changePath(func(list string) string { return withoutFolder(list, string(p)) }))
}

func changePath(change func(string) string) error {
	key, _, err := registry.CreateKey(registry.CURRENT_USER, "Environment", registry.QUERY_VALUE|registry.SET_VALUE)
	if err != nil {
		return err
	}
	defer key.Close()
	list, kind, err := key.GetStringValue("Path")
	if err != nil && !errors.Is(err, registry.ErrNotExist) {
		return err
	}
	changed, set := change(list), key.SetExpandStringValue
	if changed == list {
		return nil
	}
	if kind == registry.SZ {
		set = key.SetStringValue
	}
	if err := set("Path", changed); err != nil {
		return err
	}
	announceEnvironment()
	return nil
}

// announceEnvironment makes Explorer read the variables again. Failing that, it does at the next login.
func announceEnvironment() {
	const everyWindow, settingChange, skipHung, milliseconds = 0xffff, 0x1a, 2, 2000
	send := windows.NewLazySystemDLL("user32.dll").NewProc("SendMessageTimeoutW")
	_, _, _ = send.Call(everyWindow, settingChange, 0, uintptr(unsafe.Pointer(windows.StringToUTF16Ptr("Environment"))), skipHung, milliseconds, 0)
}
