package wordpress

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// layoutKey names the layout in a row of flexible content.
const layoutKey = "acf_fc_layout"

// shape is a field's definition, as far as the edit screen shows it.
type shape struct {
	Name       string             `json:"name"`
	Type       string             `json:"type"`
	Key        string             `json:"key,omitempty"`
	Label      string             `json:"label,omitempty"`
	Conditions value              `json:"conditions,omitempty"`
	Choices    map[string]string  `json:"choices,omitempty"`
	Fields     []shape            `json:"fields,omitempty"`
	Layouts    map[string][]shape `json:"layouts,omitempty"`
}

// field is a field with its value, or a row of one. A row has the type "row", and its layout as its name.
type field struct {
	shape
	// path is such as sections[2].faq[1].answer, counted from 1, and pattern such as sections.hero.faq.answer.
	path, pattern string
	value         value
	// children are a group's or a row's fields, or the rows.
	children []*field
	// isOff says that the editor hides it, so that its value is a leftover.
	isOff bool
}

func (f *field) isContainer() bool {
	return slices.Contains([]string{"row", "group", "clone", "repeater", "flexible_content"}, f.Type)
}

func (f *field) label() string {
	return cmp.Or(f.Label, strings.NewReplacer("_", " ", "-", " ").Replace(f.Name))
}

// leaves are the fields in it that hold values of their own.
func leaves(fields ...*field) (all []*field) {
	for _, f := range fields {
		if f.isContainer() {
			all = append(all, leaves(f.children...)...)
		} else {
			all = append(all, f)
		}
	}
	return all
}

// gather joins what the edit screen and the REST API know of a post's fields.
func gather(s snapshot, schema value) []*field {
	var shapes []shape
	var members []member
	values := s.values()
	add := func(name string) {
		if v, isNew := values[name]; isNew {
			members = append(members, member{name, v})
			delete(values, name)
		}
	}
	for _, one := range s.Boxed {
		shapes = append(shapes, one.Shape)
		add(one.Shape.Name)
	}
	for _, m := range s.Post.ACF.members() {
		add(m.name)
	}
	fields := fieldsOf(&field{}, members, shapes, schema)
	switchOff(fields, nil)
	return fields
}

func fieldsOf(parent *field, members []member, shapes []shape, schema value) (fields []*field) {
	for _, m := range members {
		if m.name == "" && m.isEmpty() {
			continue // A tab or a message.
		}
		// A clone may put its own name before its fields'.
		known := slices.IndexFunc(shapes, func(s shape) bool { return s.Name == m.name })
		if known < 0 {
			known = slices.IndexFunc(shapes, func(s shape) bool { return parent.Name+"_"+s.Name == m.name })
		}
		f := &field{value: m.value, path: join(parent.path, m.name), pattern: join(parent.pattern, m.name)}
		described := propertiesOf(schema).at(m.name)
		if known >= 0 {
			f.shape = shapes[known]
		} else {
			f.Type = guessType(m, described)
		}
		f.Name = m.name
		f.fill(described)
		fields = append(fields, f)
	}
	return fields
}

func join(parent, name string) string { return strings.Trim(parent+"."+name, ".") }

// propertiesOf are those of a group, or of the rows of a repeater. A clone has them where a repeater does.
func propertiesOf(schema value) value {
	if properties := schema.at("properties"); properties != nil {
		return properties
	}
	return schema.at("items", "properties")
}

// rowSchema is the part of a field's schema that describes one of its rows.
func rowSchema(schema, row value) value {
	for _, option := range schema.at("items", "oneOf").items() {
		if option.at("properties", layoutKey, "pattern").text() == "^"+row.at(layoutKey).text()+"$" {
			return option
		}
	}
	return schema.at("items")
}

func (f *field) fill(schema value) {
	switch f.Type {
	case "group", "clone":
		f.children = fieldsOf(f, fieldMembers(f.value), f.Fields, schema)
	case "repeater", "flexible_content":
		for i, item := range f.value.items() {
			layout := item.at(layoutKey).text()
			row := &field{shape: shape{Name: layout, Type: "row"}, value: item, path: fmt.Sprintf("%s[%d]", f.path, i+1), pattern: join(f.pattern, layout)}
			row.isOff = !item.at(layoutKey + "_disabled").isEmpty()
			row.children = fieldsOf(row, fieldMembers(item), slices.Concat(f.Fields, f.Layouts[layout]), rowSchema(schema, item))
			f.children = append(f.children, row)
		}
	}
}

