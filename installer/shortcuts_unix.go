//go:build unix

package installer

import (
	"cmp"
	_ "embed"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"architect-tool/frontend"
)

//go:embed linux/architect-tool.desktop
var desktopEntry string

// shortcuts are the files that lead to an installed copy: the command, and on Linux the menu's entry and icon.
func shortcuts() (command, entry, icon string) {
	user, _ := os.UserHomeDir() // Its place was found from this.
	data := cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(user, ".local", "share"))
	return filepath.Join(user, ".local", "bin", programName),
		filepath.Join(data, "applications", programName+".desktop"),
		filepath.Join(data, "icons", "hicolor", "256x256", "apps", programName+".png")
}

func addShortcuts(p place, report *Report) error {
	command, entry, icon := shortcuts()
	folder := filepath.Dir(command)
	if err := errors.Join(os.MkdirAll(folder, 0o755), discard(command), os.Symlink(p.program(), command)); err != nil {
		return err
	}
	if !slices.ContainsFunc(filepath.SplitList(os.Getenv("PATH")), func(listed string) bool { return sameFile(listed, folder) }) {
		report.note("To use it in a terminal, add %s to your PATH.", folder)
	}
	if runtime.GOOS != "linux" || p.isApp() {
		return nil
	}
	// The build with a window does not start on a system without WebKitGTK.
	launcher := p.studio()
	if exec.Command(launcher, "--version").Run() != nil {
		launcher = p.program()
	}
	text := strings.Replace(desktopEntry, "${LAUNCHER}", commandLine(launcher), 1)
	return errors.Join(write(icon, frontend.Icon(), 0o644), write(entry, []byte(text), 0o644))
}

// commandLine quotes a program for a desktop entry, which is unescaped twice: as a string, and then as a command.
func commandLine(program string) string {
	quoted := `"` + strings.NewReplacer(`\`, `\\\\`, `"`, `\\"`, "`", "\\\\`", "$", `\\$`, "%", "%%", "\n", `\n`).Replace(program) + `"`
	if strings.Contains(program, "%") {
		return "env " + quoted // GNOME looks for the first word before it turns %% into %.
	}
	return quoted
}

func removeShortcuts(p place) (err error) {
	command, entry, icon := shortcuts()
	if sameFile(command, p.program()) {
		err = discard(command)
	}
	return errors.Join(err, discard(entry), discard(icon))
}
