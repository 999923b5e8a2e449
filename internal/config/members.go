package config

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/tailscale/hujson"

	"architect-tool/internal/home"
)

// Member is an entry of an object in a file that a person writes by hand.
type Member struct {
	Name  string
	Value json.RawMessage
	Line  int
}

// ReadMembers is [ReadObject] for a file whose order matters.
func ReadMembers(path string) ([]Member, error) {
	doc, err := readDocument(path)
	if err != nil {
		return nil, err
	}
	members := make([]Member, len(doc.object.Members))
	for i, member := range doc.object.Members {
		value := hujson.Value{Value: member.Value.Value}.Clone()
		value.Minimize()
		members[i] = Member{nameOf(member), value.Pack(), doc.line(member.Name.StartOffset)}
	}
	return members, nil
}

// SetMember puts an entry in the place of the last one named old, or else at the end. A nil value
// removes that one. The rest of the file stays as it is, comments included. first is the text of a new file.
func SetMember(path, first, old, name string, value json.RawMessage) error {
	writing.Lock()
	defer writing.Unlock()
	text, newline, err := readText(path)
	if err != nil {
		return err
	}
	if len(bytes.TrimSpace(text)) == 0 {
		text = []byte(first)
	}
	doc := &document{path: path}
	if err := doc.parse(text); err != nil {
		return err
	}
	var found *hujson.ObjectMember
	for i, member := range doc.object.Members {
		if nameOf(member) == old {
			found = &doc.object.Members[i]
		}
	}
	if value != nil {
		text = doc.replacing(found, string(hujson.String(name)), value)
	} else if found != nil {
		text = doc.without(found)
	}
	if err := doc.parse(text); err != nil {
		return err
	}
	return home.WriteFile(path, bytes.ReplaceAll(doc.text, []byte("\n"), []byte(newline)))
}

// without is the text less a member and its comma. The comments around it stay.
func (d *document) without(member *hujson.ObjectMember) []byte {
	before, after := d.text[:member.Name.StartOffset], d.text[member.Value.EndOffset:]
	if comma := len(member.Value.AfterExtra); after[comma] == ',' {
		after = slices.Concat(after[:comma], after[comma+1:])
	}
	if indented := bytes.TrimRight(before, " \t"); bytes.HasSuffix(indented, []byte("\n")) && after[0] == '\n' {
		before, after = indented, after[1:]
	}
	return slices.Concat(before, after)
}
