package config

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/tailscale/hujson"

	"architect-tool/internal/home"
)

// Replacer is given a value and the names that lead to it. It gives what is to stand in its place, or nil.
type Replacer func(names []string, value json.RawMessage) (json.RawMessage, error)

// ReplaceValues offers each value of a file that is not an object, at any depth. The rest of the file stays as it is.
func ReplaceValues(path string, replace Replacer) error {
	writing.Lock()
	defer writing.Unlock()
	doc, err := readDocument(path)
	if err != nil {
		return err
	}
	text, err := replaceWithin(doc.text, doc.object, nil, replace)
	if err != nil || bytes.Equal(text, doc.text) {
		return err
	}
	return home.WriteFile(path, bytes.ReplaceAll(text, []byte("\n"), []byte(doc.newline)))
}

// replaceWithin goes from the end, so that the offsets still to be used stay true.
func replaceWithin(text []byte, object *hujson.Object, outer []string, replace Replacer) (_ []byte, err error) {
	for _, member := range slices.Backward(object.Members) {
		names := append(slices.Clone(outer), nameOf(member))
		if inner, isObject := member.Value.Value.(*hujson.Object); isObject {
			text, err = replaceWithin(text, inner, names, replace)
		} else {
			text, err = replaceOne(text, member.Value, names, replace)
		}
		if err != nil {
			return nil, err
		}
	}
	return text, nil
}

func replaceOne(text []byte, old hujson.Value, names []string, replace Replacer) ([]byte, error) {
	value := hujson.Value{Value: old.Value}.Clone()
	value.Minimize()
	replacement, err := replace(names, value.Pack())
	if replacement == nil || err != nil {
		return text, err
	}
	return slices.Concat(text[:old.StartOffset], replacement, text[old.EndOffset:]), nil
}
