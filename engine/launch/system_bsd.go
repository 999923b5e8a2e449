//go:build unix && !linux

package launch

import "syscall"

// There is no parent-death signal here. A driven browser ends when its pipe closes.
func groupAttributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }
