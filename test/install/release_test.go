//go:build linux

package install

import (
	"debug/buildinfo"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"architect-tool/test/kit"
)

var processors = []string{"amd64", "arm64"}

// isBuild checks a program's target, whether it has the Wails window, and that the version is stamped in.
func isBuild(t *testing.T, path, system, arch string, window bool) {
	t.Helper()
	info, err := buildinfo.ReadFile(path)
	check(t, err)
	about := kit.Said{T: t, Text: info.String()}.Has("path\tarchitect-tool\n", "GOOS="+system, "GOARCH="+arch, "-trimpath=true")
	if window {
		about.Has("wailsapp/wails")
	} else {
		about.Lacks("wailsapp/wails").Has("CGO_ENABLED=0")
	}
	if !strings.Contains(read(t, path).Text, version) {
		t.Errorf("%s lacks the version", path)
	}
	notices := read(t, release(t, "THIRD-PARTY-NOTICES.txt"))
	for _, module := range info.Deps {
		notices.Has("\n" + module.Path + " " + module.Version + "\n")
	}
}

func namesIn(t *testing.T, folder string) []string {
	return strings.Split(strings.TrimSpace(tool(t, "sh", "-c", `find "$1" -type f -printf '%P\n' | LC_ALL=C sort`, "sh", folder).Text), "\n")
}

func holds(t *testing.T, folder string, want ...string) {
	t.Helper()
	if !slices.Equal(namesIn(t, folder), slices.Sorted(slices.Values(want))) {
		t.Fatalf("%s holds %q, want %q", folder, namesIn(t, folder), want)
	}
}

func TestTheReleaseIsWhole(t *testing.T) {
	files := []string{"THIRD-PARTY-NOTICES.txt", "architect-tool.mcpb", "architect-tool-extension.zip", "install.ps1", "install.sh"}
	for _, arch := range processors {
		for _, name := range strings.Fields("linux-% linux-%.deb linux-%.tar.gz macos-% macos-%.app.zip windows-%.exe windows-%-setup.exe") {
			files = append(files, "architect-tool-"+strings.Replace(name, "%", arch, 1))
		}
		isBuild(t, release(t, "architect-tool-linux-"+arch), "linux", arch, false)
		isBuild(t, release(t, "architect-tool-macos-"+arch), "darwin", arch, false)
		isBuild(t, release(t, "architect-tool-windows-"+arch+".exe"), "windows", arch, false)
	}
	holds(t, release(t, ""), append(files, "SHA256SUMS")...)
	checked := tool(t, "env", "-C", release(t, ""), "LC_ALL=C", "sha256sum", "--check", "--strict", "SHA256SUMS")
	for _, name := range files {
		checked.Has(name + ": OK")
	}
	read(t, release(t, "THIRD-PARTY-NOTICES.txt")).
		Has(version, "\nGo\n", "The Go Authors", "\npreact ", "Permission is hereby granted").Lacks("vitest")
	tool(t, release(t, linux), "--version").Has("version " + version + "\n")
}

func TestTheExtensionIsPackedForTheStore(t *testing.T) {
	unpacked := t.TempDir()
	tool(t, "unzip", "-q", release(t, "architect-tool-extension.zip"), "-d", unpacked)
	holds(t, unpacked, append(namesIn(t, filepath.Join(kit.Root(), "frontend", "extension", "dist")), "THIRD-PARTY-NOTICES.txt")...)
	read(t, unpacked, "manifest.json").Has(`"version": "`+version+`"`, `"manifest_version": 3`).Lacks(`"key"`)
}

func TestTheLinuxPackagesHoldTheirBuilds(t *testing.T) {
	for _, arch := range processors {
		unpacked, name := t.TempDir(), release(t, "architect-tool-linux-"+arch)
		tool(t, "dpkg-deb", "--field", name+".deb").Has("Version: "+version, "Architecture: "+arch)
		tool(t, "dpkg-deb", "--extract", name+".deb", unpacked)
		tool(t, "tar", "-xzf", name+".tar.gz", "-C", unpacked)
		launcher := "architect-tool"
		if arch == runtime.GOARCH {
			launcher += "-studio"
		}
		for _, folder := range []string{unpacked + "/usr/bin/", unpacked + "/architect-tool/"} {
			isBuild(t, folder+"architect-tool", "linux", arch, false)
			isBuild(t, folder+launcher, "linux", arch, arch == runtime.GOARCH)
		}
		read(t, unpacked, "usr/share/applications/architect-tool.desktop").Has("Exec=/usr/bin/" + launcher + "\n")
	}
}

func TestAReleaseThatFailsLeavesTheLastOne(t *testing.T) {
	dist := t.TempDir()
	write(t, dist+"/architect-tool-linux-amd64", "the last one")
	for setting, says := range map[string]string{
		"VERSION=1.2; touch x": "is not a version", "VERSION=1.2.70000": "up to 65535", "TARGETS=amiga": "Choose from linux-amd64",
		"MACOS_SIGN_IDENTITY=someone": "only a Mac",
	} {
		out, err := makeRelease(dist, "TARGETS=macos-arm64", setting)
		if (kit.Said{T: t, Text: out}).Has(says); err == nil {
			t.Errorf("%s was taken", setting)
		}
		holds(t, dist, "architect-tool-linux-amd64")
	}
}

// The workflow makes each system's files on that system, and then merges them.
func TestTheFilesOfSeveralRunsMerge(t *testing.T) {
	dist := t.TempDir()
	check(t, os.CopyFS(dist, os.DirFS(release(t, ""))), os.Remove(dist+"/architect-tool.mcpb"))
	write(t, dist+"/SHA256SUMS", "those of the last run")
	tool(t, "go", "run", "-C", filepath.Join(kit.Root(), "build", "release"), ".", "-merge", "-version", "v"+version, "-dist", dist)
	holds(t, dist, namesIn(t, release(t, ""))...)
	tool(t, "env", "-C", dist, "sha256sum", "--check", "--strict", "SHA256SUMS").Has("architect-tool.mcpb", "windows-arm64-setup.exe")
}
