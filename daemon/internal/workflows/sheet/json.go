package sheet

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
)

// readJSON takes a list of objects, an object with such a list as items, or one object after another.
func readJSON(text []byte, each func(Row) error) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	line, counted := 1, int64(0)
	lineAt := func(offset int64) int {
		offset = min(max(offset, counted), int64(len(text)))
		offset += int64(len(text[offset:]) - len(bytes.TrimLeft(text[offset:], ", \t\r\n")))
		line, counted = line+bytes.Count(text[counted:offset], []byte("\n")), offset
		return line
	}
	isList := bytes.TrimSpace(text)[0] == '['
	if isList {
		_, _ = decoder.Token() // It is the bracket.
	}
	for decoder.More() {
		at := lineAt(decoder.InputOffset())
		var record any
		if decoder.Decode(&record) != nil {
			return fmt.Errorf("the record at line %d is not valid JSON", at)
		}
		records := []any{record}
		if object, _ := record.(map[string]any); !isList && !decoder.More() {
			if inner, wraps := object["items"].([]any); wraps {
				records = inner
			}
		}
		for _, record := range records {
			row, err := RowOf(record, at)
			if err == nil {
				err = each(row)
			}
			if err != nil {
				return err
			}
		}
	}
	if isList {
		if _, err := decoder.Token(); err != nil {
			return errors.New("its list is cut short")
		}
	}
	if rest := text[decoder.InputOffset():]; len(bytes.TrimSpace(rest)) > 0 {
		return fmt.Errorf("there is something else at line %d, after its records", lineAt(decoder.InputOffset()))
	}
	return nil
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
			if members[key] != nil {
				row.Header, row.Cells = append(row.Header, prefix+key), append(row.Cells, text)
			}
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
