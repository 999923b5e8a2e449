package config

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/tailscale/hujson"

	"architect-tool/internal/home"
)

var writing sync.Mutex

// Set changes one setting and keeps the rest of the file, comments included. nil brings back the
// default. If the file would not load afterwards, it is left as it was.
func Set(dir home.Dir, key string, value any) error {
	writing.Lock()
	defer writing.Unlock()
	setting, err := settingNamed(key)
	if err != nil {
		return err
	}
	if span, ok := value.(time.Duration); ok {
		value = span.String()
	}
	encoded, err := json.Marshal(value)
	if err != nil {
		return setting.wrongType()
	}
	if _, err := Init(dir); err != nil {
		return err
	}
	doc, err := readDocument(dir.Path(FileName))
	if err != nil {
		return err
	}
	if err := doc.parse(doc.with(setting.name, strconv.Quote(key), encoded)); err != nil {
		return err
	}
	if _, err := doc.decode(dir); err != nil {
		return err
	}
	if err := home.WriteFile(doc.path, bytes.ReplaceAll(doc.text, []byte("\n"), []byte(doc.newline))); err != nil {
		return dir.Unusable(err)
	}
	return nil
}

// with is the text with a member replaced, or added after the last one.
func (d *document) with(setting, name string, value []byte) []byte {
	return d.replacing(d.member(setting), name, value)
}

func (d *document) replacing(old *hujson.ObjectMember, name string, value []byte) []byte {
	if old != nil {
		return slices.Concat(d.text[:old.Name.StartOffset], []byte(name), d.text[old.Name.EndOffset:old.Value.StartOffset], value, d.text[old.Value.EndOffset:])
	}
	end, comma := d.opening+1, ""
	tail := end
	if members := d.object.Members; len(members) > 0 {
		last := members[len(members)-1].Value
		end, tail = last.EndOffset, last.EndOffset
		if last.AfterExtra == nil {
			comma = ","
		} else {
			tail += len(last.AfterExtra) + len(",")
		}
	}
	// Going past the comments that follow keeps each of them beside what it describes.
	comments := bytes.TrimRight(d.object.AfterExtra, " \t\n")
	return slices.Concat(d.text[:end], []byte(comma), d.text[end:tail], comments,
		fmt.Appendf(nil, "\n  %s: %s\n", name, value), d.text[tail+len(d.object.AfterExtra):])
}

// Init writes a commented config file and its JSON schema, and returns the paths of those that it
// created. It never overwrites.
func Init(dir home.Dir) (created []string, err error) {
	if err := dir.Ensure(); err != nil {
		return nil, err
	}
	for _, file := range []struct {
		name    string
		content func() []byte
	}{{FileName, firstFile}, {SchemaName, jsonSchema}} {
		path := dir.Path(file.name)
		if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err := home.WriteFile(path, file.content()); err != nil {
			return created, dir.Unusable(err)
		}
		created = append(created, path)
	}
	return created, nil
}

func firstFile() []byte {
	text := fmt.Appendf(nil, `// The settings of architect-tool. To change one, remove the // before it.
// Text may hold ${NAME}, which is taken from the environment or from %s in this folder.
{
  "$schema": "./%s",
  "version": %d,
`, EnvName, SchemaName, formatVersion)
	for _, setting := range settings {
		if setting.name == "$schema" || setting.name == "version" {
			continue
		}
		shown := cmp.Or(setting.example, setting.preset)
		if setting.kind != wholeNumber && setting.kind != section {
			shown = strconv.Quote(shown)
		}
		text = fmt.Appendf(text, "\n  // %s\n  // %q: %s,\n", setting.doc, setting.name, shown)
	}
	return append(text, "}\n"...)
}

func jsonSchema() []byte {
	type object = map[string]any
	properties := object{
		"visible":  object{"type": "boolean", "description": `Short for "window": "visible".`},
		"headless": object{"type": "boolean", "description": `Short for "window": "headless".`},
	}
	for _, setting := range settings {
		value := object{"type": "string"}
		switch {
		case len(setting.choices) > 0:
			value["enum"] = setting.choices
		case setting.kind == wholeNumber:
			value = object{"type": "integer", "minimum": setting.least, "maximum": setting.most}
		case setting.flat:
			value = object{"type": "object"}
		case setting.name == serversKey:
			value = object{"type": "object", "additionalProperties": object{"type": "object"}}
		case setting.kind == section:
			value = object{"type": "object"}
		case setting.kind == duration:
			value["type"] = []string{"string", "number"}
		}
		properties[setting.name] = object{"description": setting.doc, "anyOf": []object{value, {"$ref": "#/definitions/indirect"}}}
	}
	// Maps of strings and numbers always encode.
	text, _ := json.MarshalIndent(object{
		"$schema": "http://json-schema.org/draft-07/schema#", "title": "architect-tool settings",
		"type": "object", "properties": properties, "additionalProperties": false, "allowTrailingCommas": true,
		"definitions": object{"indirect": object{
			"description": "Text with a variable in it, or null or empty text for the default.",
			"type":        []string{"string", "null"}, "pattern": `^$|\$\{.+\}`,
		}},
	}, "", "  ")
	return append(text, '\n')
}
