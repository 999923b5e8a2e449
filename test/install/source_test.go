//go:build linux

package install

import (
	"os"
	"path/filepath"
	"testing"

	"architect-tool/test/kit"
)

// This tests what is committed, as whoever clones it gets.
func TestACloneInstallsWithGoAlone(t *testing.T) {
	p, clone, bin := newPerson(t), filepath.Join(t.TempDir(), "a clone"), openFolder(t)
	tool(t, "git", "-c", "safe.directory=*", "clone", "--quiet", "file://"+kit.Root(), clone)
	tool(t, "env", "-C", clone, "-u", "CC", "-u", "CGO_ENABLED", "PATH="+only(t, "go", "git"), "GOBIN="+bin, "go", "install", ".")
	check(t, os.RemoveAll(clone))

	program := filepath.Join(bin, "architect-tool")
	tool(t, "go", "version", "-m", program).Has("CGO_ENABLED=0")
	p.signIn(program)
	p.run("curl", "--silent", "--fail", p.daemon().URL+"/studio/").Has("studio.js")
}

func TestEveryTargetPassesVet(t *testing.T) {
	for _, system := range []string{"linux", "darwin", "windows"} {
		for _, arch := range []string{"amd64", "arm64"} {
			tags := "soak,native"
			if system == "windows" {
				tags += ",desktop,production" // The one window that needs no C compiler.
			}
			// With -trimpath, it shares the release's compiled packages.
			tool(t, "env", "-C", kit.Root(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+arch, "go", "vet", "-trimpath", "-tags", tags, "./...")
		}
	}
}
