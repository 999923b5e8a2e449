// Command release makes the files that people install. It is a module of its own, so that the packaging
// libraries stay out of the program's. Run it as `make release`, or as `go run -C build/release .`.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/Masterminds/semver/v3"
)

const (
	programName = "architect-tool"
	displayName = "Architect Tool"
	noticesName = "THIRD-PARTY-NOTICES.txt"
	iconFile    = "frontend/dist/icon.png"
)

// A release is being made in the folder out. What it needs on the way lies in work.
type release struct {
	version   *semver.Version
	work, out string
}

func main() {
	log.SetFlags(0)
	log.SetPrefix("release: ")
	number := flag.String("version", "", "the version to stamp in (default: the one in internal/version/version.go)")
	dist := flag.String("dist", "dist", "the folder to write to, from the repository's root")
	only := flag.String("targets", "", "some of "+strings.Join(targetNames(), ",")+" (default: all)")
	merge := flag.Bool("merge", false, "build nothing, and complete a folder that holds the files of several runs")
	sign := flag.String("sign", "", "only sign this Windows program; NSIS calls this for its uninstaller")
	flag.Parse()
	var err error
	if *sign != "" {
		err = signForWindows(*sign)
	} else {
		err = run(*number, *dist, *only, *merge)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func run(number, dist, only string, merge bool) (err error) {
	if err := os.Chdir("../.."); err != nil {
		return err
	}
	var r release
	if r.version, err = parseVersion(number); err != nil {
		return err
	}
	targets, err := parseTargets(only)
	if err != nil {
		return err
	}
	if r.work, err = os.MkdirTemp("", "architect-release-"); err != nil {
		return err
	}
	defer os.RemoveAll(r.work)
	// The last release stays whole until this one is.
	if r.out = filepath.Join(r.work, "out"); merge {
		r.out, targets = dist, nil
	}
	if err := r.writeNotices(); err != nil {
		return err
	}
	for _, t := range targets {
		log.Printf("making %s %s", t, r.version)
		if err := r.makeTarget(t); err != nil {
			return fmt.Errorf("%s: %w", t, err)
		}
	}
	if only == "" {
		err = errors.Join(r.makeBundle(), r.makeExtension())
	}
	scripts := []file{{"install.sh", "installer/install.sh", runnable}, {"install.ps1", "installer/install.ps1", readable}}
	if err := errors.Join(err, copyFiles(r.out, scripts...)); err != nil {
		return err
	}
	if err := writeChecksums(r.out); err != nil || merge {
		return err
	}
	return publish(r.out, dist)
}

func parseVersion(number string) (*semver.Version, error) {
	if number == "" {
		source, _ := os.ReadFile("internal/version/version.go")
		found := regexp.MustCompile(`var number = "(.+)"`).FindSubmatch(source)
		if found == nil {
			return nil, errors.New("internal/version/version.go names no version. Run this as `make release`")
		}
		number = string(found[1])
	}
	version, err := semver.StrictNewVersion(strings.TrimPrefix(number, "v"))
	// Windows has 16 bits for each number.
	if err != nil || max(version.Major(), version.Minor(), version.Patch()) > 0xffff {
		return nil, fmt.Errorf("%q is not a version. Give one such as 1.2.3 or 1.2.3-rc.1, with numbers up to 65535", number)
	}
	return version, nil
}

// numbers is the version for the systems that take no words in one.
func (r release) numbers() string {
	return fmt.Sprintf("%d.%d.%d", r.version.Major(), r.version.Minor(), r.version.Patch())
}
