//go:build linux

package install

import (
	"archive/zip"
	"encoding/xml"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

const (
	app        = "Architect Tool.app"
	appProgram = app + "/Contents/MacOS/architect-tool"
)

func unzipApp(t *testing.T, arch, folder string) {
	check(t, os.MkdirAll(folder, 0o755))
	tool(t, "unzip", "-q", release(t, "architect-tool-macos-"+arch+".app.zip"), "-d", folder)
}

// linuxApp unzips the app, and swaps its program for one that runs here.
func linuxApp(t *testing.T, folder, program string) {
	unzipApp(t, runtime.GOARCH, folder)
	write(t, filepath.Join(folder, appProgram), read(t, program).Text)
}

func TestTheAppHoldsWhatItsPlistNames(t *testing.T) {
	for _, arch := range processors {
		folder := t.TempDir()
		unzipApp(t, arch, folder)
		contents := filepath.Join(folder, app, "Contents")
		holds(t, contents, "Info.plist", "MacOS/architect-tool", "Resources/icon.icns", "Resources/THIRD-PARTY-NOTICES.txt")
		var plist struct {
			Dict struct {
				Items []struct {
					XMLName xml.Name
					Text    string `xml:",chardata"`
				} `xml:",any"`
			} `xml:"dict"`
		}
		check(t, xml.Unmarshal([]byte(read(t, contents, "Info.plist").Lacks("${").Text), &plist))
		values := map[string]string{}
		for items := plist.Dict.Items; len(items) > 1; items = items[2:] {
			values[items[0].Text] = items[1].XMLName.Local + " " + items[1].Text
		}
		for key, want := range map[string]string{
			"CFBundlePackageType": "string APPL", "CFBundleExecutable": "string architect-tool", "CFBundleIconFile": "string icon.icns",
			"CFBundleShortVersionString": "string " + version, "CFBundleIdentifier": "string local.architect-tool", "LSUIElement": "true ",
		} {
			if values[key] != want {
				t.Errorf("%s is %q", key, values[key])
			}
		}
		isBuild(t, filepath.Join(folder, appProgram), "darwin", arch, false)
		tool(t, "test", "-x", filepath.Join(folder, appProgram))
		tool(t, "icns2png", "--list", contents+"/Resources/icon.icns").Has("256x256")
	}
}

func TestATranslocatedAppInstallsItselfAndSavesNoPassingPath(t *testing.T) {
	p := newPerson(t)
	installed := p.path("Applications/" + appProgram)
	// open is a double-click on a download. The path is not the person's to write to, and ends with the run.
	open := func(program string) {
		passing := filepath.Join(openFolder(t), "AppTranslocation", "0A1B", "d")
		linuxApp(t, passing, program)
		p.run(filepath.Join(passing, appProgram)).Has("/studio/#code=")
		check(t, os.RemoveAll(passing))
	}
	open(olderRelease(t, linux))
	p.run(installed, "connect-app", "cursor")
	p.startAtLogin()
	read(t, p.path(".cursor/mcp.json")).Lacks("AppTranslocation").Has("architect-tool")
	read(t, p.path(loginItem)).Lacks("AppTranslocation").Has(appProgram)
	p.signIn(installed)

	open(release(t, linux))
	upgraded := p.daemon()
	open(olderRelease(t, linux))
	p.run(installed, "--version").Has(version)
	p.run(installed, "doctor").Has("Set up for Cursor")
	if p.isSignedIn(installed); upgraded.Version != version || p.daemon() != upgraded {
		t.Errorf("the daemon was %s, and is %s", upgraded.Version, p.daemon().Version)
	}
	p.run(installed, "uninstall", "--keep-data")
	if exists(p.path("Applications/" + app)) {
		t.Error("the app is still there")
	}
}

func TestTheScriptInstallsTheAppOnAMac(t *testing.T) {
	p, folder, mac := newPerson(t), t.TempDir(), openFolder(t)
	linuxApp(t, folder, release(t, linux))
	var zipped strings.Builder
	archive := zip.NewWriter(&zipped)
	check(t, archive.AddFS(os.DirFS(folder)), archive.Close())
	from, _ := releaseOf(t, "architect-tool-macos-arm64.app.zip", zipped.String())
	write(t, mac+"/uname", "#!/bin/sh\ncase $1 in -s) echo Darwin ;; -m) echo arm64 ;; esac")

	p.install(from, "PATH="+mac+":"+only(t, strings.Fields("sh id mktemp rm tr awk shasum unzip cat")...))
	holds(t, p.path("Applications"), namesIn(t, folder)...)
	p.run("architect-tool", "--version").Has(version)
}
