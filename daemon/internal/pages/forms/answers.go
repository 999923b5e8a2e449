package forms

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"architect-tool/action"
	"architect-tool/internal/config"
	"architect-tool/schema"
)

const (
	answersFile   = "answers.jsonc"
	formatVersion = 1
	firstFile     = `// What architect-tool fills forms with: "what a form asks": "your answer".
{
  "version": 1,
}
`
)

// passwords is that word in the other languages that have synonyms.
const passwords = `\b(kennwort|geheimzahl|mot de passe|contrasena|clave)\b|密码|`

var secrets = pattern(passwords + `\b(pass(word|phrase|code|wort)|pin|secret|token|api key|ssn|social security|card number|cc number|cc csc|cvv|cvc)\b`)

// answer is an entry of the person's file.
type answer struct {
	Label  string   `json:"label"`
	Values []string `json:"values" doc:"Several for a list; none for what is never to be filled."`
	Nested bool     `json:"nested,omitempty" doc:"It is inside another entry, and so is changed in the file itself."`
	Hidden bool     `json:"hidden,omitempty" doc:"It is a password or the like, which a list should not show."`

	pattern *regexp.Regexp
	wording wording
}

func (f *Forms) answers() ([]*answer, error) {
	path := f.Home.Path(answersFile)
	members, err := config.ReadMembers(path)
	all := []*answer{}
	for _, member := range members {
		var value any
		decoder := json.NewDecoder(bytes.NewReader(member.Value))
		decoder.UseNumber()
		_ = decoder.Decode(&value) // It has been parsed once.
		found, fault := readAnswers(member.Name, value)
		if fault != nil {
			err = &config.Error{Path: path, Line: member.Line, Message: fault.Error()}
			break
		}
		// As in any JSON, the last entry of a name counts.
		all = append(slices.DeleteFunc(all, func(old *answer) bool { return old.Label == member.Name }), found...)
	}
	if err != nil {
		return nil, action.Errorf(action.BadRequest, "%v", err).WithHint("Mend the file, then try again.")
	}
	return all, nil
}

// Check says why the answers cannot be read, if they cannot.
func (f *Forms) Check() error {
	_, err := f.answers()
	return err
}

// readAnswers reads one entry. An object's entries are answers whose labels start with its own.
func readAnswers(label string, value any) (found []*answer, err error) {
	if version, isNumber := value.(json.Number); label == "version" && isNumber {
		if number, _ := version.Float64(); number > formatVersion {
			return nil, errors.New("it was written for a newer architect-tool")
		}
		return nil, nil
	} else if label == "$schema" {
		return nil, nil
	}
	if group, isGroup := value.(map[string]any); isGroup {
		for _, name := range slices.Sorted(maps.Keys(group)) {
			inner, err := readAnswers(label+" "+name, group[name])
			if err != nil {
				return nil, err
			}
			found = append(found, inner...)
		}
		for _, one := range found {
			one.Nested = true
		}
		return found, nil
	}
	one := &answer{Label: label, Values: []string{}, Hidden: secrets().MatchString(folded(label)), wording: wordingOf(label)}
	values, isList := value.([]any)
	if !isList {
		values = []any{value}
	}
	for _, item := range values {
		switch item.(type) {
		case []any, map[string]any:
			return nil, fmt.Errorf("the list for %.60q may hold only texts and numbers", label)
		}
		if text := fmt.Sprint(item); item != nil && strings.TrimSpace(text) != "" {
			one.Values = append(one.Values, text)
		}
	}
	one.pattern, err = patternOf(label)
	return []*answer{one}, err
}

// patternOf reads a label such as /^notice/i. It is nil for any other. Case never counts.
func patternOf(label string) (*regexp.Regexp, error) {
	source := strings.TrimRight(label, "gimsu")
	if len(source) < 3 || source[0] != '/' || source[len(source)-1] != '/' {
		return nil, nil
	}
	pattern, err := regexp.Compile("(?i)" + source[1:len(source)-1])
	if err != nil {
		return nil, fmt.Errorf("%.60q is not a valid pattern (%s)", label, strings.TrimPrefix(err.Error(), "error parsing regexp: "))
	}
	return pattern, nil
}

type answerList struct {
	Answers []*answer `json:"answers"`
	Path    string    `json:"path"`
}

func (l *answerList) Text() string {
	var lines []string
	for _, one := range l.Answers {
		value := cmp.Or(strings.Join(one.Values, ", "), "(never filled)")
		if one.Hidden && len(one.Values) > 0 {
			value = "(hidden)"
		}
		lines = append(lines, one.Label+": "+value)
	}
	return cmp.Or(strings.Join(lines, "\n"), "There are no answers yet. Add one with set_answer, or in "+l.Path+".")
}

type answerChange struct {
	Label    string         `json:"label" is:"positional"`
	Answer   action.Strings `json:"answer,omitempty" doc:"Left out, such a field is never filled." alias:"value,values" is:"secret,positional"`
	Replaces string         `json:"replaces,omitempty" doc:"The label that it had until now."`
	Remove   bool           `json:"remove,omitempty"`
	IsNew    bool           `json:"is_new,omitempty" doc:"Refuse if the label has an answer."`
}

func (f *Forms) listAnswers(_ context.Context, call *action.Call, _ action.None) (*answerList, error) {
	all, err := f.answers()
	if err != nil {
		return nil, err
	}
	call.Reveals = true // An editor that showed [hidden] would save it.
	return &answerList{all, f.Home.Path(answersFile)}, nil
}

func (f *Forms) setAnswer(_ context.Context, _ *action.Call, in answerChange) (*action.Done, error) {
	refuse := func(format string, args ...any) (*action.Done, error) {
		return nil, action.Errorf(action.BadRequest, format, args...).WithHint("Nothing was changed.")
	}
	all, err := f.answers()
	if err != nil {
		return nil, err
	}
	if in.Replaces == "" {
		in.Replaces = in.Label
	}
	at := func(label string) int { return slices.IndexFunc(all, func(a *answer) bool { return a.Label == label }) }
	_, badPattern := patternOf(in.Label)
	switch old := at(in.Replaces); {
	case strings.TrimSpace(in.Label) == "" || in.Label == "version" || in.Label == "$schema":
		return refuse("%q cannot be the label of an answer.", in.Label)
	case badPattern != nil:
		return refuse("%v.", badPattern)
	case old < 0 && in.Remove:
		return refuse("There is no answer for %.60q.", in.Label)
	case old >= 0 && all[old].Nested:
		return refuse("%.60q is inside another entry, so it is changed in the file itself.", in.Replaces)
	case (in.IsNew || in.Replaces != in.Label) && at(in.Label) >= 0:
		return refuse("There is already an answer for %.60q.", in.Label)
	}
	value, done := schema.Encode(in.Answer), "Saved."
	if in.Remove {
		value, done = nil, "Removed."
	} else if len(in.Answer) == 1 {
		value = schema.Encode(in.Answer[0])
	}
	if err := config.SetMember(f.Home.Path(answersFile), firstFile, in.Replaces, in.Label, value); err != nil {
		return refuse("%v", err)
	}
	return &action.Done{Message: done}, nil
}
