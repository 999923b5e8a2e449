package launch

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// group is a browser with its helpers: a process tree, named by its root.
type group int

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
		return 0, err
	}
	// Without the job, a driven browser still ends when its pipe closes.
	if job, err := ourJob(); err == nil {
		_ = cmd.Process.WithHandle(func(process uintptr) {
			_ = windows.AssignProcessToJobObject(job, windows.Handle(process))
		})
	}
	return group(cmd.Process.Pid), nil
}

// quit closes the browser's windows, as the person would.
func (g group) quit() { g.taskkill() }

func (g group) kill() {
	g.taskkill("/T", "/F")
	if process, err := os.FindProcess(int(g)); err == nil {
		_ = process.Kill()
	}
}

func (g group) taskkill(options ...string) {
	cmd := exec.Command("taskkill", append(options, "/PID", strconv.Itoa(int(g)))...)
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
	_ = cmd.Run()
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
