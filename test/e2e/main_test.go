// Package e2e drives the built program from outside, as people and other programs do.
package e2e

import (
	"log"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"architect-tool/test/kit"
)

type P = kit.P

var program string

func TestMain(m *testing.M) {
	dir, err := kit.Isolate()
	if program = filepath.Join(dir, "bin", "architect-tool"); err == nil {
		err = kit.Build(program)
	}
	if err != nil {
		log.Fatal(err)
	}
	status := m.Run()
	_ = os.RemoveAll(dir)
	os.Exit(status)
}

func install(t *testing.T) *kit.Install { return kit.NewInstall(t, program) }

var words = strings.Fields

// node runs one of this folder's scripts, which fails by its exit status.
func node(in *kit.Install, script string, args ...string) string {
	in.T.Helper()
	cmd := in.Command("node", append([]string{filepath.Join(kit.Root(), "test", "e2e", script), in.Program}, args...)...)
	out, err := cmd.CombinedOutput()
	if err != nil {
		in.T.Fatalf("%s: %v\n%s", script, err, out)
	}
	return string(out)
}
