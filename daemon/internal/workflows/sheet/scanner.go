package sheet

import (
	"bufio"
	"bytes"
	"errors"
	"html"
	"io"
	"regexp"
	"strconv"
	"strings"
)

// scanner reads the tags of a workbook's large parts. encoding/xml would take seconds over 100,000 rows.
type scanner struct {
	in *bufio.Reader
	// text is what came before the tag, and tag what is between its brackets. Both last until the next.
	text, tag []byte
	name      string
	err       error
}

func (s *scanner) until(end byte, into []byte) []byte {
	for into = into[:0]; s.err == nil; {
		part, err := s.in.ReadSlice(end)
		if into = append(into, part...); err == nil {
			return into[:len(into)-1]
		} else if !errors.Is(err, bufio.ErrBufferFull) {
			s.err = err
		} else if len(into) > 1<<20 {
			s.err = errors.New("a cell is too long")
		}
	}
	return nil
}

var knownTags = []string{"c", "/c", "v", "/v", "t", "/t", "row", "/row", "si", "/si", "rPh", "/rPh", "f", "mergeCell"}

// next moves to the next tag. name is then its name without a prefix, or "" for one of no interest.
func (s *scanner) next() bool {
	s.text = s.until('<', s.text)
	if s.tag = s.until('>', s.tag); s.err != nil {
		return false
	}
	name, closes := bytes.CutPrefix(s.tag, []byte("/"))
	if end := bytes.IndexAny(name, " /\t\r\n"); end >= 0 {
		name = name[:end]
	}
	name, s.name = name[bytes.IndexByte(name, ':')+1:], ""
	for _, known := range knownTags {
		if bare, isEnd := strings.CutPrefix(known, "/"); isEnd == closes && bare == string(name) {
			s.name = known
			break
		}
	}
	return true
}

func (s *scanner) isEmpty() bool { return bytes.HasSuffix(s.tag, []byte("/")) }

func (s *scanner) attribute(name string) []byte {
	for rest := s.tag; ; {
		equals := bytes.IndexByte(rest, '=')
		if equals < 0 || equals+2 > len(rest) {
			return nil
		}
		value, after, _ := bytes.Cut(rest[equals+2:], rest[equals+1:equals+2])
		if string(rest[bytes.LastIndexAny(rest[:equals], " \t\r\n")+1:equals]) == name {
			return value
		}
		rest = after
	}
}

func (s *scanner) number(name string) int {
	n, _ := strconv.Atoi(string(s.attribute(name))) // One that is missing is 0.
	return n
}

var escapePattern = regexp.MustCompile(`_x[0-9A-Fa-f]{4}_`)

func (s *scanner) value() string {
	text := html.UnescapeString(string(s.text))
	if !strings.Contains(text, "_x") {
		return text
	}
	return escapePattern.ReplaceAllStringFunc(text, func(escape string) string {
		code, _ := strconv.ParseUint(escape[2:6], 16, 16)
		return string(rune(code))
	})
}

func (s *scanner) failure() error {
	if errors.Is(s.err, io.EOF) {
		return nil
	}
	return s.err
}
