package export

import (
	"fmt"
	"slices"
	"strings"

	"architect-tool/daemon/internal/workflows/workflow"
)

// shortNotice is the most lines that tell how a write went. More are a page, which may show a record's own words.
const shortNotice = 3

func eventually(condition string) string {
	return "await expect.poll(async () => " + condition + ", { timeout: PATIENCE }).toBe(true);"
}

// checked is an action's statements, with what must hold after them.
func (s *script) checked(step workflow.Step, act []string) []string {
	var before, after, signs []string
	for _, check := range step.Expect {
		count := fmt.Sprint("before", len(before)+1)
		if check.Kind == "text_disappears" || check.Kind == "text_appears" && (len(step.Outcomes) == 0 || check.By > 0) {
			before = append(before, fmt.Sprintf("const %s = await timesShown(%s, %s);", count, s.page, s.text(check.Value)))
		} else {
			count = "0"
		}
		switch condition := s.holds(check, count); {
		case condition == "":
		case check.Sign:
			signs = append(signs, condition)
		default:
			after = append(after, eventually(condition))
		}
	}
	if len(signs) > 0 {
		after = append(after, eventually(strings.Join(signs, " || ")))
	}
	act, said := s.outcome(step, act)
	for _, wording := range said {
		after = append(after, eventually(fmt.Sprintf("await says(%s, %s)", s.page, literal(wording))))
	}
	return slices.Concat(before, act, after, s.rowStates(step))
}

// rowStates expect the row that was picked last to show what the shown one came to.
func (s *script) rowStates(step workflow.Step) (statements []string) {
	if len(step.Outcomes) == 0 || s.picked == nil || s.picked.Shown == nil {
		return nil
	}
	rows := literal(strings.ReplaceAll(s.picked.Shown.List.Path, "/", " > "))
	for _, state := range step.Outcomes[0].Row {
		row := fmt.Sprintf("%s.locator(%s).filter({ hasText: %s })", s.page, rows, s.text(s.picked.Row[0]))
		statements = append(statements, eventually(fmt.Sprintf("(await showing(%s, %s).count()) > 0", row, literal(state))))
	}
	return statements
}

// outcome has an action expect the write that it made when it was shown, and gives what the page must then say.
func (s *script) outcome(step workflow.Step, act []string) (_, said []string) {
	hasKind := func(kind string) bool {
		return slices.ContainsFunc(step.Expect, func(check workflow.Check) bool { return check.Kind == kind && !check.Sign })
	}
	if len(step.Outcomes) == 0 && (hasKind("request_succeeds") || hasKind("no_request_fails")) {
		return s.expectingAnswers(act, hasKind("request_succeeds")), nil
	} else if len(step.Outcomes) == 0 {
		return act, nil
	}
	shown := step.Outcomes[0]
	at := slices.IndexFunc(shown.Writes, func(write workflow.Write) bool { return !write.Doubtful })
	if at < 0 {
		return act, nil
	}
	if confirmed := slices.IndexFunc(shown.Says, workflow.IsConfirmation); confirmed >= 0 {
		said = shown.Says[confirmed : confirmed+1]
	} else if len(shown.Says) <= shortNotice {
		said = shown.Says
	}
	write := shown.Writes[at]
	expectation := fmt.Sprintf("await expectWrite(%s, %s, %s, %d, async () => {",
		s.page, literal(write.Method), literal(write.Path), write.Status)
	return []string{expectation + "\n" + indented(act) + "\n});"}, said
}

// expectingAnswers has an action fail if a write of its is refused or, where one is needed, if it makes none.
func (s *script) expectingAnswers(act []string, needsOne bool) []string {
	return []string{fmt.Sprintf("await expectAnswers(%s, %d, async () => {\n%s\n});", s.page, map[bool]int{true: 1}[needsOne], indented(act))}
}

// holds is the condition of a check, or "" for one that the step's write or its next step stands for.
// before is how often its text showed before the step.
func (s *script) holds(check workflow.Check, before string) (condition string) {
	value := s.text(check.Value)
	times := fmt.Sprintf("(await timesShown(%s, %s))", s.page, value)
	switch check.Kind {
	case "url_includes":
		condition = fmt.Sprintf("%s.url().toLowerCase().includes(%s.toLowerCase())", s.page, value)
	case "url_equals":
		condition = fmt.Sprintf("%s.url() === new URL(%s).href", s.page, s.address(check.Value))
	case "title_includes":
		condition = fmt.Sprintf("(await %s.title()).toLowerCase().includes(%s.toLowerCase())", s.page, value)
	case "text_present", "text_appears":
		condition = times + " > " + before
	case "page_says":
		condition = fmt.Sprintf("await says(%s, %s)", s.page, value)
	case "text_absent":
		condition = times + " === 0"
	case "text_disappears":
		condition = times + " < Math.max(" + before + ", 1)"
	case "locator_visible", "locator_hidden":
		condition = "(await " + s.selector(check.Value) + ".filter({ visible: true }).count()) > 0"
		check.Not = check.Not != (check.Kind == "locator_hidden")
	case "equals":
		condition = s.text(check.Of) + ".toLowerCase() === " + value + ".toLowerCase()"
	case "contains":
		condition = s.text(check.Of) + ".toLowerCase().includes(" + value + ".toLowerCase())"
	case "confirmation", "page_reacts", "request_succeeds", "no_request_fails":
		return ""
	default:
		s.unfit = "has a check " + check.Kind + ", which has nothing like it in Playwright"
	}
	if check.Not {
		return "!(" + condition + ")"
	}
	return condition
}
