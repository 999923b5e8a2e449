//go:build soak && unix

package apps

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"architect-tool/test/kit"
)

// What came of a try. The library's own model is the judge.
const (
	right        = "RIGHT"
	refused      = "REFUSED"
	falseSuccess = "FALSE SUCCESS"
	falseRefusal = "FALSE REFUSAL"
)

type widgetCase struct {
	Name  string
	Tries []widgetTry
}

type widgetTry struct {
	Value any
	Want  string
}

// tally counts tries by what came of them.
type tally map[string]int

func (n tally) total() int { return n[right] + n[refused] + n[falseSuccess] + n[falseRefusal] }

func (n tally) String() string {
	return fmt.Sprintf("%d of %d right, %d refused, %d false successes, %d false refusals",
		n[right], n.total(), n[refused], n[falseSuccess], n[falseRefusal])
}

// TestWidgets fills each control of each gallery with one fill_form. GALLERIES and CASES choose some.
func TestWidgets(t *testing.T) {
	all := tally{}
	for _, name := range Galleries {
		if chosen("GALLERIES", name) {
			t.Run(name, func(t *testing.T) { tryGallery(t, name, all) })
		}
	}
	t.Log("overall:", all)
	if all.total() == 0 || all[falseSuccess] > 0 || all[right]*100 < all.total()*98 {
		t.Error("want at least 98% right, and no false success")
	}
}

func tryGallery(t *testing.T, name string, all tally) {
	url, c, counts := Gallery(t, name), newCaller(t), tally{}
	cases := openCases(c, url)
	picture(c, name, true)
	for _, widget := range cases {
		if !chosen("CASES", widget.Name) {
			continue
		}
		openCases(c, url+"?only="+widget.Name)
		for i, try := range widget.Tries {
			outcome, detail := fillWidget(c, widget.Name, try)
			counts[outcome]++
			all[outcome]++
			if outcome != right {
				t.Logf("%s %s/%s try %d: %s", outcome, name, widget.Name, i+1, detail)
			}
		}
	}
	t.Logf("%s: %s", name, counts)
}

func openCases(c kit.Caller, url string) []widgetCase {
	c.Go(url)
	return casesOn(c)
}

// casesOn are those of a gallery. An app has none.
func casesOn(c kit.Caller) []widgetCase {
	return evaluate[[]widgetCase](c, `async () => {
		await window.drawn;
		return window.drawn ? cases.map(({ name, tries }) => ({ name, tries })) : [];
	}`)
}

func evaluate[T any](c kit.Caller, expr string) T {
	c.T.Helper()
	return kit.Result[struct{ Value T }](c.Do("evaluate", P{"expr": expr})).Value
}

func fillWidget(c kit.Caller, name string, try widgetTry) (outcome, detail string) {
	model := fmt.Sprintf("cases.find(({ name }) => name === %q).read()", name)
	before := evaluate[string](c, model)
	selector, target := control(name, before, c.Try("read_page", P{"selector": "#" + name}).Text)
	reply := c.Try("fill_form", P{"fields": []P{{"selector": selector, "value": try.Value}}})
	got := evaluate[string](c, model)
	detail = fmt.Sprintf("%s, want %q, model %q", target, try.Want, got)
	switch ok, holds := reply.Error == nil, got == try.Want; {
	case ok && holds:
		outcome = right
	case ok:
		outcome = falseSuccess
	case holds:
		outcome = falseRefusal
	case got == before:
		outcome, detail = refused, detail+" (unchanged)"
	default:
		outcome, detail = refused, detail+fmt.Sprintf(" (CHANGED from %q)", before)
	}
	return outcome, fmt.Sprintf("%s: %.200s", detail, strings.Join(strings.Fields(reply.Text), " "))
}

var (
	// severalParts fits the names of the cases whose value is spread over several controls.
	severalParts = regexp.MustCompile(`radio|segmented|toggle-buttons|-group|-range|one-time-code|-inline`)
	fieldLine    = regexp.MustCompile(`(@e\d+) (textbox|searchbox|combobox|checkbox|switch|radio|slider|spinbutton|listbox)\b`)
	buttonLine   = regexp.MustCompile(`(@e\d+) (clickable|button)\b`)
)

// control picks from a section's outline what an agent would, and says what that is.
func control(name, value, outline string) (selector, role string) {
	fields := fieldLine.FindAllStringSubmatch(outline, -1)
	// A rating may be a row of radios, and a date a row of spinners.
	split := len(fields) > 1 && slices.Contains([]string{"radio", "spinbutton"}, fields[0][2])
	if split || severalParts.MatchString(name) {
		return "#" + name, "section"
	}
	lines := []*regexp.Regexp{fieldLine, buttonLine}
	if strings.HasPrefix(name, "grid-") { // A cell is known by the value that it shows.
		lines = slices.Insert(lines, 0, regexp.MustCompile(`(@e\d+) (\w+) "`+regexp.QuoteMeta(value)+`"`))
	}
	for _, line := range lines {
		if found := line.FindStringSubmatch(outline); found != nil {
			return found[1], found[2]
		}
	}
	return "#" + name, "section (no control in its outline)"
}
