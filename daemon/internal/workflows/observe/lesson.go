package observe

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/policy"
	"architect-tool/daemon/internal/workflows/match"
	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/engine"
	"architect-tool/internal/sensitive"
)

// The states of a lesson.
const (
	idle         = "idle"
	observing    = "observing"
	doneReceived = "done_received"
	cancelled    = "cancelled"
)

const (
	mostEvents    = 20_000
	mostSnapshots = 40
	mostLines     = 3000
)

// lesson is a demonstration while it is being given.
type lesson struct {
	observer     *Observer
	caller       action.Caller
	session, tab string
	totalRuns    int
	release      func()

	mu        sync.Mutex
	recording *engine.Recording
	trace     trace
	status    string
	picking   string
	ended     chan struct{}
	// pages are the last state of each document, and secrets what sensitive fields have held.
	pages     map[string]event
	secrets   map[string]bool
	snapshots int
	// hasPickedRow says that a deed was on a row of a list, and loops that the person wants it done for every row.
	hasPickedRow, loops bool
	// picked is the row in which the person pressed last.
	picked workflow.Pick
	// driven says that an action, and not the person, did some of it.
	driven bool
	// recovered says that it was found on the disk, as the last daemon left it.
	recovered bool
	// changed wakes whoever keeps its draft, and drafting is held while that is written or removed.
	changed  chan struct{}
	drafting sync.Mutex
}

func (l *lesson) banner() engine.Banner {
	task := "“" + l.trace.Task + "”"
	if l.totalRuns > 1 {
		task += fmt.Sprintf(" (run %d of %d)", len(runFolders(l.observer.Home, l.trace.Task))%l.totalRuns+1, l.totalRuns)
	}
	switch {
	case l.status == idle:
		return engine.Banner{Text: strings.TrimSpace("Press Start, then show how you do " + task + ". " + l.trace.Instruction), Buttons: [][2]string{{"start", "Start"}, {"cancel", "Cancel"}}}
	case l.picking != "":
		return engine.Banner{Text: "Click the " + l.picking + " that the task should give back.", Buttons: [][2]string{{"back", "Never mind"}}, Recording: true, Picking: l.picking}
	}
	buttons := [][2]string{{"done", "Done"}, {"value", "Return a value"}, {"list", "Return a list"}, {"cancel", "Cancel"}}
	if l.hasPickedRow {
		buttons = append(buttons, [2]string{"loop", "Do this for every row"})
	}
	return engine.Banner{Text: "Recording " + task + ". " + l.trace.Instruction, Buttons: buttons, Recording: true}
}

// see takes an event from the browser.
func (l *lesson) see(seen engine.Observed) {
	l.mu.Lock()
	status, picking, hadPickedRow, count := l.status, l.picking, l.hasPickedRow, l.trace.EventCount+len(l.trace.Gaps)
	l.take(seen)
	changed := l.status != status || l.picking != picking || l.hasPickedRow != hadPickedRow
	told := l.trace.EventCount+len(l.trace.Gaps) != count
	l.mu.Unlock()
	l.touch()
	if changed {
		l.show()
	}
	if changed || told {
		l.announce()
	}
}

func (l *lesson) announce() { l.observer.Events.Publish("observe", l.session, nil) }

// show brings the banner up to date, or takes it away.
func (l *lesson) show() {
	l.mu.Lock()
	recording, banner, isOver := l.recording, l.banner(), l.isOver()
	l.mu.Unlock()
	if recording != nil && isOver {
		recording.Stop()
	} else if recording != nil {
		recording.Show(banner)
	}
}

func (l *lesson) isOver() bool { return l.status == doneReceived || l.status == cancelled }

func (l *lesson) begin(url string) {
	l.status, l.trace.StartURL, l.trace.Started = observing, workflow.WithoutCredentials(url), time.Now()
	l.noteCut(url)
	for _, page := range l.pages {
		l.add(event{Observed: engine.Observed{Type: "page", Time: l.trace.Started, URL: l.trace.StartURL, Frame: page.Frame, HTML: page.HTML}, Added: page.Added})
	}
}

