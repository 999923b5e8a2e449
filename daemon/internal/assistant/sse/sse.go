// Package sse reads server-sent events.
package sse

import (
	"bufio"
	"bytes"
	"io"
)

const longestLine = 32 << 20

// Read gives take the data of each event, until the stream ends or take fails.
func Read(stream io.Reader, take func(data []byte) error) error {
	lines := bufio.NewScanner(stream)
	lines.Buffer(nil, longestLine)
	var data []byte
	flush := func() error {
		whole := bytes.TrimSpace(data)
		if data = nil; len(whole) == 0 {
			return nil
		}
		return take(whole)
	}
	for lines.Scan() {
		if rest, isData := bytes.CutPrefix(bytes.TrimPrefix(lines.Bytes(), []byte("\uFEFF")), []byte("data:")); isData {
			data = append(append(data, bytes.TrimPrefix(rest, []byte(" "))...), '\n')
		} else if len(lines.Bytes()) == 0 {
			if err := flush(); err != nil {
				return err
			}
		}
	}
	if err := lines.Err(); err != nil {
		return err
	}
	return flush()
}
