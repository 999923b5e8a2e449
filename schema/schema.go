// Package schema describes actions to other programs: as JSON Schema, as tool definitions for
// function-calling models, and as an OpenAPI document.
package schema

import (
	"bytes"
	"encoding/json"

	"architect-tool/action"
)

// Schema is the small part of JSON Schema that every model's API accepts.
type Schema struct {
	Type        string   `json:"type,omitempty"`
	Description string   `json:"description,omitempty"`
	Enum        []string `json:"enum,omitempty"`
	Items       *Schema  `json:"items,omitempty"`
	// Properties is non-nil for every object, since some clients refuse one without.
	Properties Properties `json:"properties,omitzero"`
	Required   []string   `json:"required,omitempty"`
	// Open marks an object that takes any keys.
	Open  bool     `json:"additionalProperties,omitempty"`
	AnyOf []Schema `json:"anyOf,omitempty"`
}

// Property is a named member of an object.
type Property struct {
	Name   string
	Schema Schema
}

// Properties keeps the order of declaration, which is the order in which a model reads them.
type Properties []Property

// MarshalJSON writes the properties as one object.
func (p Properties) MarshalJSON() ([]byte, error) {
	object := []byte{'{'}
	for i, property := range p {
		if i > 0 {
			object = append(object, ',')
		}
		object = append(append(object, Encode(property.Name)...), ':')
		object = append(object, Encode(property.Schema)...)
	}
	return append(object, '}'), nil
}

// dialect is how much of a field's type a reader can be told.
type dialect int

const (
	// exact is all of it.
	exact dialect = iota
	// plain is one type for each field.
	plain
	// closed is plain without open objects. These are asked for as JSON in a string, which
	// [action.Spec.Check] accepts.
	closed
)

// Input is the schema of an action's parameters, with one type for each field.
func Input(spec action.Spec) Schema { return plain.object(spec.Params) }

func (d dialect) object(fields []action.Field) Schema {
	object := Schema{Type: "object", Properties: make(Properties, len(fields))}
	for i, field := range fields {
		object.Properties[i] = Property{field.Name, d.field(field)}
		if field.Required {
			object.Required = append(object.Required, field.Name)
		}
	}
	return object
}

func (d dialect) field(field action.Field) Schema {
	schema := Schema{Type: field.Type, Enum: field.Enum}
	switch {
	case field.Type == "any" && d == exact:
		schema.Type = ""
	case field.Type == "any":
		schema.Type = "string"
	case field.Many && d == exact:
		one := schema
		schema = Schema{AnyOf: []Schema{one, {Type: "array", Items: &one}}}
	case field.Type == "array":
		items := *field.Items
		items.Enum = field.Enum
		schema.Enum, schema.Items = nil, new(d.field(items))
	case field.Type == "object" && len(field.Fields) == 0 && d == closed:
		schema.Type = "string"
		field.Description = sentences(field.Description, "A JSON object.")
	case field.Type == "object":
		schema = d.object(field.Fields)
		schema.Open = len(field.Fields) == 0
	}
	schema.Description = field.Description
	return schema
}

func sentences(first, second string) string {
	switch {
	case first == "" || second == "":
		return first + second
	case first[len(first)-1] == '.':
		return first + " " + second
	}
	return first + ". " + second
}

// Encode is compact JSON that leaves <, > and & as they are: their escapes cost tokens.
// It is for values that cannot fail to encode.
func Encode(value any) []byte { return bytes.TrimSpace(encode(value, "")) }

func encode(value any, indent string) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	if err := encoder.Encode(value); err != nil {
		panic("schema: " + err.Error())
	}
	return out.Bytes()
}
