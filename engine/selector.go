package engine

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	mostSelector = 4000
	selectorHint = `Use a ref such as @e12, CSS, //xpath, text=…, label=… or role=button[name="Save"].`
)

// Selector says which element is meant.
type Selector struct {
	// Kind is ref, css, xpath, text, label or role.
	Kind   string            `json:"kind"`
	Value  string            `json:"value"`
	Name   *string           `json:"name,omitempty"`
	Exact  bool              `json:"exact,omitempty"`
	States map[string]string `json:"states,omitempty"`
	// Rows are texts that the element's row must show whole, and RowWords those that may be some words of a longer one.
	Rows     []string `json:"rows,omitempty"`
	RowWords []string `json:"rowWords,omitempty"`

	ref    int
	source string
}

var (
	// A whole line of the outline, pasted back, means its ref.
	refPattern       = regexp.MustCompile(`^(?:@e(\d{1,12})(?:\s+[a-z]+ ".*)?|(?:ref=)?e(\d{1,12}))$`)
	enginePattern    = regexp.MustCompile(`(?is)^(css|xpath|text|label|role)\s*=\s*(.*)$`)
	rolePattern      = regexp.MustCompile(`^[A-Za-z]+`)
	conditionPattern = regexp.MustCompile(`(?s)^\s*\[\s*([A-Za-z]+)\s*(?:=\s*("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[^\]"'][^\]]*?)\s*([is])?)?\s*\]`)
	// What another tool would take, and here would only fail to match.
	foreignPattern = regexp.MustCompile(`\s>>\s|:(has-text|text|text-is)\(|:visible\b|^getBy\w+|^placeholder=`)
	quotedPattern  = regexp.MustCompile(`(?s)"(?:[^"\\]|\\.)*"`)
	escapePattern  = regexp.MustCompile(`(?s)\\(.)`)
	roleStates     = []string{"checked", "disabled", "expanded", "pressed", "selected", "level"}
)

// ParseSelector reads a selector. Whether CSS and XPath are valid is for the page to say.
func ParseSelector(text string) (Selector, error) {
	text = strings.TrimSpace(text)
	selector := Selector{Kind: "css", Value: text, source: text}
	if len(text) > mostSelector {
		return selector, fail(BadRequest, selectorHint, "The selector is longer than %d characters.", mostSelector)
	}
	if found := refPattern.FindStringSubmatch(text); found != nil {
		selector.ref, _ = strconv.Atoi(found[1] + found[2])
		selector.Kind, selector.source = "ref", refText(selector.ref)
		return selector, nil
	}
	if foreign := foreignPattern.FindString(quotedPattern.ReplaceAllString(text, `""`)); foreign != "" {
		return selector, fail(BadRequest, `For a control in a certain row, write role=button[name="Edit"][row="Weight"]. `+selectorHint,
			"Selectors here have no %q.", strings.TrimSpace(foreign))
	}
	if found := enginePattern.FindStringSubmatch(text); found != nil {
		selector.Kind, selector.Value = strings.ToLower(found[1]), found[2]
	} else if path := strings.TrimLeft(text, "(."); strings.HasPrefix(path, "/") {
		selector.Kind = "xpath"
	} else if strings.HasPrefix(text, "@") {
		return selector, fail(BadRequest, selectorHint, "A ref is @e and a number.")
	}
	switch selector.Kind {
	case "text", "label":
		selector.Value, selector.Exact = unquote(selector.Value)
	case "role":
		return selector, selector.parseRole()
	}
	if strings.TrimSpace(selector.Value) == "" {
		return selector, fail(BadRequest, selectorHint, "The selector is empty.")
	}
	return selector, nil
}

func (s *Selector) parseRole() error {
	role := rolePattern.FindString(s.Value)
	rest := s.Value[len(role):]
	s.Value, s.States = strings.ToLower(role), map[string]string{}
	for rest != "" || role == "" {
		found := conditionPattern.FindStringSubmatch(rest)
		if found == nil || role == "" {
			return fail(BadRequest, `Write it like role=button[name="Save"].`, "The role selector cannot be read.")
		}
		rest = rest[len(found[0]):]
		value, quoted := unquote(found[2])
		if !quoted {
			value += found[3]
		}
		switch key := strings.ToLower(found[1]); {
		case key == "name":
			// A quoted name is whole: "Save" must never press "Save and send". The flag i allows a part.
			s.Name, s.Exact = &value, quoted && found[3] != "i"
		case key == "row" && strings.TrimSpace(value) == "":
			return fail(BadRequest, `Write it like role=button[name="Edit"][row="Weight"].`, "The selector's row is empty.")
		case key == "row" && quoted && found[3] != "i":
			s.Rows = append(s.Rows, value)
		case key == "row":
			s.RowWords = append(s.RowWords, value)
		case !slices.Contains(roleStates, key):
			return fail(BadRequest, "It takes name, row, "+strings.Join(roleStates, ", ")+".", "A role selector has no condition %q.", key)
		case value == "":
			s.States[key] = "true"
		default:
			s.States[key] = value
		}
	}
	return nil
}

func unquote(text string) (inner string, quoted bool) {
	if len(text) < 2 || text[0] != text[len(text)-1] || text[0] != '"' && text[0] != '\'' {
		return text, false
	}
	return escapePattern.ReplaceAllString(text[1:len(text)-1], "$1"), true
}

// IsRef reports whether the selector is a ref, which means nothing beyond one page.
func (s Selector) IsRef() bool { return s.Kind == "ref" }

func (s Selector) String() string { return clip(s.source, 120) }
