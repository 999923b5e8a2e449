package onboarding

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// jsonFormat accepts what its app does: an entry in a file that the app
// rejects would look connected and never work.
type jsonFormat struct{ comments, trailingCommas bool }

var (
	strictJSON = jsonFormat{}
	looseJSON  = jsonFormat{comments: true, trailingCommas: true}
)

const whitespace = " \t\r\n"

// parseJSON returns the top-level object, or nil if there are only comments and space.
func parseJSON(text []byte) (*hujson.Value, error) {
	// hujson wants a line end after a last comment, and aliases its input.
	root, err := hujson.Parse(slices.Concat(text, []byte("\n")))
	if err == nil {
		if root.Value.Kind() != '{' {
			return nil, &syntaxError{lineNumber(text, root.StartOffset), "the settings must be between { and }"}
		}
		return &root, nil
	}
	if hujson.Extra(slices.Concat(text, []byte("\n"))).IsValid() {
		return nil, nil
	}
	var line, column int
	_, _ = fmt.Sscanf(err.Error(), "hujson: line %d, column %d", &line, &column)
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	cause := strings.Replace(err.Error(), "unexpected EOF", "the file ends too early", 1)
	if strings.HasPrefix(cause, "invalid literal") {
		cause = "a word, number or quoted text is not written correctly" // The rest may quote a secret.
	}
	return nil, &syntaxError{min(max(line, 1), lineNumber(text, skipBack(text, len(text), whitespace))), cause}
}

func (f jsonFormat) decode(text []byte) (map[string]any, error) {
	root, err := parseJSON(text)
	if err != nil {
		return nil, err
	}
	standard := bytes.Repeat([]byte(" "), len(text))
	if root != nil {
		root.Standardize() // blanks comments and trailing commas, and keeps offsets
		standard = root.Pack()
	}
	if err := f.checkExtensions(text, standard); err != nil {
		return nil, err
	}
	doc := map[string]any{}
	if root == nil {
		return doc, nil
	}
	decoder := json.NewDecoder(bytes.NewReader(standard))
	decoder.UseNumber()
	return doc, decoder.Decode(&doc)
}

// checkExtensions looks at what had to be blanked to make text standard JSON.
func (f jsonFormat) checkExtensions(text, standard []byte) error {
	for i := 0; i < len(text); i++ {
		switch {
		case text[i] == standard[i]:
		case text[i] == ',' && !f.trailingCommas:
			return &syntaxError{lineNumber(text, i), "this app does not accept a comma after the last item"}
		case text[i] == '/' && !f.comments:
			return &syntaxError{lineNumber(text, i), "this app does not accept comments"}
		case text[i] == '/':
			i = commentEnd(text, i) - 1
		}
	}
	return nil
}

func commentEnd(text []byte, start int) int {
	if text[start+1] == '/' {
		return nextLine(text, start)
	}
	return start + 2 + bytes.Index(text[start+2:], []byte("*/")) + 2
}

// memberIndex finds the last member of that name, the one that apps obey.
func memberIndex(obj *hujson.Object, name string) int {
	for i, m := range slices.Backward(obj.Members) {
		if m.Name.Value.(hujson.Literal).String() == name {
			return i
		}
	}
	return -1
}

// descend follows path as far as it leads, and returns the rest.
func descend(at *hujson.Value, path []string) (*hujson.Value, []string) {
	for len(path) > 0 {
		obj, ok := at.Value.(*hujson.Object)
		if !ok {
			break
		}
		i := memberIndex(obj, path[0])
		if i < 0 {
			break
		}
		at, path = &obj.Members[i].Value, path[1:]
	}
	return at, path
}

func (jsonFormat) set(text []byte, path []string, value any) ([]byte, error) {
	root, err := parseJSON(text)
	if err != nil {
		return nil, err
	}
	style := styleOf(text, root)
	if root == nil {
		return slices.Concat(endLine(text), []byte(style.write(nest(path, value), "")+style.newline)), nil
	}
	at, rest := descend(root, path)
	switch {
	case len(rest) == 0 || at.Value.Kind() == 'n':
		return splice(text, at.StartOffset, at.EndOffset, style.write(nest(rest, value), indentAt(text, at.StartOffset))), nil
	case at.Value.Kind() == '{':
		return style.appendMember(text, at, member{rest[0], nest(rest[1:], value)}), nil
	}
	name := path[len(path)-len(rest)-1]
	return nil, &syntaxError{lineNumber(text, at.StartOffset), fmt.Sprintf("what follows %q must be between { and }", name)}
}