var (
	markupPattern  = regexp.MustCompile(`(?is)<(p|a|h[1-6]|ul|ol|strong|em|b|i|span|div|blockquote|table)(\s[^>]*)?>.*</\w+>|<(img|br|hr)\b[^>]*>`)
	addressPattern = regexp.MustCompile(`^https?://\S+$`)
	colourPattern  = regexp.MustCompile(`^#[0-9a-fA-F]{6}$`)
	picturePattern = regexp.MustCompile(`image|photo|picture|img|logo|icon|thumb|background|banner|avatar|gallery|file`)
)

// guessType is for a field that is not on the edit screen. The REST API's schema names no types,
// but most have a form of their own.
func guessType(m member, schema value) string {
	may := func(kind string) bool { return strings.Contains(string(schema.at("type")), `"`+kind+`"`) }
	first, isPicture := value(nil), schema == nil && picturePattern.MatchString(m.name)
	if items := m.items(); len(items) > 0 {
		first = items[0]
	}
	switch text := m.text(); {
	case may("boolean") || text == "true" && m.value[0] != '"':
		return "true_false"
	case first.at(layoutKey) != nil:
		return "flexible_content"
	case first.at("mime_type") != nil && m.isList():
		return "gallery"
	case first.at("mime_type") != nil:
		return "file"
	case first.at("post_type") != nil:
		return "relationship"
	case m.isList() && first.isObject():
		return "repeater"
	case m.at("url") != nil && m.at("target") != nil && len(m.members()) <= 3:
		return "link"
	case m.at("lat") != nil && m.at("lng") != nil:
		return "google_map"
	case m.isObject():
		return "group"
	case schema.at("enum") != nil || schema.at("items", "enum") != nil:
		return "select"
	case schema.at("items", "type").text() == "number" || isPicture && m.isList():
		return "gallery"
	case may("integer") && may("array"):
		return "reference" // To posts, terms or users: nothing says which.
	case may("integer") || isPicture && m.id() > 0:
		return "file" // The media library says whether it is an image.
	case m.isList():
		return "checkbox"
	case may("number") || len(m.value) > 0 && m.value[0] != '"':
		return "number"
	case strings.Contains(schema.at("description").text(), "`Ymd`"):
		return "date_picker"
	case schema.at("format").text() == "email":
		return "email"
	case strings.Contains(m.name, "password"):
		return "password"
	case addressPattern.MatchString(text):
		return "url"
	case colourPattern.MatchString(text):
		return "color_picker"
	case markupPattern.MatchString(text):
		return "wysiwyg"
	case strings.Contains(text, "\n"):
		return "textarea"
	}
	return "text"
}

// switchOff applies ACF's conditional logic. around are the fields of the levels above.
func switchOff(fields, around []*field) {
	scope := slices.Concat(fields, around)
	for _, f := range fields {
		groups := f.Conditions.items()
		holds := func(group value) bool {
			return !slices.ContainsFunc(group.items(), func(rule value) bool { return fails(rule, scope) })
		}
		f.isOff = f.isOff || len(groups) > 0 && !slices.ContainsFunc(groups, holds)
		switchOff(f.children, scope)
	}
}

// fails reports whether a rule is known not to hold. In doubt the field is kept.
func fails(rule value, scope []*field) bool {
	at := slices.IndexFunc(scope, func(f *field) bool { return f.Key != "" && f.Key == rule.at("field").text() })
	if at < 0 {
		return false
	}
	subject, wanted := scope[at].value, rule.at("value").text()
	equals := slices.ContainsFunc(subject.items(), func(item value) bool { return item.text() == wanted })
	if scope[at].Type == "true_false" {
		equals = !subject.isEmpty()
	}
	return map[string]bool{"==": !equals, "!=": equals, "==empty": !subject.isEmpty(), "!=empty": subject.isEmpty()}[rule.at("operator").text()]
}
