package action

import (
	"fmt"
	"io"
	"strings"
	"unicode"
)

// Loggable marks an argument of [Errorf] that cannot hold anything typed or anything from a page.
type Loggable string

// elided prints as an ellipsis under any verb.
type elided struct{}

func (elided) Format(out fmt.State, _ rune) { _, _ = io.WriteString(out, "…") }

// Logged is the error as a log keeps it. It is made anew from the program's own wording, and never from Message, so no value
// can get in. Of the arguments it has only counts, those that are [Loggable], and the texts that keep accepts.
func (e *Error) Logged(keep func(string) bool) string {
	args := make([]any, len(e.args))
	for i, arg := range e.args {
		args[i] = elided{}
		switch value := arg.(type) {
		case int, Loggable:
			args[i] = arg
		case string:
			if keep(value) {
				args[i] = arg
			}
		}
	}
	line, _, _ := strings.Cut(fmt.Sprintf(e.format, args...), "\n")
	if strings.ContainsFunc(line, unicode.IsLetter) {
		return line
	}
	return meanings[e.Code]
}

// meanings stand for a message that has no wording of its own.
var meanings = map[Code]string{
	BadRequest:           "The request could not be used as it was given.",
	UnknownAction:        "There is no such action.",
	TooLarge:             "It was over a limit.",
	Unauthorized:         "The caller was not known.",
	Forbidden:            "It is not allowed.",
	ConfirmationRequired: "The site has not been allowed yet.",
	Stopped:              "It was stopped.",
	NotFound:             "What it looked for was not there.",
	Ambiguous:            "More than one thing could have been meant.",
	RefStale:             "The element is no longer on the page.",
	NotInteractable:      "The element was hidden, covered or disabled.",
	ValueRejected:        "The page did not take the value.",
	DialogOpen:           "A dialog was waiting for an answer.",
	TabClosed:            "The tab was closed.",
	Timeout:              "It did not finish in time.",
	NeedsHuman:           "It needs a sign-in, or something else that only a person can do.",
	OutcomeUnknown:       "Whether it took effect is not known.",
	RunHalted:            "A step or a check did not go as expected.",
	BrowserUnavailable:   "The browser could not be used.",
	Internal:             "It failed on a fault in architect-tool or its storage.",
}
