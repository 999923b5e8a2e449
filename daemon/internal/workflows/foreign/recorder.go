package foreign

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// recorded is a step of a user flow, as @puppeteer/replay's schema has it.
type recorded struct {
	Type, URL, Target, Value, Key, Button, Operator string
	// Selectors are alternatives. Each is a text, or a list that leads from an ancestor to the element.
	Selectors              []any
	Width, Height, Count   json.Number
	Visible                *bool
	Download, Latency      float64
	Properties, Attributes object
}

type recorder struct {
	draft
	// held are the modifier keys that are down, and tabs the addresses by which steps have named other tabs.
	held, tabs []string
}

func readRecorder(data []byte) ([]Recording, error) {
	var flow struct {
		Title string
		Steps []recorded
	}
	if err := json.Unmarshal(data, &flow); err != nil {
		return nil, fmt.Errorf("it looks like a recording of Chrome's Recorder, but cannot be read as one (%w)", err)
	}
	r := &recorder{tabs: []string{"main"}}
	for i, step := range flow.Steps {
		target := cmp.Or(step.Target, "main")
		if !slices.Contains(r.tabs, target) {
			r.tabs = append(r.tabs, target)
		}
		r.tab = slices.Index(r.tabs, target)
		if why := r.take(step); why != "" {
			r.refuse(fmt.Sprintf("Step %d (%.40s)", i+1, step.Type), why)
		}
	}
	return []Recording{r.recording(flow.Title, "Chrome's Recorder")}, nil
}

// take adds a step, or says why it cannot.
func (r *recorder) take(step recorded) (why string) {
	switch step.Type {
	case "navigate":
		r.add("navigate", object{"url": step.URL})
	case "setViewport":
		r.add("emulate", object{"width": step.Width, "height": step.Height})
	case "emulateNetworkConditions":
		if step.Download > 0 || step.Latency > 0 {
			return "slows the network, which only the browser's own tools can"
		}
		r.add("emulate", object{"offline": step.Download == 0})
	case "keyDown", "keyUp":
		r.key(step)
	case "scroll", "close": // An action scrolls to its element, and a run leaves its tabs for the person to see.
	case "click", "doubleClick", "hover", "change", "waitForElement":
		return r.onElement(step)
	case "waitForExpression", "customStep":
		return "is code, which an import does not run"
	default:
		return "is of a type that is not known"
	}
	return ""
}

func (r *recorder) key(step recorded) {
	name := regexp.MustCompile(`^(Shift|Control|Alt|Meta)(Left|Right)?$`).FindStringSubmatch(step.Key)
	switch {
	case name != nil:
		r.held = slices.DeleteFunc(r.held, func(held string) bool { return held == name[1] })
		if step.Type == "keyDown" {
			r.held = append(r.held, name[1])
		}
	// A letter that is typed into a field is in that field's change, and may be a password's.
	case step.Type == "keyUp" || step.Key == "CapsLock" || r.isTyping(step.Key):
	default:
		key := cmp.Or(map[string]string{" ": "Space", "\r": "Enter", "\n": "Enter", "NumpadEnter": "Enter"}[step.Key], step.Key)
		r.add("press_key", object{"key": strings.Join(append(slices.Clone(r.held), key), "+")})
	}
}

func (r *recorder) isTyping(key string) bool {
	isShortcut := slices.ContainsFunc(r.held, func(held string) bool { return held != "Shift" })
	isLetter := len([]rune(key)) == 1 && key != "\r" && key != "\n"
	return isLetter && !isShortcut && len(r.steps) > 0 && r.steps[len(r.steps)-1]["action"] == "type"
}

func (r *recorder) onElement(step recorded) (why string) {
	selector, label, all := chooseSelector(step.Selectors, step.Type == "change")
	if selector == "" {
		return "has no selector that can be used"
	}
	params := object{"selector": selector}
	switch step.Type {
	case "change":
		// The Recorder notes a field again and again as it is edited, after the press that gave it the focus.
		if r.takeBack(selector, "type") {
			r.variables = r.variables[:len(r.variables)-1]
		}
		clicked, _, _ := chooseSelector(step.Selectors, false)
		r.takeBack(clicked, "click")
		params["text"] = r.variable(label, step.Value, all...)
		r.add("type", params)
	case "waitForElement":
		return r.wait(step, params)
	case "click":
		button, isKnown := map[string]string{"": "left", "primary": "left", "secondary": "right", "auxiliary": "middle"}[step.Button]
		if !isKnown || len(r.held) > 0 {
			return "is a press with a key held, or with the mouse's back or forward button"
		} else if button != "left" {
			params["button"] = button
		}
		r.add("click", params)
	default:
		r.add(map[string]string{"doubleClick": "double_click", "hover": "hover"}[step.Type], params)
	}
	return ""
}

func (r *recorder) wait(step recorded, params object) (why string) {
	count, operator := cmp.Or(step.Count, "1"), cmp.Or(step.Operator, "==")
	isNone, isSome := count == "0" && operator != ">=", count == "1" && operator != "<="
	if !isNone && !isSome || len(step.Properties)+len(step.Attributes) > 0 {
		return "waits for a number of elements, or for their properties"
	}
	if isNone == (step.Visible == nil || *step.Visible) {
		params["state"] = "hidden"
	}
	r.add("wait_for", params)
	return ""
}

// chooseSelector picks the alternative that is likeliest to last: a plain id, the accessible name, and then the markup.
// label is a name for the element, and all are the alternatives as they are written.
func chooseSelector(alternatives []any, isField bool) (selector, label string, all []string) {
	var id, named, css, xpath, text string
	for _, alternative := range alternatives {
		chain, isChain := alternative.([]any)
		if !isChain {
			chain = []any{alternative}
		} else if len(chain) == 0 {
			continue
		}
		own := fmt.Sprint(chain[len(chain)-1])
		all = append(all, own)
		// Selectors here look into shadow roots by themselves. A name that needs an ancestor is not the element's alone.
		switch kind, rest, _ := strings.Cut(own, "/"); {
		case kind == "aria" && len(chain) == 1:
			named, label = byAccessibleName(rest, isField)
		case kind == "xpath":
			xpath = cmp.Or(xpath, "xpath="+rest)
		case kind == "text" && !isField: // A field's text is its value.
			text = cmp.Or(text, "text="+rest)
		case kind == "pierce":
			css = cmp.Or(css, rest)
		case kind == "aria" || kind == "text":
		case regexp.MustCompile(`^#[A-Za-z][A-Za-z_-]*$`).MatchString(own):
			id = cmp.Or(id, own)
		default:
			css = cmp.Or(css, own)
		}
	}
	return cmp.Or(id, named, css, xpath, text), cmp.Or(label, id), all
}

func byAccessibleName(written string, isField bool) (selector, name string) {
	parts := regexp.MustCompile(`(?s)^(.*?)(?:\[role=["']?(\w+)["']?\])?$`).FindStringSubmatch(written)
	switch name, role := strings.TrimSpace(parts[1]), parts[2]; {
	case name == "":
		return "", ""
	case role != "" && role != "generic":
		return "role=" + strings.Replace(role, "image", "img", 1) + "[name=" + quoted(name) + "]", name
	case isField:
		return "label=" + quoted(name), name
	default:
		return "text=" + quoted(name), name
	}
}
