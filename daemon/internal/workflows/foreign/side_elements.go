package foreign

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// awaited are the states that Selenium's commands wait for, or check.
var awaited = map[string]string{
	"ElementPresent": "attached", "ElementNotPresent": "detached", "ElementVisible": "visible", "ElementNotVisible": "hidden",
	"ElementEditable": "enabled", "Editable": "enabled",
}

var sideKeys = map[string]string{
	"ENTER": "Enter", "TAB": "Tab", "ESC": "Escape", "ESCAPE": "Escape", "BACKSPACE": "Backspace", "BKSP": "Backspace", "DELETE": "Delete",
	"DEL": "Delete", "UP": "ArrowUp", "DOWN": "ArrowDown", "LEFT": "ArrowLeft", "RIGHT": "ArrowRight", "HOME": "Home", "END": "End",
	"PAGE_UP": "PageUp", "PGUP": "PageUp", "PAGE_DOWN": "PageDown", "PGDN": "PageDown", "SPACE": "Space",
}

// onElement adds a command on an element, or says why it cannot.
func (s *side) onElement(name, selector string, c command) (why string) {
	if selector == "" {
		return "is a command, or has a kind of locator, that is not known here"
	}
	params, hints := object{"selector": selector}, append(slices.Concat(c.Targets...), c.Target)
	_, label, _ := strings.Cut(c.Target, "=")
	switch name {
	case "click", "clickAt":
		// The IDE notes the press on an option after the choice itself.
		if !regexp.MustCompile(`\boption([:\[][^ >/]*|\[[^\]]*\])?$`).MatchString(c.Target) {
			s.add("click", params)
		}
	case "doubleClick", "doubleClickAt":
		for range 2 { // The IDE notes each of its presses too.
			s.takeBack(selector, "click")
		}
		s.add("double_click", params)
	case "mouseOver":
		s.add("hover", params)
	case "check", "uncheck":
		params["checked"] = name == "check"
		s.add("check", params)
	case "type", "editContent":
		s.takeBack(selector, "click")
		params["text"] = s.typed(label, c.Value, hints...)
		s.add("type", params)
	case "sendKeys":
		return s.sendKeys(selector, label, c.Value, hints)
	case "select":
		return s.choose(selector, label, c.Value)
	case "submit":
		s.add("submit_form", params)
	case "dragAndDropToObject":
		if params["to"] = locator(s.filled(c.Value)); params["to"] == "" {
			return "has a kind of locator that is not known here"
		}
		s.add("drag", params)
	default:
		return s.look(name, selector, c)
	}
	return ""
}

func (s *side) choose(selector, label, option string) (why string) {
	kind, value, hasKind := strings.Cut(option, "=")
	if kind == "id" || kind == "index" {
		return "picks an option by its id or its place"
	} else if hasKind && (kind == "label" || kind == "value") {
		option = value
	}
	s.takeBack(selector, "click")
	s.add("select", object{"selector": selector, "value": s.typed(label, option)})
	return ""
}

func (s *side) sendKeys(selector, label, keys string, hints []string) (why string) {
	named := regexp.MustCompile(`\$\{KEY_(\w+)\}`)
	texts, presses := named.Split(keys, -1), named.FindAllStringSubmatch(keys, -1)
	isUnknown := func(press []string) bool { return sideKeys[press[1]] == "" }
	if slices.ContainsFunc(presses, isUnknown) || reference().MatchString(s.filled(strings.Join(texts, ""))) {
		return "holds a key down, or uses a value that no imported step gives"
	}
	for i, text := range texts {
		if text != "" {
			s.add("type", object{"selector": selector, "text": s.typed(label, text, hints...), "append": true})
		}
		if i < len(presses) {
			s.add("press_key", object{"selector": selector, "key": sideKeys[presses[i][1]]})
		}
	}
	return ""
}

// look adds a command that only reads, or says why it cannot.
func (s *side) look(name, selector string, c command) (why string) {
	state := awaited[strings.TrimPrefix(strings.TrimPrefix(name, "assert"), "waitFor")]
	isCSS := strings.HasPrefix(selector, "[") || strings.HasPrefix(selector, "css=") && !strings.Contains(selector, ",")
	switch {
	case state != "":
		s.add("wait_for", object{"selector": selector, "state": state})
	case name == "storeText" || name == "storeValue":
		s.stored[c.Value] = s.read(selector, cmp.Or(c.Value, "text"))
	case name == "waitForText":
		s.add("wait_for", object{"selector": selector, "text": s.filled(c.Value)})
	case slices.Contains([]string{"assertText", "assertNotText", "assertValue", "assertSelectedLabel"}, name):
		s.check(selector, object{"kind": "equals", "of": s.read(selector, "shown"), "value": s.filled(c.Value), "not": name == "assertNotText"})
	case name == "assertChecked" && isCSS:
		s.add("wait_for", object{"selector": selector + ":checked", "state": "attached"})
	case name == "assertNotChecked" && isCSS:
		s.add("wait_for", object{"selector": selector + ":not(:checked)", "state": "attached"})
	default:
		return "has nothing like it here"
	}
	return ""
}
