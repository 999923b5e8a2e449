//go:build windows

// Command standin plays the Windows programs that Wine lacks:
//
//	standin shell                     the desktop's shell, until its input ends
//	standin app JOB PROGRAM ARGUMENT… an AI app, which runs a program with no variables, in a job that ends with the app
//	standin --user-data-dir=…         a browser
package main

import (
	"fmt"
	"io"
	"log"
	"os"
	"runtime"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

func main() {
	runtime.LockOSThread() // A window belongs to its thread.
	switch os.Args[1] {
	case "shell":
		shell()
	case "app":
		app(os.Args[2], os.Args[3:])
	default:
		browser(os.Args[1:])
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

var user32 = windows.NewLazySystemDLL("user32.dll")

func newWindow() uintptr {
	const visible, size = 0x10cf0000, 100
	class := windows.StringToUTF16Ptr("STATIC")
	window, _, err := user32.NewProc("CreateWindowExW").Call(0, uintptr(unsafe.Pointer(class)), 0, visible, 0, 0, size, size, 0, 0, 0, 0)
	if window == 0 {
		log.Fatal(err)
	}
	return window
}

// nextMessage waits for one to this thread's windows, and gives its kind.
func nextMessage() uint32 {
	var message struct {
		window uintptr
		kind   uint32
		_      [40]byte
	}
	_, _, _ = user32.NewProc("GetMessageW").Call(uintptr(unsafe.Pointer(&message)), 0, 0, 0)
	return message.kind
}

func shell() {
	if isSet, _, err := user32.NewProc("SetShellWindow").Call(newWindow()); isSet == 0 {
		log.Fatal(err)
	}
	fmt.Println("ready")
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		os.Exit(0)
	}()
	for {
		nextMessage()
	}
}

var jobLimits = map[string]uint32{
	"open":   windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | windows.JOB_OBJECT_LIMIT_BREAKAWAY_OK,
	"closed": windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
}

// app returns only when everyone has let go of the pipe that it gave the program.
func app(job string, command []string) {
	if flags, wanted := jobLimits[job]; wanted {
		handle := must(windows.CreateJobObject(nil, nil))
		var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
		limits.BasicLimitInformation.LimitFlags = flags
		must(windows.SetInformationJobObject(handle, windows.JobObjectExtendedLimitInformation,
			uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits))))
		check(windows.AssignProcessToJobObject(handle, windows.CurrentProcess()))
	}
	ours, theirs, err := os.Pipe()
	check(err)
	// Many apps leave every handle open to inheritance, so the program gets this one a further time.
	spare := syscall.Handle(theirs.Fd())
	check(syscall.SetHandleInformation(spare, syscall.HANDLE_FLAG_INHERIT, syscall.HANDLE_FLAG_INHERIT))
	process := must(os.StartProcess(command[0], command, &os.ProcAttr{
		Env: []string{"STARTED_BY=standin"}, Files: []*os.File{os.Stdin, theirs, theirs},
		Sys: &syscall.SysProcAttr{AdditionalInheritedHandles: []syscall.Handle{spare}},
	}))
	check(theirs.Close())
	must(io.Copy(os.Stdout, ours))
	os.Exit(must(process.Wait()).ExitCode())
}
