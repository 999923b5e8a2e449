package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/rogpeppe/go-internal/robustio"
	"github.com/tailscale/hujson"

	"architect-tool/internal/charset"
)

const (
	maxFileBytes  = 1 << 20
	notUTF8       = "this is not UTF-8, and its encoding cannot be told. Save the file as UTF-8."
	backslashHint = `In a Windows path write \\ or / for each \.`
)

// document is a parsed config file. Offsets in object are offsets in text.
type document struct {
	path string
	text []byte
	// newline is what the file ends its lines with. In text it is always \n.
	newline string
	object  *hujson.Object
	// opening is the offset of the outer brace.
	opening int
}

// readText reads a file as editors save it: UTF-8, or UTF-16 with a byte order mark, with any
// line ends. A missing file is empty.
func readText(path string) (text []byte, newline string, err error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, "\n", nil
	}
	if err == nil {
		text, err = io.ReadAll(io.LimitReader(file, maxFileBytes+1))
		_ = file.Close()
	} else {
		text, err = robustio.ReadFile(path) // Windows opens no file at the moment that it is replaced.
	}
	if err == nil && len(text) > maxFileBytes {
		err = errors.New("it is larger than 1 MB")
	}
	if err != nil {
		return nil, "", &Error{Path: path, Message: fmt.Sprintf("cannot be read (%s). Mend it, or move it away to use the defaults.", err)}
	}
	text, newline = charset.Unmark(text), "\n"
	if bytes.Contains(text, []byte("\r\n")) {
		newline = "\r\n"
	}
	return bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n")), newline, nil
}

func readDocument(path string) (*document, error) {
	text, newline, err := readText(path)
	if err != nil {
		return nil, err
	}
	doc := &document{path: path, newline: newline}
	return doc, doc.parse(text)
}

func (d *document) parse(text []byte) error {
	if len(text) > 0 && !bytes.HasSuffix(text, []byte("\n")) {
		text = append(text, '\n') // a comment on the last line needs its end
	}
	if hujson.Extra(text).IsValid() {
		text = append(text, "{}\n"...) // nothing but comments
	}
	d.text = text
	if fault, found := errors.AsType[*charset.Error](charset.Check(text)); found {
		return &Error{Path: d.path, Line: fault.Line, Message: notUTF8}
	}
	root, err := hujson.Parse(text)
	if err != nil {
		return d.syntaxFault(err)
	}
	object, ok := root.Value.(*hujson.Object)
	if !ok {
		return d.fault(root.StartOffset, `all must be inside one pair of braces, like {"name": "value"}`)
	}
	d.object, d.opening = object, root.StartOffset
	return nil
}

func (d *document) syntaxFault(err error) error {
	fault := &Error{Path: d.path}
	// The parser gives its position only in words.
	_, _ = fmt.Sscanf(err.Error(), "hujson: line %d,", &fault.Line)
	lines := strings.Split(strings.TrimSuffix(string(d.text), "\n"), "\n")
	fault.Line = min(max(fault.Line, 1), len(lines))
	line := lines[fault.Line-1]
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		fault.Message = "the file ends too early. Look for a missing } or closing quote."
	case strings.ContainsAny(line, "“”„‘’"):
		fault.Message = `this is not valid JSON. Use straight quotes (") instead of curly ones.`
	case strings.Contains(strings.ReplaceAll(line, `\\`, ""), `\`):
		fault.Message = "this is not valid JSON. " + backslashHint
	default:
		fault.Message = `this is not valid JSON. Each entry is "name": value, with a comma before the next, and a comment starts with //.`
	}
	return fault
}

// member finds the member that gives a setting its value, however its name is spelled.
func (d *document) member(name string) *hujson.ObjectMember {
	for i, member := range d.object.Members {
		if setting, err := settingNamed(nameOf(member)); err == nil && setting.name == name {
			return &d.object.Members[i]
		}
	}
	return nil
}

func nameOf(member hujson.ObjectMember) string {
	name, _ := member.Name.Value.(hujson.Literal)
	return name.String()
}

func (d *document) line(offset int) int { return 1 + bytes.Count(d.text[:offset], []byte("\n")) }

func (d *document) fault(offset int, format string, args ...any) error {
	return &Error{Path: d.path, Line: d.line(offset), Message: fmt.Sprintf(format, args...)}
}
