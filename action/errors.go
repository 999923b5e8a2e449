package action

import (
	"context"
	"errors"
	"fmt"
)

// Code says which kind of failure an [Error] is.
type Code string

// The codes are part of the public contract.
const (
	BadRequest           Code = "BAD_REQUEST"
	UnknownAction        Code = "UNKNOWN_ACTION"
	TooLarge             Code = "TOO_LARGE"
	Unauthorized         Code = "UNAUTHORIZED"
	Forbidden            Code = "FORBIDDEN"
	ConfirmationRequired Code = "CONFIRMATION_REQUIRED"
	Stopped              Code = "STOPPED"
	NotFound             Code = "NOT_FOUND"
	Ambiguous            Code = "AMBIGUOUS"
	RefStale             Code = "REF_STALE"
	NotInteractable      Code = "NOT_INTERACTABLE"
	ValueRejected        Code = "VALUE_REJECTED"
	DialogOpen           Code = "DIALOG_OPEN"
	TabClosed            Code = "TAB_CLOSED"
	Timeout              Code = "TIMEOUT"
	NeedsHuman           Code = "NEEDS_HUMAN"
	OutcomeUnknown       Code = "OUTCOME_UNKNOWN"
	RunHalted            Code = "RUN_HALTED"
	BrowserUnavailable   Code = "BROWSER_UNAVAILABLE"
	// Internal is a fault of the daemon or of its storage, not of the request.
	Internal Code = "INTERNAL"
)

// Error is how an action fails: what went wrong, and what to do next.
type Error struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
	Hint    string `json:"hint,omitempty"`
	// Question is set when the person can lift the refusal. Nothing was done, so the call may be
	// repeated once they have answered.
	Question *Question `json:"question,omitempty"`

	// format and args are what [Errorf] made the message of, for [Error.Logged].
	format string
	args   []any
}

// Question is something that only the person decides. A front end that can reach them shows Text,
// and executes the choice that they pick as the owner.
type Question struct {
	Text    string   `json:"text"`
	Choices []Choice `json:"choices"`
}

// Choice is one answer to a [Question], as the action that records it.
type Choice struct {
	Label  string         `json:"label"`
	Action string         `json:"action"`
	Params map[string]any `json:"params"`
	// Refuses marks the answer "no".
	Refuses bool `json:"refuses,omitempty"`
}

// Errorf makes an Error.
func Errorf(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...), format: format, args: args}
}

// WithHint adds the next step.
func (e *Error) WithHint(format string, args ...any) *Error {
	e.Hint = fmt.Sprintf(format, args...)
	return e
}

func (e *Error) Error() string { return string(e.Code) + ": " + e.Message }

// Text is the error as an agent reads it.
func (e *Error) Text() string { return joinLines(e.Error(), e.Hint) }

// AsError gives any error a code. It returns nil for nil.
func AsError(err error) *Error {
	if err == nil {
		return nil
	}
	if coded, ok := errors.AsType[*Error](err); ok {
		return coded
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return Errorf(Timeout, "The action did not finish in time.").WithHint("Look at the page with read_page, or allow a longer timeout.")
	case errors.Is(err, context.Canceled):
		return Errorf(Stopped, "The call was cancelled.").WithHint("get_action_log shows how far it got.")
	}
	return Errorf(Internal, "%s", err).WithHint("Try again. If it persists, run `architect-tool doctor`.")
}