func (l *lesson) end(status string) {
	if !l.isOver() {
		l.status, l.picking, l.trace.Ended = status, "", time.Now()
		close(l.ended)
	}
}

func (l *lesson) gap(text string) {
	if !slices.Contains(l.trace.Gaps, text) && len(l.trace.Gaps) < 20 {
		l.trace.Gaps = append(l.trace.Gaps, text)
	}
}

func (l *lesson) noteCut(url string) {
	if len(workflow.WithoutCredentials(url)) < len(strings.TrimRight(url, "?&")) {
		l.gap("A part of an address looked like a key or a password, and was left out.")
	}
}

func (l *lesson) take(seen engine.Observed) {
	for _, secret := range seen.Secrets {
		l.secrets[secret] = true
	}
	e := event{Observed: seen}
	e.URL, e.Secrets = workflow.WithoutCredentials(e.URL), nil
	switch {
	case l.isOver():
	case e.Type == "banner" && !e.Driven:
		l.press(event{Observed: seen})
	case e.Type == "closed" && e.Tab == 0 && l.status == idle:
		l.end(cancelled)
	case e.Type == "closed" && e.Tab == 0:
		l.gap("The tab was closed before Done was pressed.")
		l.end(doneReceived)
	case e.Type == "page":
		l.takePage(e)
	case l.status == idle || e.Type == "banner":
	case e.Type == "gap":
		l.gap(e.Text)
	case e.Type == "request":
		l.takeRequest(e)
	case e.Type == "answer":
		if at := slices.IndexFunc(l.trace.requests, func(request event) bool { return request.Time.Equal(e.Time) }); at >= 0 {
			l.trace.requests[at].Flags, l.trace.requests[at].Replies = e.Flags, e.Replies
		}
	default:
		if l.takeDeed(e); e.Type == "navigate" {
			l.noteCut(seen.URL)
		}
	}
}

func (l *lesson) press(e event) {
	switch button := e.Text; {
	case button == "cancel":
		l.end(cancelled)
	case button == "start" && l.status == idle:
		l.begin(e.URL)
	case l.status == idle:
	case button == "done" || button == "loop":
		l.loops = button == "loop"
		l.end(doneReceived)
	case button == "value" || button == "list":
		l.picking = button
	default:
		l.picking = ""
	}
}

func (l *lesson) takeRequest(e event) {
	if e.Method != http.MethodGet {
		_, body, _ := strings.Cut(e.Sent, " ")
		e.fields = workflow.NamesIn(body)
		isCarried, fields := workflow.CarriedBy(e.Sent), workflow.FieldsOf(body)
		for _, earlier := range l.trace.events {
			isVerbatim := earlier.isVerbatimIn(fields)
			if isVerbatim && !slices.Contains(e.Verbatim, earlier.Node) {
				e.Verbatim = append(e.Verbatim, earlier.Node)
			}
			if (isVerbatim || slices.ContainsFunc(earlier.Values, isCarried)) && !slices.Contains(e.Carried, earlier.Node) {
				e.Carried = append(e.Carried, earlier.Node)
			}
		}
	}
	e.Sent = ""
	l.trace.requests = append(l.trace.requests[max(0, len(l.trace.requests)+1-mostEvents):], e)
}

// isVerbatimIn reports whether what a deed typed is among some fields, under the name that its element has.
func (e event) isVerbatimIn(fields []workflow.Field) bool {
	isTyped := e.Type == "fill" && e.Encounter != nil && e.Sight.Kind == "text" && len(e.Values) == 1 && e.Values[0] != ""
	return isTyped && slices.Contains(fields, workflow.Field{Name: cmp.Or(e.Sight.Looks.Field, e.Sight.Looks.ID), Held: e.Values[0]})
}

