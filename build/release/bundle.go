package main

import (
	"fmt"
	"os"
	"path/filepath"
)

// makeBundle packs the plain builds that are in the release as an extension of Claude Desktop.
func (r release) makeBundle() error {
	manifest, err := r.filled("installer/mcpb/manifest.json", "VERSION", r.version.String())
	if err != nil {
		return err
	}
	files := []file{manifest, r.notices(), {"icon.png", iconFile, readable}, {"server/launch.sh", "installer/mcpb/launch.sh", runnable}}
	for _, t := range allTargets {
		// Windows has no shell to choose with, and on Arm it runs the other build.
		if t == (target{"windows", "arm64"}) {
			continue
		}
		program := file{"server/" + t.String() + "/" + t.executable(programName), filepath.Join(r.out, t.plainAsset()), runnable}
		if _, err := os.Stat(program.source); err != nil {
			return fmt.Errorf("the bundle needs %s. Make the target %s, and put its files there", program.source, t)
		}
		files = append(files, program)
	}
	return writeZip(filepath.Join(r.out, programName+".mcpb"), files)
}
