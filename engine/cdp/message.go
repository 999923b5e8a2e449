package cdp

import (
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

var (
	// ErrClosed means that the connection is gone. A call that fails with it
	// may or may not have taken effect.
	ErrClosed = errors.New("the connection to the browser is closed")
	// ErrDetached means that the session's tab or frame is gone.
	ErrDetached = errors.New("the browser ended the session")
)

// Error is the browser's refusal of a call. Calls return it as *Error.
type Error struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
	// Data is the browser's detail, such as which parameter was wrong.
	Data any `json:"data,omitzero"`
	// Method is the call that was refused.
	Method string `json:"-"`
}

const codeSessionNotFound = -32001

func (e *Error) Error() string {
	text := e.Message
	if e.Method != "" {
		text = e.Method + ": " + text
	}
	if e.Data != nil {
		text += fmt.Sprintf(" (%v)", e.Data)
	}
	return text
}

// Is makes a call sent after a session ended fail like one sent just before.
func (e *Error) Is(target error) bool {
	return target == ErrDetached && e.Code == codeSessionNotFound
}

// Event is a notification from the browser. The receiver may keep Params.
type Event struct {
	SessionID, Method string
	Params            []byte
}

// Decode reads an event's parameters, or any other JSON from the browser.
func Decode[E any](params []byte) (E, error) {
	var value E
	err := unmarshal(params, &value)
	return value, err
}

// Pages cut strings in the middle of an emoji. Each half becomes U+FFFD, which
// can also make two keys of an object equal.
var lenient = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

func unmarshal(data []byte, into any) error {
	if len(data) == 0 {
		return nil
	}
	return json.Unmarshal(data, into, lenient)
}

type request struct {
	ID        int64  `json:"id"`
	SessionID string `json:"sessionId,omitempty"`
	Method    string `json:"method"`
	Params    any    `json:"params,omitempty"`
}

// envelope is a reply when it has an ID, and otherwise an event.
type envelope struct {
	ID        int64          `json:"id"`
	SessionID string         `json:"sessionId"`
	Method    string         `json:"method"`
	Params    jsontext.Value `json:"params"`
	Result    jsontext.Value `json:"result"`
	Error     *Error         `json:"error"`
}
