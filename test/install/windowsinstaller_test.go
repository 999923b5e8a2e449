//go:build linux

package install

import (
	"compress/flate"
	"debug/pe"
	"encoding/binary"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"architect-tool/test/kit"
)

// sevenZip reads Windows programs and NSIS installers. Systems differ on its name.
func sevenZip(t *testing.T, args ...string) kit.Said {
	t.Helper()
	if _, err := exec.LookPath("7zz"); err != nil {
		return tool(t, append([]string{"7z"}, args...)...)
	}
	return tool(t, append([]string{"7zz"}, args...)...)
}

// unpackInstaller returns the folder of the files that an installer installs.
func unpackInstaller(t *testing.T, installer string) (payload string) {
	folder := t.TempDir()
	sevenZip(t, "x", "-o"+folder, installer).Has("Type = Nsis")
	return filepath.Join(folder, "$PLUGINSDIR", "payload")
}

// hasResources checks what Explorer shows of a program, and that it asks for no administrator.
func hasResources(t *testing.T, path string) {
	t.Helper()
	folder := t.TempDir()
	sevenZip(t, "x", "-tPE", "-o"+folder, path).Has("FileVersion: "+version, "ProductVersion: "+version, "ProductName: Architect Tool")
	var resources strings.Builder
	for _, name := range namesIn(t, folder) {
		if strings.HasPrefix(name, ".rsrc") {
			resources.WriteString(name + read(t, folder, name).Text)
		}
	}
	// NSIS's own icon has no PNG in it.
	kit.Said{T: t, Text: resources.String()}.Has("GROUP_ICON", "\x89PNG", `level="asInvoker"`)
}

func opensAConsole(t *testing.T, path string) bool {
	file, err := pe.Open(path)
	check(t, err)
	defer file.Close()
	return file.OptionalHeader.(*pe.OptionalHeader64).Subsystem == pe.IMAGE_SUBSYSTEM_WINDOWS_CUI
}

// stringsOf reads an installer's compiled script: the deflated block after NSIS's mark and three lengths.
func stringsOf(t *testing.T, installer string) kit.Said {
	_, rest, _ := strings.Cut(read(t, installer).Text, "\xef\xbe\xad\xdeNullsoftInst")
	text := make([]uint16, binary.LittleEndian.Uint32([]byte(rest[:4]))/2)
	check(t, binary.Read(flate.NewReader(strings.NewReader(rest[12:])), binary.LittleEndian, text))
	return kit.Said{T: t, Text: string(utf16.Decode(text))}
}

func TestTheWindowsInstallerHoldsBothBuilds(t *testing.T) {
	for _, arch := range processors {
		installer := release(t, "architect-tool-windows-"+arch+"-setup.exe")
		payload := unpackInstaller(t, installer)
		holds(t, payload, "architect-tool.exe", "architect-tool-studio.exe", "THIRD-PARTY-NOTICES.txt")
		plain, studio := payload+"/architect-tool.exe", payload+"/architect-tool-studio.exe"
		isBuild(t, plain, "windows", arch, false)
		isBuild(t, studio, "windows", arch, true)
		for _, path := range []string{installer, plain, studio} {
			hasResources(t, path)
		}
		if !opensAConsole(t, plain) || opensAConsole(t, studio) {
			t.Error("the plain build is for terminals, and Studio must open none")
		}
		stringsOf(t, installer).Has(`architect-tool.exe" install`, "Architect Tool.lnk", `\architect-tool-studio.exe"`,
			`CurrentVersion\Uninstall\architect-tool`, "uninstall.exe")
	}
}

