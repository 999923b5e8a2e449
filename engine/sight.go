package engine

import (
	"cmp"
	"context"
	"net/url"
	"strings"
)

// Sight is an element, described by every signal that could find it again.
type Sight struct {
	// Kind is press, text, choice, check, radio, file, value or list.
	Kind string `json:"kind"`
	Role string `json:"role,omitempty"`
	Name string `json:"name,omitempty"`
	// Group is the label of the radio group or list in which it is an option.
	Group string `json:"group,omitempty"`
	// Column is the heading of the column in which it shows one of a row's values, with no control in the way.
	Column string `json:"column,omitempty"`
	// Leads is a digest of the whole address of a link.
	Leads string `json:"leads,omitempty"`
	// Levels are the repeated things around it, and Captions the titles above it, both nearest first.
	Levels   []Level  `json:"levels,omitempty"`
	Captions []string `json:"captions,omitempty"`
	Dialog   bool     `json:"dialog,omitempty"`
	// Frame is the host and path of its frame, where that is another site's.
	Frame  string `json:"frame,omitempty"`
	Hidden bool   `json:"hidden,omitempty"`
	// Guarded says that its form asks for a password.
	Guarded bool  `json:"guarded,omitempty"`
	Looks   Looks `json:"looks"`
	// Itself is what it shows, if it is a whole row. Its name is then only the first of that.
	Itself *Level `json:"itself,omitempty"`
	// Shows is what a dropdown shows, which may be its value or its label. Only a demonstration notes that.
	Shows string `json:"shows,omitempty"`
	// Options are a select's, if they are few.
	Options []string `json:"options,omitempty"`
	// Row is the one of a list that it is in. Only a demonstration notes that.
	Row *ShownRow `json:"row,omitempty"`

	element, host element
}

// Level is a row, a card or the like around an element.
type Level struct {
	Runs []string `json:"runs"`
	// Declared says that the markup calls it a row, and Twin that another row has the same control.
	Declared bool       `json:"declared,omitempty"`
	Twin     bool       `json:"twin,omitempty"`
	Peers    [][]string `json:"peers,omitempty"`
	Cells    []Cell     `json:"cells,omitempty"`
	// Commands are those of its runs that are on buttons for the whole line. Only a demonstration notes them.
	Commands []string `json:"commands,omitempty"`
}

// Cell is what a table's row shows under one heading.
type Cell struct {
	Heading string   `json:"heading"`
	Runs    []string `json:"runs"`
}

// Looks are the signals that a redesign may change.
type Looks struct {
	Tag  string `json:"tag,omitempty"`
	Type string `json:"type,omitempty"`
	// Text, Label, Placeholder and Title are its wordings other than its name.
	Text        string `json:"text,omitempty"`
	Label       string `json:"label,omitempty"`
	Placeholder string `json:"placeholder,omitempty"`
	Title       string `json:"title,omitempty"`
	// ID, Field, TestID and Href are attributes; Field is the one called name.
	ID     string `json:"id,omitempty"`
	Field  string `json:"field,omitempty"`
	TestID string `json:"test_id,omitempty"`
	Href   string `json:"href,omitempty"`
	// Query is the rest of its address from the question mark on, or "?0" if that has a number.
	Query string `json:"query,omitempty"`
	// Unique names those of the attributes that no other element had when the task was shown.
	Unique []string `json:"unique,omitempty"`
	Icon   string   `json:"icon,omitempty"`
	// Command is what an attribute tells the page's script to do. Many controls may share one.
	Command string `json:"command,omitempty"`
	// Marks are the words in its classes and other attributes that its fellows lack.
	Marks []string `json:"marks,omitempty"`
	// Near is the text around it, and Fellows the names of the controls beside it.
	Near    []string `json:"near,omitempty"`
	Fellows []string `json:"fellows,omitempty"`
	Path    string   `json:"path,omitempty"`
	At      []int    `json:"at,omitempty"`
	// Pressed is a toggle button's state, "true" or "false", before it was used.
	Pressed string `json:"pressed,omitempty"`
	// Opens marks a dropdown, and Follows a control in the same form as the one used before it.
	Opens   bool `json:"opens,omitempty"`
	Follows bool `json:"follows,omitempty"`
	// Framed marks one that was shown in a frame.
	Framed bool `json:"framed,omitempty"`
}

// Encounter is an element that a person used, among those that could be taken for it.
type Encounter struct {
	Sight  Sight   `json:"sight"`
	Rivals []Sight `json:"rivals,omitempty"`
	// Wall is "login" or "challenge" if the page showed one.
	Wall string `json:"wall,omitempty"`
	// Dropdown is the one that it is a part of.
	Dropdown *Encounter `json:"dropdown,omitempty"`
}

func (e *Encounter) inFrame(name string) {
	e.Sight.Frame = name
	for i := range e.Rivals {
		e.Rivals[i].Frame = name
	}
	if e.Dropdown != nil {
		e.Dropdown.inFrame(name)
	}
}

// Wanted narrows a [Survey] to the elements that are worth describing. Its texts are in lower case.
type Wanted struct {
	Kind   string   `json:"kind"`
	Name   string   `json:"name"`
	Words  []string `json:"words"`
	Around []string `json:"around"`
	// InRow says that Around is the text of its row.
	InRow bool `json:"inRow"`
	// Dropdown asks for the page's own dropdowns too, whatever its markup makes of them.
	Dropdown bool `json:"dropdown"`
	// Row keeps the search to one of the list that was last read, from 1.
	Row int `json:"row,omitempty"`
	// Path and At are the element's when it was shown. What stands there now is worth describing, though nothing is written on it.
	Path string `json:"path,omitempty"`
	At   []int  `json:"at,omitempty"`
	// Itself asks for just that row.
	Itself bool `json:"itself,omitempty"`
}