func (l *lesson) takePage(e event) {
	key := fmt.Sprint(e.Tab, e.Frame)
	lines, records, notices := workflow.Lines(e.Text), workflow.Lines(e.Records), workflow.Lines(e.Notices)
	if rows := l.picked.Among(e.Records); len(rows) == 1 {
		e.Picked = rows[0]
	}
	last, rows, data := l.pages[key], e.Records, e.Data
	e.Text, e.Data, lines = "", engine.Data{Dates: e.Dates}, lines[:min(len(lines), mostLines)]
	kept := event{Observed: e.Observed, Added: lines, records: rows, Marked: data.Signs}
	if kept.HTML == "" && last.URL == e.URL {
		kept.HTML = last.HTML
	}
	if l.pages[key] = kept; l.status == observing {
		e.Added, e.Removed = workflow.Difference(last.Added, lines)
		e.Marked, e.Unmarked = workflow.Difference(last.Marked, data.Signs)
		e.Listed, e.Noticed = workflow.Among(e.Added, records), workflow.Among(e.Added, notices)
		l.noteEchoes(e)
		l.keepStored(&e, data, lines)
		l.add(e)
	}
}

// keepStored keeps a page whole after a post, in the place of its earlier states since the last deed. That may be a stray press.
func (l *lesson) keepStored(page *event, data engine.Data, lines []string) {
	events, at := l.trace.events, len(l.trace.events)-1
	for ; at >= 0 && (events[at].Type == "page" || events[at].Type == "stirred"); at-- {
		if events[at].Tab == page.Tab && events[at].Frame == page.Frame {
			events[at].Stored = workflow.Stored{}
		}
	}
	const slowestAnswer = 30 * time.Second
	isIts := func(request event) bool {
		return isAcceptedPost(request) && events[at].Time.Sub(request.Time) < slowestAnswer
	}
	if at < 0 || !slices.ContainsFunc(l.trace.requests, isIts) {
		return
	}
	page.Stored = workflow.Stored{Lists: data.Lists(), Lines: lines}
	for _, earlier := range events {
		page.Stored.Filled = append(page.Stored.Filled, earlier.heldAmong(data.Filled)...)
	}
}

// heldAmong is what a deed has entered, as far as some fields hold it.
func (e event) heldAmong(filled []string) []string {
	switch {
	case e.Encounter == nil:
		return nil
	case e.Sight.Kind == "radio":
		return workflow.Among([]string{e.Sight.Name, engine.Ticked(e.Sight.Name, true)}, filled)
	case e.Type == "check":
		return workflow.Among([]string{engine.Ticked(e.Sight.Name, e.Checked)}, filled)
	}
	return slices.DeleteFunc(slices.Clone(e.Values), func(value string) bool { return !slices.ContainsFunc(filled, workflow.Writing(value)) })
}

// noteEchoes looks for the fields of the latest writes in what a page has come to say.
func (l *lesson) noteEchoes(page event) {
	const latest = 30
	requests, news := l.trace.requests[max(0, len(l.trace.requests)-latest):], page.news()
	for i, request := range requests {
		echoed := slices.DeleteFunc(workflow.Echoed(request.fields, news), func(field workflow.Field) bool {
			return slices.Contains(request.Echoes, field) || l.secrets[field.Held]
		})
		requests[i].Echoes = slices.Concat(request.Echoes, echoed)
	}
}

