package launch

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"time"

	"architect-tool/engine/cdp"
)

// keptOutput is how much of the browser's last output explains a failure.
const keptOutput = 8 << 10

// Process is a browser that was started here.
type Process struct {
	// Transport is nil for a browser that is not driven.
	Transport cdp.Transport
	PID       int
	// Path is the browser's program, and DataDir the folder that it really uses.
	Path, DataDir string
	// SharedDir is set for a Snap or Flatpak browser, which sees neither /tmp
	// nor hidden folders. Downloads and uploads must pass through it.
	SharedDir string
	// TakesLinks says that the system may give it what the person meant for their own browser.
	TakesLinks bool

	profile         *profile
	group           group
	exited, drained chan struct{}
	state           *os.ProcessState

	mu     sync.Mutex
	output string
}

func spawn(cmd *exec.Cmd, profile *profile, log io.Writer) (*Process, error) {
	// A pipe of our own, so that Wait does not wait for helpers that outlive the browser.
	output, browserOutput, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer func() { _ = browserOutput.Close() }()
	cmd.Stdout, cmd.Stderr = browserOutput, browserOutput

	p := &Process{
		Path: profile.Browser, DataDir: profile.dataDir, SharedDir: profile.sharedDir,
		TakesLinks: profile.system.RunsAppsOnce() && !profile.Borrowed,
		profile:    profile, exited: make(chan struct{}), drained: make(chan struct{}),
	}
	started := make(chan error)
	go p.run(cmd, started)
	if err := <-started; err != nil {
		_ = output.Close()
		return nil, &Error{fmt.Sprintf("The browser could not be started: %v.", err), reinstallHint}
	}
	go p.watch(output, log)
	return p, nil
}

func (p *Process) run(cmd *exec.Cmd, started chan<- error) {
	// Linux sends the parent-death signal when the starting thread ends.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var err error
	if p.group, err = startGroup(cmd); err != nil {
		started <- err
		return
	}
	p.PID = cmd.Process.Pid
	started <- nil
	_ = cmd.Wait() // The state tells how it ended.
	p.state = cmd.ProcessState
	close(p.exited)
}

func (p *Process) watch(output *os.File, log io.Writer) {
	defer close(p.drained)
	defer func() { _ = output.Close() }()
	lines := bufio.NewReader(output)
	for {
		line, err := lines.ReadString('\n')
		if log != nil && line != "" {
			_, _ = io.WriteString(log, line)
		}
		p.mu.Lock()
		p.output += line
		p.output = p.output[max(0, len(p.output)-keptOutput):]
		p.mu.Unlock()
		if strings.Contains(line, debuggingRefused) || strings.Contains(line, debuggingForbidden) {
			p.group.quit() // It would stay open and never answer.
		}
		if err != nil {
			return
		}
	}
}

// Pin ties the profile to this browser. It is for one that has answered, so that a wrong program is never kept.
func (p *Process) Pin() error {
	verdicts.Store(buildAt(p.Path), verdict{at: time.Now()})
	return p.profile.write(p.profile.dir)
}

// pinOnceOpen is Pin for a browser that cannot be asked, but shows itself by taking the profile.
func (p *Process) pinOnceOpen() {
	for until := time.Now().Add(trialWait); time.Now().Before(until) && !closedWithin(p.exited, 200*time.Millisecond); {
		if profileIsOpen(p.DataDir) {
			_ = p.profile.write(p.profile.dir) // The next start tries again.
			return
		}
	}
}

// Exited is closed when the browser has ended.
func (p *Process) Exited() <-chan struct{} { return p.exited }

// Stop gives the browser grace to end, then kills it with its helpers. A
// driven browser should have been sent Browser.close; any other is asked to quit.
func (p *Process) Stop(grace time.Duration) {
	if p.Transport != nil {
		defer func() { _ = p.Transport.Close() }()
	}
	if closedWithin(p.exited, 0) {
		return
	}
	if p.Transport == nil {
		p.group.quit()
	}
	if !closedWithin(p.exited, grace) {
		p.group.kill()
		<-p.exited
	}
}

// Failure says, as an *Error, why a browser ended early or does not answer.
// It waits a moment for the exit, which comes just after the pipe breaks.
func (p *Process) Failure() error {
	verdicts.Delete(buildAt(p.Path)) // The fault may be the profile's, so the next trial tells.
	return p.explain()
}

func (p *Process) explain() error {
	if !closedWithin(p.exited, 2*time.Second) {
		return &Error{"The browser started but does not answer.", "Close it and try again. " + reinstallHint}
	}
	closedWithin(p.drained, 200*time.Millisecond)
	p.mu.Lock()
	defer p.mu.Unlock()
	return diagnose(p.output, p.state.ExitCode(), p.state.String(), p.DataDir)
}

func closedWithin(done <-chan struct{}, wait time.Duration) bool {
	select {
	case <-done:
		return true
	default:
	}
	select {
	case <-done:
		return true
	case <-time.After(wait):
		return false
	}
}