func (f jsonFormat) remove(text []byte, path []string) ([]byte, error) {
	root, err := parseJSON(text)
	if root == nil {
		return text, err
	}
	parent, rest := descend(root, path[:len(path)-1])
	obj, ok := parent.Value.(*hujson.Object)
	if !ok || len(rest) > 0 {
		return text, nil
	}
	i := memberIndex(obj, path[len(path)-1])
	if i < 0 {
		return text, nil
	}
	return f.remove(cutMember(text, obj, i), path) // A duplicate would take its place.
}

// cutMember undoes appendMember, and leaves the comments around the member.
func cutMember(text []byte, obj *hujson.Object, i int) []byte {
	comma := func(m hujson.ObjectMember) int { return m.Value.EndOffset + len(m.Value.AfterExtra) }
	m := obj.Members[i]
	hasComma := i < len(obj.Members)-1 || m.Value.AfterExtra != nil
	if hasComma {
		text = splice(text, comma(m), comma(m)+1, "")
	}
	start, end := skipBack(text, m.Name.StartOffset, " \t"), m.Value.EndOffset
	// The line end before it may close a comment, so it goes only if another follows.
	if text[start-1] == '\n' && (text[skip(text, end, " \t\r")] == '\n' || !bytes.Contains(m.Name.BeforeExtra, []byte("//"))) {
		start = len(bytes.TrimSuffix(text[:start-1], []byte("\r")))
	}
	text = splice(text, start, end, "")
	if !hasComma && i > 0 {
		previous := comma(obj.Members[i-1])
		text = splice(text, previous, previous+1, "")
	}
	return text
}

// jsonStyle is how a file is laid out. A one-line file has no newline.
type jsonStyle struct{ newline, indent, space string }

func styleOf(text []byte, root *hujson.Value) jsonStyle {
	style := jsonStyle{newlineOf(text), "  ", " "}
	if root == nil || len(root.Value.(*hujson.Object).Members) == 0 {
		return style
	}
	members := root.Value.(*hujson.Object).Members
	for _, m := range members {
		if bytes.ContainsRune(m.Name.BeforeExtra, '\n') {
			style.indent = strings.TrimPrefix(indentAt(text, m.Name.StartOffset), indentAt(text, root.StartOffset))
			return style
		}
	}
	if bytes.ContainsRune(text[root.StartOffset:root.EndOffset], '\n') {
		return style
	}
	if len(members[0].Value.BeforeExtra) == 0 {
		return jsonStyle{}
	}
	return jsonStyle{space: " "}
}

// write lays out a value whose first line has the given indentation.
func (s jsonStyle) write(value any, indent string) string {
	switch value := value.(type) {
	case []any:
		return "[" + joinEach(value, ","+s.space, literal) + "]"
	case object:
		inner := indent + s.indent
		members := joinEach(value, ","+s.gap(inner), func(m member) string { return s.writeMember(m, inner) })
		if s.newline == "" {
			return "{" + members + "}"
		}
		return "{" + s.gap(inner) + members + s.gap(indent) + "}"
	}
	return literal(value)
}

func (s jsonStyle) writeMember(m member, indent string) string {
	return literal(m.name) + ":" + s.space + s.write(m.value, indent)
}

// gap goes before a member.
func (s jsonStyle) gap(indent string) string {
	if s.newline == "" {
		return s.space
	}
	return s.newline + indent
}

// appendMember adds m after an object's last member and comment.
func (s jsonStyle) appendMember(text []byte, parent *hujson.Value, m member) []byte {
	members := parent.Value.(*hujson.Object).Members
	outer, brace := indentAt(text, parent.StartOffset), parent.EndOffset-1
	indent, suffix := outer+s.indent, ""

	at := skipBack(text, brace, whitespace)
	if i := bytes.LastIndexByte(text[at:brace], '\n'); i >= 0 {
		at = len(bytes.TrimSuffix(text[:at+i], []byte("\r")))
	} else if len(members) > 0 {
		s.newline = "" // This object closes on its last member's line.
	} else if s.newline != "" {
		suffix = s.gap(outer)
	}
	if len(members) == 0 {
		return splice(text, at, at, s.gap(indent)+s.writeMember(m, indent)+suffix)
	}

	last := members[len(members)-1]
	if bytes.ContainsRune(last.Name.BeforeExtra, '\n') {
		indent = indentAt(text, last.Name.StartOffset)
	}
	added := s.gap(indent) + s.writeMember(m, indent)
	if last.Value.AfterExtra != nil { // how hujson marks a trailing comma
		return splice(text, at, at, added+",")
	}
	return splice(splice(text, at, at, added), last.Value.EndOffset, last.Value.EndOffset, ",")
}
