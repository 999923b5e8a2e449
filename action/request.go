package action

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	// MaxRequestBytes is the largest request that any front end accepts.
	MaxRequestBytes = 8 << 20
	// DefaultTimeout bounds a call that names no timeout, and MaxTimeout one that does.
	DefaultTimeout = 30 * time.Second
	MaxTimeout     = time.Hour

	maxNameLength = 200
	maxNesting    = 100
)

// Request is the body of POST /execute, and a line of JSON-lines mode.
type Request struct {
	// ID is any JSON value. The reply carries it back.
	ID     any    `json:"id,omitempty"`
	Action string `json:"action"`
	// Params is a map, a struct or raw JSON: anything that encodes as an object.
	Params  any    `json:"params,omitempty"`
	Session string `json:"session,omitempty"`
	// RequestID makes the request safe to repeat: a repeat returns the first outcome.
	RequestID string `json:"request_id,omitempty"`
	// Timeout is a duration such as "30s".
	Timeout string `json:"timeout,omitempty"`
}

// Reply is the answer to a [Request].
type Reply struct {
	ID any `json:"id,omitempty"`
	// Status is "ok" or "error".
	Status string          `json:"status"`
	Result json.RawMessage `json:"result,omitempty"`
	// Text is what an agent reads, for errors too.
	Text   string  `json:"text"`
	Images []Image `json:"images,omitempty"`
	Error  *Error  `json:"error,omitempty"`
	// Target and Refused are the call's, for callers inside the daemon. They have not been redacted.
	Target  string `json:"-"`
	Refused string `json:"-"`
}

// The values of [Reply.Status].
const (
	StatusOK    = "ok"
	StatusError = "error"
)

// Image is a picture in a reply.
type Image struct {
	MIMEType string `json:"mime_type"`
	Data     []byte `json:"data"`
}

// Failure is the reply to a request that failed with err.
func Failure(id any, err error) Reply {
	failure := AsError(err)
	return Reply{ID: id, Status: StatusError, Text: failure.Text(), Error: failure}
}

// Err is the reply's error, or nil.
func (r Reply) Err() error {
	if r.Error == nil {
		return nil
	}
	return r.Error
}

// ErrTooLarge refuses a request of more than [MaxRequestBytes].
func ErrTooLarge() *Error {
	return Errorf(TooLarge, "The request is larger than %d MB.", MaxRequestBytes>>20).WithHint("Send less in one call; give a file by its path.")
}

var envelope = []Field{
	{Name: "id", Type: "any"},
	{Name: "action", Type: "string", Aliases: []string{"name"}, Required: true},
	{Name: "params", Type: "object", Aliases: []string{"arguments"}},
	{Name: "session", Type: "string"},
	{Name: "request_id", Type: "string"},
	{Name: "timeout", Type: "string"},
}

// ParseRequest reads a request from outside. On failure it still returns the ID, if there was one.
func ParseRequest(data []byte) (Request, error) {
	const hint = `Send one JSON object, such as {"action": "navigate", "params": {"url": "https://example.com"}}.`
	if len(data) > MaxRequestBytes {
		return Request{}, ErrTooLarge()
	}
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	var whole json.RawMessage
	if syntax, broken := errors.AsType[*json.SyntaxError](json.Unmarshal(data, &whole)); broken {
		return Request{}, Errorf(BadRequest, "The request is not valid JSON: it breaks at byte %d.", syntax.Offset).WithHint(hint)
	}
	var given map[string]any
	if err := decodeExact(data, &given); err != nil {
		return Request{}, Errorf(BadRequest, "The request is not a JSON object.").WithHint(hint)
	}
	request := Request{ID: given["id"]}
	fields, err := checkObject(envelope, given, "")
	if err != nil {
		return request, Errorf(BadRequest, "In the request, %s.", err).WithHint(hint)
	}
	request.Params = fields["params"]
	request.Action, _ = fields["action"].(string)
	request.Session, _ = fields["session"].(string)
	request.RequestID, _ = fields["request_id"].(string)
	request.Timeout, _ = fields["timeout"].(string)
	return request, nil
}

// paramsOf returns the request's parameters as a map of its own. An MCP tool call has nothing but
// parameters, so `timeout` and `request_id` are accepted among them, and moved to the request.
func paramsOf(request *Request, spec *Spec) (map[string]any, error) {
	params, err := objectOf(request.Params)
	if err != nil {
		return nil, Errorf(BadRequest, "params must be an object.").WithHint("Use %s.", spec.Usage())
	}
	if isDeeperThan(maxNesting, params) {
		return nil, Errorf(BadRequest, "params has more than %d levels of lists and objects.", maxNesting).
			WithHint("Actions cannot be nested more than %d deep: call the innermost one directly.", maxDepth)
	}
	lifted := map[string]*string{"timeout": &request.Timeout, "requestid": &request.RequestID}
	for _, key := range slices.Collect(maps.Keys(params)) {
		if into := lifted[Fold(key)]; into != nil && !spec.Open && fieldNamed(spec.Params, key) == nil {
			*into, _ = scalarText(params[key])
			delete(params, key)
		}
	}
	if len(request.Session) > maxNameLength || len(request.RequestID) > maxNameLength {
		return nil, Errorf(BadRequest, "session and request_id are at most %d characters.", maxNameLength).WithHint("Use a shorter name.")
	}
	return params, nil
}

// objectOf gives parameters as decoded JSON. Those that are so already share their values, since
// each level of a nested request would otherwise copy all that is inside it.
func objectOf(params any) (object map[string]any, err error) {
	if given, ok := params.(map[string]any); ok && isDecoded(given) {
		return maps.Clone(given), nil
	}
	raw, err := json.Marshal(params)
	if err != nil {
		return nil, err
	}
	err = decodeExact(raw, &object)
	return object, err
}

func isDecoded(value any) bool {
	switch value := value.(type) {
	case nil, bool, string, json.Number:
		return true
	case []any:
		return value != nil && !anyChild(value, func(child any) bool { return !isDecoded(child) })
	case map[string]any:
		return value != nil && !anyChild(value, func(child any) bool { return !isDecoded(child) })
	}
	return false
}

func isDeeperThan(levels int, value any) bool {
	return anyChild(value, func(child any) bool { return levels == 0 || isDeeperThan(levels-1, child) })
}

// anyChild reports whether a test holds for an item of a list, or for a value of an object.
func anyChild(value any, holds func(any) bool) bool {
	if list, ok := value.([]any); ok {
		return slices.ContainsFunc(list, holds)
	}
	object, _ := value.(map[string]any)
	for _, child := range object {
		if holds(child) {
			return true
		}
	}
	return false
}

// ParseTimeout reads "30s" or "500ms". Tools disagree on the unit of a bare number, but not on what
// is sensible: below 100 it is seconds, and from there on milliseconds.
func ParseTimeout(text string) (time.Duration, error) {
	if number, err := strconv.ParseFloat(text, 64); err == nil && number < 100 {
		text += "s"
	} else if err == nil {
		text += "ms"
	}
	timeout, err := time.ParseDuration(text)
	if err != nil || timeout <= 0 || timeout > MaxTimeout {
		return 0, Errorf(BadRequest, "timeout must be a duration of at most an hour.").WithHint(`Write it like "30s" or "500ms".`)
	}
	return timeout, nil
}

// Count words a number of things, such as "1 step" and "2 steps".
func Count(n int, thing string) string {
	if n == 1 {
		return "1 " + thing
	}
	return fmt.Sprintf("%d %ss", n, thing)
}

func joinLines(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n")
}
