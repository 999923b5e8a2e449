package workflow

import (
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"architect-tool/action"
	"architect-tool/daemon/internal/workflows/match"
)

var (
	placeholderPattern = regexp.MustCompile(`\{\{\s*([\p{L}\p{M}\p{N}_.-]+)\s*\}\}`)
	numberPattern      = regexp.MustCompile(`^(0|[1-9]\d{0,14})(\.\d+)?$`)
	originPattern      = regexp.MustCompile(`(?i)^https?://[^/?#\\]*`)
	wordingPattern     = regexp.MustCompile(`(?i)^\s*(text|label)\s*=`)
)

func placeholdersIn(text string) (names []string) {
	for _, found := range placeholderPattern.FindAllStringSubmatch(text, -1) {
		names = append(names, found[1])
	}
	return names
}

// syntax is the language of a parameter, in which a value must stay data.
type syntax int

const (
	plain syntax = iota
	address
	selector
	script
)

func syntaxOf(key string) syntax {
	switch action.Fold(key) {
	case "url":
		return address
	case "selector", "ref", "to", "css", "xpath", "waitfor", "waitselector", "waitforselector":
		return selector
	case "expr", "expression", "script", "code", "function":
		return script
	}
	return plain
}

// mapTexts copies decoded JSON with each string changed. change gets the key that it is under.
func mapTexts(value any, key string, change func(key, text string) string) any {
	switch value := value.(type) {
	case string:
		return change(key, value)
	case []any:
		copied := make([]any, len(value))
		for i, item := range value {
			copied[i] = mapTexts(item, key, change)
		}
		return copied
	case map[string]any:
		copied := make(map[string]any, len(value))
		for key, item := range value {
			copied[key] = mapTexts(item, key, change)
		}
		return copied
	}
	return value
}

// Values are one run's variables, by their declared names.
type Values map[string]string

// Get finds a value whatever the case, _ and - of its name.
func (v Values) Get(name string) (string, bool) {
	if value, exact := v[name]; exact {
		return value, true
	}
	for declared, value := range v {
		if action.Fold(declared) == action.Fold(name) {
			return value, true
		}
	}
	return "", false
}

// Text replaces the variables in plain text, once.
func (v Values) Text(template string) string { return v.fill(template, plain) }

// Address replaces the variables in an address.
func (v Values) Address(template string) string { return v.fill(template, address) }

// Params replaces the variables in a step's parameters, each in a way that keeps it data.
func (v Values) Params(params map[string]any) map[string]any {
	return mapTexts(params, "", func(key, text string) string { return v.fill(text, syntaxOf(key)) }).(map[string]any)
}

// Check replaces the variables in a check.
func (v Values) Check(check Check) Check {
	language := plain
	if strings.HasPrefix(check.Kind, "locator_") {
		language = selector
	}
	filled := v.fill(check.Value, language)
	check.Value, check.Of, check.Data = filled, v.Text(check.Of), filled != check.Value || check.Kind == "row_changes"
	return check
}

func (v Values) fill(template string, language syntax) string {
	var filled strings.Builder
	last := 0
	for _, at := range placeholderPattern.FindAllStringSubmatchIndex(template, -1) {
		if value, known := v.Get(template[at[2]:at[3]]); known {
			filled.WriteString(template[last:at[0]] + escape(value, template[:at[0]], language))
			last = at[1]
		}
	}
	return filled.String() + template[last:]
}

// escape spells a value so that, after the text before it, it means only itself.
func escape(value, before string, language syntax) string {
	each := func(spell func(rune) string) (spelled string) {
		for _, r := range value {
			if unicode.IsLetter(r) || unicode.IsDigit(r) {
				spelled += string(r)
			} else {
				spelled += spell(r)
			}
		}
		return spelled
	}
	quote := openQuote(before)
	switch {
	case language == script:
		spelled := each(func(r rune) (units string) {
			for _, unit := range utf16.Encode([]rune{r}) {
				units += fmt.Sprintf(`\u%04x`, unit)
			}
			return units
		})
		if quote == 0 && numberPattern.MatchString(value) {
			return value
		} else if quote == 0 {
			return `"` + spelled + `"`
		}
		return spelled
	case language == plain || strings.TrimSpace(before) == "":
		return value // A whole address or selector was asked for.
	case language == address:
		return strings.ReplaceAll(url.QueryEscape(value), "+", "%20")
	case strings.HasPrefix(strings.TrimPrefix(strings.TrimLeft(before, "(. "), "xpath="), "/"):
		// XPath has no escapes, so a value with the quote in it makes the selector invalid instead.
		return strings.ReplaceAll(value, string(quote), string(quote)+"\x00")
	case quote != 0:
		return strings.NewReplacer(`\`, `\\`, string(quote), `\`+string(quote)).Replace(value)
	case wordingPattern.MatchString(before):
		return value
	}
	return each(func(r rune) string { return `\` + string(r) })
}

// openQuote is the quotation mark that a text leaves open, or 0.
func openQuote(text string) (open rune) {
	escaped := false
	for _, r := range text {
		switch {
		case escaped:
			escaped = false
		case r == '\\':
			escaped = true
		case r == open:
			open = 0
		case open == 0 && strings.ContainsRune("\"'`", r):
			open = r
		}
	}
	return open
}

