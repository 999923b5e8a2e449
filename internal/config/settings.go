package config

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tailscale/hujson"

	"architect-tool/action"
	"architect-tool/internal/charset"
	"architect-tool/internal/home"
)

const formatVersion = 1

type kind int

const (
	plainText kind = iota
	wholeNumber
	duration
	folder
	program
	encoding
	// section is an object that has a reader of its own.
	section
)

// setting is one key of the file. Reading, the commented first file and the JSON schema all come
// from this table.
type setting struct {
	name, doc string
	kind      kind
	// preset is the default as it would be written, and example what the first file shows instead.
	preset, example string
	choices         []string
	least, most     int
	// flat marks a section whose members are plain values.
	flat bool
	// store is given a value that has been checked.
	store func(*Config, string)
}

var settings = []setting{
	{name: "$schema", doc: "Lets an editor check this file.", store: func(*Config, string) {}},
	{name: "version", doc: "The version of this file's format.", kind: wholeNumber, preset: "1", least: 1, most: formatVersion,
		store: func(*Config, string) {}},
	{name: "browser", doc: "Which browser to drive: one that architect-tool starts (managed), or your everyday one (attach, extension).",
		preset: "managed", choices: []string{"managed", "attach", "extension"},
		store: func(c *Config, v string) { c.Browser = v }},
	{name: "profile", doc: "The browser profile to use. Each keeps its own logins.", preset: "default",
		store: func(c *Config, v string) { c.Profile = v }},
	{name: "window", doc: "Show the browser (visible) or hide it (headless). Unset, Studio and AI apps show it and the command line hides it.",
		example: "visible", choices: []string{action.WindowVisible, action.WindowHeadless},
		store: func(c *Config, v string) { c.Window = v }},
	{name: "chrome_path", doc: "The browser's program. Unset, Chrome, Brave, Edge and Chromium are looked for.", kind: program, example: "/usr/bin/chromium",
		store: func(c *Config, v string) { c.ChromePath = v }},
	{name: "user_data_dir", doc: "A browser data folder to use instead of the profile's.", kind: folder, example: "~/browser-data",
		store: func(c *Config, v string) { c.UserDataDir = v }},
	{name: "connect_port", doc: "The debugging port of a browser that is already running on this machine.", kind: wholeNumber, example: "9222", most: 65535,
		store: func(c *Config, v string) { c.ConnectPort, _ = strconv.Atoi(v) }},
	{name: "cdp_url", doc: "The DevTools address of a browser that is already running.", example: "http://127.0.0.1:9222",
		store: func(c *Config, v string) { c.CDPURL = v }},
	{name: "timeout", doc: "How long an action may take when its call does not say.", kind: duration, preset: action.DefaultTimeout.String(),
		store: func(c *Config, v string) { c.Timeout, _ = action.ParseTimeout(v) }},
	{name: "idle_minutes", doc: "How long the tabs of a disconnected session stay open.", kind: wholeNumber, preset: "30", least: 1, most: 525600,
		store: func(c *Config, v string) { c.IdleMinutes, _ = strconv.Atoi(v) }},
	{name: "max_idle_sessions", doc: "How many disconnected sessions keep their tabs.", kind: wholeNumber, preset: "5", most: 1000,
		store: func(c *Config, v string) { c.MaxIdleSessions, _ = strconv.Atoi(v) }},
	{name: "log_level", doc: "How much the daemon writes to logs/daemon.log.", preset: "info", choices: []string{"debug", "info", "warn", "error"},
		store: func(c *Config, v string) { _ = c.LogLevel.UnmarshalText([]byte(v)) }},
	{name: "rules_dir", doc: "A folder of site rules and adapters, read as well as rules/.", kind: folder, example: "~/team-rules",
		store: func(c *Config, v string) { c.RulesDir = v }},
	{name: "encoding", doc: "The encoding of CSV files that are not UTF-8. Unset, they are refused.", kind: encoding, example: "windows-1252",
		store: func(c *Config, v string) { c.Encoding = v }},
	{name: ModelKey, doc: "The language model for filling in forms and for the built-in assistant. Unset, nothing is sent to one.", kind: section, flat: true,
		example: `{"provider": "ollama", "name": "llama3.2"}`},
	{name: harnessesKey, doc: "Agents to chat with, besides the built-in one and OpenCode, OpenClaw and Hermes, which are found by themselves.", kind: section,
		example: `{"Gemini": {"command": "gemini", "args": ["--acp"]}}`},
	{name: serversKey, doc: "MCP servers whose tools become actions, each named <server>_<tool>.", kind: section,
		example: `{"notes": {"command": "notes-server", "args": ["--stdio"], "env": {}}}`},
	{name: authKey, doc: "The PostgreSQL or MongoDB in which a team keeps its tokens. Unset, they are in SQLite here.", kind: section,
		example: `{"database": "${TOKEN_DATABASE}"}`},
	{name: storageKey, doc: "Where documents are published: cloudinary, s3 or gcs.", kind: section,
		example: `{"provider": "cloudinary", "cloud_name": "my-cloud", "api_key": "${CLOUD_KEY}", "api_secret": "${CLOUD_SECRET}"}`},
}

