//go:build linux

package install

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"architect-tool/test/kit"
)

const installedIn = ".local/lib/architect-tool/"

// install runs install.sh against a release's folder or address.
func (p *person) install(from string, env ...string) kit.Said {
	p.t.Helper()
	return p.run(append(env, "ARCHITECT_TOOL_RELEASE="+from, "sh", release(p.t, "install.sh"))...)
}

func serve(t *testing.T, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func TestTheScriptInstallsFromAFolder(t *testing.T) {
	p := newPerson(t)
	p.write(".claude.json", `{"theme": "dark"}`)
	p.install(release(t, "")).Has(version+" is installed", "Claude Code is set up").Lacks("to your PATH")
	p.run("architect-tool", "--version").Has(version)
	p.signIn("architect-tool")
	read(t, p.path(".claude.json")).Has(`"theme": "dark"`, ".local/bin/architect-tool")
	read(t, p.path(installedIn+"THIRD-PARTY-NOTICES.txt")).Has("cdproto")
	read(t, p.path(".local/share/icons/hicolor/256x256/apps/architect-tool.png")).Has("PNG")
	kit.Said{T: t, Text: p.openStudio(p.path(".local/share/applications/architect-tool.desktop"))}.Has("architect-tool-studio")
}

func TestTheScriptInstallsFromAnAddressOrFromBesideItself(t *testing.T) {
	address := serve(t, http.FileServer(http.Dir(release(t, "")))) + "/"
	basics := strings.Fields("sh id uname mktemp rm tr awk sha256sum tar gzip cat dirname")
	for name, way := range map[string]struct {
		from     string
		programs []string
	}{"curl": {address, []string{"curl"}}, "wget": {address, []string{"wget"}}, "file": {from: "file://" + release(t, "")}, "beside": {}} {
		t.Run(name, func(t *testing.T) {
			p := newPerson(t)
			p.install(way.from, "PATH="+only(t, append(way.programs, basics...)...)).Has("to your PATH").Lacks("Claude Code")
			p.run("architect-tool", "--version").Has(version)
			if exists(p.path(".claude.json")) {
				t.Error("Claude Code is not there, and was given settings")
			}
		})
	}
}

func TestTheMenuEntryDoesWithoutAWebView(t *testing.T) {
	p, unpacked := newPerson(t), openFolder(t)
	tool(t, "tar", "-xzf", release(t, linux+".tar.gz"), "-C", unpacked)
	write(t, unpacked+"/architect-tool/architect-tool-studio", "#!/bin/sh\necho 'error while loading shared libraries' >&2; exit 127")
	p.run(unpacked+"/architect-tool/architect-tool", "install")
	kit.Said{T: t, Text: p.openStudio(p.path(".local/share/applications/architect-tool.desktop"))}.Has("chromium", "--app=")
}

func TestAnUpgradeOverARunningDaemonKeepsEverything(t *testing.T) {
	p := newPerson(t)
	p.install(olderRelease(t, ""))
	isKept := p.moveIn()

	// This goes on running the old file.
	ask := p.converse("architect-tool", "daemon")
	agentIsSignedIn := func() { ask(`{"action": "navigate", "params": {"url": "` + p.site.URL + `/me"}}`).Has("user=zoe") }
	agentIsSignedIn()

	// A limit on the size of files is a full disk to it.
	before, old := p.files(), p.daemon()
	p.fail("prlimit", "--fsize=1000000", release(t, linux), "install").Has("could not be copied", "disk has room")
	p.run("architect-tool", "--version").Has(olderVersion)
	if p.daemon() != old || slices.ContainsFunc(p.files(), func(name string) bool { return strings.HasPrefix(name, installedIn) && !slices.Contains(before, name) }) {
		t.Fatal("an upgrade that failed stopped the daemon, or left files")
	}

	p.install(release(t, "")).Has("restarted")
	if now := p.daemon().Version; old.Version != olderVersion || now != version {
		t.Fatalf("the daemon went from %s to %s", old.Version, now)
	}
	agentIsSignedIn()
	isKept()
}

// spoilt are the ways in which a release can be wrong, each with what the script must say of it. They
// are given a copy of a release that is whole, and return what ARCHITECT_TOOL_RELEASE is set to.
var spoilt = map[string]struct {
	spoil func(t *testing.T, folder, file string) string
	says  string
}{
	"altered": {says: "does not match its checksum", spoil: func(t *testing.T, folder, file string) string {
		write(t, file, read(t, file).Text+"\n")
		return folder
	}},
	"cut short": {says: "does not match its checksum", spoil: func(t *testing.T, folder, file string) string {
		check(t, os.Truncate(file, int64(len(read(t, file).Text)-1)))
		return folder
	}},
	"cut short on the way": {says: "whole", spoil: func(t *testing.T, folder, file string) string {
		whole := read(t, file).Text
		return serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/SHA256SUMS" {
				http.ServeFile(w, r, folder+r.URL.Path)
				return
			}
			w.Header().Set("Content-Length", fmt.Sprint(len(whole)))
			fmt.Fprint(w, whole[:len(whole)/2])
		}))
	}},
	"not listed": {says: "does not list", spoil: func(t *testing.T, folder, _ string) string {
		write(t, folder+"/SHA256SUMS", "<html>Sign in to this network</html>")
		return folder
	}},
	"no checksums": {says: "SHA256SUMS could not be", spoil: func(t *testing.T, folder, _ string) string {
		check(t, os.Remove(folder+"/SHA256SUMS"))
		return folder
	}},
	"wrong address": {says: "SHA256SUMS could not be", spoil: func(t *testing.T, _, _ string) string { return serve(t, http.NotFoundHandler()) }},
	"not named":     {says: "Set ARCHITECT_TOOL_RELEASE", spoil: func(*testing.T, string, string) string { return "" }},
}

// releaseOf is a release of one file.
func releaseOf(t *testing.T, name, content string) (folder, file string) {
	folder = filepath.Join(openFolder(t), `a "reléase's" $folder [1]`)
	write(t, filepath.Join(folder, name), content)
	tool(t, "env", "-C", folder, "sh", "-c", `sha256sum "$1" >SHA256SUMS`, "sh", name)
	return folder, filepath.Join(folder, name)
}

func TestASpoiltDownloadInstallsNothing(t *testing.T) {
	p, script := newPerson(t), read(t, release(t, "install.sh")).Text
	isUntouched := func(how string) {
		if left, _ := os.ReadDir(p.home); len(left) > 0 {
			t.Fatalf("%s: it left %v", how, left)
		}
	}
	for how, fault := range spoilt {
		folder, file := releaseOf(t, linux+".tar.gz", read(t, release(t, linux+".tar.gz")).Text)
		p.fail("ARCHITECT_TOOL_RELEASE="+fault.spoil(t, folder, file), "sh", "-c", script).Has(fault.says, "Nothing was installed")
		isUntouched(how)
	}
	lines := strings.SplitAfter(strings.TrimSpace(script), "\n")
	for n := range lines {
		_ = p.command("ARCHITECT_TOOL_RELEASE="+release(t, ""), "sh", "-c", strings.Join(lines[:n], "")).Run()
		isUntouched(fmt.Sprintf("the script's first %d lines", n))
	}
}
