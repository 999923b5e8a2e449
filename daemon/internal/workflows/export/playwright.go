package export

import (
	"cmp"
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"architect-tool/action"
	"architect-tool/daemon/internal/workflows/match"
	"architect-tool/daemon/internal/workflows/workflow"
)

// helpers are functions, parted by blank lines, after what they need of the preface. A test gets those that it calls.
//
//go:embed helpers.js
var helpers string

const preface = `// Exported from Architect Tool. These environment variables are optional:
//   STORAGE_STATE  a file with a login, as "npx playwright codegen --save-storage=FILE" saves it
//   BASE_URL       another site, such as a test copy
//   VALUES         a JSON object that replaces some of the values below
import { expect, test } from '@playwright/test';

const PATIENCE = 15_000;
`

// script is a test as it is being written.
type script struct {
	flow   *workflow.Workflow
	origin string
	lines  []string
	// page is the expression for the tab of the step in hand.
	page string
	// picked is the target by which a step last picked a row.
	picked *match.Target
	// unfit says why the step in hand cannot be written.
	unfit string
}

// Playwright is a workflow as a test. It fails for one with a step that it cannot write, and names those.
func Playwright(w *workflow.Workflow) ([]byte, error) {
	s := &script{flow: w, origin: regexp.MustCompile(`(?i)^https?://[^/?#{]+($|/|\?|#)`).FindString(w.Start())}
	s.origin = strings.TrimRight(s.origin, "/?#")
	if refused := s.block(0, len(w.Steps), false); refused != nil {
		return nil, action.Errorf(action.BadRequest, "%s cannot be a Playwright test. %s", w.Name, strings.Join(refused, " ")).
			WithHint("Nothing was written. Save a copy without those steps, and export that.")
	}
	test := preface
	if s.origin != "" {
		test += "const site = process.env.BASE_URL ?? " + literal(s.origin) + ";\n"
	}
	test += "const values = {\n" + s.values() + "  ...JSON.parse(process.env.VALUES ?? '{}'),\n};\n\n" +
		"if (process.env.STORAGE_STATE) test.use({ storageState: process.env.STORAGE_STATE });\n\n" +
		"test(" + literal(w.Name) + ", async ({ page }) => {\n" + indented(s.lines) + "\n});\n"
	return []byte(withHelpers(test)), nil
}

func indented(lines []string) string {
	return "  " + strings.ReplaceAll(strings.Join(lines, "\n"), "\n", "\n  ")
}

func (s *script) values() (members string) {
	for _, variable := range s.flow.Variables {
		key := literal(variable.Name)
		if identifier().MatchString(variable.Name) {
			key = variable.Name
		}
		if variable.Secret {
			members += fmt.Sprintf("  get %s() { return secret(%s); },\n", key, literal(environmentName(variable.Name)))
		} else {
			members += fmt.Sprintf("  %s: %s,\n", key, literal(*cmp.Or(variable.Default, &variable.Example)))
		}
	}
	return members
}

func environmentName(name string) string { return strings.ToUpper(strings.ReplaceAll(name, "-", "_")) }

// withHelpers adds the helpers that a test calls, and those that they call.
func withHelpers(test string) string {
	left := strings.Split(strings.TrimSpace(strings.NewReplacer("\r\n", "\n", "export ", "").Replace(helpers)), "\n\n")[1:]
	isCalled := func(helper string) bool {
		_, declared, _ := strings.Cut(helper, "function ")
		return strings.Contains(test, declared[:strings.Index(declared, "(")+1])
	}
	for at := slices.IndexFunc(left, isCalled); at >= 0; at = slices.IndexFunc(left, isCalled) {
		test += "\n" + left[at] + "\n"
		left = slices.Delete(left, at, at+1)
	}
	return test
}

// block writes the steps of one branch between two indexes, and says which cannot be written.
func (s *script) block(from, to int, inElse bool) (refused []string) {
	steps := s.flow.Steps
	for i := from; i < to; i = steps.End(i) {
		if steps[i].InElse != inElse {
			continue
		}
		if s.page = "page"; steps[i].Tab > 0 {
			s.page = fmt.Sprintf("(await tab(page, %d))", steps[i].Tab)
		}
		var condition string
		if steps[i].If != nil {
			condition = s.holds(*steps[i].If, "0")
		} else {
			s.step(i)
		}
		if s.unfit != "" {
			refused, s.unfit = append(refused, fmt.Sprintf("Step %d (%s) %s.", i+1, steps[i].Sentence(), s.unfit)), ""
		}
		if condition != "" {
			refused = append(refused, s.branches(i, condition)...)
		}
	}
	return refused
}

func (s *script) branches(index int, condition string) (refused []string) {
	outer, text := s.lines, "if ("+condition+") {"
	for _, inElse := range []bool{false, true} {
		s.lines = nil
		refused = append(refused, s.block(index+1, s.flow.Steps.End(index), inElse)...)
		if inElse && s.lines != nil {
			text += "\n} else {"
		}
		if s.lines != nil {
			text += "\n" + indented(s.lines)
		}
	}
	s.lines = outer
	s.lines = append(s.lines, text+"\n}")
	return refused
}

// step writes one step with its checks. The browser's question is answered as a part of the step that raises it.
func (s *script) step(index int) {
	step := s.flow.Steps[index]
	if isAnswer(step) {
		if index == 0 || isAnswer(s.flow.Steps[index-1]) {
			s.unfit = "answers a question that follows another"
		}
		return
	}
	if step.Target != nil && step.Target.PicksRow() {
		s.picked = step.Target
	}
	title, act, checked := step.Sentence(), s.act(step), step
	if index+1 < len(s.flow.Steps) && isAnswer(s.flow.Steps[index+1]) {
		checked = s.flow.Steps[index+1]
		act = slices.Concat([]string{"const answered = " + s.answer(checked) + ";"}, act, []string{"await answered;"})
	}
	body := s.checked(checked, act)
	if step.Optional && len(act) > 0 {
		isThere := "await " + s.element(step) + ".waitFor({ timeout: 2500 }).then(() => true, () => false)"
		body = slices.Insert(body, 0, "if (!("+isThere+")) return;")
	}
	text := "await test.step(" + literal(title) + ", async () => {\n" + indented(body) + "\n});"
	if step.SignsIn {
		text = "if (!process.env.STORAGE_STATE) " + text
	}
	s.lines = append(s.lines, text)
}

func isAnswer(step workflow.Step) bool { return action.Fold(step.Action) == "handledialog" }

func (s *script) answer(step workflow.Step) string {
	arguments := fmt.Sprint(s.page, ", ", isSet(step, "accept"))
	if step.Params["text"] != nil {
		arguments += ", " + s.value(step.Params["text"])
	}
	return "answerDialog(" + arguments + ")"
}
