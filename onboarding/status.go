package onboarding

import (
	"fmt"
	"slices"
)

// State says what an app's settings hold. Connected means configured: only a
// call from the app proves that it works.
type State string

// The states of an app.
const (
	NotConnected State = "not_connected"
	Connected    State = "connected"
	NeedsRepair  State = "needs_repair" // Connect repairs it
	Unreadable   State = "unreadable"   // the person must correct the file
)

// Status describes one app, in words that can be shown as they are.
type Status struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	Installed bool   `json:"installed"` // its program or its settings were found
	// SettingsOnly means that its program was not found: it may have been removed.
	SettingsOnly bool     `json:"settings_only,omitempty"`
	State        State    `json:"state"`
	SwitchedOff  bool     `json:"switched_off,omitempty"` // the daemon refuses it, whatever its settings say
	Problem      string   `json:"problem,omitempty"`
	Fix          string   `json:"fix,omitempty"`
	File         string   `json:"file"`           // the file with the problem, or else the first
	Line         int      `json:"line,omitempty"` // of the problem
	Files        []string `json:"files"`
	Skill        string   `json:"skill,omitempty"`   // the SKILL.md that Connect wrote
	Changed      bool     `json:"changed,omitempty"` // this Connect or Disconnect wrote to a file
	TakeEffect   string   `json:"take_effect"`       // what to do after connecting
	InstallGuide string   `json:"install_guide"`
	Snippet      string   `json:"snippet"`
}

// Apps reports on every app. It writes nothing.
func (m Machine) Apps() []Status {
	list := make([]Status, len(apps))
	for i, a := range apps {
		list[i] = m.status(a)
	}
	return list
}

// App reports on one app.
func (m Machine) App(id string) (Status, error) {
	a, err := findApp(id)
	if err != nil {
		return Status{}, err
	}
	return m.status(a), nil
}

func (m Machine) status(a app) Status {
	files, c := a.files(m), m.recall(a)
	status := Status{
		ID: a.id, Name: a.name, State: NotConnected, File: files[0], Files: files,
		TakeEffect: a.takeEffect, InstallGuide: a.install, Snippet: m.snippet(a), SwitchedOff: exists(offMark(m.BackupDir, a.id)),
	}
	if status.Installed = m.hasProgram(a); !status.Installed && m.hasSettings(a, files, c) {
		status.Installed, status.SettingsOnly = true, a.programs != nil
	}

	if c.Skill.isUnchanged() {
		status.Skill = c.Skill.Path
	}
	plans, err := m.planAll(a, c)
	if err != nil {
		status.Problem, status.Fix, status.File, status.Line = err.Message, err.Hint, err.File, err.Line
		if err.Kind == UnreadableFile {
			status.State = Unreadable
		}
		return status
	}
	if c.Program == "" && !slices.ContainsFunc(plans, func(p plan) bool { return p.hasEntry }) {
		return status
	}
	status.State = Connected
	if i := slices.IndexFunc(plans, plan.needed); i >= 0 {
		status.State, status.File, status.Problem = NeedsRepair, plans[i].file, a.name+" "+plans[i].problem
		status.Fix = fmt.Sprintf("Connect %s again to repair it.", a.name)
		if a.rewrites != nil {
			status.Fix = fmt.Sprintf("Quit %s, then connect it again to repair it.", a.name)
		}
	}
	return status
}

// A plan is what Connect would do to one file. Status is derived from the same
// plan, so "connected" means exactly that Connect has nothing to do.
type plan struct {
	settings
	path     []string
	hasEntry bool
	problem  string // follows the app's name; empty if all is well
	edited   []byte
}

func (p plan) needed() bool { return p.problem != "" }

func (m Machine) planAll(a app, c connection) ([]plan, *Error) {
	var plans []plan
	for _, file := range a.files(m) {
		// Profiles may share one file through links.
		if slices.ContainsFunc(plans, func(p plan) bool { return followLinks(p.file) == followLinks(file) || sameFile(p.file, file) }) {
			continue
		}
		p, err := m.plan(a, file, c)
		if err != nil {
			return nil, err
		}
		plans = append(plans, p)
	}
	return plans, nil
}

func (m Machine) plan(a app, file string, c connection) (plan, *Error) {
	s, failure := readSettings(file, a.format)
	if failure != nil {
		return plan{}, failure
	}
	p := plan{settings: s, path: a.entryPath(s.doc), edited: s.text}
	entry, _ := lookup(s.doc, p.path...).(map[string]any)
	p.hasEntry = entry != nil

	var repairs []repair
	switch {
	case !p.hasEntry:
		repairs = []repair{{problem: "has lost its connection to Architect Tool.", value: m.newEntry(a, p.path)}}
	case m.owns(entry, c):
		repairs = m.repairs(a, entry)
	default:
		return plan{}, &Error{Kind: NameTaken, File: file,
			Message: fmt.Sprintf("%s already has another tool called %q.", a.name, entryName),
			Hint:    fmt.Sprintf("Rename that one in %s, then connect again.", file)}
	}
	if len(repairs) > 0 {
		p.problem = repairs[0].problem
	} else if a.rejectsBOM && len(s.raw) != len(s.text) {
		p.problem = "cannot read its settings, which were saved with an invisible mark at the start."
	}
	for _, r := range repairs {
		var err error
		if field := slices.Concat(p.path, r.field); r.value == nil {
			p.edited, err = a.format.remove(p.edited, field)
		} else {
			p.edited, err = a.format.set(p.edited, field, r.value)
		}
		if err != nil {
			return plan{}, unreadable(file, err)
		}
	}
	return p, nil
}
