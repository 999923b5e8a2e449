package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// The types of [Consequence].
const (
	Appeared    = "appeared"
	Disappeared = "disappeared"
	Changed     = "changed"
	Navigated   = "navigated"
	Network     = "network"
	DialogShown = "dialog"
	TabChanged  = "tab"
	Downloaded  = "download"
	Validation  = "validation"
	Failed      = "error"
)

const (
	nothingChanged = "Nothing changed"
	stillPending   = "Still pending: "

	mostCursors = 4
	// mostGone is how many vanished lines are worth naming.
	mostGone = 12
	// FenceOpen and FenceClose surround text that is the page's and is not in quotes.
	FenceOpen, FenceClose = "<page-content>", "</page-content>"
)

// Consequence is one thing that happened on a page.
type Consequence struct {
	Type string `json:"type" enum:"appeared,disappeared,changed,navigated,network,dialog,tab,download,validation,error,dom-churn,layout-shift"`
	Text string `json:"text" doc:"Its line in the reply."`
	Ref  string `json:"ref,omitempty"`
	Role string `json:"role,omitempty"`
	Name string `json:"name,omitempty"`
	URL  string `json:"url,omitempty"`
	// Method and Status are a request's, Tab is one that opened or closed, and Path is a download's.
	Method  string `json:"method,omitempty"`
	Status  int    `json:"status,omitempty"`
	Tab     string `json:"tab,omitempty"`
	Path    string `json:"path,omitempty"`
	Earlier bool   `json:"earlier,omitempty" doc:"It happened before this call."`
}

// Report is what an action has to tell.
type Report struct {
	Tab          string        `json:"tab"`
	URL          string        `json:"url"`
	Title        string        `json:"title"`
	Consequences []Consequence `json:"consequences"`
	Content      string        `json:"content,omitempty" doc:"The outline or text that was read."`
	Elements     []Element     `json:"elements,omitempty" doc:"The elements in content."`
	Pending      []string      `json:"pending,omitempty" doc:"What the action started and had not ended."`
	Unchanged    bool          `json:"unchanged,omitempty" doc:"Input was sent, and the page did not react to it."`
	Unsearched   int           `json:"unsearched,omitempty" doc:"How many visible frames did not answer, and were left out."`
	Cursor       string        `json:"cursor,omitempty" doc:"Set when the reply was cut."`

	lines []string
}

// Text is the report as an agent reads it.
func (r *Report) Text() string { return strings.Join(r.lines, "\n") }

// Say adds a line in the tool's own words.
func (r *Report) Say(format string, args ...any) {
	r.lines = append(r.lines, fmt.Sprintf(format, args...))
}

// Append adds what a later look found.
func (r *Report) Append(later *Report) {
	if later == nil {
		return
	}
	lines := slices.DeleteFunc(r.lines, func(line string) bool {
		return strings.HasPrefix(line, nothingChanged) || strings.HasPrefix(line, stillPending)
	})
	consequences := slices.Concat(r.Consequences, later.Consequences)
	*r = *later
	r.lines, r.Consequences = slices.Concat(lines, later.lines), consequences
}

// entry is a line of a reply. Refs are given as it is printed, so unread lines use none.
type entry struct {
	world  *world
	line   *Line
	change *change
	told   *Consequence
	text   string
	// joined continues the text before it on the same line.
	joined  bool
	earlier bool
}

func (p *Page) newReport() *Report {
	info := p.Info()
	return &Report{Tab: p.ID, URL: info.URL, Title: info.Title, Consequences: []Consequence{}}
}

// report tells what happened before the call, what the call caused, and then the body.
func (p *Page) report(body *remainder, pending []string) *Report {
	r := p.newReport()
	earlierNews, news := p.takeNews()
	earlier := brief(slices.Concat(earlierNews, p.earlier))
	p.earlier = nil
	for i := range earlier {
		earlier[i].earlier = true
	}
	left := p.budget - 30
	if len(earlier) > 0 {
		r.Say("Since the last call:")
		rest, spent := p.print(r, &remainder{entries: earlier}, left/3)
		if left -= spent; len(rest) > 0 {
			r.Say("… and %d more changes", len(rest))
		}
		if p.sent || body != nil {
			r.Say("Now:")
		}
	}
	// News comes last in the reply, but is never what gets cut.
	for _, one := range news {
		left -= Tokens(one.told.Text)
	}
	said := len(r.lines)
	if body == nil {
		body = &remainder{entries: brief(p.caused)}
	}
	p.caused = nil
	p.printBody(r, body, max(left, p.budget/3))
	p.print(r, &remainder{entries: news}, p.budget)
	if r.Pending = pending; len(pending) > 0 {
		r.Say("%s%s. wait_for can wait for the result.", stillPending, strings.Join(pending, ", "))
	}
	if p.sent && !p.silent && len(r.lines) == said {
		r.Say("%s", p.quietOutcome())
		r.Unchanged = !p.timer && !p.restyled
	}
	return r
}

func (p *Page) quietOutcome() string {
	switch {
	case p.timer:
		return nothingChanged + " yet, but the page has set a timer. wait_for can wait for the result."
	case p.restyled:
		return nothingChanged + " in the text or the controls, but the page did react. screenshot shows how it looks."
	}
	return nothingChanged + " on the page."
}

// brief counts what vanished in bulk, where it would otherwise list it.
func brief(entries []entry) []entry {
	gone := 0
	entries = slices.DeleteFunc(entries, func(e entry) bool {
		if e.change == nil || e.change.Type != Disappeared {
			return false
		}
		gone++
		return gone > mostGone
	})
	if gone > mostGone {
		entries = append(entries, entry{told: &Consequence{Type: Disappeared, Text: fmt.Sprintf("- … and %d more lines", gone-mostGone)}})
	}
	return entries
}

func (p *Page) render(e entry) (string, *Consequence) {
	switch {
	case e.told != nil:
		return e.told.Text, new(*e.told)
	case e.line == nil && e.change == nil:
		return e.text, nil
	case e.change == nil:
		return p.describe(e.world, *e.line) + e.text, nil
	}
	told := &Consequence{Type: e.change.Type}
	if e.line == nil && told.Type == Changed {
		return "~ " + e.change.Note, told
	} else if e.line == nil {
		return told.Type + ": " + e.change.Note, told
	}
	line := *e.line
	told.Role, told.Name, told.Ref = line.Role, line.Name, p.refFor(e.world, line.ID)
	switch told.Type {
	case Appeared:
		return "+ " + p.describe(e.world, line) + inDialog(line), told
	case Disappeared:
		line.State = ""
		return "- " + p.describe(e.world, line), told
	case Validation:
		return "invalid: " + p.describe(e.world, line) + " " + quote(e.change.Note), told
	}
	return "~ " + p.describeChange(e.world, *cmp.Or(e.change.Before, &line), line), told
}

func inDialog(line Line) string {
	if line.Place == "dialog" {
		return " [dialog]"
	}
	return ""
}
