// Package workflow is the one format of steps, and the library of files that hold it.
package workflow

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tailscale/hujson"

	"architect-tool/action"
	"architect-tool/daemon/internal/workflows/match"
	"architect-tool/internal/charset"
	"architect-tool/internal/versioned"
)

const (
	formatVersion = 1
	// MostSteps and mostBytes bound a workflow.
	MostSteps = 500
	mostBytes = 4 << 20
)

// The authors of a workflow other than the person. Their steps run with an agent's rights.
const (
	ByAgent  = "agent"
	Imported = "imported"
)

// Workflow is a list of steps with the variables that they use.
type Workflow struct {
	Version     int        `json:"version,omitempty"`
	Name        string     `json:"name,omitempty"`
	Description string     `json:"description,omitempty"`
	Author      string     `json:"author,omitempty" enum:"person,agent,imported" doc:"Steps that are not the person's run with an agent's rights."`
	Note        string     `json:"note,omitempty" doc:"What made this version."`
	Variables   []Variable `json:"variables,omitempty"`
	Steps       Steps      `json:"steps"`
	// Schedule starts nothing. Studio offers it when the person switches one on.
	Schedule json.RawMessage `json:"schedule,omitempty" doc:"The one that it had where it was exported."`
}

// Variable is a value that each run supplies.
type Variable struct {
	Name    string  `json:"name"`
	Example string  `json:"example,omitempty"`
	Secret  bool    `json:"secret"`
	Default *string `json:"default,omitempty" doc:"With one, a run may leave the variable out."`
	Label   string  `json:"label,omitempty" doc:"What the page calls it."`
	Kind    string  `json:"kind,omitempty" enum:"number,date,choice" doc:"What its control takes, if that is not any text."`
	File    bool    `json:"file,omitempty" doc:"It is the path of a file."`
	// Options may have changed since, so a value need not be among them.
	Options []string `json:"options,omitempty" doc:"What its list offered."`
}

// Step is one action, a loop or a condition.
type Step struct {
	Action string         `json:"action,omitempty" alias:"name"`
	Params map[string]any `json:"params,omitempty" alias:"arguments"`
	// Target gives the action its selector, and To the goal of a drag.
	Target *match.Target `json:"target,omitempty"`
	To     *match.Target `json:"to,omitempty"`
	// Learned are other looks of the target, which someone pointed out when a run was unsure.
	Learned  []match.Target `json:"learned,omitempty"`
	Expect   []Check        `json:"expect,omitempty"`
	Tab      int            `json:"tab,omitempty" doc:"0 is the tab in which the run starts, and 1 the first that it opens."`
	Optional bool           `json:"optional,omitempty" doc:"It is passed over if its target is not there."`
	Returns  string         `json:"returns,omitempty" doc:"The name under which the run gives its result, and later steps may use it."`
	// Between is for a step that returns only a part of a text.
	Between []string `json:"between,omitempty" doc:"The text before and after that part."`
	// Outcomes are those that are known to be good, the demonstration's first.
	Outcomes []Outcome `json:"outcomes,omitempty" doc:"For a step that writes: it is done when its outcome is like one of these."`
	Also     []Write   `json:"also_writes,omitempty" doc:"Other requests that it may send."`
	Awaits   *Awaited  `json:"awaits,omitempty" doc:"What its page sends late or by another way, and it waits for."`
	LeadsOn  bool      `json:"leads_on,omitempty" doc:"It is a press that only brought up what is used next, so it needs less proof."`
	SignsIn  bool      `json:"signs_in,omitempty" doc:"It is passed over where the browser is signed in already."`
	Question *Question `json:"question,omitempty" doc:"What the demonstration could not tell."`
	Download *Download `json:"download,omitempty" doc:"It is done only when a file has come."`

	ForEach *Loop  `json:"for_each,omitempty" doc:"Do its steps for each row of a list."`
	If      *Check `json:"if,omitempty" doc:"Do its steps if this holds, and otherwise those of else."`
	// Body and Else are filled only in a file. In [Steps] they follow the step, one level deeper.
	Body   []any `json:"steps,omitempty"`
	Else   []any `json:"else,omitempty"`
	Depth  int   `json:"-"`
	InElse bool  `json:"-"`
}

// Download says where the file of a step goes.
type Download struct {
	Name   string `json:"name,omitempty" doc:"It may have variables. The file keeps its ending."`
	Folder string `json:"folder,omitempty"`
}

