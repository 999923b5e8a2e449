package export

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"architect-tool/daemon/internal/workflows/match"
	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/engine"
)

func lazily(source string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(source) })
}

var (
	identifier  = lazily(`^[A-Za-z_]\w*$`)
	placeholder = lazily(`\{\{\s*([\p{L}\p{M}\p{N}_.-]+)\s*\}\}`)
	// ariaRole fits those of the outline's roles that Playwright knows too.
	ariaRole = lazily(`^(button|link|textbox|searchbox|combobox|listbox|option|checkbox|radio|switch|slider|spinbutton|tab|treeitem|` +
		`menuitem\w*|heading|img|cell|gridcell|row|dialog|document)$`)
)

// literal is a text as JavaScript. Nothing in it can end the string.
func literal(text string) string {
	return "'" + strings.NewReplacer(`\`, `\\`, `'`, `\'`, "\n", `\n`, "\r", `\r`, "\u2028", `\u2028`, "\u2029", `\u2029`).Replace(text) + "'"
}

func member(name string) string {
	if identifier().MatchString(name) {
		return "values." + name
	}
	return "values[" + literal(name) + "]"
}

// joined is an expression for a text with variables. spell is the format of each, and gets its place in the text.
func (s *script) joined(template string, spell func(value string, at int) string) string {
	var parts []string
	last := 0
	for _, at := range placeholder().FindAllStringSubmatchIndex(template, -1) {
		name := template[at[2]:at[3]]
		value := member(cmp.Or(s.flow.Variable(name), &workflow.Variable{Name: name}).Name)
		if workflow.IsStoredSecret(name) {
			value = "secret(" + literal(environmentName(strings.TrimPrefix(name, "secret."))) + ")"
		}
		parts, last = append(parts, literal(template[last:at[0]]), spell(value, at[0])), at[1]
	}
	parts = slices.DeleteFunc(append(parts, literal(template[last:])), func(part string) bool { return part == "''" })
	if len(parts) > 1 {
		return "(" + strings.Join(parts, " + ") + ")"
	}
	return cmp.Or(strings.Join(parts, ""), "''")
}

func (s *script) text(template string) string {
	return s.joined(template, func(value string, _ int) string { return value })
}

// value is a parameter, which may be a list.
func (s *script) value(given any) string {
	list, isList := given.([]any)
	if !isList {
		return s.text(fmt.Sprint(given))
	}
	items := make([]string, len(list))
	for i, item := range list {
		items[i] = s.value(item)
	}
	return "[" + strings.Join(items, ", ") + "]"
}

func (s *script) address(template string) string {
	path, isOnSite := strings.CutPrefix(template, s.origin)
	isOnSite = isOnSite && s.origin != "" && (path == "" || strings.ContainsAny(path[:1], "/?#"))
	if !isOnSite {
		path = template
	}
	written := s.joined(path, func(value string, at int) string {
		if at == 0 && !isOnSite {
			return value
		}
		return "encodeURIComponent(" + value + ")"
	})
	if isOnSite {
		return "site + " + written
	}
	return written
}

// element is the locator of what a step acts on.
func (s *script) element(step workflow.Step) string {
	switch t := step.Target; {
	case t != nil && (t.Looks.Framed || t.Frame != ""):
		return "(await inFrame(" + s.page + ", (frame) => " + s.target("frame", *t) + "))"
	case t != nil:
		return s.target(s.page, *t)
	case step.Params["selector"] == nil:
		return s.page + ".locator(':focus')"
	}
	return s.selector(fmt.Sprint(step.Params["selector"]))
}

func (s *script) selector(template string) string {
	parsed, err := engine.ParseSelector(template)
	exactly := map[bool]string{true: ", { exact: true }"}[parsed.Exact]
	switch {
	case err != nil || parsed.IsRef():
		s.unfit = "has a ref or a selector that means nothing elsewhere"
	case parsed.Kind == "label":
		label := s.text(parsed.Value) + exactly
		return fmt.Sprintf("%s.getByLabel(%s).or(%[1]s.getByPlaceholder(%[2]s)).filter({ visible: true })", s.page, label)
	case parsed.Kind == "text":
		return fmt.Sprintf("(await byText(%s, %s))", s.page, s.text(parsed.Value))
	case parsed.Kind == "role" && len(parsed.States) > 0:
		s.unfit = "picks an element by its state"
	case parsed.Kind == "role":
		control := s.page + ".getByRole(" + literal(parsed.Value) + ")"
		if parsed.Name != nil && *parsed.Name != "" {
			control = s.byName(s.page, parsed.Value, *parsed.Name, parsed.Exact)
		}
		return s.inRow(s.page, control, slices.Concat(parsed.Rows, parsed.RowWords), len(parsed.RowWords) == 0)
	case parsed.Kind == "xpath":
		parsed.Value = "xpath=" + parsed.Value
	}
	// A variable stands in a string of the selector, unless it is all of it.
	return s.page + ".locator(" + s.joined(parsed.Value, func(value string, at int) string {
		if at == 0 {
			return value
		}
		return value + `.replace(/["'\\]/g, '\\$&')`
	}) + ")"
}

func (s *script) byName(scope, role, name string, isWhole bool) string {
	if !ariaRole().MatchString(role) {
		return scope + ".getByText(" + s.text(name) + map[bool]string{true: ", { exact: true }"}[isWhole] + ").filter({ visible: true })"
	}
	name, isCut := strings.CutSuffix(name, "…")
	exactly := map[bool]string{true: ", exact: true"}[isWhole && !isCut]
	return fmt.Sprintf("%s.getByRole(%s, { name: %s%s })", scope, literal(role), s.text(name), exactly)
}

func (s *script) inRow(scope, control string, texts []string, areWhole bool) string {
	if len(texts) == 0 {
		return control
	}
	shown := make([]string, len(texts))
	for i, text := range texts {
		if shown[i] = scope + ".getByText(" + s.text(text) + ")"; areWhole {
			shown[i] = "showing(" + scope + ", " + s.text(text) + ")"
		}
	}
	return fmt.Sprintf("inRow(%s, [%s], %s)", scope, strings.Join(shown, ", "), control)
}

// target goes by wording and row, as a person would. An attribute that no other element had stands by where the wording may differ.
func (s *script) target(scope string, t match.Target) string {
	if t.Cell || t.Itself {
		s.unfit = "means a cell by its column, which a test cannot say"
	}
	hook, picks := hookOf(scope, t.Looks), t.Varies() || len(t.Row) > 0 && !t.Beside
	isNamed := t.Name != "" && t.Kind != "value" && t.Kind != "list"
	if hook != "" && !picks && (!isNamed || t.Apart != "" || !ariaRole().MatchString(t.Role)) {
		return hook
	}
	control := scope + ".locator(" + literal(cmp.Or(t.Looks.Tag, "*")) + ").filter({ visible: true })"
	switch {
	case isNamed:
		control = s.byName(scope, t.Role, t.Name, t.Fit == "" || !workflow.HasPlaceholder(t.Name))
	case t.Looks.Path != "" && len(t.Row) == 0:
		control = scope + ".locator(" + literal(strings.ReplaceAll(t.Looks.Path, "/", " > ")) + ").filter({ visible: true })"
	case ariaRole().MatchString(t.Role):
		control = scope + ".getByRole(" + literal(t.Role) + ")"
	}
	if hook != "" && !picks {
		return control + ".or(" + hook + ")"
	}
	if isNamed && !picks && t.Looks.Title != "" {
		control += ".or(" + scope + ".getByTitle(" + literal(t.Looks.Title) + ", { exact: true }))"
	}
	if isBesideOnly := t.Beside && isNamed && t.Kind == "press"; !t.InMenu && !isBesideOnly {
		control = s.inRow(scope, control, slices.Concat(t.Outer, t.Row), t.Fit == "")
	}
	return s.apart(scope, control, t, picks)
}

// apart narrows a locator by what told the element from others of its name.
func (s *script) apart(scope, control string, t match.Target, picks bool) string {
	switch {
	case len(t.Order) == 2:
		return fmt.Sprintf("%s.nth(%d)", control, t.Order[0])
	case t.Apart == "caption" && t.Within != "":
		return s.inRow(scope, control, []string{t.Within}, false)
	case t.Role == "link" && !picks && !t.Dialog && scope == s.page:
		return "(await anyOf(" + control + "))"
	case t.Dialog && len(t.Elsewhere)+len(t.Apart) > 0:
		return scope + ".locator('dialog, [role$=dialog]').locator(" + control + ")"
	}
	return control
}

// hookOf is a locator by an attribute that only the element had, or "".
func hookOf(scope string, looks engine.Looks) string {
	const testIDs = "data-testid data-test data-cy data-qa"
	for _, hook := range [][3]string{{"test_id", testIDs, looks.TestID}, {"id", "id", looks.ID}, {"field", "name", looks.Field}} {
		switch value := hook[2]; {
		case value == "" || !slices.Contains(looks.Unique, hook[0]):
		case hook[0] == "id" && identifier().MatchString(strings.ReplaceAll(value, "-", "_")):
			return scope + ".locator(" + literal("#"+value) + ")"
		default:
			var choices []string
			for name := range strings.FieldsSeq(hook[1]) {
				choices = append(choices, fmt.Sprintf(`[%s="%s"]`, name, strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(value)))
			}
			return scope + ".locator(" + literal(strings.Join(choices, ", ")) + ")"
		}
	}
	return ""
}
