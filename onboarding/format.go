package onboarding

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
)

// A format edits a document's text in place: bytes outside the edit stay as
// they are. Values are strings, booleans, []any and objects.
type format interface {
	// decode fails with a *syntaxError. A blank document is an empty one.
	decode(text []byte) (map[string]any, error)
	// set creates what is missing on the way to path.
	set(text []byte, path []string, value any) ([]byte, error)
	remove(text []byte, path []string) ([]byte, error)
}

// object is a map that keeps its order.
type object []member

type member struct {
	name  string
	value any
}

// nest wraps value in an object for each name of path.
func nest(path []string, value any) any {
	for _, name := range slices.Backward(path) {
		value = object{{name, value}}
	}
	return value
}

func lookup(doc map[string]any, path ...string) any {
	var value any = doc
	for _, name := range path {
		parent, _ := value.(map[string]any)
		value = parent[name]
	}
	return value
}

// literal writes a string, number or boolean in a way that JSON and TOML share.
func literal(value any) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // The caller reads the result back.
	return strings.ReplaceAll(strings.TrimSuffix(out.String(), "\n"), "\x7f", `\u007f`)
}

func joinEach[T any](items []T, separator string, write func(T) string) string {
	parts := make([]string, len(items))
	for i, item := range items {
		parts[i] = write(item)
	}
	return strings.Join(parts, separator)
}

func splice(text []byte, start, end int, insert string) []byte {
	return slices.Concat(text[:start], []byte(insert), text[end:])
}

func newlineOf(text []byte) string {
	if i := bytes.IndexByte(text, '\n'); i > 0 && text[i-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}

// endLine returns text, ready for a new line to be added.
func endLine(text []byte) []byte {
	if len(text) == 0 || text[len(text)-1] == '\n' {
		return text
	}
	return splice(text, len(text), len(text), newlineOf(text))
}

func lineNumber(text []byte, offset int) int { return 1 + bytes.Count(text[:offset], []byte("\n")) }

func lineStart(text []byte, offset int) int { return bytes.LastIndexByte(text[:offset], '\n') + 1 }

// nextLine is the offset after the end of the line that offset is on.
func nextLine(text []byte, offset int) int {
	if i := bytes.IndexByte(text[offset:], '\n'); i >= 0 {
		return offset + i + 1
	}
	return len(text)
}

// skip is the first offset from offset on whose byte is not among chars.
func skip(text []byte, offset int, chars string) int {
	return len(text) - len(bytes.TrimLeft(text[offset:], chars))
}

// skipBack is the offset at which the run of chars before offset starts.
func skipBack(text []byte, offset int, chars string) int {
	return len(bytes.TrimRight(text[:offset], chars))
}

func indentAt(text []byte, offset int) string {
	start := lineStart(text, offset)
	return string(text[start:skip(text, start, " \t")])
}
