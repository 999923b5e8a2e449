package chat

import (
	"regexp"
	"slices"
	"strings"

	"architect-tool/action"
)

// An agent without tools writes its actions in its reply: [[click|{"selector":"@e3"}]]. It may also
// write [[click|@e3]], [[type|selector=@e1|text=Hello]], [[tabs]] or [[action|click|…]].

var (
	opening     = regexp.MustCompile(`^\[\[\s*([A-Za-z][\w-]{0,63})\s*(\||\]\])`)
	halfOpening = regexp.MustCompile(`^\[(\[\s*[\w-]{0,64}\s*\]?)?$`)
	anyOpening  = regexp.MustCompile(`\[(\[\s*[A-Za-z][\w-]*\s*(?:\||\]\]))`)
)

// defused keeps text that an agent may quote, such as a page's, from being taken for an action.
func defused(text string) string { return anyOpening.ReplaceAllString(text, "[ $1") }

type writtenCall struct {
	call
	badge *Part
}

// finding is text, and the call that follows it, if any.
type finding struct {
	text string
	call *writtenCall
}

// scanner splits a reply into text and calls as it comes in. What is in backticks is text.
type scanner struct {
	// held may turn out to be a call, or a longer run of backticks.
	held string
	// ticks is the length of the run of backticks that is open.
	ticks int
	// isInCall says that held is a call that has not been closed.
	isInCall bool
}

// flush gives up what was held back.
func (s *scanner) flush() string {
	held := s.held
	*s = scanner{}
	return held
}

// end gives up what was held back when a reply is complete. An action that was never closed fails, so
// that the agent hears of it and nobody takes it for done.
func (s *scanner) end(specs []action.Spec) finding {
	isInCall := s.isInCall
	held := s.flush()
	if start := opening.FindStringSubmatch(held); isInCall && start != nil {
		name := strings.TrimPrefix(start[1], serverName+"_")
		if _, err := action.Lookup(specs, name); err == nil || name == "action" {
			fault := action.Errorf(action.BadRequest, "This action was not closed with ]], so it was not run, nor any after it.").WithHint("Write it again, with its quotes and brackets in pairs.")
			return finding{call: &writtenCall{call: call{name: name, fault: fault}}}
		}
	}
	return finding{text: held}
}

func (s *scanner) feed(piece string, specs []action.Spec) (found []finding) {
	if s.held += piece; s.isInCall && !strings.Contains(piece, "]") {
		return nil
	}
	rest, text := s.held, 0
	s.isInCall = false
scan:
	for text < len(rest) {
		switch ahead := rest[text:]; {
		case ahead[0] == '`':
			run := len(ahead) - len(strings.TrimLeft(ahead, "`"))
			if run == len(ahead) {
				break scan
			}
			if text += run; s.ticks == 0 {
				s.ticks = run
			} else if s.ticks == run {
				s.ticks = 0
			}
		case ahead[0] == '\n' && s.ticks < len("```"):
			s.ticks, text = 0, text+1
		case ahead[0] != '[' || s.ticks > 0:
			text++
		case halfOpening.MatchString(ahead):
			break scan
		default:
			asked, length, isCall := parseCall(ahead, specs)
			if !isCall {
				text++
				continue
			}
			if s.isInCall = length == 0; s.isInCall {
				break scan
			}
			found = append(found, finding{rest[:text], &writtenCall{call: asked}})
			rest, text = ahead[length:], 0
		}
	}
	s.held = rest[text:]
	return append(found, finding{text: rest[:text]})
}

// parseCall reads the call with which text starts. Its length is 0 while it has not been closed.
func parseCall(text string, specs []action.Spec) (asked call, length int, isCall bool) {
	start := opening.FindStringSubmatch(text)
	if start == nil {
		return call{}, 0, false
	}
	name, body := start[1], ""
	if length = len(start[0]); start[2] == "|" {
		end := closingOf(text[length:])
		if end < 0 {
			return call{}, 0, true
		}
		body, length = strings.TrimSpace(text[length:length+end]), length+end+len("]]")
	}
	if name == "action" && strings.HasPrefix(body, "{") {
		name = "execute"
	} else if name == "action" && body != "" {
		name, body, _ = strings.Cut(body, "|")
		name, body = strings.TrimSpace(name), strings.TrimSpace(body)
	}
	name = strings.TrimPrefix(name, serverName+"_")
	if strings.HasPrefix(body, "{") {
		return callOf(name, []byte(body)), length, true
	}
	spec, err := action.Lookup(specs, name)
	if err != nil {
		return call{}, 0, false // A wiki's link, say.
	}
	return plainCall(spec, body), length, true
}

// closingOf finds the ]] that is in no JSON string or list, and ends no selector's own bracket.
func closingOf(body string) int {
	isJSON, inString, depth := strings.HasPrefix(strings.TrimSpace(body), "{"), false, 0
	for i := 0; i < len(body); i++ {
		switch c := body[i]; {
		case inString && c == '\\':
			i++
		case isJSON && c == '"':
			inString = !inString
		case inString:
		case c == '[':
			depth++
		case c == ']' && depth > 0:
			depth--
		case strings.HasPrefix(body[i:], "]]"):
			return i
		}
	}
	return -1
}

// plainCall reads values between bars: name=value, or else in the order of the parameters.
func plainCall(spec *action.Spec, body string) call {
	asked := call{name: spec.Name, params: object{}}
	free := slices.DeleteFunc(slices.Clone(spec.Params), func(f action.Field) bool { return !f.Positional && !f.Required })
	for value := range strings.SplitSeq(body, "|") {
		if value = strings.TrimSpace(value); body == "" {
			break
		}
		name, rest, isPair := strings.Cut(value, "=")
		isNamed := func(f action.Field) bool { return action.Fold(f.Name) == action.Fold(strings.TrimSpace(name)) }
		isSelector := len(free) > 0 && free[0].Name == "selector" && name == "text" // text=Save
		if i := slices.IndexFunc(spec.Params, isNamed); isPair && i >= 0 && !isSelector {
			asked.params[spec.Params[i].Name], free = strings.TrimSpace(rest), slices.DeleteFunc(free, isNamed)
		} else if len(free) > 0 {
			asked.params[free[0].Name], free = value, free[1:]
		} else {
			asked.fault = action.Errorf(action.BadRequest, "%s was given more values than it takes.", spec.Name).WithHint("Write them as JSON: %s.", spec.Usage())
		}
	}
	return asked
}
