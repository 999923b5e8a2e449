// Package fault is the error that every part of the engine returns: a kind, the cause and the next step.
package fault

import (
	"errors"
	"fmt"
)

// Kind says which sort of failure an [Error] is.
type Kind string

// The kinds of failure.
const (
	BadRequest      Kind = "BAD_REQUEST"
	Forbidden       Kind = "FORBIDDEN"
	NotFound        Kind = "NOT_FOUND"
	Ambiguous       Kind = "AMBIGUOUS"
	RefStale        Kind = "REF_STALE"
	NotInteractable Kind = "NOT_INTERACTABLE"
	ValueRejected   Kind = "VALUE_REJECTED"
	DialogOpen      Kind = "DIALOG_OPEN"
	TabClosed       Kind = "TAB_CLOSED"
	Timeout         Kind = "TIMEOUT"
	NeedsHuman      Kind = "NEEDS_HUMAN"
	OutcomeUnknown  Kind = "OUTCOME_UNKNOWN"
	Unavailable     Kind = "BROWSER_UNAVAILABLE"
)

// Error is a failure with its cause and the next step.
type Error struct {
	Kind          Kind
	Message, Hint string
	// Format and Args keep the engine's own wording apart from what a page or a caller put into it.
	Format string
	Args   []any
	// Transient failures happened before any input was sent, and waiting may cure them.
	Transient bool
	// Final failures are never tried again, and leave the action unfinished whatever their kind.
	Final bool
}

// ErrReplaced means that the document went away under a call.
var ErrReplaced = New(RefStale, "Use read_page for current refs.", "The page has been replaced by another.")

// New makes an error whose message is formatted as by [fmt.Sprintf].
func New(kind Kind, hint, format string, args ...any) *Error {
	return &Error{Kind: kind, Message: fmt.Sprintf(format, args...), Hint: hint, Format: format, Args: args}
}

func (e *Error) Error() string { return e.Message }

// ForNow marks the failure as transient.
func (e *Error) ForNow() *Error {
	e.Transient = true
	return e
}

// KindOf is the kind of an error, or "" for one that is not an [Error].
func KindOf(err error) Kind {
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure.Kind
	}
	return ""
}

// AsFinal marks a failure that came with input still to send. A dialog or a new page is then no
// ordinary result, and nothing is tried again.
func AsFinal(err error) error {
	failure, ok := errors.AsType[*Error](err)
	if !ok {
		return err
	}
	final := *failure
	final.Transient, final.Final = false, true
	return &final
}