func TestWindowsProgramsAreSignedWhenThereIsAKey(t *testing.T) {
	const password = `it's a "sécret"`
	keys, dist := t.TempDir(), t.TempDir()
	certificate := keys + "/certificate.pem"
	tool(t, "openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=Test", "-addext", "extendedKeyUsage=codeSigning", "-keyout", keys+"/key.pem", "-out", certificate)
	tool(t, "openssl", "pkcs12", "-export", "-inkey", keys+"/key.pem", "-in", certificate, "-passout", "pass:"+password, "-out", keys+"/key.pfx")
	// The folder holds an earlier release, and something else.
	write(t, dist+"/architect-tool-linux-amd64", "")
	write(t, dist+"/SHA256SUMS", "0  architect-tool-linux-amd64\n")
	write(t, dist+"/architect-tool-notes.txt", "")
	if out, err := makeRelease(dist, "TARGETS=windows-amd64", "WINDOWS_SIGN_PFX="+keys+"/key.pfx", "WINDOWS_SIGN_PASSWORD="+password); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	const installer, plain = "architect-tool-windows-amd64-setup.exe", "architect-tool-windows-amd64.exe"
	holds(t, dist, installer, plain, "architect-tool-notes.txt", "SHA256SUMS", "THIRD-PARTY-NOTICES.txt", "install.sh", "install.ps1")
	payload := unpackInstaller(t, dist+"/"+installer)
	for _, path := range []string{dist + "/" + installer, dist + "/" + plain, payload + "/architect-tool.exe", payload + "/architect-tool-studio.exe", payload + "/../../uninstall.exe"} {
		tool(t, "osslsigncode", "verify", "-CAfile", certificate, "-in", path).Has("Signature verification: ok")
	}
	tool(t, "env", "-C", dist, "sha256sum", "--check", "SHA256SUMS")
}

// PowerShell runs on Linux and the installer does not, so a script stands in for it, and installs the Linux build.
func TestThePowerShellScriptRunsOnlyAWholeInstaller(t *testing.T) {
	const (
		name    = "architect-tool-windows-amd64-setup.exe"
		standIn = `#!/bin/sh
[ "$*" = /S ] && mkdir -p "$LOCALAPPDATA/Programs/Architect Tool" && cp "$BUILD" "$LOCALAPPDATA/Programs/Architect Tool/architect-tool.exe"
`
	)
	user := filepath.Join(t.TempDir(), `Zoë "O'Neil" $HOME [1]`)
	write(t, user+"/.claude.json", "{}")
	check(t, os.Mkdir(user+"/Temp", 0o700))
	script := filepath.Join(t.TempDir(), "install.ps1")
	powerShell := func(status int, text, from string) kit.Said {
		t.Helper()
		write(t, script, text)
		cmd := exec.Command("pwsh", "-NoProfile", "-NonInteractive", "-Command", "try { Get-Content -Raw $env:SCRIPT | Invoke-Expression } catch { [Console]::WriteLine($_); exit 1 }")
		cmd.Env = append(os.Environ(), "POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off", "DOTNET_EnableDiagnostics=0", "SCRIPT="+script, "HOME="+user, "TMPDIR="+user+"/Temp",
			"PROCESSOR_ARCHITECTURE=x86", "PROCESSOR_ARCHITEW6432=AMD64", "LOCALAPPDATA="+user+"/Local", "BUILD="+release(t, linux), "ARCHITECT_TOOL_RELEASE="+from)
		out := expect(t, status, cmd)
		if left, _ := os.ReadDir(user + "/Temp"); exists(user+"/Local") != (status == 0) || len(left) > 0 {
			t.Fatalf("after status %d, it left %v and said:\n%s", status, left, out.Text)
		}
		return out
	}
	whole := read(t, release(t, "install.ps1")).Text
	for _, fault := range spoilt {
		folder, file := releaseOf(t, name, standIn)
		powerShell(1, whole, fault.spoil(t, folder, file)).Has(fault.says, "Nothing was installed")
	}
	failing, _ := releaseOf(t, name, "#!/bin/sh\nexit 2")
	powerShell(1, whole, failing).Has("failed with status 2")
	folder, _ := releaseOf(t, name, standIn)
	powerShell(1, whole[:strings.LastIndex(whole, "}")], folder).Has("Missing closing")
	powerShell(0, whole, folder).Has("Claude Code is set up", "is installed")
	read(t, user, ".claude.json").Has("Architect Tool/architect-tool.exe")

	// What it downloads cannot run here, having no mode. That it tries shows that the checksum held.
	check(t, os.RemoveAll(user+"/Local"))
	powerShell(1, whole, serve(t, http.FileServer(http.Dir(folder)))+"/").Has(name, "Permission denied")
}
