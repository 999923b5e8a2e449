// Package upgrade opens the homes that released programs make. It builds those from the repository's history.
package upgrade

import (
	"os/exec"
	"path/filepath"
	"testing"

	"architect-tool/test/kit"
)

// releases are the commits that brought a stored format.
var releases = []string{"e5d1952"}

func run(t *testing.T, dir, program string, args ...string) {
	t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s %q: %v\n%s", program, args, err, out)
	}
}

func TestAReleasesHomeOpensWhole(t *testing.T) {
	if _, err := kit.Isolate(); err != nil {
		t.Fatal(err)
	}
	current := filepath.Join(t.TempDir(), "architect-tool")
	if err := kit.Build(current); err != nil {
		t.Fatal(err)
	}
	for _, commit := range releases {
		t.Run(commit, func(t *testing.T) {
			source := t.TempDir()
			run(t, kit.Root(), "git", "-c", "safe.directory=*", "archive", "--output", filepath.Join(source, "source.tar"), commit)
			run(t, source, "tar", "-xf", "source.tar")
			run(t, source, "go", "build", "-buildvcs=false", "-o", "released", ".")
			run(t, ".", "node", "upgrade.mjs", filepath.Join(source, "released"), current)
		})
	}
}
