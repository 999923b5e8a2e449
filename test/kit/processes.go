package kit

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// Process is a running program.
type Process struct {
	PID     int
	Command string
}

// Processes lists those whose command line names a folder. It reads Linux's /proc.
func Processes(dir string) (found []Process) {
	paths, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, path := range paths {
		line, _ := os.ReadFile(path)
		if command := strings.ReplaceAll(string(line), "\x00", " "); strings.Contains(command, dir) {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
			found = append(found, Process{pid, command})
		}
	}
	return found
}

// Browsers lists the browsers whose profile is in a folder, without their helpers.
func Browsers(dir string) (found []Process) {
	for _, process := range Processes("--user-data-dir=" + dir) {
		if !strings.Contains(process.Command, "--type=") {
			found = append(found, process)
		}
	}
	return found
}

// Kill ends a process as a crash would.
func Kill(pid int) {
	if process, err := os.FindProcess(pid); err == nil {
		_ = process.Kill()
	}
}
