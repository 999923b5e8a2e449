package launch

import (
	"os/exec"
	"runtime"
)

// Child is a program other than a browser that, like one, must not outlive this process.
type Child struct {
	// Exited is closed once it has ended, and its helpers have been ended too.
	Exited <-chan struct{}
	group  group
}

// StartChild starts a program in a group of its own.
func StartChild(cmd *exec.Cmd) (*Child, error) {
	exited, started := make(chan struct{}), make(chan error)
	child := &Child{Exited: exited}
	go func() {
		// Linux sends the parent-death signal when the starting thread ends.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		var err error
		child.group, err = startGroup(cmd)
		if started <- err; err == nil {
			_ = cmd.Wait() // cmd.ProcessState tells how it ended.
			child.group.kill()
			close(exited)
		}
	}()
	return child, <-started
}

// Kill ends it with its helpers, and waits for that.
func (c *Child) Kill() {
	select {
	case <-c.Exited:
	default:
		c.group.kill()
		<-c.Exited
	}
}
