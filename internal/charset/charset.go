// Package charset turns the bytes of a person's file into text. It never guesses: UTF-8 and UTF-16 with a
// byte order mark say what they are, and any other encoding has to be named.
package charset

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Error says where a file stops being text in the encoding that it was read in.
type Error struct {
	Line int
	// Encoding is the one that was named, or empty for UTF-8.
	Encoding string
}

func (e *Error) Error() string {
	if e.Encoding == "" {
		return fmt.Sprintf("line %d is not UTF-8", e.Line)
	}
	return fmt.Sprintf("line %d is neither UTF-8 nor %s", e.Line, e.Encoding)
}

// Decode gives a file's text in UTF-8. legacy names the encoding of a file that is not Unicode, and may be empty.
func Decode(data []byte, legacy string) ([]byte, error) {
	text := Unmark(data)
	if err := Check(text); err == nil || legacy == "" {
		return text, err
	}
	named, err := Lookup(legacy)
	if err != nil {
		return nil, err
	}
	text, _, err = transform.Bytes(unicode.BOMOverride(named.NewDecoder()), data)
	// A decoder puts the replacement character for bytes that its encoding lacks.
	if at := bytes.IndexAny(text, "\x00\uFFFD"); at >= 0 {
		return nil, &Error{Line: lineAt(text, at), Encoding: legacy}
	}
	return text, err
}

// Unmark follows a byte order mark, and takes it off. Bytes without one stay as they are.
func Unmark(data []byte) []byte {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // Neither decoder can fail.
	return text
}

// Check returns an [*Error] unless text is UTF-8. NUL is no part of a text, and is what UTF-16 with no mark is full of.
func Check(text []byte) error {
	if utf8.Valid(text) && bytes.IndexByte(text, 0) < 0 {
		return nil
	}
	valid := bytes.ToValidUTF8(text, []byte{0})
	return &Error{Line: lineAt(valid, bytes.IndexByte(valid, 0))}
}

func lineAt(text []byte, offset int) int { return 1 + bytes.Count(text[:offset], []byte("\n")) }

// Lookup finds an encoding by a name that browsers or IANA know it by.
func Lookup(name string) (encoding.Encoding, error) {
	if strings.EqualFold(strings.NewReplacer("-", "", "_", "", " ", "").Replace(name), "MacRoman") {
		name = "macintosh" // Its usual name is in neither list.
	}
	if found, err := htmlindex.Get(name); err == nil {
		return found, nil
	}
	if found, _ := ianaindex.IANA.Encoding(name); found != nil {
		return found, nil
	}
	return nil, fmt.Errorf("there is no encoding %.40q; the usual ones are windows-1252, windows-1250, windows-1251, macintosh and shift_jis", name)
}
