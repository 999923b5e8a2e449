package action

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"
)

// Field describes a parameter or a part of a result. It is read from a struct field's tags:
//
//	json:"name"    the name; without omitempty or omitzero the field is required
//	doc:"…"        the description
//	enum:"a,b"     the allowed values
//	alias:"ref"    other accepted names
//	or:"intent"    an optional field that is needed unless that other one is given
//	is:"…"         any of secret, path, url, positional and rare, comma-separated
type Field struct {
	Name string `json:"name,omitempty"`
	// Type is string, integer, number, boolean, array, object or any.
	Type        string   `json:"type"`
	Description string   `json:"description,omitempty"`
	Required    bool     `json:"required,omitempty"`
	Enum        []string `json:"enum,omitempty"`
	Aliases     []string `json:"aliases,omitempty"`
	// Or names the parameter without which this one is required.
	Or string `json:"or,omitempty"`
	// Many marks a string for which a list of strings is accepted too.
	Many bool `json:"many,omitempty"`
	// Secret values, such as typed text and scripts, are never written down.
	Secret bool `json:"secret,omitempty"`
	// Path values name local files. The CLI makes them absolute, and the policy confines an agent's.
	Path bool `json:"path,omitempty"`
	// URL values are addresses to open, which the policy checks.
	URL bool `json:"url,omitempty"`
	// Positional parameters may be given on the command line without their flag, in order.
	Positional bool `json:"positional,omitempty"`
	// Rare parameters work everywhere, but are left out of MCP's default tool list to keep it small.
	Rare bool `json:"rare,omitempty"`
	// Items describes the elements of an array.
	Items *Field `json:"items,omitempty"`
	// Fields describes an object. One without fields takes any keys.
	Fields []Field `json:"fields,omitempty"`
}

// Strings is a parameter that is usually one string and sometimes several.
type Strings []string

// FieldsOf describes a struct.
func FieldsOf[T any]() []Field { return fieldsOf(reflect.TypeFor[T](), nil) }

// results are described once, since many actions share a large one, and each start of the daemon declares them all.
var results sync.Map

func resultOf(t reflect.Type) []Field {
	known, found := results.Load(t)
	if !found {
		known, _ = results.LoadOrStore(t, fieldsOf(t, nil))
	}
	return known.([]Field)
}

func fieldsOf(t reflect.Type, within []reflect.Type) []Field {
	fields := []Field{}
	if slices.Contains(within, t) {
		return fields
	}
	for _, member := range reflect.VisibleFields(t) {
		name, options, _ := strings.Cut(member.Tag.Get("json"), ",")
		if member.Anonymous || !member.IsExported() || name == "-" {
			continue
		}
		field := describe(member.Type, append(within, t))
		is := tagList(member, "is")
		field.Name, field.Description = name, member.Tag.Get("doc")
		field.Required, field.Or = !strings.Contains(options, "omit"), member.Tag.Get("or")
		field.Enum, field.Aliases = tagList(member, "enum"), tagList(member, "alias")
		field.Secret, field.Path, field.URL = slices.Contains(is, "secret"), slices.Contains(is, "path"), slices.Contains(is, "url")
		field.Positional, field.Rare = slices.Contains(is, "positional"), slices.Contains(is, "rare")
		fields = append(fields, field)
	}
	// Required fields read best first. A selector leads even where it may be left out.
	leads := func(f Field) int { return rank(f.Required || f.Or != "" || f.Name == "selector" && f.Positional) }
	slices.SortStableFunc(fields, func(a, b Field) int { return leads(b) - leads(a) })
	return fields
}

func rank(first bool) int {
	if first {
		return 1
	}
	return 0
}

func tagList(member reflect.StructField, key string) []string {
	if tag := member.Tag.Get(key); tag != "" {
		return strings.Split(tag, ",")
	}
	return nil
}

func describe(t reflect.Type, within []reflect.Type) Field {
	switch t {
	case reflect.TypeFor[Strings]():
		return Field{Type: "string", Many: true}
	case reflect.TypeFor[time.Time](), reflect.TypeFor[[]byte]():
		return Field{Type: "string"}
	case reflect.TypeFor[json.RawMessage]():
		return Field{Type: "any"}
	}
	switch t.Kind() {
	case reflect.Pointer:
		return describe(t.Elem(), within)
	case reflect.String:
		return Field{Type: "string"}
	case reflect.Bool:
		return Field{Type: "boolean"}
	case reflect.Int, reflect.Int32, reflect.Int64, reflect.Uint, reflect.Uint32, reflect.Uint64:
		return Field{Type: "integer"}
	case reflect.Float32, reflect.Float64:
		return Field{Type: "number"}
	case reflect.Slice, reflect.Array:
		items := describe(t.Elem(), within)
		return Field{Type: "array", Items: &items}
	case reflect.Struct:
		return Field{Type: "object", Fields: fieldsOf(t, within)}
	case reflect.Map:
		return Field{Type: "object"}
	default:
		return Field{Type: "any"}
	}
}

// Usage is the action's signature on one line: `type {selector, text, submit?}`.
func (s Spec) Usage() string { return s.Name + " " + signature(s.Params) }

func signature(fields []Field) string {
	parts := make([]string, len(fields))
	for i, field := range fields {
		parts[i] = field.Name
		if !field.Required {
			parts[i] += "?"
		}
		if len(field.Enum) > 0 {
			parts[i] += ": " + strings.Join(field.Enum, "|")
		} else if field.Items != nil && len(field.Items.Fields) > 0 {
			parts[i] += ": [" + signature(field.Items.Fields) + "]"
		}
	}
	return "{" + strings.Join(parts, ", ") + "}"
}
