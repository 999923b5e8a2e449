package workflow

import (
	"encoding/json"
	"html"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"architect-tool/daemon/internal/workflows/match"
	"architect-tool/engine"
)

// A page can show a new value and still send the old one, as when a widget has not told its hidden field.

// Swap is a value of the demonstration's, and the run's own that belongs in its place.
type Swap struct {
	Variable   string
	shown, now string
	write      Write
}

// Swaps are what a step's writes must have otherwise than when they were shown.
func (w *Workflow) Swaps(step Step, values Values) (swaps []Swap) {
	for _, outcome := range step.Outcomes[:min(1, len(step.Outcomes))] {
		for _, write := range outcome.Writes {
			for _, name := range placeholdersIn(strings.Join(write.Carries, " ")) {
				if v := w.Variable(name); v != nil && !isWanted(v.Example, values) {
					swaps = append(swaps, Swap{v.Name, v.Example, values[v.Name], write})
				}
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

// IsMissedBy reports whether a request from a page is that write, with the old value and without the new one.
func (s Swap) IsMissedBy(request engine.Request, page string) bool {
	if !s.write.IsLike(Data{}.WriteTo(request.Method, request.URL, page)) {
		return false
	}
	sent := readings(request.URL + " " + request.RequestBody)
	has := func(value string) bool {
		return slices.ContainsFunc(sent, func(reading string) bool { return hasWords(reading, value) })
	}
	return has(s.shown) && len(match.Words(s.now)) > 0 && !has(s.now)
}

func hasWords(text, part string) bool { return match.Count(match.Words(text), match.Words(part)) > 0 }

var (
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
