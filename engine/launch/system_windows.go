package launch

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"
)

// findFolders asks the system, since an AI app passes on few variables.
func (s *System) findFolders() {
	s.Settings, _ = windows.KnownFolderPath(windows.FOLDERID_LocalAppData, 0)
	s.Registered = appPaths
	for _, id := range []*windows.KNOWNFOLDERID{
		windows.FOLDERID_ProgramFiles, windows.FOLDERID_ProgramFilesX86, windows.FOLDERID_LocalAppData,
	} {
		if folder, err := windows.KnownFolderPath(id, 0); err == nil {
			s.ProgramFolders = append(s.ProgramFolders, folder)
		}
	}
}

func appPaths(name string) (paths []string) {
	for _, root := range []registry.Key{registry.CURRENT_USER, registry.LOCAL_MACHINE} {
		key, err := registry.OpenKey(root, `Software\Microsoft\Windows\CurrentVersion\App Paths\`+name, registry.QUERY_VALUE)
		if err != nil {
			continue
		}
		written, _, _ := key.GetStringValue("")
		_ = key.Close()
		if path, err := registry.ExpandString(strings.Trim(written, `"`)); err == nil && filepath.IsAbs(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// group is a browser with its helpers: a process tree, named by its root.
type group struct{ root *os.Process }

// ourJob ends every browser in it when this process ends and its handle closes.
var ourJob = sync.OnceValues(func() (windows.Handle, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return 0, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	// Helpers stay out of the job, so that a program opened from a download outlives us.
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | windows.JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	return job, err
})

func startGroup(cmd *exec.Cmd) (group, error) {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.CreationFlags |= windows.CREATE_NEW_PROCESS_GROUP
	if err := cmd.Start(); err != nil {
		return group{}, err
	}
	// Without the job, a driven browser still ends when its pipe closes.
	if job, err := ourJob(); err == nil {
		_ = cmd.Process.WithHandle(func(process uintptr) {
			_ = windows.AssignProcessToJobObject(job, windows.Handle(process))
		})
	}
	return group{cmd.Process}, nil
}

// whileAlive does nothing once the root has been waited for, since Windows soon gives its id to another program.
func (g group) whileAlive(use func(id uint32)) {
	_ = g.root.WithHandle(func(uintptr) { use(uint32(g.root.Pid)) })
}

var postMessage = windows.NewLazySystemDLL("user32.dll").NewProc("PostMessageW")

// closeIfOwned is made once, since a process can have only so many callbacks.
var closeIfOwned = sync.OnceValue(func() uintptr {
	return windows.NewCallback(func(window windows.HWND, wanted *uint32) uintptr {
		const closeMessage, goOn = 0x10, 1
		var owner uint32
		if _, err := windows.GetWindowThreadProcessId(window, &owner); err == nil && owner == *wanted && windows.IsWindowVisible(window) {
			_, _, _ = postMessage.Call(uintptr(window), closeMessage, 0, 0)
		}
		return goOn
	})
})

// quit closes each of the browser's windows, as the person would, so that it saves its cookies.
func (g group) quit() {
	g.whileAlive(func(id uint32) { _ = windows.EnumWindows(closeIfOwned(), unsafe.Pointer(&id)) })
}

func (g group) kill() {
	g.whileAlive(func(id uint32) {
		system, _ := windows.GetSystemDirectory() // Without it, only the root is ended.
		cmd := exec.Command(system+`\taskkill.exe`, "/T", "/F", "/PID", fmt.Sprint(id))
		cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
		_ = cmd.Run()
	})
	_ = g.root.Kill()
}

// passPipes hands over the two ends as inherited handles, named in a switch.
func passPipes(cmd *exec.Cmd, in, out *os.File) error {
	handles := []syscall.Handle{syscall.Handle(in.Fd()), syscall.Handle(out.Fd())}
	for _, handle := range handles {
		if err := syscall.SetHandleInformation(handle, syscall.HANDLE_FLAG_INHERIT, syscall.HANDLE_FLAG_INHERIT); err != nil {
			return err
		}
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{AdditionalInheritedHandles: handles}
	cmd.Args = slices.Insert(cmd.Args, 1, fmt.Sprintf("--remote-debugging-io-pipes=%d,%d", handles[0], handles[1]))
	return nil
}

// profileIsOpen tries the file that a running browser holds open.
func profileIsOpen(dir string) bool {
	file, err := os.OpenFile(filepath.Join(dir, "lockfile"), os.O_WRONLY, 0)
	if err == nil {
		_ = file.Close()
	}
	return errors.Is(err, windows.ERROR_SHARING_VIOLATION)
}

// removeStaleLock has nothing to do: Windows drops the lock with its process.
func removeStaleLock(string) {}
