package main

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
)

// leastMacOS is the oldest that Go's programs run on.
const leastMacOS = "12.0"

func (r release) packForMacOS(t target, programs builds) error {
	plist, noPlist := r.filled("installer/macos/Info.plist",
		"LAUNCHER", programs.launcher().name, "NUMBERS", r.numbers(), "LEAST_MACOS", leastMacOS, "IS_PLAIN", strconv.FormatBool(!t.hasWindow()))
	icon, noIcon := r.icns()
	if err := errors.Join(noPlist, noIcon, signForMacOS(programs.plain().source)); err != nil {
		return err
	}
	const name = displayName + ".app"
	app, archive := filepath.Join(r.work, t.String(), name), filepath.Join(r.out, t.asset(".app.zip"))
	contents := append(within("MacOS", programs...), append(within("Resources", icon, r.notices()), plist)...)
	if err := copyFiles(filepath.Join(app, "Contents"), contents...); err != nil {
		return err
	}
	// It lists the folder, since signing and stapling add files.
	pack := func() error {
		files, err := filesIn(app)
		for i, f := range files {
			// Windows keeps no modes.
			if files[i].mode = readable; filepath.Base(filepath.Dir(f.source)) == "MacOS" {
				files[i].mode = runnable
			}
		}
		return errors.Join(err, writeZip(archive, within(name, files...)))
	}
	if err := errors.Join(signForMacOS(app), pack()); err != nil {
		return err
	}
	profile := os.Getenv("MACOS_NOTARY_PROFILE")
	if profile == "" {
		return nil
	}
	if err := execute(exec.Command("xcrun", "notarytool", "submit", archive, "--keychain-profile", profile, "--wait")); err != nil {
		return err
	}
	if err := execute(exec.Command("xcrun", "stapler", "staple", app)); err != nil {
		return fmt.Errorf("%w\nApple may have refused the app: see `xcrun notarytool history`", err)
	}
	return pack()
}

// signForMacOS signs with MACOS_SIGN_IDENTITY, or with no identity, which still keeps macOS from calling an app damaged.
func signForMacOS(path string) error {
	identity := os.Getenv("MACOS_SIGN_IDENTITY")
	args := []string{"--force", "--sign", cmp.Or(identity, "-")}
	switch {
	case runtime.GOOS != "darwin" && identity != "":
		return errors.New("MACOS_SIGN_IDENTITY is set, and only a Mac can sign with it. Unset it, or make this target on a Mac")
	case runtime.GOOS != "darwin":
		return nil
	case identity != "":
		args = append(args, "--options", "runtime", "--timestamp") // Notarizing needs both.
	}
	return execute(exec.Command("codesign", append(args, path)...))
}

// icns wraps the icon's PNG, of 256 pixels, in Apple's format: each chunk is a type, its whole length, and its content.
func (r release) icns() (file, error) {
	png, err := os.ReadFile(iconFile)
	if err != nil {
		return file{}, err
	}
	chunk := func(kind string, content []byte) []byte {
		return append(binary.BigEndian.AppendUint32([]byte(kind), uint32(8+len(content))), content...)
	}
	return r.made("icon.icns", chunk("icns", chunk("ic08", png)))
}
