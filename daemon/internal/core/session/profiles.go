package session

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"architect-tool/action"
	"architect-tool/internal/config"
)

var (
	profilePattern = regexp.MustCompile(`^[\pL\pN]([\pL\pM\pN_.'’& -]{0,62}[\pL\pM\pN_.-])?$`)
	// Windows drops a folder's last dot, and takes these names for devices.
	notOnWindows = regexp.MustCompile(`(?i)\.$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)`)
)

func errProfileName() error {
	return action.Errorf(action.BadRequest, "A profile's name is up to 64 letters, digits, spaces, dots and dashes, and starts with no sign.").
		WithHint("Use one such as Work.")
}

// profileNamed is the profile that a name means, whatever its case and however its accents were typed.
func (m *Manager) profileNamed(name string) string {
	folders, _ := os.ReadDir(m.Home.Path("profiles")) // Without any, the name stands.
	meant := norm.NFC.String(name)
	for _, folder := range folders {
		if folder.Name() == name {
			return name
		}
		if strings.EqualFold(norm.NFC.String(folder.Name()), norm.NFC.String(name)) {
			meant = folder.Name()
		}
	}
	return meant
}

type profileDeletion struct {
	profileName
	CloseTabs bool `json:"close_tabs,omitempty" doc:"Close the tabs that sessions have in it, unless work is under way there."`
}

type profileName struct {
	Name string `json:"name" is:"positional"`
}

type profileInfo struct {
	Name    string `json:"name"`
	Default bool   `json:"default,omitempty"`
	Open    bool   `json:"open,omitempty"`
}

type profileList struct {
	Profiles []profileInfo `json:"profiles"`
}

func (l *profileList) Text() string {
	lines := make([]string, len(l.Profiles))
	for i, profile := range l.Profiles {
		if lines[i] = profile.Name; profile.Default {
			lines[i] += " (default)"
		}
		if profile.Open {
			lines[i] += " (open)"
		}
	}
	return strings.Join(lines, "\n")
}

func (m *Manager) profileActions() []action.Action {
	spec := func(verb string, effect action.Effect, summary string) action.Spec {
		return action.Spec{Name: "profile_" + verb, Command: "profile " + verb, Group: "sessions", Effect: effect, Summary: summary, WhileStopped: true}
	}
	list := spec("list", action.Reads, "The browser profiles. Each keeps its own logins.")
	list.Quiet = true
	return []action.Action{
		action.New(list, m.listProfiles),
		action.New(spec("create", action.OwnerOnly, "Make an empty browser profile."), m.createProfile),
		action.New(spec("delete", action.OwnerOnly, "Delete a browser profile with all its logins. It must not be in use."), m.deleteProfile),
	}
}

func (m *Manager) profileInstance(name string) *instance {
	return m.instanceFor(action.BrowserChoice{Profile: name, UserDataDir: m.Home.Path("profiles", name)})
}

func (m *Manager) listProfiles(context.Context, *action.Call, action.None) (*profileList, error) {
	folders, err := os.ReadDir(m.Home.Path("profiles"))
	settings, _ := config.Load(m.Home)
	settings.Profile = m.profileNamed(settings.Profile)
	names := []string{settings.Profile}
	for _, folder := range folders {
		if folder.IsDir() && profilePattern.MatchString(folder.Name()) && folder.Name() != settings.Profile {
			names = append(names, folder.Name())
		}
	}
	list := &profileList{}
	for _, name := range names {
		list.Profiles = append(list.Profiles, profileInfo{name, name == settings.Profile, m.profileInstance(name).state() != "closed"})
	}
	return list, err
}

func (m *Manager) createProfile(_ context.Context, call *action.Call, in profileName) (*action.Done, error) {
	in.Name = m.profileNamed(strings.Join(strings.Fields(in.Name), " "))
	if settings, _ := config.Load(m.Home); strings.EqualFold(in.Name, settings.Profile) { // It may have no folder yet.
		in.Name = m.profileNamed(settings.Profile)
	}
	if !profilePattern.MatchString(in.Name) || notOnWindows.MatchString(in.Name) {
		return nil, errProfileName()
	}
	call.Target = in.Name
	if err := os.Mkdir(m.Home.Path("profiles", in.Name), 0o700); errors.Is(err, fs.ErrExist) {
		return nil, action.Errorf(action.BadRequest, "There is a profile “%s” already.", in.Name).WithHint("Use it with --profile %q.", in.Name)
	} else if err != nil {
		return nil, err
	}
	return &action.Done{Message: fmt.Sprintf("Created. Use it with --profile %q.", in.Name)}, nil
}

func (m *Manager) deleteProfile(ctx context.Context, call *action.Call, in profileDeletion) (*action.Done, error) {
	in.Name = m.profileNamed(in.Name)
	dir := m.Home.Path("profiles", in.Name)
	if _, err := os.Stat(dir); err != nil || !profilePattern.MatchString(in.Name) {
		return nil, action.Errorf(action.NotFound, "There is no profile %.64q.", in.Name).WithHint("profile list names them.")
	}
	call.Target = in.Name
	browser := m.profileInstance(in.Name)
	if err := browser.exclusively(ctx, func() error {
		var using []string
		m.closeSessions(func(all []*Session) (asleep []*Session) {
			for _, s := range slices.DeleteFunc(all, func(s *Session) bool { return keyOf(s.choice) != dir }) {
				hasTabs := slices.ContainsFunc(s.slots, func(slot *slot) bool { return slot.tab != nil })
				if hasTabs && (!in.CloseTabs || s.isHeld()) {
					using = append(using, s.name)
				} else {
					asleep = append(asleep, s)
				}
			}
			return asleep
		})
		if len(using) > 0 && in.CloseTabs {
			return action.Errorf(action.BadRequest, "Work is still under way in that profile.").WithHint("Let it finish, or stop it first.")
		} else if len(using) > 0 {
			return action.Errorf(action.BadRequest, "The profile has tabs open for: %s.", strings.Join(using, ", ")).WithHint("Close them with cleanup-sessions %s, then try again.", using[0])
		}
		browser.stop()
		return os.RemoveAll(dir)
	}); err != nil {
		return nil, err
	}
	return &action.Done{Message: "Deleted, with its logins."}, nil
}
