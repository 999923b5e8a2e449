package client

import (
	"os"
	"os/exec"
	"strings"
	"syscall"

	"golang.org/x/sys/windows"

	"architect-tool/internal/system"
)

// startDetached starts the daemon outside this process's job. An AI app's job ends all that is in it when the app does.
// A packaged (MSIX) app's also hides what is written to the registry and AppData, and blocks the app's update while in use.
func startDetached(command func() *exec.Cmd) (cmd *exec.Cmd, err error) {
	var ways []syscall.SysProcAttr
	if system.IsInJob() {
		// A process takes its job and its package from the parent that is named for it.
		if shell, found := openShell(); found {
			defer func() { _ = windows.CloseHandle(shell) }()
			ways = append(ways, syscall.SysProcAttr{ParentProcess: syscall.Handle(shell)})
		}
		// Where there is no desktop, as over SSH, the job may still let it go.
		ways = append(ways, syscall.SysProcAttr{CreationFlags: windows.CREATE_BREAKAWAY_FROM_JOB})
	}
	for _, way := range append(ways, syscall.SysProcAttr{}) {
		// It has no console window, so that none flashes and none takes it along when it closes.
		way.CreationFlags |= windows.CREATE_NO_WINDOW | windows.CREATE_NEW_PROCESS_GROUP
		cmd = command()
		if cmd.SysProcAttr = &way; way.ParentProcess != 0 {
			cmd.Path = outsidePackage(cmd.Path)
			cmd.Args[0] = cmd.Path
		}
		if err = cmd.Start(); err == nil {
			break
		}
	}
	return cmd, err
}

// outsidePackage is where a file really is. One that a packaged app has put in AppData is only shown there, to that app.
func outsidePackage(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return path
	}
	defer file.Close()
	name := make([]uint16, windows.MAX_LONG_PATH)
	_, err = windows.GetFinalPathNameByHandle(windows.Handle(file.Fd()), &name[0], uint32(len(name)), 0)
	final := strings.TrimPrefix(windows.UTF16ToString(name), `\\?\`)
	if err != nil || !strings.Contains(final, `\LocalCache\`) {
		return path
	}
	return final
}

// openShell opens the process that shows the desktop, unless it is another user's: its children run as that user.
func openShell() (shell windows.Handle, found bool) {
	var id uint32
	if _, err := windows.GetWindowThreadProcessId(windows.GetShellWindow(), &id); err != nil {
		return 0, false
	}
	const rights = windows.PROCESS_CREATE_PROCESS | windows.PROCESS_DUP_HANDLE | windows.PROCESS_QUERY_LIMITED_INFORMATION
	shell, err := windows.OpenProcess(rights, false, id)
	if err != nil {
		return 0, false
	}
	if user := userOf(shell); user == "" || user != userOf(windows.CurrentProcess()) {
		_ = windows.CloseHandle(shell)
		return 0, false
	}
	return shell, true
}

func userOf(process windows.Handle) string {
	var token windows.Token
	if windows.OpenProcessToken(process, windows.TOKEN_QUERY, &token) != nil {
		return ""
	}
	defer token.Close()
	user, err := token.GetTokenUser()
	if err != nil {
		return ""
	}
	return user.User.Sid.String()
}
