//go:build soak && unix

package apps

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"unicode"

	"architect-tool/action"
	"architect-tool/engine/outline"
	"architect-tool/test/kit"
)

// What a walk counts. Each kind of check has a count of those made, and one of those that failed.
const (
	steps, crashes           = "steps", "crashes"
	presses, stale, unusable = "presses", "stale fresh refs", "refused presses"
	controls, missedControls = "controls in view", "missed controls"
	texts, missedTexts       = "texts in view", "missed texts"
	news, missedNews         = "new texts", "missed news"
	sets, uncovered          = "sets", "set after Escape"
	outrun                   = "refs of a page that had left"
)

const (
	stepsPerVisit = 10
	// wholeReply is a budget at which no reply is cut.
	wholeReply = 60_000
)

// ends fits what would end the walk's session, or the app.
var ends = regexp.MustCompile(`(?i)log ?(out|off)|sign ?out|shut ?down|password|language|\bdrop\b|site address|wordpress address`)

func number(variable string, usual int) int {
	given, _ := strconv.Atoi(os.Getenv(variable))
	return cmp.Or(given, usual)
}

// TestWalk presses and sets things at random, in each app and gallery, and has a witness check each step.
// STEPS is how many for each app, SEED picks the walk, and APPS and GALLERIES choose where.
func TestWalk(t *testing.T) {
	for _, app := range chosenApps() {
		t.Run(app.Name, func(t *testing.T) { walk(t, app.Start, number("STEPS", 400)) })
	}
	for _, name := range slices.DeleteFunc(slices.Clone(Galleries), func(name string) bool { return !chosen("GALLERIES", name) }) {
		start := func(t testing.TB) Site {
			url := Gallery(t, name)
			return Site{URL: url, Pages: []string{url}, SignIn: func(kit.Caller) {}}
		}
		t.Run(name, func(t *testing.T) { walk(t, start, number("STEPS", 400)/2) })
	}
}

type walker struct {
	kit.Caller
	*witness
	random *rand.Rand
	counts tally
	// told keeps a fault that is met again from being logged again.
	told map[string]bool
	url  string
	// born tells the document that was read from a later one.
	born float64
	// cases are a gallery's, which know what their controls take.
	cases []widgetCase
}

func walk(t *testing.T, start func(testing.TB) Site, length int) {
	t.Parallel()
	site := start(t)
	w := &walker{random: rand.New(rand.NewPCG(uint64(number("SEED", 1)), 0)), counts: tally{}, told: map[string]bool{}}
	w.witness, w.Caller = newWitness(t)
	site.SignIn(w.Caller)
	defer w.sumUp(t)
	for visits := 0; w.counts[steps] < length && visits < length; visits++ {
		visit(w.Caller, site.Pages[visits%len(site.Pages)])
		if w.closeOthers(); visits == 0 {
			w.cases = casesOn(w.Caller)
		}
		for n := 0; n < stepsPerVisit && w.step(site.URL, n == 0); n++ {
			w.counts[steps]++
		}
	}
}

func (w *walker) sumUp(t *testing.T) {
	var parts []string
	for _, kind := range []string{steps, crashes, presses, stale, outrun, unusable, sets, right, uncovered, refused,
		falseSuccess, falseRefusal, controls, missedControls, texts, missedTexts, news, missedNews} {
		parts = append(parts, fmt.Sprintf("%s %d", strings.ToLower(kind), w.counts[kind]))
	}
	t.Log(t.Name()+": in all:", strings.Join(parts, ", "))
	if w.counts[crashes]+w.counts[stale]+w.counts[falseSuccess] > 0 || w.counts[steps] == 0 {
		t.Error("want no crash, no stale fresh ref and no false success")
	}
}

func (w *walker) closeOthers() {
	type tab struct {
		ID      string
		Current bool
	}
	for _, one := range kit.Result[struct{ Tabs []tab }](w.Do("tabs", nil)).Tabs {
		if !one.Current {
			w.Try("tabs", P{"op": "close", "tab": one.ID})
		}
	}
}

func (w *walker) fault(kind, format string, args ...any) {
	what := strings.Join(strings.Fields(fmt.Sprintf(format, args...)), " ")
	if w.counts[kind]++; !w.told[kind+what] {
		w.told[kind+what] = true
		w.T.Logf("%s: %s: %.300s (step %d, %s)", w.T.Name(), kind, what, w.counts[steps], w.url)
	}
}