// apply checks a member's value and stores it. null and "" leave the default. Errors never echo a
// value, which may have come from a secret variable.
func (s *setting) apply(config *Config, member hujson.ObjectMember, dir home.Dir, lookup lookupFunc) error {
	literal, _ := member.Value.Value.(hujson.Literal)
	kind, value := member.Value.Value.Kind(), literal.String()
	written := action.Fold(nameOf(member))
	var err error
	switch {
	case kind == 'n', s.kind == section && kind == '{':
		return nil
	case s.kind == section:
		return fmt.Errorf("%s must be an object, such as %s", s.name, s.example)
	case written != action.Fold(s.name):
		// "headless": true and "visible": true, as the flags are spelled.
		if kind != 't' && kind != 'f' {
			return fmt.Errorf("%s must be true or false", written)
		}
		if value = action.WindowVisible; (written == action.WindowHeadless) == literal.Bool() {
			value = action.WindowHeadless
		}
	case kind == '"':
		if strings.ContainsFunc(value, unicode.IsControl) {
			return fmt.Errorf("%s holds a control character. %s", s.name, backslashHint)
		}
		if value, err = expand(value, lookup); err != nil || value == "" {
			return err
		}
	case kind != '0' || s.kind != wholeNumber && s.kind != duration:
		return s.wrongType()
	}
	if value, err = s.check(value, dir); err == nil {
		s.store(config, value)
	}
	return err
}

func (s *setting) check(value string, dir home.Dir) (string, error) {
	switch s.kind {
	case plainText:
		if len(s.choices) > 0 {
			if value = strings.ToLower(value); !slices.Contains(s.choices, value) {
				return "", s.wrongType()
			}
		}
	case wholeNumber:
		number, err := strconv.ParseFloat(value, 64)
		if err != nil || number != float64(int(number)) || int(number) < s.least || int(number) > s.most {
			return "", s.wrongType()
		}
		return strconv.Itoa(int(number)), nil
	case duration:
		if _, err := action.ParseTimeout(value); err != nil {
			return "", s.wrongType()
		}
	case encoding:
		if _, err := charset.Lookup(value); err != nil {
			return "", fmt.Errorf("%s must name an encoding, such as %q", s.name, s.example)
		}
	case folder, program:
		path, err := home.ExpandTilde(value)
		onPath := s.kind == program && filepath.Base(path) == path
		if !filepath.IsAbs(path) && !onPath {
			path = dir.Path(path)
		}
		return path, err
	}
	return value, nil
}

func (s *setting) wrongType() error {
	switch {
	case len(s.choices) > 0:
		return fmt.Errorf(`%s must be one of "%s"`, s.name, strings.Join(s.choices, `", "`))
	case s.kind == wholeNumber:
		return fmt.Errorf("%s must be a whole number from %d to %d", s.name, s.least, s.most)
	case s.kind == duration:
		return fmt.Errorf(`%s must be a duration of at most an hour, such as "30s"`, s.name)
	}
	return fmt.Errorf("%s must be text in double quotes", s.name)
}
