package installer

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"

	"architect-tool/controlapi/client"
	"architect-tool/internal/version"
)

// A Report says what was done, also when a later step failed.
type Report struct {
	// Program is the plain build that was installed or uninstalled.
	Program string `json:"program"`
	// Notes are sentences for the person.
	Notes []string `json:"notes"`
}

func (r *Report) note(format string, args ...any) {
	r.Notes = append(r.Notes, fmt.Sprintf(format, args...))
}

// Install copies o.Program to its place. Every version has the same place, so AI apps' entries stay
// right, and the home is not touched. A daemon that was running gives way to the new version.
func Install(ctx context.Context, o client.Options) (report Report, err error) {
	target, err := placeOf(o.Program).destination()
	if err != nil {
		return report, err
	}
	if !sameFile(o.Program, target.program()) {
		if err := target.fill(o.Program); err != nil {
			return report, fmt.Errorf("%s could not be copied to %s: %w. Check that the folder is yours and that the disk has room, then try again.", displayName, target, err)
		}
	}
	report.Program = target.program()
	report.note("%s %s is installed in %s.", displayName, version.String(), target)
	if err := addShortcuts(target, &report); err != nil {
		report.note("Its shortcuts could not all be made: %v. Start it as %s.", err, target.program())
	}
	// Only now, because a connected AI app starts the daemon again at once, from whatever file is there.
	o.Program = target.program()
	if err = client.Stop(ctx, o.Home); err == nil {
		_, err = client.Start(ctx, o)
	}
	if err == nil {
		report.note("The background service was restarted, with your logins and settings.")
	} else if !errors.Is(err, client.ErrNotRunning) {
		report.note("The background service could not be restarted (%v). Quit Studio and open it again.", err)
	}
	return report, nil
}

// Settle returns a path of o.Program that will last. macOS runs a downloaded app from a random path
// that ends with it, until it is moved with the Finder. Such an app is installed, unless this version or a
// later one is already.
func Settle(ctx context.Context, o client.Options) (program string, err error) {
	source := placeOf(o.Program)
	if !source.isApp() || !strings.Contains(o.Program, "AppTranslocation") {
		return o.Program, nil
	}
	target, err := source.destination()
	if err != nil {
		return o.Program, err
	}
	said, _ := exec.CommandContext(ctx, target.program(), "--version").Output()
	installed, works := strings.CutPrefix(strings.TrimSpace(string(said)), programName+" version ")
	if !works || version.Newer(version.String(), installed) {
		if _, err := Install(ctx, o); err != nil {
			return o.Program, err
		}
	}
	return target.program(), nil
}