// Survey is how a page stands, through its visible frames.
type Survey struct {
	URL, Title string
	Sights     []Sight
	// Text is all that can be read, and Alerts what is marked as an alert or an error.
	Text   string
	Alerts []string
	// Complaints are what the markup calls an error of a form, in whatever language.
	Complaints []string
	// Wall is "login" or "challenge" if the page shows one.
	Wall string
	// Busy says that more may be coming, and Exposed that a password can be read on the screen.
	Busy, Exposed bool
	// Working is Busy with more reason than a timer, which some pages always have.
	Working bool
	// Unsearched says that a visible frame did not answer, and Cut that Text is only the start of a very long one.
	Unsearched, Cut bool
}

// foreignName names a frame that belongs to another site than its tab does, and is empty for any other.
func (f *frame) foreignName() string {
	own, err := url.Parse(f.site())
	if top, _ := url.Parse(f.tab.main.site()); err != nil || top == nil || own.Hostname() == top.Hostname() {
		return ""
	}
	return own.Hostname() + own.Path
}

// Survey looks at the page. wanted may be nil.
func (p *Page) Survey(ctx context.Context, wanted *Wanted) (Survey, error) {
	type answer struct {
		Survey
		Sights []struct {
			Sight
			ID, Host int
		}
	}
	var all Survey
	if err := p.catchUp(ctx, "refresh"); err != nil {
		return all, p.explain(err)
	}
	found, err := askEach[answer](ctx, p, "survey", func(w *world) arguments {
		if wanted != nil && wanted.Row > 0 && w != p.listed {
			return arguments{}
		}
		return arguments{"wanted": wanted}
	})
	var texts []string
	for _, one := range found {
		name := locked(p.Tab, one.world.frame.foreignName)
		for _, seen := range one.value.Sights {
			seen.Frame, seen.element, seen.host = name, element{one.world, seen.ID}, element{one.world, seen.Host}
			all.Sights = append(all.Sights, seen.Sight)
		}
		text, _ := p.textOf(ctx, one.world.frame, one.value.Text) // What cannot be read in time has no text yet.
		texts, all.Alerts = append(texts, text), append(all.Alerts, one.value.Alerts...)
		all.Working = all.Working || one.value.Working
		all.Complaints, all.Cut = append(all.Complaints, one.value.Complaints...), all.Cut || one.value.Cut
		all.Wall, all.Busy, all.Exposed = cmp.Or(all.Wall, one.value.Wall), all.Busy || one.value.Busy, all.Exposed || one.value.Exposed
	}
	if locked(p.Tab, func() bool { return p.request(string(p.main.loader)).wantsLogin() }) {
		all.Wall = "login"
	}
	all.Unsearched = p.LeftFramesOut()
	info := p.Info()
	all.URL, all.Title, all.Text = info.URL, info.Title, strings.Join(texts, "\n")
	all.Working = all.Working || locked(p.Tab, p.isFetching)
	all.Busy, all.Wall = all.Busy || all.Working, cmp.Or(all.Wall, p.knownWall(ctx, all))
	return all, p.explain(err)
}

func (t *Tab) isFetching() bool {
	for _, request := range t.requests {
		if request.isAwaited() || request.Type == "document" && request.Pending() {
			return true
		}
	}
	return false
}

// Ref is the ref of something that a survey found.
func (p *Page) Ref(s Sight) string { return s.element.world.Ref(s.element.id) }

// HostRef is the ref of what to point at so that a hidden element shows, or of the pane that scrolls
// a visible one. It may be empty.
func (p *Page) HostRef(s Sight) string { return s.host.world.Ref(s.host.id) }

// Encounter describes the element of a selector as a demonstration would. kind may be empty.
func (p *Page) Encounter(ctx context.Context, selector Selector, kind string) (met Encounter, ref string, err error) {
	if err := p.catchUp(ctx, "refresh"); err != nil {
		return met, "", p.explain(err)
	}
	err = p.withElement(ctx, selector, func(found element) (err error) {
		met, err = ask[Encounter](ctx, p, found.world, "encounter", arguments{"id": found.id, "kind": kind})
		met.inFrame(locked(p.Tab, found.world.frame.foreignName))
		ref = found.world.Ref(found.id)
		return err
	})
	return met, ref, p.explain(err)
}

// Extract reads an element's text.
func (p *Page) Extract(ctx context.Context, selector Selector) (text string, err error) {
	err = p.withElement(ctx, selector, func(found element) (err error) {
		text, err = ask[string](ctx, p, found.world, "extract", arguments{"id": found.id})
		return err
	})
	return text, p.explain(err)
}

// CountVisible is how many elements that can be seen a selector matches.
func (p *Page) CountVisible(ctx context.Context, text string) (int, error) {
	selector, err := ParseSelector(text)
	if err != nil {
		return 0, err
	}
	found, err := p.search(ctx, selector)
	return found.visible, p.explain(err)
}

// Asking is the message of the dialog that the page is waiting on, if it is.
func (t *Tab) Asking() (message string, open bool) {
	dialog := locked(t, func() *Dialog { return t.dialog })
	if dialog == nil {
		return "", false
	}
	return dialog.message, true
}

// Status is the one with which the tab's document was served, or 0.
func (t *Tab) Status() int {
	return locked(t, func() int { return t.request(string(t.main.loader)).Status })
}

// Popups are the ids of the tabs that this one has opened, oldest first, closed ones too.
func (t *Tab) Popups() []string {
	return locked(t, func() []string { return t.popups[:len(t.popups):len(t.popups)] })
}
