package engine

import "architect-tool/engine/fault"

type (
	// Error is a failure with its cause and the next step.
	Error = fault.Error
	// Kind says which sort of failure an [Error] is.
	Kind = fault.Kind
)

// The kinds of failure.
const (
	BadRequest      = fault.BadRequest
	Forbidden       = fault.Forbidden
	NotFound        = fault.NotFound
	Ambiguous       = fault.Ambiguous
	RefStale        = fault.RefStale
	NotInteractable = fault.NotInteractable
	ValueRejected   = fault.ValueRejected
	DialogOpen      = fault.DialogOpen
	TabClosed       = fault.TabClosed
	Timeout         = fault.Timeout
	NeedsHuman      = fault.NeedsHuman
	OutcomeUnknown  = fault.OutcomeUnknown
	Unavailable     = fault.Unavailable
)

var errReplaced = fault.ErrReplaced

func fail(kind Kind, hint, format string, args ...any) *Error {
	return fault.New(kind, hint, format, args...)
}

// KindOf is the kind of an error, or "" for one that is not an [Error].
func KindOf(err error) Kind { return fault.KindOf(err) }
