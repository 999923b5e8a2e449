package launch

import (
	"os/exec"
	"strconv"
	"strings"
	"time"
)

// windowPoll is how often a browser that cannot be asked is looked at.
var windowPoll = 2 * time.Second

// quitWithLastWindow ends a browser that would stay on with no window. It is not driven, so its helpers are the only sign
// that needs no permission: each open page has one, also while its window is minimized or on another desktop.
func (p *Process) quitWithLastWindow() {
	const looksToBeSure = 2
	hadPage, emptyLooks := false, 0
	for emptyLooks < looksToBeSure {
		if closedWithin(p.exited, windowPoll) {
			return
		}
		listing, err := exec.Command("/bin/ps", "-A", "-ww", "-o", "pgid=", "-o", "command=").Output()
		switch {
		case err != nil:
		case showsPage(string(listing), p.PID):
			hadPage, emptyLooks = true, 0
		case hadPage:
			emptyLooks++
		}
	}
	p.group.quit()
}

// showsPage reads lines of a process group and a command.
func showsPage(listing string, group int) bool {
	for line := range strings.Lines(listing) {
		command, isHelper := strings.CutPrefix(strings.TrimSpace(line), strconv.Itoa(group)+" ")
		isBrowsersOwn := strings.Contains(command, " --extension-process") || strings.Contains(command, " --top-chrome-webui")
		if isHelper && strings.Contains(command, " --type=renderer") && !isBrowsersOwn {
			return true
		}
	}
	return false
}