func (l *lesson) takeDeed(e event) {
	hidden := func(value string) bool { return l.secrets[value] || l.observer.Policy.IsSecret(value) }
	if e.Secret = e.Secret || slices.ContainsFunc(e.Values, hidden) || e.Type == "dialog" && len(e.Values) > 0 && sensitive.IsSecret(e.Text); e.Secret {
		for i, value := range e.Values {
			l.secrets[value], e.Values[i] = true, ""
		}
	}
	if e.Type == "point" {
		l.picking = ""
	}
	if e.Type == "upload" && e.Encounter == nil && !slices.ContainsFunc(l.trace.events, func(e event) bool { return e.Type == "picker" }) {
		l.gap("A file was chosen in a way that could not be recorded.")
	}
	// Each key tells the value again, and only the last one counts.
	for i, earlier := range slices.Backward(l.trace.events) {
		if earlier.Type == "fill" && e.Type == "fill" && earlier.Node == e.Node {
			l.trace.events[i] = e
			l.announce()
			return
		} else if earlier.Type != "page" && earlier.Type != "stirred" {
			break
		}
	}
	if l.add(e); e.Encounter != nil || e.Type == "key" || e.Type == "dialog" || e.Type == "navigate" {
		l.trace.EventCount++
		l.driven = l.driven || e.Driven
	}
	if e.Encounter != nil && !match.IsOption(e.Sight) {
		l.noteRow(*e.Encounter, l.pages[fmt.Sprint(e.Tab, e.Frame)])
	}
}

// noteRow keeps the row of a list in which the person has pressed.
func (l *lesson) noteRow(met engine.Encounter, page event) {
	target, texts := match.Describe(met, nil, false), match.TextsAround(met.Sight)
	l.hasPickedRow = l.hasPickedRow || isRecordsRow(met.Sight, target)
	if len(target.Row) == 0 {
		target.Row = texts[:min(1, len(texts))]
	}
	if !target.PicksRow() {
		return
	}
	if row := (workflow.Pick{Name: target.Row[0], Texts: texts, Page: strings.Join(page.Added, "\n")}); len(row.Among(page.records)) > 0 {
		l.picked = row
	}
}

func (l *lesson) add(e event) {
	if e.HTML != "" {
		if l.snapshots++; l.snapshots > mostSnapshots {
			e.HTML = ""
		}
	}
	events := l.trace.events
	isRestless := e.Type == "stirred" && len(events) > 8 && !slices.ContainsFunc(events[len(events)-8:], func(e event) bool { return e.Type != "stirred" })
	if len(events) >= mostEvents || l.trace.EventCount >= 2*workflow.MostSteps {
		l.gap("The demonstration was too long, and its end was not recorded. Teach it in parts.")
	} else if !isRestless {
		l.trace.events = append(l.trace.events, e)
	}
}

// keysOfText are those under which a trace has the page's own text.
var keysOfText = []string{
	"added", "removed", "listed", "noticed", "held", "around", "flags", "html", "near", "runs", "peers",
	"picked", "commands", "lists", "lines", "filled", "marked", "unmarked",
}

// hide takes secrets out of a text, given the key that it is under. A page may echo a password while
// it is half typed. Such parts, and short passwords, are ordinary words too, so they go only from the
// page's own text: elsewhere that would break an address or a label. The redactor learns the whole ones.
func (l *lesson) hide(redactor *policy.Redactor) func(key, text string) string {
	seen := slices.SortedFunc(maps.Keys(l.secrets), func(a, b string) int { return len(b) - len(a) })
	for i, secret := range seen {
		if !slices.ContainsFunc(seen[:i], func(longer string) bool { return strings.HasPrefix(longer, secret) }) {
			redactor.Learn(secret)
		}
	}
	return func(key, text string) string {
		text = redactor.Hide(text)
		for _, secret := range seen {
			if len(secret) >= 3 && slices.Contains(keysOfText, key) {
				text = strings.ReplaceAll(text, secret, "[hidden]")
			} else if len(secret) >= 3 {
				text = withoutParameter(text, secret)
			}
		}
		return text
	}
}

// withoutParameter hides a value that a form has put in an address, under whatever name.
func withoutParameter(text, value string) string {
	return strings.TrimSuffix(strings.ReplaceAll(text+"&", "="+url.QueryEscape(value)+"&", "=[hidden]&"), "&")
}

// clean is the trace so far, without its secrets.
func (l *lesson) clean() *trace {
	hide := l.hide(&l.observer.Policy.Redactor)
	return &trace{hideIn(l.trace.meta, hide), hideIn(l.trace.events, hide), hideIn(l.trace.requests, hide)}
}
