package outline

import (
	"fmt"
	"strings"
	"sync"
	"time"
)

const (
	// A run of lines is summed up if it has this many, and most of them are links or in a landmark.
	leastMenu = 6
	// unknownState is that of no line.
	unknownState = "\x00"
	// remembered is how long after its last outline a reader is taken to know them still. An app keeps its session for a new chat.
	remembered = 10 * time.Minute
)

// Menus are the lines of a site's menus and sidebars in the last outline that a reader was shown. The zero value knows none.
type Menus struct {
	mu    sync.Mutex
	known map[string]fixture
	last  time.Time
}

// fixture is a line as it was last shown, with the key of the one before it.
type fixture struct{ ref, state, follows string }

// Number gives each line of a document that may be in a menu its key, and that of the line before it.
func Number(entries []Entry, site string) {
	uses, previous := map[string]int{}, ""
	for _, e := range entries {
		line := e.Line
		if line.Fixture == "" || line.Covered || line.Note != "" || e.Document != entries[0].Document {
			previous = ""
			continue
		}
		kind := strings.Join([]string{site, line.Fixture, line.Role, line.Name, line.Row, strings.Join(line.Groups, " ")}, "\n")
		uses[kind]++
		line.key, line.follows = fmt.Sprint(kind, "\n", uses[kind]), previous
		previous = line.key
	}
}

// Remember notes what a report has shown. A line that it has shown to change is no longer as it was.
func (m *Menus) Remember(r *Report) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.known == nil || r.isPage || time.Since(m.last) > remembered {
		m.known = map[string]fixture{}
	}
	m.last = time.Now()
	for _, e := range r.fixtures {
		m.known[e.Line.key] = fixture{e.Document.Ref(e.Line.ID), e.Line.State, e.Line.follows}
	}
	changed := map[string]bool{}
	for _, consequence := range r.Consequences {
		changed[consequence.Ref] = consequence.Type == Changed || consequence.Type == Disappeared
	}
	for key, known := range m.known {
		if known.ref != "" && changed[known.ref] {
			m.known[key] = fixture{known.ref, unknownState, known.follows}
		}
	}
}

// SumUp has each run of known lines said in one, and gives keep the refs that their elements are to have.
func (m *Menus) SumUp(entries []Entry, keep func(id int, ref string)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if time.Since(m.last) > remembered {
		return
	}
	for start := 0; start < len(entries); {
		end := start
		for end < len(entries) && m.continues(entries[end].Line, end == start) {
			end++
		}
		m.sumUp(trimmed(entries[start:end]), keep)
		start = max(end, start+1)
	}
}

func (m *Menus) continues(line *Line, isFirst bool) bool {
	known, isKnown := m.known[line.key]
	return isKnown && line.key != "" && (isFirst || known.follows == line.follows)
}

func isMenuItem(line *Line) bool {
	return line.ID != 0 && (line.Fixture != "-" || len(line.Groups) > 0 && line.Role != "heading")
}

// trimmed starts and ends with an item, so that no text of the page's own is taken for a part of its menu.
func trimmed(run []Entry) []Entry {
	for len(run) > 0 && !isMenuItem(run[0].Line) {
		run = run[1:]
	}
	for len(run) > 0 && !isMenuItem(run[len(run)-1].Line) {
		run = run[:len(run)-1]
	}
	return run
}

func (m *Menus) sumUp(run []Entry, keep func(id int, ref string)) {
	items := len(filter(run, func(e Entry) bool { return isMenuItem(e.Line) }))
	same := len(filter(run, func(e Entry) bool { return m.known[e.Line.key].state == e.Line.State }))
	if same < leastMenu || 3*items < 2*len(run) {
		return
	}
	label := func(line *Line) string { return m.known[line.key].ref + " " + line.Label() }
	first := run[0].Line
	first.Note = fmt.Sprintf("[%d lines as before, with the same refs: %s to %s", len(run), label(first), label(run[len(run)-1].Line))
	if first.Note += ". read_page lists them."; same < len(run) {
		first.Note += " These differ:"
	}
	first.Note += "]"
	for _, e := range run {
		known := m.known[e.Line.key]
		e.Line.Covered, e.Line.Place, e.Line.List = known.state == e.Line.State, first.Place, 0
		if e.Line.ID != 0 {
			keep(e.Line.ID, known.ref)
		}
	}
}
