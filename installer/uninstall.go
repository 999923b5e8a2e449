package installer

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"architect-tool/action"
	"architect-tool/controlapi/client"
	"architect-tool/engine/launch"
	"architect-tool/internal/extension"
	"architect-tool/internal/home"
	"architect-tool/onboarding"
)

// Removal says how far to go.
type Removal struct {
	// Data is the person's yes to the question that [DataQuestion] gave.
	Data bool
	// Force goes on when an AI app cannot be disconnected.
	Force bool
}

// DataQuestion is what to ask before data is removed, or "" if there is none that [Uninstall] would remove.
func DataQuestion(dir home.Dir) string {
	if !exists(string(dir)) || !isUsualHome(dir) {
		return ""
	}
	return fmt.Sprintf("Also remove your logins, workflows, downloads and settings, in %s? That cannot be undone.", dir)
}

// isUsualHome is false for a folder that the person chose, which may hold other things of theirs.
func isUsualHome(dir home.Dir) bool { return filepath.Base(string(dir)) == "."+programName }

// Uninstall disconnects the AI apps that start o.Program, ends the daemon, and removes the program if
// [Install] or the Finder put it there. If an app cannot be disconnected, nothing is removed.
func Uninstall(ctx context.Context, o client.Options, removal Removal) (report Report, err error) {
	report.Program = o.Program
	removal.Data = removal.Data && isUsualHome(o.Home)
	if err := disconnectApps(o, &report); err != nil && !removal.Force {
		return report, fmt.Errorf("%w\n%s is still installed. `%s uninstall --force` leaves such an app as it is.", err, displayName, programName)
	} else if err != nil {
		report.note("%v\nRemove the entry named architect from that app yourself.", err)
	}
	removeExtension(o, &report)
	kept := "Your data was kept."
	if exists(string(o.Home)) {
		if leaveSystem(ctx, o, removal, &report); removal.Data {
			kept = "Your stored secrets were removed, and the rest of your data was kept."
		}
	}
	// The program goes before the daemon, or an open window would start that again.
	if err := removeProgram(o.Program, &report); err != nil {
		return report, fmt.Errorf("%s could not be removed: %w. Check that the folder is yours, and try again. %s", displayName, err, kept)
	}
	if err := client.Stop(ctx, o.Home); err != nil && !errors.Is(err, client.ErrNotRunning) {
		return report, fmt.Errorf("The background service did not stop (%w). It will when you log out. %s", err, kept)
	}
	switch {
	case !exists(string(o.Home)):
	case !removal.Data:
		report.note("Your logins, workflows and settings are kept in %s. Delete that folder if you do not need them.", o.Home)
	default:
		if err := removeData(o.Home); err != nil {
			return report, fmt.Errorf("Some of your data could not be removed: %w. Delete %s yourself.", err, o.Home)
		}
		report.note("Your data was removed.")
	}
	return report, nil
}

func disconnectApps(o client.Options, report *Report) error {
	machine, err := onboarding.MachineOf(o.Home)
	if err != nil {
		return err
	}
	machine.Program = o.Program // A translocated Studio is not the copy that it stands for.
	names, err := machine.DisconnectAll()
	if len(names) > 0 {
		report.note("Disconnected %s.", strings.Join(names, ", "))
	}
	return err
}

func removeExtension(o client.Options, report *Report) {
	if !extension.HostedBy(o.Home, o.Program) {
		return
	}
	if err := extension.Uninstall(o.Home, ""); err != nil {
		report.note("Some of the browser extension's files are left: %v", err)
	}
	report.note("Remove the extension from your browser, at chrome://extensions.")
}

// leaveSystem has the daemon take back what it keeps outside the home: its login item, and the keychain's secrets.
func leaveSystem(ctx context.Context, o client.Options, removal Removal, report *Report) {
	o.Role, o.Passing = action.Owner, true
	daemon, _ := client.New(o) // It fails only in finding a home, and has one.
	defer daemon.Close()
	do := func(name string, params map[string]any) action.Reply {
		return daemon.Execute(ctx, action.Request{Action: name, Params: params})
	}
	if err := do("set_settings", map[string]any{"start_at_login": false}).Error; err != nil {
		report.note("If it starts at login, take it out of your system's login items. That could not be checked: %s", err.Message)
	}
	if !removal.Data {
		return
	}
	var list struct{ Secrets []struct{ Name string } }
	err := json.Unmarshal(do("secret_list", nil).Result, &list)
	for _, secret := range list.Secrets {
		err = errors.Join(err, do("secret_delete", map[string]any{"name": secret.Name}).Err())
	}
	if err != nil {
		report.note("Secrets may be left in your keychain, under the name %s. Delete them there.", programName)
	}
}

func removeProgram(program string, report *Report) error {
	p := placeOf(program)
	usual, err := p.destination()
	switch {
	case err != nil:
		return err
	case os.Getenv("DPKG_MAINTSCRIPT_PACKAGE") == programName: // dpkg is about to.
	case p == "/usr/bin":
		report.note("The program itself belongs to a package, which `sudo apt remove %s` removes.", programName)
	case sameFile(string(p), string(usual)) || p.isApp():
		if err := removeShortcuts(p); err != nil {
			return err
		}
		if err := p.empty(); err != nil {
			return err
		}
		report.note("%s was removed from %s.", displayName, p)
	default:
		report.note("No installer put the program at %s, so delete that file yourself.", program)
	}
	return nil
}

func removeData(dir home.Dir) (err error) {
	profiles, _ := os.ReadDir(dir.Path("profiles"))
	folders := append(launch.ConfinedCopies(dir.Path("studio")), launch.ConfinedCopies(dir.Path("questions"))...)
	for _, profile := range profiles {
		folders = append(folders, launch.ConfinedCopies(dir.Path("profiles", profile.Name()))...)
	}
	for _, folder := range append(folders, string(dir)) {
		// The daemon lets go of its lock a moment before it ends, and until then Windows keeps its folder.
		failure := os.RemoveAll(folder)
		for tries := 10; failure != nil && tries > 0; tries-- {
			time.Sleep(200 * time.Millisecond)
			failure = os.RemoveAll(folder)
		}
		err = errors.Join(err, failure)
	}
	return err
}
