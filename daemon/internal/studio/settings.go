package studio

import (
	"cmp"
	"context"
	"errors"
	"os"
	"runtime"
	"strings"
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/session"
	"architect-tool/daemon/internal/studio/desktop"
	"architect-tool/engine/launch"
	"architect-tool/internal/config"
	"architect-tool/onboarding"
)

type settings struct {
	Browser      string `json:"browser" enum:"managed,attach,extension"`
	Profile      string `json:"profile"`
	Window       string `json:"window"`
	ChromePath   string `json:"chrome_path"`
	StartAtLogin bool   `json:"start_at_login"`
	Home         string `json:"home"`
	// The rest says where the choice of browser and profile has not taken effect.
	Holdouts   []session.Holdout `json:"holdouts" doc:"The sessions that still use another browser or profile."`
	Overridden bool              `json:"overridden" doc:"A flag, a variable or another key of the config chooses the browser instead."`
}

type settingChanges struct {
	Browser      *string `json:"browser,omitempty" enum:"managed,attach,extension"`
	Profile      *string `json:"profile,omitempty"`
	Window       *string `json:"window,omitempty" doc:"visible, headless, or empty for the default."`
	ChromePath   *string `json:"chrome_path,omitempty"`
	Encoding     *string `json:"encoding,omitempty" doc:"That of CSV files which are not UTF-8."`
	StartAtLogin *bool   `json:"start_at_login,omitempty"`
}

func (s *Setup) settingActions() []action.Action {
	return []action.Action{
		action.New(owners("get_settings", "The settings that Studio shows.", true),
			func(_ context.Context, call *action.Call, _ action.None) (*settings, error) {
				return s.settings(call.Caller)
			}),
		action.New(owners("set_settings", "Change settings. The rest of config.jsonc stays as it is.", false), s.change),
		action.New(owners("restore_settings", "Replace a config.jsonc that cannot be read with the last one that could.", false), s.restore),
		action.New(owners("open_settings_file", "Open one of the files that are written by hand in a text editor.", true), s.edit),
	}
}

// keepGoodSettings notices changes that are made by hand while Studio is closed.
func (s *Setup) keepGoodSettings(ctx context.Context) {
	for ticks := time.Tick(15 * time.Second); ; {
		config.KeepIfGood(s.Home)
		select {
		case <-ticks:
		case <-ctx.Done():
			return
		}
	}
}

func (s *Setup) restore(context.Context, *action.Call, action.None) (*written, error) {
	if _, err := config.Load(s.Home); err == nil {
		return nil, action.Errorf(action.BadRequest, "The settings can be read as they are.").WithHint("Nothing was changed.")
	}
	broken, err := config.Restore(s.Home)
	if err == nil {
		_, err = config.Load(s.Home)
	}
	if err != nil {
		return nil, action.Errorf(action.BadRequest, "%v", err).WithHint("Going back did not mend it.")
	}
	return &written{broken}, nil
}

type settingsFile struct {
	Name string `json:"name" enum:"config.jsonc,answers.jsonc,.env" is:"positional"`
}

func (s *Setup) edit(_ context.Context, call *action.Call, in settingsFile) (*action.Done, error) {
	return opened(s.Home.Path(in.Name), desktop.Edit(s.Home.Path(in.Name), call.Caller.Browser.Display))
}

// differences says what a change did. It follows "You".
func (in settingChanges) differences() string {
	onOrOff := map[bool]string{true: "on", false: "off"}
	var told []string
	if in.Browser != nil {
		told = append(told, "chose which browser is used")
	}
	if in.Profile != nil {
		told = append(told, "chose the profile “"+cmp.Or(*in.Profile, config.Default().Profile)+"”")
	}
	if in.Window != nil {
		told = append(told, "switched “Show it while it works” "+onOrOff[*in.Window != action.WindowHeadless])
	}
	if in.ChromePath != nil {
		told = append(told, "changed the browser’s location")
	}
	if in.StartAtLogin != nil {
		told = append(told, "switched “Start when I log in” "+onOrOff[*in.StartAtLogin])
	}
	return strings.Join(told, " and ")
}

func (s *Setup) loginItem() (item desktop.LoginItem, err error) {
	var noHome, noSettings error
	item = desktop.LoginItem{System: runtime.GOOS, Home: s.Home}
	item.UserHome, noHome = os.UserHomeDir()
	item.Settings, noSettings = os.UserConfigDir()
	item.Program, err = onboarding.Program()
	return item, errors.Join(noHome, noSettings, err)
}

func (s *Setup) settings(caller action.Caller) (*settings, error) {
	now, err := config.Load(s.Home)
	if err != nil {
		return nil, badSettings(err)
	}
	item, err := s.loginItem()
	return &settings{
		Browser: now.Browser, Profile: now.Profile, Window: now.Window, ChromePath: now.ChromePath,
		StartAtLogin: err == nil && item.Enabled(), Home: string(s.Home),
		Holdouts: s.Sessions.Holdouts(), Overridden: session.Overrides(caller, now),
	}, nil
}

func badSettings(err error) error {
	return action.Errorf(action.BadRequest, "%v", err).WithHint("Nothing was changed.")
}

func (s *Setup) change(_ context.Context, call *action.Call, in settingChanges) (*settings, error) {
	if in.ChromePath != nil && *in.ChromePath != "" {
		if _, err := launch.Find(*in.ChromePath); err != nil {
			return nil, badSettings(err)
		}
	}
	texts := map[string]*string{"browser": in.Browser, "profile": in.Profile, "window": in.Window, "chrome_path": in.ChromePath, "encoding": in.Encoding}
	for key, text := range texts {
		if text == nil {
			continue
		}
		var value any
		if *text != "" {
			value = *text
		}
		if err := config.Set(s.Home, key, value); err != nil {
			return nil, badSettings(err)
		}
	}
	if in.StartAtLogin != nil {
		item, err := s.loginItem()
		if err == nil {
			err = item.Set(*in.StartAtLogin)
		}
		if err != nil {
			return nil, badSettings(err)
		}
	}
	call.Target = in.differences()
	config.KeepIfGood(s.Home)
	return s.settings(call.Caller)
}
