//go:build !windows

package client

import (
	"os/exec"
	"syscall"
)

// detach keeps a terminal's signals, and an app that ends its children as a group, from the daemon.
func detach(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }
