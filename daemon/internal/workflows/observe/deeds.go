package observe

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode"

	"architect-tool/daemon/internal/workflows/match"
	"architect-tool/daemon/internal/workflows/workflow"
)

// causeWindow is how soon after a deed a request must start to count as its doing.
const causeWindow = 1200 * time.Millisecond

// deed is one thing that the person did, with what came of it before the next.
type deed struct {
	event
	// position is its index among the trace's events.
	position                          int
	submit, double, picker, downloads bool
	// lost says that its element went before the button was let go.
	lost bool
	// pressedFresh says that its field had just come up when the person pressed it, to type.
	pressedFresh bool
	// isChoice is kept once it is known, since each pick from an open list asks about all those before it.
	isChoice *bool
	// lands is the side of its goal on which a drag left the thing.
	lands string
	// added and removed are lines of text, and arrived the tab's address afterwards.
	added, removed []string
	arrived        string
	// hovered are those among them that came or went with the pointer.
	hovered []string
	// noticed are those that the page marked as messages, and listed those in a list's rows.
	noticed, listed []string
	// marked and unmarked are the signs that came and went.
	marked, unmarked []string
	// stored is the page as its write has left it.
	stored workflow.Stored
	// picked are the cells that the row in hand had at its end.
	picked []string
	// walled says whether it ended on a page that asks who the person is, if the trace tells.
	walled        *bool
	stirs, writes int
	// posts are its writes, and the requests that only may be.
	posts []event
	// drafts are those that only kept or checked a value, which a later deed has sent for good.
	drafts    []event
	followUps []followUp
	// left is the document that it left, if it opened another.
	left string
	// redirectedFrom is the address that it asked for, if the site led it on to another.
	redirectedFrom string
}

func (d *deed) kind() string {
	if d.Encounter == nil {
		return ""
	}
	return d.Sight.Kind
}

func (d *deed) isPress() bool { return strings.HasSuffix(d.Type, "click") || d.Type == "check" }
func (d *deed) moved() bool   { return d.arrived != "" && d.arrived != d.URL }

// isUnsentFill reports whether a deed typed into a field, with no Enter to send it.
func (d *deed) isUnsentFill() bool { return d.Type == "fill" && !d.submit }

// changedText leaves out the ticking of a clock, and what the pointer brings up.
func (d *deed) changedText() bool {
	digitless := func(lines []string) (plain []string) {
		for _, line := range lines {
			if !slices.Contains(d.hovered, line) {
				plain = append(plain, strings.Join(strings.FieldsFunc(line, unicode.IsDigit), ""))
			}
		}
		return plain
	}
	added, removed := workflow.Difference(digitless(d.removed), digitless(d.added))
	return len(added)+len(removed) > 0
}

func (d *deed) sent() bool { return d.submit || d.writes > 0 || d.moved() }

func (d *deed) hadEffect() bool { return d.changedText() || d.moved() || d.writes > 0 || d.downloads }

// reacted reports whether the page stirred, unless it does so all the time.
func (d *deed) reacted() bool { return d.stirs > 0 && d.stirs < 8 }

// takesEnter reports whether a press of Enter is one deed with this one. Where typing changed the page,
// as it does a list of suggestions, the page must have its turn first, or Enter would take a stale one.
func (d *deed) takesEnter(key event) bool {
	if d.Type != "fill" || d.submit || d.Caret || d.kind() != "text" || key.Node != d.Node && key.Node != "" {
		return false
	}
	return key.Node == "" || d.Sight.Looks.Tag != "input" || d.Secret || len(d.removed) < 2 && len(d.added) < 2 || !d.changedText()
}

// takePage notes how the page has changed since the deed.
func (d *deed) takePage(e event) {
	if e.Hovered {
		d.hovered = slices.Concat(d.hovered, e.Added, e.Removed)
	}
	d.added, d.removed, d.noticed = append(d.added, e.Added...), append(d.removed, e.Removed...), append(d.noticed, e.Noticed...)
	if e.Tab != d.Tab {
		return
	}
	d.listed, d.marked, d.unmarked = append(d.listed, e.Listed...), append(d.marked, e.Marked...), append(d.unmarked, e.Unmarked...)
	d.stored.Lists, d.stored.Lines = append(d.stored.Lists, e.Stored.Lists...), append(d.stored.Lines, e.Stored.Lines...)
	d.stored.Filled = append(d.stored.Filled, e.Stored.Filled...)
	if e.Frame == d.Frame || len(e.Picked) > 0 {
		d.picked = e.Picked
	}
	// A frame that asks for nothing says nothing of the page around it.
	if d.arrived = e.URL; e.Frame == "" || e.Walled != nil && *e.Walled {
		d.walled = e.Walled
	}
}

// absorb takes over the effects of a later deed that is left out.
func (d *deed) absorb(later *deed) {
	d.added, d.removed, d.hovered = append(d.added, later.added...), append(d.removed, later.removed...), append(d.hovered, later.hovered...)
	d.posts, d.downloads, d.noticed = append(d.posts, later.posts...), d.downloads || later.downloads, append(d.noticed, later.noticed...)
	d.marked, d.unmarked = append(d.marked, later.marked...), append(d.unmarked, later.unmarked...)
	d.inheritFollowUps(later)
	if d.listed = append(d.listed, later.listed...); len(later.stored.Lines) > 0 {
		d.stored = later.stored
	}
	if d.stirs, d.writes = d.stirs+later.stirs, d.writes+later.writes; later.arrived != "" && later.Tab == d.Tab {
		d.arrived, d.walled, d.picked = later.arrived, later.walled, later.picked
	}
}

// deeds are what the person did, without the noise. The first opens the page where they began.
func (t *trace) deeds() []*deed {
	all := t.gather()
	t.attribute(all)
	var kept []*deed
	for i, d := range all {
		if opensDropdown(d, all[i+1:]) {
			d.Encounter = d.Dropdown
		}
		if i > 0 && isNoise(d, kept[len(kept)-1], all[i+1:]) {
			// What a field brings up when it is entered is no effect of the step before.
			if d.kind() == "text" && d.Type == "click" && kept[len(kept)-1].isPress() {
				d.hovered = slices.Concat(d.added, d.removed)
			}
			if i+1 < len(all) && all[i+1].Node == d.Node {
				all[i+1].pressedFresh = d.Fresh
			}
			kept[len(kept)-1].absorb(d)
		} else {
			kept = append(kept, d)
		}
	}
	setDraftsAside(kept)
	return kept
}

// attribute gives each deed the posts that it caused.
func (t *trace) attribute(all []*deed) {
	for _, request := range t.requests {
		after := slices.IndexFunc(all, func(d *deed) bool { return d.Time.After(request.Time) })
		if after < 0 {
			after = len(all)
		}
		d := all[max(after-1, 0)]
		// What the next page's scripts post is that page's own doing.
		isNextPages := !request.Opens && d.left != "" && request.Document != d.left
		if request.Opens && request.Status/100 == 3 && request.Status != http.StatusNotModified && d.left == "" {
			d.redirectedFrom = cmp.Or(d.redirectedFrom, request.URL)
		}
		if request.Opens && request.Status == http.StatusOK && d.left == "" {
			d.left = request.Document
		}
		// A press into a field sends nothing, and on a page that has just been opened no earlier deed's write can come late.
		isChance := d.Type == "click" && d.kind() == "text" && len(request.Carried) == 0 && all[max(after-2, 0)].Type == "navigate"
		if isNextPages || isChance {
			continue
		}
		if d.noteFollowUp(request); !isAcceptedPost(request) || request.Time.Sub(d.Time) >= causeWindow {
			continue
		}
		if d.posts = append(d.posts, request); isWrite(request, d.URL) {
			d.writes++
		}
	}
}

// gather joins the events that make one deed.
func (t *trace) gather() []*deed {
	start := &deed{}
	start.Type, start.URL, start.Time = "navigate", t.StartURL, t.Started
	all := []*deed{start}
	for position, e := range t.events {
		last := all[len(all)-1]
		switch {
		case e.Type == "page":
			last.takePage(e)
		case e.Type == "stirred":
			last.stirs++
		case e.Type == "download":
			last.downloads = last.isPress() || last.submit || last.Type == "key"
		case e.Type == "picker":
			last.picker = last.isPress()
		case e.Type == "undo" && len(all) > 1 && (last.isPress() || last.Type == "key"):
			all = all[:len(all)-1]
		case e.Type == "drag" && last.isPress() && e.To != nil:
			last.Type, last.To = "drag", e.To
		case e.Type == "lost":
			last.lost = last.Type == "click"
		case e.Type == "landed":
			last.lands = e.Text
		case e.Type == "double" && len(all) > 2 && last.Type == "click" && all[len(all)-2].Type == "click":
			all = all[:len(all)-1]
			all[len(all)-1].absorb(last)
			all[len(all)-1].double = true
		case e.Type == "upload" && last.picker:
			last.Type, last.Values = "upload", e.Values
		case e.Type == "fill" && len(e.Parts) > 0:
			all = withOperation(all, &deed{event: e, position: position})
		case e.Type == "key" && e.Key == "Enter" && last.takesEnter(e):
			// What typing alone brought up is not what Enter is checked by.
			*last = deed{event: last.event, position: last.position, submit: true}
			last.Time = e.Time
		case e.Type == "navigate" && last.Type == "navigate" && e.Tab == last.Tab:
			last.URL = e.URL
		case e.Type == "navigate", e.Type == "dialog", e.Type == "key", e.Encounter != nil:
			all = append(all, &deed{event: e, position: position})
		}
	}
	return all
}

