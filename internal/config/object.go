package config

import (
	"bytes"
	"encoding/json"

	"github.com/tailscale/hujson"
)

// ReadObject reads another file that a person writes by hand, in the same way as the settings: a
// JSON object, with comments, in any Unicode encoding. Its failure is an [*Error].
func ReadObject(path string) (map[string]any, error) {
	doc, err := readDocument(path)
	if err != nil {
		return nil, err
	}
	return plain(doc.object)
}

// plain is an object without its comments, and with its numbers as they were written.
func plain(object *hujson.Object) (members map[string]any, err error) {
	standard := hujson.Value{Value: object}.Clone()
	standard.Standardize()
	decoder := json.NewDecoder(bytes.NewReader(standard.Pack()))
	decoder.UseNumber()
	err = decoder.Decode(&members)
	return members, err
}
