package wordpress

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"architect-tool/action"
	"architect-tool/internal/charset"
)

const (
	mostMapBytes = 1 << 20
	skip         = "skip"
)

var (
	blockPattern = regexp.MustCompile(`^[a-z][a-z0-9_-]*/[a-z][a-z0-9_-]*$`)
	textBlocks   = []string{"core/paragraph", "core/heading", "core/quote"}
)

// mapping says which block a field or a layout becomes, by its name or its pattern.
type mapping map[string]*rule

type rule struct {
	Block string `json:"block"`
	Level int    `json:"level"`
	// Fields give the block's own name, or name and key, for some of the fields.
	Fields map[string]value `json:"fields"`

	isUsed bool
}

func readMapping(path string) (mapping, error) {
	var data []byte
	file, err := os.Open(path)
	if err == nil {
		defer file.Close()
		data, err = io.ReadAll(io.LimitReader(file, mostMapBytes+1))
	}
	var m mapping
	if err == nil {
		m, err = parseMapping(data)
	}
	if err != nil {
		return nil, action.Errorf(action.BadRequest, "The mapping file %s cannot be used: %.300v. Nothing was changed.", path, err.Error()).
			WithHint(`It is JSON such as {"layouts":{"hero":{"block":"acf/hero","fields":{"heading":"title"}}},"fields":{"notes":"skip"}}.`)
	}
	return m, nil
}

func parseMapping(data []byte) (mapping, error) {
	if len(data) > mostMapBytes {
		return nil, fmt.Errorf("it is larger than %d MB", mostMapBytes>>20)
	}
	data, err := charset.Decode(data, "")
	if err == nil {
		data, err = hujson.Standardize(append(data, '\n'))
	}
	var file value
	if err = cmp.Or(err, json.Unmarshal(data, &file)); err != nil {
		return nil, err
	}
	if !file.isObject() {
		return nil, fmt.Errorf("it is not a JSON object")
	}
	m := mapping{}
	for _, top := range file.members() {
		entries := []member{top}
		switch {
		case top.name == "version" && top.id() > formatVersion:
			return nil, fmt.Errorf("its version is %d, and this program reads %d", top.id(), formatVersion)
		case top.name == "version":
			continue
		case slices.Contains([]string{"layouts", "fields", "blocks"}, top.name) && top.isObject():
			entries = top.members()
		}
		for _, entry := range entries {
			if m[entry.name], err = parseRule(entry.value); err != nil {
				return nil, fmt.Errorf("%q: %w", entry.name, err)
			}
		}
	}
	return m, nil
}

func parseRule(v value) (*rule, error) {
	r := &rule{}
	if v.isObject() {
		decoder := json.NewDecoder(strings.NewReader(string(v)))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(r); err != nil {
			return nil, fmt.Errorf("a rule has block, level and fields (%w)", err)
		}
	} else {
		r.Block = v.text()
	}
	switch {
	case r.Level < 0 || r.Level > 6:
		return nil, fmt.Errorf("a heading's level is 1 to 6")
	case r.Block != skip && !blockPattern.MatchString(r.Block):
		return nil, fmt.Errorf("%q is not a block's name, such as acf/hero", r.Block)
	case strings.HasPrefix(r.Block, "core/") && !slices.Contains(textBlocks, r.Block):
		return nil, fmt.Errorf("the core blocks that can be chosen are %s", strings.Join(textBlocks, ", "))
	}
	return r, nil
}

// ruleFor takes the longest ending of the field's pattern that has one: sections.hero.title, hero.title, title.
func (m mapping) ruleFor(f *field) *rule {
	for rest, more := f.pattern, true; more; _, rest, more = strings.Cut(rest, ".") {
		if r := m[rest]; r != nil {
			r.isUsed = true
			return r
		}
	}
	return &rule{}
}

func (m mapping) unused() (names []string) {
	for name, r := range m {
		if !r.isUsed {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// acfBlock is the markup of a block that holds fields as ACF stores them: flat, each beside its key.
func (r *rule) acfBlock(fields []*field) string {
	var data []member
	var flatten func(prefix string, fields []*field)
	flatten = func(prefix string, fields []*field) {
		for _, f := range fields {
			name, key := prefix+f.Name, f.Key
			if renamed := r.Fields[f.Name]; prefix == "" && renamed.isObject() {
				name, key = cmp.Or(renamed.at("name").text(), name), cmp.Or(renamed.at("key").text(), key)
			} else if prefix == "" {
				name = cmp.Or(renamed.text(), name)
			}
			switch f.Type {
			case "password":
				continue
			case "clone":
				flatten(prefix, f.children)
			case "group":
				flatten(name+"_", f.children)
			default:
				for i, row := range f.children {
					flatten(fmt.Sprintf("%s_%d_", name, i), row.children)
				}
			}
			data = append(data, member{name, f.stored()})
			if key != "" {
				data = append(data, member{"_" + name, encode(key)})
			}
		}
	}
	flatten("", fields)
	attributes := fmt.Sprintf(`{"name":%q,"data":%s,"mode":"preview"}`, r.Block, objectOf(data))
	return fmt.Sprintf("<!-- wp:%s %s /-->", r.Block, inComment.Replace(attributes))
}

// inComment escapes JSON as WordPress does, so that nothing in it ends the comment. encode has seen to <, > and &.
var inComment = strings.NewReplacer(`\\`, `\u005c`, `\"`, `\u0022`, "--", `\u002d\u002d`)

// stored is a field's value as ACF keeps it in a post's meta.
func (f *field) stored() value {
	switch {
	case f.Type == "repeater":
		return encode(len(f.children))
	case f.Type == "flexible_content":
		layouts := []string{}
		for _, row := range f.children {
			layouts = append(layouts, row.Name)
		}
		return encode(layouts)
	case f.Type == "true_false":
		return encode(map[bool]string{true: "0", false: "1"}[f.value.isEmpty()])
	case f.isContainer() || f.value.isEmpty():
		return encode("")
	}
	// PHP escapes all that is not ASCII, which the site's search would then not find.
	var plain any
	decoder := json.NewDecoder(bytes.NewReader(f.value))
	decoder.UseNumber()
	_ = decoder.Decode(&plain) // It is valid JSON.
	return encode(plain)
}
