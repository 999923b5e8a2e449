package wordpress

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// value is JSON as ACF gives it. It stays undecoded, since the order of an object's keys is that of the fields.
type value json.RawMessage

func (v value) MarshalJSON() ([]byte, error) { return json.RawMessage(v).MarshalJSON() }

func (v *value) UnmarshalJSON(data []byte) error {
	*v = bytes.Clone(data)
	return nil
}

// encode is for data that was decoded or built here, which always encodes.
func encode(data any) value {
	encoded, _ := json.Marshal(data)
	return encoded
}

func digest(data any) string { return fmt.Sprintf("%x", sha256.Sum256(encode(data)))[:24] }

type member struct {
	name string
	value
}

// objectOf keeps the members' order, which a map would not.
func objectOf(members []member) value {
	var pairs []string
	for _, m := range members {
		pairs = append(pairs, fmt.Sprintf("%s:%s", encode(m.name), m.value))
	}
	return value("{" + strings.Join(pairs, ",") + "}")
}

func (v value) isObject() bool { return bytes.HasPrefix(v, []byte("{")) }
func (v value) isList() bool   { return bytes.HasPrefix(v, []byte("[")) }

// members are an object's, in order. Anything else has none.
func (v value) members() (all []member) {
	decoder := json.NewDecoder(bytes.NewReader(v))
	if _, err := decoder.Token(); err != nil || !v.isObject() {
		return nil
	}
	for decoder.More() {
		var one member
		name, err := decoder.Token()
		if one.name, _ = name.(string); err != nil || decoder.Decode(&one.value) != nil {
			break
		}
		all = append(all, one)
	}
	return all
}

func (v value) at(path ...string) value {
	for _, name := range path {
		var members map[string]value
		_ = json.Unmarshal(v, &members) // What is no object has no members.
		v = members[name]
	}
	return v
}

// items are a list's. PHP writes a list with gaps as an object, and ACF a list of one as the item.
func (v value) items() (all []value) {
	members := v.members()
	switch {
	case v.isList():
		_ = json.Unmarshal(v, &all) // It is valid JSON.
	case len(members) > 0 && !slices.ContainsFunc(members, func(m member) bool { return !isNumber(m.name) }):
		for _, m := range members {
			all = append(all, m.value)
		}
	case !v.isEmpty():
		all = []value{v}
	}
	return all
}

func isNumber(text string) bool {
	_, err := strconv.Atoi(text)
	return err == nil
}

// text is a string as it is, and anything else as JSON.
func (v value) text() (text string) {
	if json.Unmarshal(v, &text) != nil {
		return string(v)
	}
	return text
}

// id is that of a post, term or attachment, or 0. A site can have ACF give the whole object instead.
func (v value) id() int {
	for _, candidate := range []value{v, v.at("ID"), v.at("id"), v.at("term_id")} {
		if id, err := strconv.Atoi(candidate.text()); err == nil {
			return id
		}
	}
	return 0
}

// isEmpty knows ACF's ways of saying nothing. Zero is something.
func (v value) isEmpty() bool {
	return slices.Contains([]string{"", "null", "false", "[]", "{}"}, string(v)) || v[0] == '"' && strings.TrimSpace(v.text()) == ""
}

// essence is a value without the differences that saving it again can make: between the kinds of
// nothing, between 1 and "1", and between line ends.
func (v value) essence() any {
	switch {
	case v.isEmpty():
		return nil
	case v.isList():
		var items []any
		for _, item := range v.items() {
			items = append(items, item.essence())
		}
		return items
	case v.isObject():
		members := object{}
		for _, m := range v.members() {
			if essence := m.essence(); essence != nil {
				members[m.name] = essence
			}
		}
		if len(members) == 0 {
			return nil
		}
		return members
	}
	return strings.ReplaceAll(v.text(), "\r\n", "\n")
}

func (v value) isLike(other value) bool { return digest(v.essence()) == digest(other.essence()) }
