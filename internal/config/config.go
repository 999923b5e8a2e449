// Package config reads and edits config.jsonc, the settings that a person may write by hand.
package config

import (
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/tailscale/hujson"

	"architect-tool/action"
	"architect-tool/internal/home"
)

// The files of the configuration, in the home folder.
const (
	FileName   = "config.jsonc"
	SchemaName = "config.schema.json"
	EnvName    = ".env"
)

// Config is the settings, with the defaults filled in. Flags and their environment variables are the
// front ends' business, and are not in it.
type Config struct {
	// Browser is managed, attach or extension.
	Browser     string
	Profile     string
	ChromePath  string
	UserDataDir string
	CDPURL      string
	ConnectPort int
	// Window is visible, headless, or empty to leave it to the front end.
	Window          string
	Timeout         time.Duration
	IdleMinutes     int
	MaxIdleSessions int
	LogLevel        slog.Level
	// RulesDir is a further folder of site data, or empty.
	RulesDir string
	// Encoding is that of files of items which are not Unicode, or empty.
	Encoding string
}

// Error is a fault in one of the files.
type Error struct {
	Path string
	// Line counts from 1. It is 0 for a fault of the whole file.
	Line    int
	Message string
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.Path + ": " + e.Message
	}
	return fmt.Sprintf("%s, line %d: %s", e.Path, e.Line, e.Message)
}

// Default is the configuration of a home without a config file.
func Default() Config {
	var config Config
	for _, setting := range settings {
		if setting.kind != section {
			setting.store(&config, setting.preset)
		}
	}
	return config
}

// Load reads a home's configuration. That takes some microseconds, so call it again rather than
// keep the result. With an [*Error] it returns the defaults.
func Load(dir home.Dir) (Config, error) {
	doc, err := readDocument(dir.Path(FileName))
	if err != nil {
		return Default(), err
	}
	return doc.decode(dir)
}

func (d *document) decode(dir home.Dir) (Config, error) {
	config, lookup, seen := Default(), variables(dir), map[string]int{}
	// A newer format may have any keys, so its version is the fault to report.
	if version := d.member("version"); version != nil {
		if number, ok := version.Value.Value.(hujson.Literal); ok && number.Int() > formatVersion {
			return config, d.fault(version.Name.StartOffset, "the file is for a newer architect-tool (version %s; this one reads %d). Update the program.", number, formatVersion)
		}
	}
	for _, member := range d.object.Members {
		setting, err := settingNamed(nameOf(member))
		if err != nil {
			return Default(), d.fault(member.Name.StartOffset, "%s", err)
		}
		if first, twice := seen[setting.name]; twice {
			return Default(), d.fault(member.Name.StartOffset, "%s is set twice, here and on line %d. Remove one.", setting.name, d.line(first))
		}
		seen[setting.name] = member.Name.StartOffset
		if err := setting.apply(&config, member, dir, lookup); err != nil {
			if inEnv, ok := errors.AsType[*Error](err); ok {
				return Default(), inEnv
			}
			return Default(), d.fault(member.Value.StartOffset, "%s", err)
		}
	}
	return config, nil
}

func settingNamed(name string) (*setting, error) {
	folded := action.Fold(name)
	if folded == action.WindowVisible || folded == action.WindowHeadless {
		folded = "window"
	}
	names := make([]string, len(settings))
	for i := range settings {
		if names[i] = settings[i].name; action.Fold(names[i]) == folded {
			return &settings[i], nil
		}
	}
	return nil, fmt.Errorf("there is no setting %.64q; the nearest is %q", name, action.Nearest(name, names))
}
