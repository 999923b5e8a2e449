package engine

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
	// transient failures happened before any input was sent, and waiting may cure them.
	transient bool
	// final failures are never tried again, and leave the action unfinished whatever their kind.
	final bool
}

func (e *Error) Error() string { return e.Message }

func fail(kind Kind, hint, format string, args ...any) *Error {
	return &Error{Kind: kind, Message: fmt.Sprintf(format, args...), Hint: hint, Format: format, Args: args}
}

func (e *Error) forNow() *Error {
	e.transient = true
	return e
}

// KindOf is the kind of an error, or "" for one that is not an [Error].
func KindOf(err error) Kind {
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure.Kind
	}
	return ""
}

// errReplaced means that the document went away under a call.
var errReplaced = fail(RefStale, "Use read_page for current refs.", "The page has been replaced by another.")
