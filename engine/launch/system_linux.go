package launch

import "syscall"

// The signal ends a browser that has no pipe to notice our death by.
func groupAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGINT}
}
