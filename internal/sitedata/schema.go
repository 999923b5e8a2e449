package sitedata

import (
	"encoding/json"

	"architect-tool/action"
)

type object = map[string]any

// JSONSchema describes a file in rules/: a definition, or the rulebook's master.json.
func JSONSchema() []byte {
	text, _ := json.MarshalIndent(object{ // Maps of plain values always encode.
		"$schema": "http://json-schema.org/draft-07/schema#", "title": "architect-tool site data", "allowComments": true, "allowTrailingCommas": true,
		"anyOf": []object{closedObject(action.FieldsOf[Definition]()), closedObject(action.FieldsOf[master]())},
	}, "", "  ")
	return append(text, '\n')
}

func closedObject(fields []action.Field) object {
	properties, required := object{}, []string{}
	for _, field := range fields {
		if properties[field.Name] = schemaOf(field); field.Required {
			required = append(required, field.Name)
		}
	}
	return object{"type": "object", "properties": properties, "required": required, "additionalProperties": false}
}

func schemaOf(field action.Field) object {
	schema := object{"type": field.Type}
	switch {
	case field.Many:
		schema = object{"type": []string{"string", "array"}, "items": schema}
	case field.Type == "array":
		schema["items"] = schemaOf(*field.Items)
	case field.Type == "object":
		schema = closedObject(field.Fields)
	case len(field.Enum) > 0:
		schema["enum"] = field.Enum
	}
	if field.Description != "" {
		schema["description"] = field.Description
	}
	return schema
}
