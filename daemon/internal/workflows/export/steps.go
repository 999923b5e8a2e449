package export

import (
	"cmp"
	"fmt"
	"strings"

	"architect-tool/action"
	"architect-tool/daemon/internal/workflows/workflow"
)

func isSet(step workflow.Step, key string) bool { return fmt.Sprint(step.Params[key]) == "true" }

// declared is a step under the names that its action declares, whatever it was written with.
func declared(step workflow.Step) workflow.Step {
	spec, err := action.Lookup(action.Catalogue(), step.Action)
	if err != nil {
		return step
	}
	params := map[string]any{}
	for key, value := range step.Params {
		for _, field := range spec.Params {
			for _, name := range append([]string{field.Name}, field.Aliases...) {
				if action.Fold(name) == action.Fold(key) {
					params[field.Name] = value
				}
			}
		}
	}
	step.Action, step.Params = spec.Name, params
	return step
}

// act is the statements that do a step.
func (s *script) act(step workflow.Step) []string {
	switch step = declared(step); {
	case step.ForEach != nil || step.Calls():
		s.unfit = "is a loop or a call, which a test cannot hold"
		return nil
	case step.Action == "fill_form":
		return s.fillForm(step)
	case step.Action == "type":
		return s.typing(step)
	case step.Action == "wait_for":
		return s.waiting(step, step.Params["selector"])
	case step.Action == "click_and_wait":
		return append([]string{"await " + s.element(step) + ".click();"}, s.waiting(step, step.Params["wait_for"])...)
	}
	statement := cmp.Or(s.onElement(step), s.onPage(step))
	if statement == "" || len(step.Between) > 0 {
		s.unfit = "has nothing like it in Playwright"
	}
	if step.Returns != "" {
		return []string{member(step.Returns) + " = await " + statement + ";"}
	}
	if step.Download != nil {
		return []string{"await Promise.all([" + s.page + ".waitForEvent('download'), " + statement + "]);"}
	}
	return []string{"await " + statement + ";"}
}

func (s *script) onElement(step workflow.Step) string {
	if step.Target == nil && step.Params["selector"] == nil {
		return ""
	}
	it, p := s.element(step), step.Params
	switch button := fmt.Sprint(cmp.Or(p["button"], "left")); {
	case step.Action == "double_click" || step.Action == "click" && isSet(step, "double"):
		return it + ".dblclick()"
	case step.Action == "right_click":
		return it + ".click({ button: 'right' })"
	case step.Action == "click" && button != "left":
		return it + ".click({ button: " + literal(button) + " })"
	}
	switch step.Action {
	case "click", "hover":
		return it + "." + step.Action + "()"
	case "select":
		return fmt.Sprintf("choose(%s, %s, %s)", s.page, it, s.value(p["value"]))
	case "check":
		return it + ".setChecked(String(" + s.value(cmp.Or[any](p["checked"], true)) + ") === 'true')"
	case "press_key":
		return it + ".press(" + s.key(step) + ")"
	case "set_files":
		return it + ".setInputFiles(" + s.value(p["files"]) + ")"
	case "drag":
		return it + ".dragTo(" + s.element(workflow.Step{Target: step.To, Params: map[string]any{"selector": p["to"]}}) + ")"
	case "scroll":
		return it + ".scrollIntoViewIfNeeded()"
	case "extract":
		if isSet(step, "list") {
			return it + ".allInnerTexts()"
		}
		return "read(" + it + ")"
	}
	return ""
}

func (s *script) onPage(step workflow.Step) string {
	p := step.Params
	switch step.Action {
	case "navigate":
		return s.page + ".goto(" + s.address(fmt.Sprint(p["url"])) + ")"
	case "back", "forward", "reload":
		return s.page + map[string]string{"back": ".goBack()", "forward": ".goForward()", "reload": ".reload()"}[step.Action]
	case "press_key":
		return s.page + ".keyboard.press(" + s.key(step) + ")"
	case "insert_text":
		return s.page + ".keyboard.insertText(" + s.value(p["text"]) + ")"
	case "dismiss":
		return s.page + ".keyboard.press('Escape')"
	case "read_page", "get_page_text":
		return "textOf(" + s.page + ")"
	case "screenshot":
		return s.page + ".screenshot()"
	case "emulate":
		if len(p) == 2 && p["width"] != nil && p["height"] != nil {
			return fmt.Sprintf("%s.setViewportSize({ width: +%s, height: +%s })", s.page, s.value(p["width"]), s.value(p["height"]))
		}
	}
	return ""
}

func (s *script) key(step workflow.Step) string {
	held := ""
	for _, modifier := range [][2]string{{"ctrl", "Control+"}, {"alt", "Alt+"}, {"shift", "Shift+"}, {"meta", "Meta+"}} {
		if isSet(step, modifier[0]) {
			held += modifier[1]
		}
	}
	return s.text(strings.NewReplacer("Ctrl+", "Control+", "Cmd+", "Meta+").Replace(held + fmt.Sprint(step.Params["key"])))
}

func (s *script) typing(step workflow.Step) (lines []string) {
	it, text := s.element(step), s.value(step.Params["text"])
	switch {
	case isSet(step, "append") || isSet(step, "prepend"):
		end := map[bool]string{true: "Home", false: "End"}[isSet(step, "prepend")]
		lines = []string{"await " + it + ".press('ControlOrMeta+" + end + "');", "await " + s.page + ".keyboard.insertText(" + text + ");"}
	default:
		lines = []string{"await set(" + it + ", " + text + ");"}
	}
	if isSet(step, "submit") {
		lines = append(lines, "await "+s.page+".keyboard.press('Enter');")
	} else if isSet(step, "leave") {
		lines = append(lines, "await "+s.page+".evaluate(() => document.activeElement.blur());")
	}
	return lines
}

func (s *script) fillForm(step workflow.Step) (lines []string) {
	fields, _ := step.Params["fields"].([]any)
	for _, given := range fields {
		field, _ := given.(map[string]any)
		it, value := s.selector(fmt.Sprint(cmp.Or(field["selector"], field["ref"]))), field["value"]
		if value == nil {
			value = field["text"]
		}
		if list, isList := value.([]any); isList && len(list) != 1 {
			lines = append(lines, fmt.Sprintf("await choose(%s, %s, %s);", s.page, it, s.value(list)))
			continue
		} else if isList {
			value = list[0]
		}
		lines = append(lines, "await set("+it+", "+s.value(value)+");")
	}
	if isSet(step, "submit") {
		lines = append(lines, "await "+s.page+".keyboard.press('Enter');")
	}
	return lines
}

func (s *script) waiting(step workflow.Step, selector any) (lines []string) {
	state := fmt.Sprint(cmp.Or(step.Params["state"], "visible"))
	isAbsent := state == "hidden" || state == "detached"
	if selector != nil && state == "enabled" {
		lines = append(lines, "await expect("+s.selector(fmt.Sprint(selector))+").toBeEnabled();")
	} else if selector != nil {
		lines = append(lines, "await "+s.selector(fmt.Sprint(selector))+".first().waitFor({ state: "+literal(state)+" });")
	}
	for _, awaited := range [][2]string{{"text", "text_present"}, {"url", "url_includes"}} {
		if value := step.Params[awaited[0]]; value != nil {
			lines = append(lines, eventually(s.holds(workflow.Check{Kind: awaited[1], Value: fmt.Sprint(value), Not: isAbsent}, "0")))
		}
	}
	return lines
}
