package onboarding

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

type tomlFormat struct{}

func (tomlFormat) decode(text []byte) (map[string]any, error) {
	doc := map[string]any{}
	err := toml.Unmarshal(text, &doc)
	if mistake, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := mistake.Position()
		return nil, &syntaxError{line, strings.TrimPrefix(mistake.Error(), "toml: ")}
	}
	return doc, err
}

// tomlItem is a [header] or a key with its value, and where it is in the text.
type tomlItem struct {
	path              []string
	start, value, end int
	kind              unstable.Kind // of the header or the value
	inBraces          bool
}

func (t tomlItem) isHeader() bool { return t.kind == unstable.Table || t.kind == unstable.ArrayTable }

func scanTOML(text []byte) ([]tomlItem, error) {
	var items []tomlItem
	var add func(node *unstable.Node, parent []string, inBraces bool)
	add = func(node *unstable.Node, parent []string, inBraces bool) {
		item := tomlItem{path: slices.Clone(parent), kind: node.Kind, inBraces: inBraces}
		for keys := node.Key(); keys.Next(); {
			key := keys.Node()
			if len(item.path) == len(parent) {
				item.start = int(key.Raw.Offset)
			}
			item.path = append(item.path, string(key.Data))
			item.end = int(key.Raw.Offset + key.Raw.Length)
		}
		if node.Kind == unstable.KeyValue {
			item.kind, item.value, item.end = node.Value().Kind, skip(text, item.end, " \t="), int(node.Raw.Offset+node.Raw.Length)
		}
		items = append(items, item)
		if item.kind == unstable.InlineTable {
			for members := node.Value().Children(); members.Next(); {
				add(members.Node(), item.path, true)
			}
		}
	}
	var parser unstable.Parser
	var table []string
	for parser.Reset(text); parser.NextExpression(); {
		if node := parser.Expression(); node.Kind == unstable.KeyValue {
			add(node, table, false)
		} else {
			add(node, nil, false)
			table = items[len(items)-1].path
		}
	}
	return items, parser.Error()
}

func hasPrefix(path, prefix []string) bool {
	return len(path) >= len(prefix) && slices.Equal(path[:len(prefix)], prefix)
}

func (tomlFormat) set(text []byte, path []string, value any) ([]byte, error) {
	items, err := scanTOML(text)
	if err != nil {
		return nil, err
	}
	var parent tomlItem // the deepest table on the way; at first the document itself
	for _, item := range items {
		switch {
		case !hasPrefix(path, item.path):
		case len(item.path) == len(path) && !item.isHeader():
			return splice(text, item.value, item.end, tomlValue(value)), nil
		case len(item.path) == len(path) || item.kind != unstable.Table && item.kind != unstable.InlineTable:
			return nil, &syntaxError{lineNumber(text, item.start), fmt.Sprintf("%q is not the kind of setting that the app expects", tomlKey(item.path))}
		case len(item.path) > len(parent.path):
			parent = item
		}
	}

	newline := newlineOf(text)
	pair := tomlKey(path[len(parent.path):]) + " = " + tomlValue(value)
	if parent.kind == unstable.InlineTable {
		if slices.ContainsFunc(items, func(t tomlItem) bool { return len(t.path) > len(parent.path) && hasPrefix(t.path, parent.path) }) {
			pair += ","
		}
		return splice(text, parent.value+1, parent.value+1, " "+pair), nil
	}
	if table, ok := value.(object); ok {
		section := "[" + tomlKey(path) + "]" + newline + joinEach(table, newline, tomlPair) + newline
		if len(text) > 0 {
			section = newline + section
		}
		return slices.Concat(endLine(text), []byte(section)), nil
	}
	at := 0
	if parent.isHeader() {
		text = endLine(text)
		at = nextLine(text, parent.end)
	}
	return splice(text, at, at, pair+newline), nil
}

func (f tomlFormat) remove(text []byte, path []string) ([]byte, error) {
	items, err := scanTOML(text)
	if err != nil {
		return nil, err
	}
	// Last first, so that no key is left under another table's header.
	for _, item := range slices.Backward(items) {
		if hasPrefix(item.path, path) {
			start, end := item.extent(text)
			return f.remove(splice(text, start, end, ""), path)
		}
	}
	return text, nil
}

// extent is the item with what separates it from its neighbours.
func (t tomlItem) extent(text []byte) (start, end int) {
	if t.inBraces {
		start, end = skipBack(text, t.start, " \t"), t.end
		if next := skip(text, end, whitespace); text[next] == ',' {
			end = next + 1
		} else if text[start-1] == ',' {
			start--
		}
		return start, end
	}
	start, end = lineStart(text, t.start), nextLine(text, t.end)
	if t.isHeader() && start > 0 {
		if above := lineStart(text, start-1); len(bytes.TrimRight(text[above:start], "\r\n")) == 0 {
			start = above
		}
	}
	return start, end
}

func tomlKey(path []string) string {
	const bare = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-"
	return joinEach(path, ".", func(name string) string {
		if name != "" && strings.Trim(name, bare) == "" {
			return name
		}
		return literal(name)
	})
}

func tomlPair(m member) string { return tomlKey([]string{m.name}) + " = " + tomlValue(m.value) }

func tomlValue(value any) string {
	switch value := value.(type) {
	case []any:
		return "[" + joinEach(value, ", ", tomlValue) + "]"
	case object:
		return "{ " + joinEach(value, ", ", tomlPair) + " }"
	case map[string]any: // the person's own, inside a list that is written again
		var table object
		for _, name := range slices.Sorted(maps.Keys(value)) {
			table = append(table, member{name, value[name]})
		}
		return tomlValue(table)
	}
	return literal(value)
}
