package workflow

import (
	"encoding/json"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// A site may say back a field that nobody touched, whose default differs from day to day: "Assigned to Ada".

// Field is one of a request's.
type Field struct {
	Name string `json:"name"`
	Held string `json:"held"`
}

// worded is its value as a wording has it, between spaces.
func (f Field) worded() string { return spaced(f.Held) }

func spaced(text string) string { return " " + strings.Join(wordsIn(text), " ") + " " }

const longestField = 80

var partPattern = regexp.MustCompile(`; name="([^"]*)"\r\n\r\n([^\r]*)`)

// FieldsOf are those of a form, or the outermost of some JSON.
func FieldsOf(body string) (fields []Field) {
	var object map[string]any
	if parts := partPattern.FindAllStringSubmatch(body, -1); parts != nil {
		for _, part := range parts {
			fields = append(fields, Field{part[1], part[2]})
		}
	} else if json.Unmarshal([]byte(body), &object) == nil {
		for name, value := range object {
			switch value := value.(type) {
			case string:
				fields = append(fields, Field{name, value})
			case float64:
				fields = append(fields, Field{name, strconv.FormatFloat(value, 'f', -1, 64)})
			}
		}
	} else {
		form, _ := url.ParseQuery(body) // What can be read is enough.
		for name, values := range form {
			for _, value := range values {
				fields = append(fields, Field{name, value})
			}
		}
	}
	slices.SortStableFunc(fields, func(a, b Field) int { return strings.Compare(a.Name, b.Name) })
	return fields
}

// NamesIn are those of a request's fields whose values could be names.
func NamesIn(body string) []Field {
	return slices.DeleteFunc(FieldsOf(body), func(f Field) bool {
		return len(f.Held) > longestField || len(wordsIn(f.Held)) > longName || !strings.ContainsFunc(f.Held, unicode.IsLetter)
	})
}

// Echoed are those of some fields whose values some lines have among other words.
func Echoed(fields []Field, lines []string) []Field {
	if len(fields) == 0 {
		return nil
	}
	var worded []string
	for _, line := range lines[:min(len(lines), 5*mostSaid)] {
		worded = append(worded, spaced(line))
	}
	return slices.DeleteFunc(slices.Clone(fields), func(field Field) bool {
		value := field.worded()
		return !slices.ContainsFunc(worded, func(line string) bool { return line != value && strings.Contains(line, value) })
	})
}

// Echoing is the outcome as it would be worded, had its write been sent with other fields.
func (o Outcome) Echoing(sent []Field) Outcome {
	var changes []string
	for _, shown := range o.Echoes {
		if at := slices.IndexFunc(sent, func(field Field) bool { return field.Name == shown.Name }); at >= 0 && sent[at] != shown {
			changes = append(changes, shown.worded(), sent[at].worded())
		}
	}
	replacer := strings.NewReplacer(changes...)
	o.Says = slices.Clone(o.Says)
	for i, wording := range o.Says {
		o.Says[i] = strings.TrimSpace(replacer.Replace(" " + wording + " "))
	}
	return o
}
