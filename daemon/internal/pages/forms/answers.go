package forms

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"architect-tool/action"
	"architect-tool/internal/config"
	"architect-tool/internal/sensitive"
	"architect-tool/internal/versioned"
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

// answer is an entry of the person's file.
type answer struct {
	Label    string   `json:"label"`
	Values   []string `json:"values" doc:"Several for a list; none for what is never to be filled."`
	Kind     string   `json:"kind" enum:"text,date,list,file,address"`
	Days     []string `json:"days,omitempty" doc:"The day that a date means. With two it is never filled."`
	IsLost   bool     `json:"is_lost,omitempty" doc:"Its file is not there."`
	Nested   bool     `json:"nested,omitempty" doc:"It is inside another entry, and so is changed in the file itself."`
	Hidden   bool     `json:"hidden,omitempty" doc:"It is a password or the like, which a list should not show."`
	Sites    []string `json:"sites,omitempty" doc:"The only sites on which a hidden answer is typed."`
	WantedBy string   `json:"wanted_by,omitempty" doc:"Another site, where a form has lately asked for it."`

	// secrets are its placeholders by their sites. "" is for one that has no site yet.
	secrets map[string]string
	pattern *regexp.Regexp
	wording wording
}

func decoded(raw json.RawMessage) (value any) {
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	_ = decoder.Decode(&value) // It has been parsed once.
	return value
}

// written are the answers as the file has them.
func (f *Forms) written() ([]*answer, error) {
	path := f.Home.Path(answersFile)
	members, err := config.ReadMembers(path)
	all := []*answer{}
	for _, member := range members {
		found, fault := readAnswers(member.Name, decoded(member.Value))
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
		return nil, versioned.Check(version, formatVersion)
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
	one := &answer{Label: label, Values: []string{}, wording: wordingOf(label)}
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
		if one.Hidden {
			value = "(hidden), for " + cmp.Or(strings.Join(one.Sites, ", "), "no site yet")
		}
		lines = append(lines, one.Label+": "+value)
	}
	return cmp.Or(strings.Join(lines, "\n"), "There are no answers yet. Add one with set_answer, or in "+l.Path+".")
}

type answerChange struct {
	Label    string         `json:"label" is:"positional"`
	Answer   action.Strings `json:"answer,omitempty" doc:"Left out, such a field is never filled." alias:"value,values" is:"secret,positional"`
	Kind     string         `json:"kind,omitempty" enum:"text,date,list,file,address" doc:"Refuse what is not of this kind."`
	Site     string         `json:"site,omitempty" doc:"Keep it as a secret for this site too. Without answer, the kept one is used."`
	Replaces string         `json:"replaces,omitempty" doc:"The label that it had until now."`
	Remove   bool           `json:"remove,omitempty"`
	IsNew    bool           `json:"is_new,omitempty" doc:"Refuse if the label has an answer."`
}

func (f *Forms) listAnswers(_ context.Context, call *action.Call, _ action.None) (*answerList, error) {
	all, err := f.answers()
	if err != nil {
		return nil, err
	}
	for _, one := range all {
		if one.isExposed(all) {
			one.Values = []string{sensitive.Hidden}
		}
		f.describe(one)
		if site, isWanted := f.wanted.Load(one.Label); isWanted && one.Hidden && !slices.Contains(one.Sites, site.(string)) {
			one.WantedBy = site.(string)
		}
	}
	call.Reveals = true // An editor that showed [hidden] would save it.
	return &answerList{all, f.Home.Path(answersFile)}, nil
}

func refusedChange(format string, args ...any) error {
	return action.Errorf(action.BadRequest, format, args...).WithHint("Nothing was changed.")
}

// replaced checks a change, and gives the answer that it replaces. That is empty for a new one.
func (in answerChange) replaced(all []*answer) (*answer, error) {
	at := func(label string) int { return slices.IndexFunc(all, func(a *answer) bool { return a.Label == label }) }
	_, badPattern := patternOf(in.Label)
	old := at(in.Replaces)
	switch {
	case strings.TrimSpace(in.Label) == "" || in.Label == "version" || in.Label == "$schema":
		return nil, refusedChange("%q cannot be the label of an answer.", in.Label)
	case badPattern != nil:
		return nil, refusedChange("%v.", badPattern)
	case old < 0 && in.Remove:
		return nil, refusedChange("There is no answer for %.60q.", in.Label)
	case old >= 0 && all[old].Nested && (in.Site == "" || in.Remove || in.Replaces != in.Label):
		return nil, refusedChange("%.60q is inside another entry, so it is changed in the file itself.", in.Replaces)
	case (in.IsNew || in.Replaces != in.Label) && at(in.Label) >= 0:
		return nil, refusedChange("There is already an answer for %.60q.", in.Label)
	case old < 0:
		return &answer{}, nil
	}
	return all[old], nil
}

func (f *Forms) setAnswer(_ context.Context, _ *action.Call, in answerChange) (*action.Done, error) {
	all, err := f.answers()
	if err != nil {
		return nil, err
	}
	in.Replaces = cmp.Or(in.Replaces, in.Label)
	old, err := in.replaced(all)
	if err != nil {
		return nil, err
	}
	var values []string
	if !in.Remove {
		if in.Answer, err = f.asKind(in.Kind, &answer{Label: in.Label, Values: in.Answer, wording: wordingOf(in.Label)}); err != nil {
			return nil, err
		}
		if values, err = f.valuesFor(in, old, all); err != nil {
			return nil, err
		}
	}
	defer f.discardUnused(slices.Concat(old.Values, values))
	if err := f.write(in, old, values); err != nil {
		return nil, refusedChange("%v", err)
	}
	return &action.Done{Message: f.outcomeOf(in, values)}, nil
}

func (f *Forms) write(in answerChange, old *answer, values []string) error {
	path, value := f.Home.Path(answersFile), schema.Encode(values)
	if in.Remove {
		value = nil
	} else if len(values) == 1 {
		value = schema.Encode(values[0])
	}
	if !old.Nested {
		return config.SetMember(path, firstFile, in.Replaces, in.Label, value)
	}
	return config.ReplaceValues(path, func(names []string, _ json.RawMessage) (json.RawMessage, error) {
		if strings.Join(names, " ") != old.Label {
			return nil, nil
		}
		return value, nil
	})
}

func (f *Forms) outcomeOf(in answerChange, values []string) string {
	saved := answer{Values: values}
	saved.findSecrets(f.Vault.Sites())
	switch {
	case in.Remove:
		return "Removed."
	case len(saved.Sites) > 0:
		return "Saved as a secret, which is typed only on " + strings.Join(saved.Sites, ", ") + "."
	case len(saved.secrets) > 0:
		return "Saved as a secret. Give its site with site, or it takes the one on which you first fill a form with it."
	}
	return "Saved."
}
