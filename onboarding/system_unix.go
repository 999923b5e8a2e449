//go:build unix

package onboarding

import (
	"context"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// runningPrograms lists the person's running programs, as far as it can tell.
func runningPrograms() []string {
	if runtime.GOOS != "linux" {
		ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
		defer cancel()
		out, _ := exec.CommandContext(ctx, "/bin/ps", "-xww", "-U", strconv.Itoa(os.Getuid()), "-o", "comm=").Output()
		return strings.Split(string(out), "\n")
	}
	var paths []string
	links, _ := filepath.Glob("/proc/[0-9]*/exe")
	for _, link := range links {
		if path, err := os.Readlink(link); err == nil {
			paths = append(paths, strings.TrimSuffix(path, " (deleted)"))
		}
	}
	return paths
}

// keepOwner gives f the owner of the file it replaces, which matters under
// sudo. Anyone else may not be allowed to, and then owns the file already.
func keepOwner(f *os.File, old fs.FileInfo) {
	if stat, ok := old.Sys().(*syscall.Stat_t); ok {
		_ = f.Chown(int(stat.Uid), int(stat.Gid))
	}
}
