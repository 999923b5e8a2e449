//go:build !windows

package system

import "golang.org/x/sys/unix"

// Name is the system and the version of its kernel.
func Name() string {
	var names unix.Utsname
	_ = unix.Uname(&names) // It fails only for a bad pointer.
	return unix.ByteSliceToString(names.Sysname[:]) + " " + unix.ByteSliceToString(names.Release[:])
}

// CompleteEnvironment has nothing to add here: every AI app passes on HOME and PATH.
func CompleteEnvironment() {}

// EndsWithStarter is false here, where a session of its own frees a process for good.
func EndsWithStarter() bool { return false }

func movedDownloads() string { return "" }