// isNoise reports whether a replay does as well without a deed. It may turn it into a better one.
func isNoise(d, before *deed, later []*deed) bool {
	next := &deed{}
	if len(later) > 0 {
		next = later[0]
	}
	switch {
	case d.Type == "fill", d.Type == "check":
		return !d.submit && d.writes == 0 && isRedone(d, later)
	case d.Type == "copy":
		return d.Secret || !slices.ContainsFunc(later, func(other *deed) bool { return other.Pasted && d.isCopiedInto(other.Values...) })
	case d.Type == "key" && strings.HasSuffix(d.Key, "Tab"):
		// Many pages take a value in only when its field is left, and some make a cell's field only when it is reached.
		opensField := next.Type == "fill" && next.Fresh && next.Node != before.Node
		return before.Type != "fill" || before.submit || len(later) > 0 && !opensField && (!d.hadEffect() || next.Type == "fill" && d.writes == 0)
	case d.Type == "key" && strings.HasPrefix(d.Key, "Arrow"):
		picked := slices.IndexFunc(later, func(other *deed) bool { return !strings.HasPrefix(other.Key, "Arrow") })
		return picked >= 0 && later[picked].Type == "click" && later[picked].Sight.Role == "option"
	case d.Type == "key":
		return strings.HasSuffix(d.Key, "+a") && next.Type == "fill" && !next.Caret || d.Key == "Escape" && !d.hadEffect() && d.stirs == 0 || strings.HasSuffix(d.Key, "+c")
	case !d.isPress(), placesCaret(later):
		return false
	case d.picker || d.kind() == "file", d.lost && !d.sent() && d.isPressedAgainBy(next):
		return true
	case d.kind() == "text" && d.Type == "click":
		return next.Type == "fill" && next.Node == d.Node || !d.changedText() && (next.Encounter == nil || !next.Fresh)
	case d.Sight.Role != "generic" && d.Backdrop == "" || d.Type != "click" || d.double && d.reacted() || next.Type == "dialog":
		return false
	case before.isUnsentFill() && (d.hadEffect() || len(later) == 0) && isBackground(d):
		d.Type, d.Key, d.Encounter = "key", "Tab", nil
		return false
	}
	return !d.hadEffect() && (!d.reacted() || isBackground(d))
}

func (d *deed) isPressedAgainBy(next *deed) bool {
	was, is := sightOf(d), sightOf(next)
	return next.Type == d.Type && was.Role == is.Role && was.Name == is.Name && slices.Equal(match.RecordOf(was), match.RecordOf(is))
}

// opensDropdown reports whether a press on a part of a dropdown brought up what is used next.
func opensDropdown(d *deed, later []*deed) bool {
	at := slices.IndexFunc(later, func(d *deed) bool { return d.Type != "hover" })
	if d.Type != "click" || d.Encounter == nil || d.Dropdown == nil || d.Dropdown.Sight.Name == "" || d.writes > 0 || d.takesValueOut() || at < 0 || later[at].Encounter == nil {
		return false
	}
	next := later[at]
	return next.Type == "click" && (match.IsOption(next.Sight) && next.kind() != "radio" || d.offered(next)) || next.Type == "fill" && d.kind() == "press" && d.changedText()
}

// takesValueOut reports whether a press was on the cross of a chosen value, in whatever language that is named.
func (d *deed) takesValueOut() bool {
	_, removed := workflow.Difference(match.Words(strings.Join(d.removed, "\n")), match.Words(strings.Join(d.added, "\n")))
	return match.Removes(d.Sight) || (d.Sight.Role == "button" || d.Sight.Role == "link") && len(removed) > 0
}

// placesCaret reports whether the deeds after a press type where it left the caret.
func placesCaret(later []*deed) bool {
	at := slices.IndexFunc(later, func(d *deed) bool { return d.Type != "key" })
	return at >= 0 && later[at].Caret
}

// isBackground reports whether a press was on no thing in particular.
func isBackground(d *deed) bool {
	grounds := []string{"html", "body", "main", "section", "form", "h1", "h2", "h3", "p", "header", "footer"}
	isGround := slices.Contains(grounds, d.Sight.Looks.Tag) || len(match.Words(d.Sight.Name)) > 12
	return d.Backdrop != "" || d.Sight.Role == "generic" && isGround
}

// isRedone reports whether the same control is set again before anything is sent.
func isRedone(d *deed, later []*deed) bool {
	for _, other := range later {
		sameGroup := d.kind() == "radio" && other.kind() == "radio" && d.Sight.Looks.Field != "" && d.Sight.Looks.Field == other.Sight.Looks.Field
		switch {
		case other.Type == d.Type && (other.Node == d.Node || sameGroup):
			return !other.Append && !other.Prepend
		case other.submit || other.writes > 0 || other.Type != "fill" && other.Type != "check" && other.kind() != "text" && !strings.HasSuffix(other.Key, "Tab") && !isReveal(d, other):
			return false
		}
	}
	return false
}

// isReveal is a press on "Show password" between two parts of one.
func isReveal(fill, press *deed) bool {
	return fill.Secret && press.isPress() && !press.moved() && slices.ContainsFunc(match.Words(press.Sight.Name), func(word string) bool { return word == "show" || word == "hide" })
}
