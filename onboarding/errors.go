package onboarding

import (
	"errors"
	"fmt"
	"io/fs"
)

// Kind says why an app could not be connected or disconnected.
type Kind string

// The kinds of Error.
const (
	UnknownApp       Kind = "unknown_app"
	UnreadableFile   Kind = "unreadable_file"
	NameTaken        Kind = "name_taken"
	AppRunning       Kind = "app_running"
	TemporaryProgram Kind = "temporary_program"
	WriteFailed      Kind = "write_failed"
)

// Error is every failure of Connect and Disconnect, in words for the person.
type Error struct {
	Kind    Kind   `json:"kind"`
	Message string `json:"message"`
	Hint    string `json:"hint"`
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitempty"`
	cause   error
}

func (e *Error) Error() string { return e.Message + " " + e.Hint }

func (e *Error) Unwrap() error { return e.cause }

// syntaxError is a mistake at a line of a settings file.
type syntaxError struct {
	line  int
	cause string
}

func (e *syntaxError) Error() string { return fmt.Sprintf("line %d: %s", e.line, e.cause) }

func unreadable(file string, cause error) *Error {
	e := &Error{Kind: UnreadableFile, File: file, cause: cause,
		Message: fmt.Sprintf("%s cannot be read: %s.", file, reason(cause)),
		Hint:    "Check that it is a file you can open, then try again. It was not changed."}
	if syntax, ok := errors.AsType[*syntaxError](cause); ok {
		e.Line = syntax.line
		e.Message = fmt.Sprintf("%s has a mistake on line %d: %s.", file, syntax.line, syntax.cause)
		e.Hint = "Correct that in a text editor, then try again. The file was not changed."
	}
	return e
}

func writeFailed(file string, cause error) *Error {
	return &Error{Kind: WriteFailed, File: file, cause: cause,
		Message: fmt.Sprintf("%s could not be saved: %s.", file, reason(cause)),
		Hint:    "Check that you may change it and that the disk has room, close the app, and try again."}
}

// reason leaves out the system call and the path, which the message has.
func reason(err error) string {
	if path, ok := errors.AsType[*fs.PathError](err); ok {
		return path.Err.Error()
	}
	return err.Error()
}