// With is the step with values for its variables, to be put into words.
func (s Step) With(values Values) Step {
	s.Params = mapTexts(s.Params, "", func(_, text string) string { return values.Text(text) }).(map[string]any)
	for _, target := range []**match.Target{&s.Target, &s.To} {
		if *target != nil {
			*target = new((*target).Fill(values.Text))
		}
	}
	return s
}

// Placeholders are the names in a step's own parameters: variables, and secret.NAME.
func (s Step) Placeholders() (names []string) {
	mapTexts(s.Params, "", func(_, text string) string {
		names = append(names, placeholdersIn(text)...)
		return text
	})
	return names
}

// Resolve checks what a run was given against the variables. stored names the stored secret that
// stands in for a secret variable, or gives "".
func (w *Workflow) Resolve(given map[string]any, stored func(name string) string) (Values, error) {
	values := Values{}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		variable := w.Variable(key)
		if variable == nil {
			return nil, action.Errorf(action.BadRequest, "%s has no variable %.64q. Nothing was run.", w.Name, key).WithHint("%s", w.usage())
		}
		switch value := given[key].(type) {
		case nil:
		case map[string]any, []any:
			return nil, action.Errorf(action.BadRequest, "The variable %s must be text. Nothing was run.", variable.Name).WithHint("%s", w.usage())
		default:
			values[variable.Name] = fmt.Sprint(value)
		}
	}
	var missing []string
	hint := ""
	for _, variable := range w.Variables {
		switch _, has := values[variable.Name]; {
		case has || variable.Secret && stored(variable.Name) != "":
		case variable.Default != nil:
			values[variable.Name] = *variable.Default
		case variable.Secret:
			hint += fmt.Sprintf(" The person can keep %s with `architect-tool secret set %[1]s`.", variable.Name)
			fallthrough
		default:
			missing = append(missing, variable.Name)
		}
	}
	if missing != nil {
		return nil, action.Errorf(action.BadRequest, "%s needs a value for %s. Nothing was run.", w.Name, strings.Join(missing, ", ")).WithHint("%s%s", w.usage(), hint)
	}
	return values, nil
}

func (w *Workflow) usage() string {
	if len(w.Variables) == 0 {
		return "It takes no vars."
	}
	names := make([]string, len(w.Variables))
	for i, variable := range w.Variables {
		names[i] = variable.Name
	}
	return "Its vars are: " + strings.Join(names, ", ") + "."
}

// MoveTo replaces the scheme, host and port of the workflow's start, wherever its steps have them.
func (w *Workflow) MoveTo(origin string) error {
	from, to := originPattern.FindString(w.Start()), originPattern.FindString(origin)
	if parsed, err := url.Parse(to); err != nil || parsed.Hostname() == "" || strings.TrimSuffix(origin, "/") != to {
		return action.Errorf(action.BadRequest, "origin is a scheme, a host and perhaps a port, and nothing more.").WithHint("Give one such as https://staging.example.com.")
	}
	if from == "" {
		return action.Errorf(action.BadRequest, "%s starts at no fixed site, so there is no origin to replace.", w.Name).WithHint("Leave origin out.")
	}
	move := func(key, text string) string {
		if syntaxOf(key) == address && strings.EqualFold(originPattern.FindString(text), from) {
			return to + text[len(from):]
		}
		return text
	}
	for i, step := range w.Steps {
		w.Steps[i].Params = mapTexts(step.Params, "", move).(map[string]any)
		for j, check := range step.Expect {
			step.Expect[j].Value = move("url", check.Value)
		}
		for j, outcome := range step.Outcomes {
			if shown := outcome.Landing; shown != nil {
				step.Outcomes[j].Landing = &Landing{List: move("url", shown.List), Form: move("url", shown.Form)}
			}
		}
	}
	return nil
}