// Check is something that must come to hold after a step.
type Check struct {
	Kind  string `json:"kind" alias:"type" enum:"url_includes,url_equals,title_includes,text_present,text_absent,text_appears,text_disappears,locator_visible,locator_hidden,interactive_count_at_least,confirmation,page_says,page_reacts,request_succeeds,no_request_fails,row_changes,equals,contains,more,less,before,after"`
	Value string `json:"value,omitempty" alias:"text,url,title,selector,locator,count"`
	Of    string `json:"of,omitempty" doc:"What is compared with the value, such as {{row.status}}." alias:"left,subject"`
	Not   bool   `json:"not,omitempty" doc:"It holds where it otherwise would not."`
	Sign  bool   `json:"sign,omitempty" doc:"Of a step's signs, one is enough."`
	By    int    `json:"by,omitempty" doc:"How many times a text must appear, or go unless none is left."`
	// Data says that the value came from a variable.
	Data bool `json:"-"`
}

var (
	namePattern     = regexp.MustCompile(`^[\p{L}\p{N}_][\p{L}\p{M}\p{N} _.,'’()&+-]*$`)
	variablePattern = regexp.MustCompile(`^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_-]*$`)
)

// IsVariableName counts apart from its pattern, where a count would slow every start of the program.
func IsVariableName(name string) bool {
	return variablePattern.MatchString(name) && utf8.RuneCountInString(name) <= 64
}

// CheckName refuses a name that could not be a file's on every system.
func CheckName(name string) error {
	if !namePattern.MatchString(name) || strings.TrimRight(name, ". ") != name || utf8.RuneCountInString(name) > 80 || len(name) > 200 || !filepath.IsLocal(name) {
		return action.Errorf(action.BadRequest, "%.90q cannot be the name of a task.", name).WithHint("Use up to 80 letters, digits, spaces and - _ . , such as Send invoice.")
	}
	return nil
}

// Parse reads a workflow's file, which may have comments and be in any Unicode encoding.
func Parse(data []byte) (*Workflow, error) {
	if len(data) > mostBytes {
		return nil, fmt.Errorf("it is larger than %d MB", mostBytes>>20)
	}
	data, err := charset.Decode(data, "")
	if err != nil {
		return nil, err
	}
	if bytes.Count(data, []byte("["))+bytes.Count(data, []byte("{")) > 200*MostSteps {
		return nil, errors.New("it is nested too deeply")
	}
	if data, err = hujson.Standardize(append(data, '\n')); err != nil {
		return nil, fmt.Errorf("it is not valid JSON (%s)", strings.TrimPrefix(err.Error(), "hujson: "))
	}
	var given map[string]any
	decoder := json.NewDecoder(bytes.NewReader(data))
	if decoder.UseNumber(); decoder.Decode(&given) != nil || given == nil {
		return nil, errors.New("it is not a JSON object with steps")
	}
	return FromObject(given)
}

// FromObject reads a workflow from decoded JSON.
func FromObject(given map[string]any) (*Workflow, error) {
	if err := versioned.Check(given["version"], formatVersion); err != nil {
		return nil, err
	}
	variables, _ := given["variables"].([]any)
	for i, variable := range variables {
		switch variable := variable.(type) {
		case string:
			variables[i] = map[string]any{"name": variable, "secret": false}
		case map[string]any:
			if variable["secret"] == nil {
				variable["secret"] = false
			}
		}
	}
	if nesting(given["steps"]) > deepest {
		return nil, fmt.Errorf("its loops and conditions are nested more than %d deep", deepest)
	}
	w, err := action.Decode[Workflow](given)
	if err != nil {
		return nil, err
	}
	if err := w.validate(); err != nil {
		return &w, err
	}
	w.dropSecretExamples()
	return &w, nil
}

func (w *Workflow) validate() error {
	if len(w.Steps) == 0 || len(w.Steps) > MostSteps {
		return fmt.Errorf("a workflow has from 1 to %d steps", MostSteps)
	}
	for i, variable := range w.Variables {
		switch {
		case !IsVariableName(variable.Name):
			return fmt.Errorf("the variable %.70q is not named in up to 64 letters, digits, _ and -", variable.Name)
		case w.Variable(variable.Name) != &w.Variables[i]:
			return fmt.Errorf("the variable %s is declared twice", variable.Name)
		case variable.Secret && (variable.Example != "" || variable.Default != nil):
			return fmt.Errorf("the variable %s is a secret, and so can have no example or default", variable.Name)
		}
	}
	for i := range w.Steps {
		if err := cmp.Or(w.Steps.validateShape(i), w.Steps[i].validate(), w.validatePlaceholders(i)); err != nil {
			return fmt.Errorf("step %d %w", i+1, err)
		}
	}
	return nil
}