func (w *walker) try(name string, params P) kit.Reply {
	params["max_tokens"] = wholeReply
	reply := w.Try(name, params)
	if reply.Error != nil && slices.Contains([]action.Code{action.Internal, action.Timeout, action.BrowserUnavailable}, reply.Error.Code) {
		w.fault(crashes, "%s %v: %s", name, params, reply.Text)
	}
	return reply
}

// step reads the page, checks that, and uses one of its refs. It is false where the walk cannot go on.
func (w *walker) step(origin string, isFirst bool) bool {
	w.Try("handle_dialog", P{"accept": false})
	earlier, _ := see[[]string](w.witness, "texts", nil)
	w.born = w.page().Born
	reply := w.try("read_page", P{})
	if reply.Error != nil {
		return false
	}
	page := kit.Result[outline.Report](reply)
	if w.url = page.URL; isFirst {
		w.follow(page.URL)
	}
	seen, err := see[[]string](w.witness, "texts", nil)
	if err != nil || !strings.HasPrefix(page.URL, strings.TrimSuffix(origin, "/")) {
		return false
	}
	// A page that is still changing cannot be held against its outline.
	if slices.Equal(earlier, seen) {
		w.checkOutline(reply.Text, seen)
	}
	front, _, _ := strings.Cut(page.Content, "[behind the dialog]")
	usable := slices.DeleteFunc(page.Elements, func(e outline.Element) bool {
		isControl := e.Role == "clickable" || slices.Contains(controlRoles, e.Role)
		return !isControl || !strings.Contains(front, e.Ref+" ") || strings.Contains(e.State, "disabled") || ends.MatchString(e.Name)
	})
	if len(usable) == 0 {
		return false
	}
	fields := slices.DeleteFunc(slices.Clone(usable), func(e outline.Element) bool { return w.valueFor(e) == "" })
	switch isSet := w.random.IntN(5) < 2; {
	case isSet && len(w.cases) > 0:
		w.setWidget(w.cases[w.random.IntN(len(w.cases))])
	case isSet && len(fields) > 0:
		w.set(fields[w.random.IntN(len(fields))])
	default:
		w.press(usable[w.random.IntN(len(usable))], reply.Text+strings.Join(seen, " "))
	}
	return true
}

// compared is a text without what an outline may write otherwise.
func compared(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, strings.NewReplacer(`\n`, "", `\t`, "").Replace(text))
}

func start(text string) string { return fmt.Sprintf("%.30s", compared(text)) }

func (w *walker) checkOutline(text string, seen []string) {
	all := compared(text)
	for _, piece := range seen {
		if w.counts[texts]++; !strings.Contains(all, start(piece)) {
			w.fault(missedTexts, "%q", piece)
		}
	}
	listed := sync.OnceValue(func() []outline.Element { return kit.Result[outline.Report](w.try("inspect", P{})).Elements })
	for _, node := range w.controls() {
		w.counts[controls]++
		if node.Name.Value != "" && strings.Contains(all, start(node.Name.Value)) {
			continue
		}
		box := w.boxOf(node)
		isThere := func(e outline.Element) bool {
			return math.Abs(float64(e.Bounds[0])-box[0]) < 2 && math.Abs(float64(e.Bounds[1])-box[1]) < 2
		}
		if box != nil && !slices.ContainsFunc(listed(), isThere) {
			w.fault(missedControls, "%s %q", node.Role.Value, node.Name.Value)
		}
	}
}

type shownPage struct {
	Born float64
	URL  string
}

func (w *walker) page() shownPage {
	page, _ := see[shownPage](w.witness, "page", nil)
	return page
}

// noteStale counts a refused ref. If the tab has gone to another document by itself since it was read, refusing is right.
func (w *walker) noteStale(e outline.Element, reply kit.Reply) {
	kind := stale
	if now := w.page(); now.URL != "" && now.URL != w.url && now.Born != w.born {
		kind = outrun
	}
	w.fault(kind, "%s %q: %s", e.Role, e.Name, reply.Text)
}

// press clicks a fresh ref. known is all that the page said before.
func (w *walker) press(e outline.Element, known string) {
	w.counts[presses]++
	reply := w.try("click", P{"selector": e.Ref})
	switch code := cmp.Or(reply.Error, &action.Error{}).Code; {
	case code == action.RefStale:
		w.noteStale(e, reply)
	case code != "":
		w.fault(unusable, "%s %q: %s", e.Role, e.Name, reply.Text)
	}
	if reply.Error != nil || strings.Contains(reply.Text, "handle_dialog") || strings.Contains(reply.Text, "Still pending") {
		return
	}
	seen, _ := see[[]string](w.witness, "texts", nil)
	told, before := compared(reply.Text), compared(known)
	fresh := slices.DeleteFunc(seen, func(piece string) bool { return strings.Contains(before, start(piece)) })
	w.counts[news] += len(fresh)
	for _, piece := range slices.DeleteFunc(fresh, func(piece string) bool { return strings.Contains(told, start(piece)) }) {
		w.fault(missedNews, "%q after %s %q", piece, e.Role, e.Name)
	}
}

