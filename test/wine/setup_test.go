//go:build linux

package wine

import (
	"encoding/binary"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"architect-tool/internal/extension"
	"architect-tool/internal/home"
	"architect-tool/test/kit"
)

const (
	folder    = user + `\AppData\Local\Programs\Architect Tool`
	installed = folder + `\architect-tool.exe`
	cursor    = user + `\.cursor\mcp.json`
	atLogin   = `HKCU\Software\Microsoft\Windows\CurrentVersion\Run`
	startMenu = user + `\AppData\Roaming\Microsoft\Windows\Start Menu\Programs`
)

func inJSON(path string) string { return strings.ReplaceAll(path, `\`, `\\`) }

func TestConnectAndDisconnect(t *testing.T) {
	const (
		theirs   = "{\r\n  \"mcpServers\": {\"mine\": {\"command\": \"x\"}}\r\n}"
		ordinary = user + `\AppData\Roaming\Claude\claude_desktop_config.json`
		packaged = user + `\AppData\Local\Packages\Claude_abc\LocalCache\Roaming\Claude\`
	)
	p := newPC(t)
	p.write(ordinary, theirs)
	p.write(packaged+"Preferences", "{}")
	roundTrip := func(file string) {
		p.asApp("none", "connect", "claude-desktop").Has(file)
		p.read(file).Has("mine", inJSON(program))
		if p.run(program, "disconnect", "claude-desktop"); p.read(file).Text != theirs {
			t.Errorf("%s is now %s", file, p.read(file).Text)
		}
	}
	roundTrip(ordinary)
	p.write(packaged+"claude_desktop_config.json", theirs)
	roundTrip(packaged + "claude_desktop_config.json")

	const claude = `C:\Program Files\WindowsApps\Claude_1.0_x64__abc\app\claude.exe`
	p.write(claude, p.read(standIn).Text)
	p.runShell(claude)
	p.exits(1, wine(program, "connect", "claude-desktop")).Has("Claude Desktop is open")
}

func TestSecretsGoToTheCredentialManager(t *testing.T) {
	const value, credentials = "pässwort 密码 %PATH%", `HKCU\Software\Wine\Credential Manager`
	p := newPC(t)
	site := kit.NewSite(t, map[string]string{"/": `<input type=password oninput="document.title = this.value.length">`})
	p.installBrowser(edge)
	set := wine(program, "secret", "set", "shop", "--domain", "127.0.0.1")
	set.Stdin = strings.NewReader(value + "\r\n")
	p.exits(0, set)
	p.registry(credentials).Has("architect-tool " + ourHome)
	if p.exists(ourHome + `\secrets.key`) {
		t.Error("it was kept in a file")
	}
	p.run(program, "daemon", "stop")
	p.run(program, "navigate", site.URL)
	p.run(program, "type", "--selector", "input", "--text", "{{secret.shop}}").Lacks("pässwort")
	p.run(program, "evaluate", "'length ' + document.title").Has("length 18")
	p.run(program, "secret", "delete", "shop")
	p.registry(credentials).Lacks("architect-tool")
}

func TestTheExtensionsHostIsRegisteredAndStarts(t *testing.T) {
	const key = `HKCU\Software\Microsoft\Edge\NativeMessagingHosts`
	p := newPC(t)
	p.write(edge, "")
	p.asApp("none", "extension", "install").Has("Microsoft Edge")
	p.registry(key).Has(ourHome + `\extension-host.json`)
	p.read(ourHome + `\extension-host.json`).Has(inJSON(ourHome + `\extension-host.bat`))

	p.run(program, "extension", "uninstall")
	p.registry(key).Lacks("architect")

	// Wine's cmd reads a script in one code page whatever chcp says, so the one that is run has only ASCII.
	const plainHome, plainProgram = `C:\R&D home`, `C:\R&D (100%)\architect-tool.exe`
	t.Setenv(home.Variable, plainHome)
	p.write(plainProgram, p.read(program).Text)
	p.run(plainProgram, "extension", "install")
	defer p.run(plainProgram, "extension", "uninstall")
	defer p.run(plainProgram, "daemon", "stop")
	host := wine("cmd", "/c", "extension-host.bat", "chrome-extension://"+extension.ID()+"/", "--parent-window=0")
	host.Dir = onLinux(plainHome)
	input, _ := host.StdinPipe()
	output, _ := host.StdoutPipe()
	kit.Background(t, host)
	const hello = `{"hello": {"browser": "Edge"}}`
	_, _ = input.Write(append(binary.LittleEndian.AppendUint32(nil, uint32(len(hello))), hello...))
	var length uint32
	_ = binary.Read(output, binary.LittleEndian, &length)
	answer, _ := io.ReadAll(io.LimitReader(output, int64(length)))
	kit.Said{T: t, Text: string(answer)}.Has(`"connected"`)
	_ = input.Close()
}

func TestStartAtLogin(t *testing.T) {
	const script = startMenu + `\StartUp\architect-tool.cmd`
	studio := strings.Replace(program, "tool.exe", "tool-studio.exe", 1)
	p := newPC(t)
	p.asApp("none", "daemon", "start")
	set := func(on bool) {
		if got := kit.Result[P](p.person().Do("set_settings", P{"start_at_login": on}))["start_at_login"]; got != on {
			t.Fatalf("want %v, got %v", on, got)
		}
	}
	set(true)
	p.read(script).Has(`"` + program + `" daemon start`)
	p.write(studio, p.read(windowBuild).Text)
	set(true)
	if p.registry(atLogin).Has(`"` + studio + `" daemon start`); p.exists(script) {
		t.Error("it would start twice")
	}
	p.run(program, "daemon", "stop")
	p.run(studio, "daemon", "start")
	p.run(program, "daemon", "status").Has("version 1.0.0") // It is the plain build that runs.
	set(false)
	p.registry(atLogin).Lacks("architect")
}

func TestWithoutWebView2StudioOpensInEdge(t *testing.T) {
	p := newPC(t)
	p.installBrowser(edge)
	kit.Background(t, wine(windowBuild))
	kit.Eventually(t, "its window", func() bool { return p.exists(ourHome + `\studio\windows`) })
	p.read(ourHome+`\studio\started`).Has("--app="+p.daemon().URL+"/studio/#code=", "msImplicitSignin")
}

func TestANewerProgramReplacesAnIdleDaemon(t *testing.T) {
	p := newPC(t)
	p.run(program, "daemon", "start").Has("version 1.0.0")
	p.run(newer, "daemon", "start").Has("version 2.0.0")
	p.run(program, "daemon", "start").Has("version 2.0.0")
}

func TestInstallUpgradeWhileInUseAndUninstall(t *testing.T) {
	p := newPC(t)
	p.write(cursor, "{}")
	p.asApp("none", "install").Has("1.0.0 is installed in " + folder)
	p.run("reg", "query", `HKCU\Environment`, "/v", "Path").Has(`Programs\Architect Tool`)
	p.run(installed, "connect", "cursor")
	p.run(installed, "confirm-interaction-mode", "shop.test", "cdp_only")

	// An AI app keeps the old program running all along.
	app := wine(installed, "mcp")
	input, _ := app.StdinPipe()
	output, _ := app.StdoutPipe()
	kit.Background(t, app)
	_, _ = io.WriteString(input, `{"jsonrpc": "2.0", "id": 1, "method": "ping"}`+"\n")
	_, _ = output.Read(make([]byte, 1))
	p.run(newer, "install").Has("2.0.0 is installed", "restarted")
	p.run(installed, "daemon", "status").Has("version 2.0.0")
	p.run(installed, "get-policy").Has("shop.test is cdp_only")
	p.read(cursor).Has(inJSON(installed))

	p.run(installed, "uninstall", "--remove-data").Has("Disconnected Cursor", "Your data was removed")
	p.expectNoTrace()
	if p.exists(ourHome) {
		t.Error("the home is left")
	}
}

func (p pc) expectNoTrace() {
	p.Helper()
	kit.Eventually(p.T, "the program's folder go", func() bool { return !p.exists(folder) })
	p.run("reg", "query", `HKCU\Environment`).Lacks("Architect")
	p.registry(atLogin).Lacks("architect")
	if left := p.read(cursor).Text; left != "{}" || p.daemon().PID != 0 {
		p.Errorf("the daemon is running, or Cursor's settings are %s", left)
	}
}

// buildInstaller compiles the release's script for 64 bits, since this Wine runs no 32-bit program.
func (p pc) buildInstaller(payload string) string {
	dir := p.TempDir()
	script, _ := os.ReadFile(filepath.Join(kit.Root(), "installer", "windows", "installer.nsi"))
	for name, text := range map[string]string{
		"installer.nsi":              strings.Replace(string(script), "Unicode true", "Target amd64-unicode", 1),
		"payload/architect-tool.exe": p.read(payload).Text, "payload/architect-tool-studio.exe": p.read(windowBuild).Text,
	} {
		_ = os.MkdirAll(filepath.Join(dir, "payload"), 0o700)
		_ = os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600) // makensis tells of one that is missing.
	}
	_ = os.Symlink("/usr/share/nsis/Contrib/Graphics/Icons/modern-install.ico", filepath.Join(dir, "icon.ico"))
	p.exits(0, exec.Command("makensis", "-V2", "-XSetCompress off", "-DVERSION=1.0.0", "-DNUMBERS=1.0.0", "-DARCH=amd64", "-DSIZE_KB=1",
		filepath.Join(dir, "installer.nsi")))
	return filepath.Join(dir, "installer.exe")
}

func TestTheInstaller(t *testing.T) {
	const listing, shortcut = `HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall\architect-tool`, startMenu + `\Architect Tool.lnk`
	p := newPC(t)
	p.write(cursor, "{}")
	p.run(p.buildInstaller(program), "/S")
	if p.registry(listing).Has(folder + `\uninstall.exe`); !p.exists(shortcut) {
		t.Error("it is not in the Start menu")
	}
	p.run(installed, "connect", "cursor")
	p.run(installed, "daemon", "start").Has("version 1.0.0")
	p.person().Do("set_settings", P{"start_at_login": true})

	p.run(p.buildInstaller(newer), "/S")
	p.run(installed, "daemon", "status").Has("version 2.0.0")

	p.run(folder+`\uninstall.exe`, "/S")
	kit.Eventually(t, "the daemon end", func() bool { return p.daemon().PID == 0 })
	p.expectNoTrace()
	if p.registry(listing).Lacks("Architect"); p.exists(shortcut) || !p.exists(ourHome) {
		t.Error("the shortcut is left, or the data is not")
	}
}
