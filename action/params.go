package action

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// Check holds parameters to the spec and returns them under their declared names and types.
// It is strict about names, and forgives only what has one meaning: "3" for 3, "true" for true,
// one item for a list of one, and JSON sent inside a string. Errors never echo a value.
func (s Spec) Check(params map[string]any) (map[string]any, error) {
	if s.Open {
		return params, nil
	}
	checked, err := checkObject(s.Params, params, "")
	if err != nil {
		return nil, Errorf(BadRequest, "%s: %s", s.Name, err).WithHint("Use %s.", s.Usage())
	}
	return checked, nil
}

// Decode fills a struct from decoded JSON, under the rules of [Spec.Check].
func Decode[T any](given map[string]any) (into T, err error) {
	checked, err := checkObject(fieldsOf(reflect.TypeFor[T](), nil), given, "")
	if err != nil {
		return into, err
	}
	raw, err := json.Marshal(checked)
	if err == nil {
		err = decodeExact(raw, &into)
	}
	return into, err
}

func checkObject(fields []Field, given map[string]any, prefix string) (map[string]any, error) {
	checked := make(map[string]any, len(given))
	for _, key := range slices.Sorted(maps.Keys(given)) {
		field := fieldNamed(fields, key)
		if field == nil {
			return nil, unknownParameter(fields, prefix, key)
		}
		if given[key] == nil {
			continue
		}
		if _, twice := checked[field.Name]; twice {
			return nil, fmt.Errorf("%s%s is given twice, under two names", prefix, field.Name)
		}
		value, err := checkValue(*field, given[key], prefix+field.Name)
		if err != nil {
			return nil, err
		}
		checked[field.Name] = value
	}
	for _, field := range fields {
		if _, present := checked[field.Name]; !present && (field.Required || field.Or != "" && checked[field.Or] == nil) {
			return nil, fmt.Errorf("%s%s is missing", prefix, field.Name)
		}
	}
	return checked, nil
}

func fieldNamed(fields []Field, key string) *Field {
	key = Fold(key)
	for i := range fields {
		if answersTo(key, fields[i].Name, fields[i].Aliases) {
			return &fields[i]
		}
	}
	return nil
}

func unknownParameter(fields []Field, prefix, key string) error {
	if len(fields) == 0 {
		return fmt.Errorf("there is no parameter %q; it takes none", clip(key))
	}
	names := make([]string, len(fields))
	for i, field := range fields {
		names[i] = field.Name
	}
	return fmt.Errorf("there is no parameter %q; the nearest is %q", prefix+clip(key), Nearest(key, names))
}

func checkValue(field Field, value any, name string) (any, error) {
	text, isScalar := scalarText(value)
	switch field.Type {
	case "string":
		if field.Many {
			return checkValue(Field{Type: "array", Items: &Field{Type: "string"}}, listOf(value), name)
		}
		if isScalar {
			return checkEnum(field.Enum, text, name)
		}
	case "boolean":
		if flag, err := strconv.ParseBool(text); err == nil {
			return flag, nil
		}
	case "integer", "number":
		number, err := strconv.ParseFloat(text, 64)
		if err == nil && math.Abs(number) < 1<<53 && (field.Type == "number" || number == math.Trunc(number)) {
			return json.Number(strconv.FormatFloat(number, 'f', -1, 64)), nil
		}
	case "array":
		return checkList(*field.Items, listOf(unquoted(value, '[')), name)
	case "object":
		if object, ok := unquoted(value, '{').(map[string]any); ok {
			if len(field.Fields) == 0 {
				return object, nil
			}
			return checkObject(field.Fields, object, name+".")
		}
	default:
		return value, nil
	}
	return nil, fmt.Errorf("%s must be %s", name, typeWords[field.Type])
}

var typeWords = map[string]string{
	"string": "text", "boolean": "true or false", "integer": "a whole number", "number": "a number", "object": "an object",
}

func checkList(items Field, list []any, name string) (any, error) {
	checked := make([]any, len(list))
	for i, item := range list {
		var err error
		if checked[i], err = checkValue(items, item, fmt.Sprintf("%s[%d]", name, i)); err != nil {
			return nil, err
		}
	}
	return checked, nil
}

func checkEnum(allowed []string, text, name string) (any, error) {
	if len(allowed) == 0 {
		return text, nil
	}
	for _, choice := range allowed {
		if Fold(choice) == Fold(text) {
			return choice, nil
		}
	}
	return nil, fmt.Errorf("%s must be one of %s", name, strings.Join(allowed, ", "))
}

func scalarText(value any) (string, bool) {
	switch value := value.(type) {
	case string:
		return value, true
	case json.Number:
		return value.String(), true
	case bool:
		return strconv.FormatBool(value), true
	}
	return "", false
}

func listOf(value any) []any {
	if list, ok := value.([]any); ok {
		return list
	}
	return []any{value}
}

// unquoted opens a list or an object that a model has sent as a string of JSON.
func unquoted(value any, opener byte) any {
	text, _ := value.(string)
	if text = strings.TrimSpace(text); text != "" && text[0] == opener {
		var inner any
		if json.Valid([]byte(text)) && decodeExact([]byte(text), &inner) == nil {
			return inner
		}
	}
	return value
}

// decodeExact keeps numbers as they were written, so that a long id typed as a number stays whole.
func decodeExact(data []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return decoder.Decode(into)
}

// Visit calls visit with each string among checked parameters, at any depth, and its field.
func Visit(fields []Field, params map[string]any, visit func(Field, string)) {
	for _, field := range fields {
		inner := field.Fields
		if field.Items != nil {
			inner = field.Items.Fields
		}
		for _, value := range listOf(params[field.Name]) {
			switch value := value.(type) {
			case string:
				visit(field, value)
			case map[string]any:
				Visit(inner, value, visit)
			}
		}
	}
}
