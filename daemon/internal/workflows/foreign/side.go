package foreign

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// mostCommands bounds a test with all those that it runs.
const mostCommands = 2000

// project is a .side file.
type project struct {
	URL   string
	Tests []sideTest
}

type sideTest struct {
	ID, Name string
	Commands []command
}

type command struct {
	Command, Target, Value string
	// Targets are other locators of the element, each with its kind.
	Targets          [][]string
	WindowHandleName string
}

// side converts one test.
type side struct {
	draft
	project *project
	// stored has what each of the test's variables stands for, and windows the tabs that its handles name.
	stored  map[string]string
	windows map[string]int
	// opened counts the tabs that it has opened, and taken the commands so far.
	opened, taken int
}

// idle are the commands that have nothing left to do: actions wait by themselves, and selectors look in every frame.
var idle = strings.Fields(`echo pause setSpeed debugger mouseOut selectFrame close chooseOkOnNextConfirmation
	chooseCancelOnNextConfirmation chooseCancelOnNextPrompt answerOnNextPrompt`)

// steering are the commands without which the others would be done at the wrong times.
var steering = strings.Fields("if elseIf else while do repeatIf times forEach end")

func readSide(data []byte) (all []Recording, err error) {
	var p project
	if err := json.Unmarshal(data, &p); err != nil {
		return nil, fmt.Errorf("it looks like a project of Selenium IDE, but cannot be read as one (%w)", err)
	}
	for _, test := range p.Tests {
		s := &side{project: &p, stored: map[string]string{}, windows: map[string]int{}}
		if err := s.run(test); err != nil {
			return nil, err
		}
		if len(s.steps) > 0 {
			all = append(all, s.recording(test.Name, "Selenium IDE"))
		}
	}
	if all == nil {
		return nil, errors.New("none of its tests does anything")
	}
	return all, nil
}

func (s *side) run(test sideTest) error {
	for i, c := range test.Commands {
		step := fmt.Sprintf("Step %d (%.40s) of the test %.80q", i+1, c.Command, test.Name)
		called := slices.IndexFunc(s.project.Tests, func(other sideTest) bool { return other.Name == c.Target || other.ID == c.Target })
		switch s.taken++; {
		case s.taken > mostCommands:
			return fmt.Errorf("the test %.80q runs itself, or has more than %d commands", test.Name, mostCommands)
		case slices.Contains(steering, c.Command):
			return fmt.Errorf("%s steers by a script, which an import does not run; take such commands out first", step)
		case c.Command == "" || strings.HasPrefix(c.Command, "//") || slices.Contains(idle, c.Command):
		case c.Command == "run" && called >= 0:
			if err := s.run(s.project.Tests[called]); err != nil {
				return err
			}
		default:
			if why := s.take(c); why != "" {
				s.refuse(step, why)
			}
		}
	}
	return nil
}

func reference() *regexp.Regexp { return regexp.MustCompile(`\$\{(\w+)\}`) }

// filled is a text with the test's variables as the workflow's. Those that it does not know stay.
func (s *side) filled(text string) string {
	return reference().ReplaceAllStringFunc(text, func(written string) string {
		return cmp.Or(s.stored[written[2:len(written)-1]], written)
	})
}

// take adds a command, or says why it cannot.
func (s *side) take(c command) (why string) {
	if c.WindowHandleName != "" {
		s.opened++
		s.windows[c.WindowHandleName] = s.opened
	}
	if c.Command == "selectWindow" {
		tab, isKnown := s.windows[strings.Trim(strings.TrimPrefix(c.Target, "handle="), "${}")]
		if s.tab = tab; !isKnown {
			return "names a window that no step opened"
		}
		return ""
	}
	target := s.filled(c.Target)
	if c.Command != "sendKeys" && reference().MatchString(target+s.filled(c.Value)) {
		return "uses a value that no imported step gives"
	}
	switch name := strings.Replace(c.Command, "verify", "assert", 1); name {
	case "open":
		s.add("navigate", object{"url": s.address(target)})
	case "setWindowSize":
		width, height, _ := strings.Cut(target, "x")
		s.add("emulate", object{"width": width, "height": height})
	case "store":
		s.stored[c.Value] = s.typed(c.Value, c.Target)
	case "storeWindowHandle":
		s.windows[c.Target] = s.tab
	case "assertTitle":
		s.check("body", object{"kind": "title_includes", "value": target})
	case "assert":
		if s.stored[c.Target] == "" {
			return "checks a value that no imported step gives"
		}
		s.check("body", object{"kind": "equals", "of": s.stored[c.Target], "value": s.filled(c.Value)})
	case "assertConfirmation", "assertPrompt": // The step that answers it follows.
	case "webdriverChooseOkOnVisibleConfirmation", "webdriverChooseCancelOnVisibleConfirmation", "webdriverChooseCancelOnVisiblePrompt":
		s.add("handle_dialog", object{"accept": strings.Contains(name, "Ok")})
	case "webdriverAnswerOnVisiblePrompt":
		s.add("handle_dialog", object{"accept": true, "text": s.typed("answer", c.Target)})
	case "runScript", "executeScript", "executeAsyncScript":
		if !strings.HasPrefix(c.Target, "window.scrollTo(") {
			return "is code, which an import does not run"
		}
	default:
		return s.onElement(name, locator(target), c)
	}
	return ""
}

func (s *side) address(target string) string {
	base, baseErr := url.Parse(s.project.URL)
	relative, err := url.Parse(target)
	if cmp.Or(baseErr, err) != nil || strings.Contains(target, "{{") {
		if strings.HasPrefix(target, "/") {
			return strings.TrimSuffix(s.project.URL, "/") + target
		}
		return target
	}
	return base.ResolveReference(relative).String()
}

// typed is a placeholder for a text that the test enters, unless it is made of others.
func (s *side) typed(label, text string, hints ...string) string {
	if filled := s.filled(text); filled != text {
		if slices.ContainsFunc(append(hints, label), isSecret) {
			s.conceal(filled)
		}
		return filled
	}
	return s.variable(label, text, hints...)
}

func (s *side) check(selector string, check object) {
	s.add("wait_for", object{"selector": selector, "state": "attached"})["expect"] = []any{check}
}

// read adds a step that returns an element's text or value, and gives its placeholder.
func (s *side) read(selector, name string) string {
	name = s.freeName(name)
	s.add("extract", object{"selector": selector})["returns"] = name
	return "{{" + name + "}}"
}

// locator is Selenium's as a selector, or "".
func locator(written string) string {
	kind, value, _ := strings.Cut(written, "=")
	switch {
	case strings.HasPrefix(written, "//"):
		return written
	case kind == "id" || kind == "name":
		return "[" + kind + "=" + quoted(value) + "]"
	case kind == "css" || kind == "xpath":
		return written
	case kind == "linkText" || kind == "link":
		return "role=link[name=" + quoted(value) + "]"
	case kind == "partialLinkText":
		return "role=link[name=" + quoted(value) + " i]"
	}
	return ""
}
