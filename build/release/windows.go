package main

import (
	"bytes"
	"errors"
	"fmt"
	"image/png"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/tc-hib/winres"
	"github.com/tc-hib/winres/version"
)

// wailsIconID is the resource from which Wails takes its window's icon.
const wailsIconID = 3

func windowsIcon() (*winres.Icon, error) {
	data, err := os.ReadFile(iconFile)
	if err != nil {
		return nil, err
	}
	image, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return winres.NewIconFromResizedImage(image, nil)
}

// withResources links a program with its icon, version and manifest. The linker takes those from a file
// beside main.go, which is there only for as long as that takes.
func (r release) withResources(t target, name string, link func() error) error {
	var info version.Info
	info.SetFileVersion(r.numbers())
	info.SetProductVersion(r.numbers())
	icon, err := windowsIcon()
	for key, value := range map[string]string{
		version.ProductName: displayName, version.FileDescription: displayName, version.OriginalFilename: name,
		version.ProductVersion: r.version.String(), version.FileVersion: r.version.String(),
	} {
		err = errors.Join(err, info.Set(version.LangNeutral, key, value))
	}
	if err != nil {
		return err
	}
	var resources winres.ResourceSet
	resources.SetVersionInfo(info)
	resources.SetManifest(winres.AppManifest{
		Compatibility: winres.Win10AndAbove, ExecutionLevel: winres.AsInvoker, DPIAwareness: winres.DPIPerMonitorV2, LongPathAware: true, UseCommonControlsV6: true,
	})
	object := fmt.Sprintf("resources_windows_%s.syso", t.arch)
	defer os.Remove(object)
	if err := errors.Join(
		resources.SetIcon(winres.ID(wailsIconID), icon),
		create(object, readable, func(out io.Writer) error { return resources.WriteObject(out, winres.Arch(t.arch)) }),
	); err != nil {
		return err
	}
	return link()
}

func (r release) packForWindows(t target, programs builds) error {
	var size int64
	for _, program := range programs {
		info, err := os.Stat(program.source)
		if err = errors.Join(err, signForWindows(program.source)); err != nil {
			return err
		}
		size += info.Size()
	}
	icon, err := windowsIcon()
	if err != nil {
		return err
	}
	folder := filepath.Join(r.work, t.String())
	script := file{"installer.nsi", "installer/windows/installer.nsi", readable}
	if err := errors.Join(
		copyFiles(folder, append(within("payload", append(programs, r.notices())...), script)...),
		create(filepath.Join(folder, "icon.ico"), readable, icon.SaveICO),
	); err != nil {
		return err
	}
	args := []string{"-V2", "-WX", "-DVERSION=" + r.version.String(), "-DNUMBERS=" + r.numbers(), "-DARCH=" + t.arch, fmt.Sprint("-DSIZE_KB=", size>>10)}
	if os.Getenv(windowsKeyVariable) != "" {
		self, err := os.Executable()
		if err != nil {
			return err
		}
		args = append(args, "-DSIGNER="+self)
	}
	if err := execute(exec.Command("makensis", append(args, filepath.Join(folder, script.name))...)); err != nil {
		return err
	}
	setup := file{t.asset("-setup.exe"), filepath.Join(folder, "installer.exe"), runnable}
	if err := signForWindows(setup.source); err != nil {
		return err
	}
	return copyFiles(r.out, setup)
}

const windowsKeyVariable = "WINDOWS_SIGN_PFX"

// signForWindows signs a program in place, if there is a key.
func signForWindows(path string) error {
	key, password, clock := os.Getenv(windowsKeyVariable), os.Getenv("WINDOWS_SIGN_PASSWORD"), os.Getenv("WINDOWS_TIMESTAMP_URL")
	if key == "" {
		return nil
	}
	if _, err := os.Stat(key); err != nil || !filepath.IsAbs(key) {
		return fmt.Errorf("%s names no file by its whole path. Give that of a .pfx file, or unset it to sign nothing", windowsKeyVariable)
	}
	if runtime.GOOS == "windows" {
		args := []string{"sign", "/fd", "SHA256", "/d", displayName, "/f", key}
		if password != "" {
			args = append(args, "/p", password)
		}
		if clock != "" {
			args = append(args, "/td", "SHA256", "/tr", clock)
		}
		return execute(exec.Command("signtool", append(args, path)...))
	}
	sign := exec.Command("osslsigncode", "sign", "-h", "sha256", "-n", displayName, "-pkcs12", key, "-readpass", "/dev/stdin", "-in", path, "-out", path+".signed")
	if sign.Stdin = strings.NewReader(password + "\n"); clock != "" {
		sign.Args = append(sign.Args, "-ts", clock)
	}
	if err := execute(sign); err != nil {
		return err
	}
	return os.Rename(path+".signed", path)
}
