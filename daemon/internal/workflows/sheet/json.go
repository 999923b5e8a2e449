package sheet

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
)

// longestRecord bounds what is decoded at once, which takes many times its size.
const longestRecord = 8 << 20

// readJSON takes a list of objects, an object with such a list as items, or one object after another.
func readJSON(text []byte, each func(Row) error) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	line, counted := 1, int64(0)
	lineAt := func(offset int64) int {
		offset = min(max(offset, counted), int64(len(text)))
		offset += int64(len(text[offset:]) - len(bytes.TrimLeft(text[offset:], ", \t\r\n")))
		line, counted = line+bytes.Count(text[counted:offset], []byte("\n")), offset
		return line
	}
	nothingAfter := func() error {
		if rest := text[decoder.InputOffset():]; len(bytes.TrimSpace(rest)) > 0 {
			return fmt.Errorf("there is something else at line %d, after its records", lineAt(decoder.InputOffset()))
		}
		return nil
	}
	isList := bytes.TrimSpace(text)[0] == '['
	if isList {
		_, _ = decoder.Token() // It is the bracket.
	}
	for isFirst := true; decoder.More(); isFirst = false {
		at := lineAt(decoder.InputOffset())
		var record json.RawMessage
		if decoder.Decode(&record) != nil {
			return fmt.Errorf("the record at line %d is not valid JSON", at)
		}
		if isFirst && !isList && !decoder.More() {
			if items := itemsOf(record); items != nil {
				// The empty lines keep the list's records on the lines that they have in the file.
				before, _, _ := bytes.Cut(record, items)
				above := bytes.Repeat([]byte("\n"), at-1+bytes.Count(before, []byte("\n")))
				return cmp.Or(nothingAfter(), readJSON(append(above, items...), each))
			}
		}
		if err := takeRecord(record, at, each); err != nil {
			return err
		}
	}
	if isList {
		if _, err := decoder.Token(); err != nil {
			return errors.New("its list is cut short")
		}
	}
	return nothingAfter()
}

// itemsOf is the list that an object holds as items, or nil.
func itemsOf(record json.RawMessage) []byte {
	var wrapper map[string]json.RawMessage
	if json.Unmarshal(record, &wrapper) != nil || !bytes.HasPrefix(wrapper["items"], []byte("[")) {
		return nil
	}
	return wrapper["items"]
}

func takeRecord(raw json.RawMessage, line int, each func(Row) error) error {
	if len(raw) > longestRecord {
		return fmt.Errorf("%w: the record at line %d is over %d MB", ErrTooLarge, line, longestRecord>>20)
	}
	var record any
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	_ = decoder.Decode(&record) // It has been read once.
	row, err := RowOf(record, line)
	if err != nil {
		return err
	}
	return each(row)
}

// RowOf makes a row of a decoded JSON object. Lists and objects in it are given as JSON.
func RowOf(record any, line int) (Row, error) {
	row := Row{Line: line, IsObject: true}
	object, ok := record.(map[string]any)
	if !ok {
		return row, fmt.Errorf("the record at line %d is not an object of names and values", line)
	}
	add := func(prefix string, members map[string]any) {
		for _, key := range slices.Sorted(maps.Keys(members)) {
			text, isText := members[key].(string)
			if !isText {
				encoded, _ := json.Marshal(members[key]) // It came from JSON.
				text = string(encoded)
			}
			if members[key] == nil {
				text, row.Nulls = "", append(row.Nulls, len(row.Cells))
			}
			row.Header, row.Cells = append(row.Header, prefix+key), append(row.Cells, text)
		}
	}
	for _, key := range []string{"vars", "variables"} {
		if vars, nested := object[key].(map[string]any); nested {
			add("vars.", vars)
			object = maps.Clone(object)
			delete(object, key)
		}
	}
	add("", object)
	return row, nil
}
