package workflow

import (
	"cmp"
	"encoding/json"
	"fmt"
	"html"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"architect-tool/daemon/internal/workflows/match"
	"architect-tool/engine"
	"architect-tool/engine/control"
)

// A page can show a new value and still send the old one, as when a widget has not told its hidden field.
// Or it changes a value as its field is left, to the most that it allows.

// Swap is a value of the demonstration's, and the run's own that belongs in its place.
type Swap struct {
	Variable   string
	shown, now string
	write      Write
	// field is the one that must have the run's, whatever it has instead.
	field string
}

// Swaps are what a step's writes must have otherwise than when they were shown.
func (w *Workflow) Swaps(step Step, values Values) (swaps []Swap) {
	writes := step.awaitedWrites()
	if len(step.Outcomes) > 0 {
		writes = append(writes, step.Outcomes[0].Writes...)
	}
	for _, write := range writes {
		for _, name := range placeholdersIn(strings.Join(write.Carries, " ")) {
			if v := w.Variable(name); v != nil && !isWanted(v.Example, values) {
				swaps = append(swaps, Swap{Variable: v.Name, shown: v.Example, now: values[v.Name], write: write})
			}
		}
		for _, field := range write.Verbatim {
			if v := w.Variable(cmp.Or(placeholdersIn(field.Held)...)); v != nil && len(match.Words(values[v.Name])) > 0 && !v.Secret {
				swaps = append(swaps, Swap{Variable: v.Name, now: values[v.Name], write: write, field: field.Name})
			}
		}
	}
	return swaps
}

// isWanted reports whether the run has a reason of its own to send a text.
func isWanted(text string, values Values) bool {
	for _, value := range values {
		if hasWords(value, text) {
			return true
		}
	}
	return len(match.Words(text)) == 0
}

// IsQuoted reports whether [Swap.MissedBy] gives the value itself.
func (s Swap) IsQuoted() bool { return s.field != "" }

// MissedBy says what a request from a page has in the place of the run's value, if it is that write, or gives "".
func (s Swap) MissedBy(request engine.Request, page string) string {
	if !s.write.IsLike(Data{}.WriteTo(request.Method, request.URL, page)) {
		return ""
	} else if s.field != "" {
		return s.changedIn(FieldsOf(request.RequestBody))
	}
	address, _ := url.Parse(request.URL)
	sent := cmp.Or(address, &url.URL{}).RequestURI() + "&" + request.RequestBody
	hasNew := func(reading string) bool { return hasWords(reading, s.now) }
	if CarriedBy(sent)(s.shown) && len(match.Words(s.now)) > 0 && !slices.ContainsFunc(readings(sent), hasNew) {
		return fmt.Sprintf("the old value of {{%s}}, from when the task was shown", s.Variable)
	}
	return ""
}

// changedIn lets a page spell the value in its own way. One that is empty may have gone to another field, as a tag does.
func (s Swap) changedIn(fields []Field) string {
	own := slices.DeleteFunc(fields, func(f Field) bool { return f.Name != s.field || f.Held == "" })
	letters := func(text string) string {
		return strings.Join(Without(match.Words(text), []string{"http", "https"}), "")
	}
	isText := IsTelling(s.now) && len(control.ParseMoment(s.now, nil)) == 0
	hasIt := func(f Field) bool {
		// A form in an older encoding cannot be read.
		return !utf8.ValidString(f.Held) || !isText && Writing(s.now)(f.Held) ||
			isText && strings.Contains(letters(html.UnescapeString(f.Held))+"|"+letters(f.Held), letters(s.now))
	}
	if len(own) == 0 || slices.ContainsFunc(own, hasIt) {
		return ""
	}
	return fmt.Sprintf("%.80q in the place of %.80q", own[0].Held, s.now)
}

// CarriedBy tells which values are in what a request sends, other than as the name of a field. A short one may be there by chance.
func CarriedBy(sent string) func(value string) bool {
	const shortest = 3
	var texts [][]string
	for _, reading := range readings(fieldNames.ReplaceAllString(sent, " ")) {
		texts = append(texts, match.Words(reading))
	}
	return func(value string) bool {
		sought := match.Words(value)
		return len(value) >= shortest && slices.ContainsFunc(texts, func(words []string) bool { return match.Count(words, sought) > 0 })
	}
}

func hasWords(text, part string) bool { return match.Count(match.Words(text), match.Words(part)) > 0 }

var (
	fieldNames     = regexp.MustCompile(`(^|[&? ])[^&?=\s"]+=|"[^"]*"\s*:|; name="[^"]*"`)
	jsonEscapes    = regexp.MustCompile(`(\\u[0-9a-fA-F]{4})+|\\[nrtbf"\\/]`)
	percentEscapes = regexp.MustCompile(`(%[0-9a-fA-F]{2})+|\+`)
	tags           = regexp.MustCompile(`</?[a-z][^<>]*>`)
)

// readings are what was sent, with and without each layer of escapes: a form's, JSON's, and markup's.
func readings(sent string) (all []string) {
	field := percentEscapes.ReplaceAllStringFunc(sent, func(escaped string) string {
		plain, _ := url.QueryUnescape(escaped) // The pattern has only valid ones.
		return plain
	})
	for _, encoded := range []string{sent, field} {
		text := jsonEscapes.ReplaceAllStringFunc(encoded, func(escaped string) (plain string) {
			_ = json.Unmarshal([]byte(`"`+escaped+`"`), &plain)
			return plain
		})
		all = append(all, encoded, text, html.UnescapeString(tags.ReplaceAllString(text, " ")))
	}
	return all
}

// Forgive lets a step's writes have another value than a variable's, such as an old one that was there by chance.
func (s *Step) Forgive(variable string) {
	if s.Awaits != nil {
		s.Awaits.forgive("{{" + variable + "}}")
	}
	for _, outcome := range s.Outcomes {
		for i := range outcome.Writes {
			outcome.Writes[i].forgive("{{" + variable + "}}")
		}
	}
}

func (w *Write) forgive(placeholder string) {
	w.Carries = Without(w.Carries, []string{placeholder})
	w.Verbatim = slices.DeleteFunc(w.Verbatim, func(f Field) bool { return f.Held == placeholder })
}
