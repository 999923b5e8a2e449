package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

const windowTags = "desktop,production,webkit2_41"

// A target is a system and a processor, as Go names them.
type target struct{ system, arch string }

var allTargets = []target{
	{"linux", "amd64"}, {"linux", "arm64"}, {"darwin", "amd64"}, {"darwin", "arm64"}, {"windows", "amd64"}, {"windows", "arm64"},
}

// String is the target as it is in file names, which are for people.
func (t target) String() string {
	return strings.Replace(t.system, "darwin", "macos", 1) + "-" + t.arch
}

func targetNames() (names []string) {
	for _, t := range allTargets {
		names = append(names, t.String())
	}
	return names
}

func parseTargets(list string) (targets []target, err error) {
	if list == "" {
		return allTargets, nil
	}
	for name := range strings.SplitSeq(list, ",") {
		i := slices.Index(targetNames(), name)
		if i < 0 {
			return nil, fmt.Errorf("there is no target %q. Choose from %s", name, strings.Join(targetNames(), ","))
		}
		targets = append(targets, allTargets[i])
	}
	return targets, nil
}

func (t target) executable(name string) string {
	if t.system == "windows" {
		return name + ".exe"
	}
	return name
}

// asset is the name of one of the target's files in a release.
func (t target) asset(suffix string) string { return programName + "-" + t.String() + suffix }

func (t target) plainAsset() string { return t.executable(t.asset("")) }

// hasWindow reports whether the Wails build can be made here. But for Windows, it links the system's libraries.
func (t target) hasWindow() bool {
	return t.system == "windows" || t.system == runtime.GOOS && (t.system == "darwin" || t.arch == runtime.GOARCH)
}

// goCommand runs the go command for the plain build, or for the one with a window.
func (t target) goCommand(window bool, verb string, args ...string) *exec.Cmd {
	env := []string{"GOOS=" + t.system, "GOARCH=" + t.arch, "CGO_ENABLED=0"}
	if window {
		args = append([]string{"-tags", windowTags}, args...)
	}
	if window && t.system != "windows" {
		env = append(env, "CGO_ENABLED=1")
	}
	if window && t.system == "darwin" {
		// What Wails's own build command adds.
		least := "-mmacosx-version-min=" + leastMacOS
		env = append(env, "CGO_CFLAGS=-O2 "+least, "CGO_LDFLAGS=-framework UniformTypeIdentifiers "+least)
	}
	cmd := exec.Command("go", append([]string{verb, "-trimpath", "-buildvcs=false"}, args...)...)
	cmd.Env = append(os.Environ(), env...)
	return cmd
}

// builds are a target's programs: the plain one, and then the one with a window if there is one.
type builds []file

func (b builds) plain() file { return b[0] }

// launcher is the one that a person opens.
func (b builds) launcher() file { return b[len(b)-1] }

func (r release) makeTarget(t target) error {
	programs, err := r.compile(t)
	if err != nil {
		return err
	}
	pack := map[string]func(target, builds) error{"linux": r.packForLinux, "darwin": r.packForMacOS, "windows": r.packForWindows}[t.system]
	if err := pack(t, programs); err != nil {
		return err
	}
	// After packing, which signs it.
	return copyFiles(r.out, programs.plain().named(t.plainAsset()))
}

func (r release) compile(t target) (programs builds, err error) {
	for _, window := range []bool{false, true} {
		name, flags := programName, "-s -w -X architect-tool/internal/version.number="+r.version.String()
		if window && !t.hasWindow() {
			break
		} else if window {
			name += "-studio"
		}
		program := file{t.executable(name), filepath.Join(r.work, t.String(), t.executable(name)), runnable}
		link := func() error {
			return execute(t.goCommand(window, "build", "-ldflags", flags, "-o", program.source, "."))
		}
		if t.system == "windows" {
			if window {
				flags += " -H windowsgui" // No console opens with it.
			}
			err = r.withResources(t, program.name, link)
		} else {
			err = link()
		}
		if err != nil {
			return nil, err
		}
		programs = append(programs, program)
	}
	return programs, nil
}

// execute names only the program in its error, since an argument may be a password.
func execute(cmd *exec.Cmd) error {
	if cmd.Err != nil {
		return fmt.Errorf("%s is not installed. docs/install.md lists what a release needs", cmd.Args[0])
	}
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s failed (%w):\n%s", cmd.Args[0], err, out)
	}
	return nil
}