var (
	optionLabel = regexp.MustCompile(`"((?:[^"\\…]|\\.)+)"[,\]]`)
	examples    = map[string]string{
		"email": "ada@example.com", "url": "https://example.com/a", "tel": "2025550143", "date": "2026-03-14", "time": "14:30",
		"datetime-local": "2026-03-14T14:30", "month": "2026-03", "color": "#3366cc",
	}
)

// valueFor is a valid value for a control, if the outline shows what that would be. Lists of a page's own are the galleries' job.
func (w *walker) valueFor(e outline.Element) string {
	kind, _, _ := strings.Cut(e.State, " ")
	_, options, _ := strings.Cut(e.State, "options=")
	labels := optionLabel.FindAllStringSubmatch(options, -1)
	switch {
	case strings.Contains(e.State, "readonly") || strings.Contains(e.State, "hidden") || kind == "password" || kind == "file":
		return ""
	case len(labels) > 0:
		label, _ := strconv.Unquote(`"` + labels[w.random.IntN(len(labels))][1] + `"`)
		return label
	case e.Role == "checkbox" || e.Role == "switch":
		return strconv.FormatBool(!strings.Contains(e.State, "checked"))
	case e.Role == "radio":
		return "true"
	case e.Role == "spinbutton":
		return strconv.Itoa(2 + w.random.IntN(8))
	case e.Role != "textbox" && e.Role != "searchbox":
		return ""
	case kind == "code":
		return fmt.Sprintf("if (a) {\n    b(%d);\n}", w.random.IntN(99))
	}
	return cmp.Or(examples[kind], strconv.Itoa(10+w.random.IntN(89)))
}

// set gives a control a value, and has the witness say what it would send.
func (w *walker) set(e outline.Element) {
	w.counts[sets]++
	value := w.valueFor(e)
	fill := P{"fields": []P{{"selector": e.Ref, "value": value}}}
	parts := w.parts(value)
	reply := w.try("fill_form", fill)
	// The walk opens menus, and an agent that is told of one closes it.
	if strings.Contains(reply.Text, "is covered by") {
		w.try("press_key", P{"key": "Escape"})
		if again := w.try("fill_form", fill); again.Error == nil {
			reply = again
			w.counts[uncovered]++
		}
	}
	if reply.Error != nil && reply.Error.Code == action.RefStale {
		w.noteStale(e, reply)
	}
	var sent *string
	if now := w.try("query", P{"selector": e.Ref}); now.Error == nil {
		for _, match := range kit.Result[struct{ Matches []outline.Element }](now).Matches {
			sent, _ = see[*string](w.witness, "sent", match.Bounds)
		}
	}
	holds := sent != nil && strings.Join(strings.Fields(*sent), " ") == strings.Join(strings.Fields(value), " ")
	// A menu of commands keeps nothing. It has worked if the page has gained a field, or a part of that name.
	holds = holds || strings.Contains(reply.Text, "acted on the choice") && w.parts(value) > parts
	switch what := fmt.Sprintf("%s %q to %q", e.Role, e.Name, value); {
	case reply.Error == nil && (sent == nil || holds || strings.Contains(reply.Text, "reformatted")):
		w.counts[right]++
	case reply.Error == nil:
		w.fault(falseSuccess, "%s sends %q: %s", what, *sent, reply.Text)
	case holds && reply.Error.Code == action.ValueRejected:
		w.fault(falseRefusal, "%s: %s", what, reply.Text)
	default:
		w.fault(refused, "%s: %s", what, reply.Text)
	}
}

func (w *walker) parts(text string) int {
	count, _ := see[int](w.witness, "parts", text)
	return count
}

// setWidget gives one of a gallery's controls one of its values, once Escape has closed what the walk had opened.
func (w *walker) setWidget(widget widgetCase) {
	w.counts[sets]++
	w.try("press_key", P{"key": "Escape"})
	if outcome, detail := fillWidget(w.Caller, widget.Name, widget.Tries[w.random.IntN(len(widget.Tries))]); outcome == right {
		w.counts[right]++
	} else {
		w.fault(outcome, "%s: %s", widget.Name, detail)
	}
}