func (s Step) validate() error {
	switch {
	case len(s.Between) != 0 && len(s.Between) != 2:
		return errors.New("has a between that is not two texts")
	case slices.ContainsFunc(s.Outcomes, func(o Outcome) bool { return !o.IsUsable() }):
		return errors.New("has an outcome that says an empty text")
	case s.Tab < 0:
		return errors.New("has a tab below 0")
	case s.Download != nil && HasPlaceholder(s.Download.Folder):
		return errors.New("has a variable in the folder of its download; only the name may have one")
	}
	for _, check := range s.checks() {
		if err := check.validate(); err != nil {
			return err
		}
	}
	return nil
}

// checks are those that follow a step, and its condition.
func (s Step) checks() []Check {
	if s.If == nil {
		return s.Expect
	}
	return append(slices.Clone(s.Expect), *s.If)
}

var valueless = []string{"confirmation", "page_reacts", "request_succeeds", "no_request_fails", "row_changes"}

func (c Check) validate() error {
	switch {
	case c.Compares() && !HasPlaceholder(c.Of):
		return fmt.Errorf(`has a check %s that compares nothing; give it one such as "of": "{{total}}"`, c.Kind)
	case c.Value == "" && c.Kind != "equals" && !slices.Contains(valueless, c.Kind):
		return fmt.Errorf("has a check %s with no value", c.Kind)
	case strings.HasPrefix(c.Kind, "locator_") && strings.HasPrefix(c.Value, "@"):
		return fmt.Errorf("checks the ref %.20s, which means nothing on a later page; use a selector", c.Value)
	}
	return nil
}

func (w *Workflow) validatePlaceholders(index int) (err error) {
	step := w.Steps[index]
	declared := func(isKept bool, key, text string) {
		for _, name := range placeholdersIn(text) {
			variable := w.Variable(name)
			if variable == nil && !IsStoredSecret(name) && !isReturned(name, w.Steps[:index]) && !w.Steps.isOfRow(name, index) {
				err = fmt.Errorf("uses {{%.64s}}, which is not among the variables", name)
			} else if variable != nil && variable.Secret && isKept {
				err = fmt.Errorf("puts the secret {{%s}} in its %s, where it would be kept or shown", name, key)
			}
		}
	}
	mapTexts(step.Params, "", func(key, text string) string {
		declared(syntaxOf(key) != plain, key, text)
		return text
	})
	for _, check := range step.checks() {
		if check.Compares() {
			declared(true, "check", check.Of+check.Value)
		} else if strings.HasPrefix(check.Value, "{{") {
			declared(false, "", check.Value)
		}
	}
	if step.Download != nil {
		declared(true, "file's name", step.Download.Name)
	}
	return err
}

func isReturned(name string, steps []Step) bool {
	return slices.ContainsFunc(steps, func(step Step) bool { return action.Fold(step.Returns) == action.Fold(name) })
}

// Variable is the one of that name, whatever its case, _ and -. It may be nil.
func (w *Workflow) Variable(name string) *Variable {
	if at := slices.IndexFunc(w.Variables, func(v Variable) bool { return v.Name == name || action.Fold(v.Name) == action.Fold(name) }); at >= 0 {
		return &w.Variables[at]
	}
	return nil
}

// Start is the address that the workflow opens first, or "".
func (w *Workflow) Start() string {
	for _, step := range w.Steps {
		if url, ok := step.Params["url"].(string); ok && action.Fold(step.Action) == "navigate" {
			return url
		}
	}
	return ""
}

// NameFor makes a variable's name of a label, such that it is not taken.
func (w *Workflow) NameFor(label, fallback string) string {
	words := slices.DeleteFunc(spacedWords(label), func(word string) bool { return !variablePattern.MatchString(word) })
	stem := strings.Join(words[:min(len(words), 5)], "_")
	if !variablePattern.MatchString(stem) || len(stem) > 56 {
		stem = fallback
	}
	name := stem
	for n := 2; w.Variable(name) != nil || isReturned(name, w.Steps); n++ {
		if name = fmt.Sprintf("%s_%d", stem, n); n-2 < len(ordinals) {
			name = ordinals[n-2] + "_" + stem
		}
	}
	return name
}

var unspacedPattern = regexp.MustCompile(`[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}ー]+`)

// spacedWords are a label's words, with the signs of a script that has no spaces kept together.
func spacedWords(label string) (words []string) {
	for part := range strings.FieldsSeq(label) {
		if unspacedPattern.MatchString(part) {
			words = append(words, strings.Join(match.Words(part), ""))
		} else {
			words = append(words, match.Words(part)...)
		}
	}
	return words
}

var ordinals = strings.Fields("second third fourth fifth sixth seventh eighth ninth tenth")
