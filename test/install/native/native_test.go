//go:build native

// Package native installs the release in ARCHITECT_TOOL_RELEASE on the system that it runs on, for the user
// that it runs as, and removes it again. It is for a machine that is thrown away afterwards, as the workflow's are.
package native

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"architect-tool/test/kit"
)

func TestInstallUseUpgradeAndUninstall(t *testing.T) {
	user, _ := os.UserHomeDir()
	release, claude := os.Getenv("ARCHITECT_TOOL_RELEASE"), filepath.Join(user, ".claude.json")
	for _, path := range []string{claude, filepath.Join(user, ".architect-tool")} {
		if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
			t.Fatalf("%s is there, so this is somebody's machine", path)
		}
	}
	program := filepath.Join(user, ".local", "bin", "architect-tool")
	install, uninstall := []string{"sh", filepath.Join(release, "install.sh")}, []string{program, "uninstall", "--keep-data"}
	installed := []string{program}
	if runtime.GOOS == "windows" {
		folder := filepath.Join(os.Getenv("LOCALAPPDATA"), "Programs", "Architect Tool")
		program = filepath.Join(folder, "architect-tool.exe")
		install = []string{"powershell", "-NoProfile", "-ExecutionPolicy", "Bypass", "-File", filepath.Join(release, "install.ps1")}
		uninstall = []string{filepath.Join(folder, "uninstall.exe"), "/S"}
		installed = []string{folder, filepath.Join(os.Getenv("APPDATA"), `Microsoft\Windows\Start Menu\Programs\Architect Tool.lnk`)}
		// Windows PowerShell cannot load the modules of the PowerShell 7 that may have started this.
		_ = os.Unsetenv("PSModulePath")
	}
	run := func(want string, command ...string) string {
		t.Helper()
		out, err := exec.Command(command[0], command[1:]...).CombinedOutput()
		if err != nil || !strings.Contains(string(out), want) {
			t.Fatalf("%q: want %q, got %v:\n%s", command, want, err, out)
		}
		return string(out)
	}
	present := func() (count int) {
		for _, path := range installed {
			if _, err := os.Lstat(path); err == nil {
				count++
			}
		}
		return count
	}
	site := kit.NewSite(t, map[string]string{
		"/": `<button onclick="document.cookie = 'user=zoe; max-age=9999'; this.after('Welcome')">Sign in</button><script>document.write(document.cookie)</script>`,
	})
	if err := os.WriteFile(claude, []byte("{}"), 0o600); err != nil {
		t.Fatal(err)
	}

	if run("Claude Code is set up", install...); present() != len(installed) {
		t.Fatalf("not all of %q are there", installed)
	}
	if runtime.GOOS == "windows" {
		run(filepath.Dir(program), "reg", "query", `HKCU\Environment`, "/v", "Path")
	}
	run("Sign in", program, "navigate", site.URL)
	run("Welcome", program, "click", "button")

	before := run("running", program, "daemon", "status")
	if run("installed", install...); run("running", program, "daemon", "status") == before {
		t.Error("the old daemon is still running")
	}
	run("user=zoe", program, "navigate", site.URL)

	run("", uninstall...)
	kit.Eventually(t, "the program go", func() bool { return present() == 0 })
	if settings, _ := os.ReadFile(claude); string(settings) != "{}" {
		t.Errorf("Claude Code's settings are now %s", settings)
	}
}
