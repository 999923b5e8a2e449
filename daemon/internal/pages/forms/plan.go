package forms

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"architect-tool/engine"
)

const (
	noAnswer      = "There is no answer for it."
	filledAlready = "It is filled already."
	// mostAtOnce is how many controls go into one fill_form.
	mostAtOnce = 30
)

// Filled is a field that got an answer.
type Filled struct {
	Label      string   `json:"label"`
	Value      string   `json:"value"`
	Answer     string   `json:"answer" doc:"The label of the answer that was used."`
	Source     string   `json:"source" enum:"answers,model" doc:"Who paired the two."`
	NotOffered []string `json:"not_offered,omitempty" doc:"The parts of the answer that are none of its options."`
	Ref        string   `json:"ref"`
	Frame      string   `json:"frame,omitempty"`
}

// Left is a field that got none.
type Left struct {
	Label    string `json:"label"`
	Reason   string `json:"reason"`
	Required bool   `json:"required,omitempty"`
	Ref      string `json:"ref"`
}

// decision is what to do about one field.
type decision struct {
	question
	// key names the field across looks at the page, between which refs may change.
	key  string
	form *engine.Form

	answer  *answer
	byModel bool
	// shown is the value as the reply tells it.
	shown  string
	inputs []input
	// spare are further spellings to try on a list whose options cannot be seen.
	spare      []string
	notOffered []string
	// reason is why it has no inputs. unmatched and noOption are the two reasons that a model could mend.
	reason              string
	unmatched, noOption bool
	// isRefused says that the answer broke the field's own rule.
	isRefused bool
}

// input is one control's part of an answer.
type input struct {
	ref, selector string
	values        []string
}

// decide pairs the fields of a page with answers. earlier has the rivalries of the form's earlier pages.
func decide(page engine.Forms, answers []*answer, earlier map[string]bool) (decisions []*decision) {
	answers = withWholeNames(answers)
	seen := map[string]int{}
	hasMain := slices.ContainsFunc(page.Forms, func(form engine.Form) bool { return !form.Aside })
	for i := range page.Forms {
		form := &page.Forms[i]
		questions := questionsOf(*form)
		for at, q := range questions {
			key := strings.Join([]string{form.Frame, form.Name, q.Section, q.Label, q.Type}, "\n")
			seen[key]++
			d := &decision{question: q, form: form, key: fmt.Sprint(key, seen[key])}
			found, doubt := q.answerFor(answers)
			date, part := q.partOfDate(answers)
			repeats := q.Label != "" && (isOutdone(questions, at) || earlier[q.rival] && !q.isOwn)
			switch {
			case q.Filled:
				d.reason = filledAlready
			case q.Locked:
				d.reason = "It is disabled or read-only."
			case form.Aside && hasMain && (found != nil || date != nil):
				d.reason = "It is not in the page's main form. To fill it, give its form as selector."
			case form.Aside && hasMain:
				d.reason = noAnswer
			case repeats && (found != nil || date != nil || q.wording.isKnown()):
				d.reason = "The form asks this more than once, perhaps about someone else."
			case found != nil:
				d.use(found, found.Values)
			case date != nil:
				d.use(date, []string{part})
			case doubt != "":
				d.reason = doubt
			default:
				d.reason, d.unmatched = noAnswer, true
			}
			decisions = append(decisions, d)
		}
	}
	splitAddresses(decisions)
	return decisions
}

// use works out the inputs that give the field some values of an answer, or else the reason why there are none.
func (d *decision) use(found *answer, values []string) {
	d.answer, d.inputs, d.reason = found, nil, ""
	if len(values) == 0 {
		d.reason = fmt.Sprintf("The answer %q is empty, so that such fields are left.", found.Label)
		return
	}
	values, err := d.fitted(found, values)
	switch {
	case err != nil:
	case d.Type == "file" || d.hidesOptions() && len(values) > 1:
		d.shown, d.inputs = strings.Join(values, ", "), []input{{d.Ref, d.Selector, values}}
	case d.hidesOptions() && !isDate(values[0]):
		spellings := d.spellingsOf(values[0])
		d.shown, d.spare = spellings[0], spellings[1:]
		d.inputs = []input{{d.Ref, d.Selector, spellings[:1]}}
	case len(d.Options) > 0 && isChoice(d.Type):
		err = d.choose(values)
	case d.Type == "combobox" && d.choose(values) == nil: // Its options may be mere suggestions.
	default:
		if d.shown, err = textFor(d.FormField, values); err == nil {
			d.inputs = []input{{d.Ref, d.Selector, []string{d.shown}}}
		}
	}
	if d.noOption = errors.Is(err, errNoOption); err != nil {
		d.reason = fmt.Sprintf("The answer %q %v.", found.Label, err)
	}
	if d.Sensitive {
		d.shown = "(hidden)"
	}
}

// fitted are an answer's values as its kind goes into this field. Its error completes "The answer …".
func (q question) fitted(found *answer, values []string) ([]string, error) {
	isWhole := slices.Equal(values, found.Values)
	switch kind := found.kind(); {
	case kind == kindFile && q.Type != "file":
		return nil, errors.New("is a file, and this field takes none")
	case kind == kindDate && isWhole:
		days := daysOf(values[0], found.Label)
		if len(days) > 1 {
			return nil, fmt.Errorf("could be %s. Say which under Answers in Studio", strings.Join(spelled(days), " or "))
		}
		if q.Type == "date" || dateHintOf(q.FormField) != "" {
			return []string{days[0].Format(time.DateOnly)}, nil
		}
	case q.Type == "multiselect" && q.hidesOptions() && len(values) == 1:
		return listed(values[0]), nil
	}
	return values, nil
}

func (q question) hidesOptions() bool {
	return len(q.Options) == 0 && (isChoice(q.Type) || q.Type == "combobox")
}

func isChoice(kind string) bool {
	return kind == "select" || kind == "multiselect" || kind == "radio" || kind == "checkboxes"
}

func (d *decision) choose(values []string) error {
	options, notOffered, err := d.optionsFor(values)
	d.notOffered = notOffered
	var labels []string
	for _, option := range options {
		if labels = append(labels, option.Label); option.Ref != "" {
			d.inputs = append(d.inputs, input{option.Ref, option.Selector, []string{"true"}})
		}
	}
	if d.shown = strings.Join(labels, ", "); err == nil && d.inputs == nil {
		d.inputs = []input{{d.Ref, d.Selector, labels}}
	}
	return err
}

func (d *decision) filled() Filled {
	source := "answers"
	if d.byModel {
		source = "model"
	}
	return Filled{d.title(), d.shown, d.answer.Label, source, d.notOffered, d.Ref, d.form.Frame}
}

func (d *decision) left() Left { return Left{d.title(), d.reason, d.Required, d.Ref} }

func (d *decision) title() string {
	if d.Label == "" {
		return "A " + d.Type + " field with no label"
	}
	return d.Label
}

// plainStep is an action with its parameters, as a workflow's file has a step.
type plainStep struct {
	Action string         `json:"action"`
	Params map[string]any `json:"params,omitempty"`
}

// step is a step of a plan, with the decision behind each thing that it sets.
type step struct {
	plainStep
	sets []*decision
}

// isFull keeps a step well within its time. A list that has to be opened may take seconds.
func (s step) isFull() bool {
	return len(s.sets) == mostAtOnce || s.sets[len(s.sets)-1].hidesOptions()
}

// stepsFor turns decisions into steps. Refs are exact, and selectors last, which a plan that is kept needs.
func stepsFor(decisions []*decision, lasting bool) []step {
	var forms, others []step
	for _, d := range decisions {
		for _, in := range d.inputs {
			selector := in.ref
			if lasting && in.selector != "" {
				selector = in.selector
			} else if lasting && in.ref == d.Ref && d.Label != "" {
				selector = fmt.Sprintf("label=%q", d.Label)
			}
			switch {
			case d.Type == "file":
				upload := plainStep{Action: "set_files", Params: map[string]any{"selector": selector, "files": in.values}}
				others = append(others, step{upload, []*decision{d}})
			case d.Clicks:
				others = append(others, step{plainStep{Action: "click", Params: map[string]any{"selector": selector}}, []*decision{d}})
			default:
				if len(forms) == 0 || forms[len(forms)-1].isFull() {
					forms = append(forms, step{plainStep: plainStep{Action: "fill_form", Params: map[string]any{"only_empty": true, "fields": []any{}}}})
				}
				last, field := &forms[len(forms)-1], map[string]any{"selector": selector, "value": in.values}
				if len(in.values) == 1 {
					field["value"] = in.values[0]
				}
				last.Params["fields"], last.sets = append(last.Params["fields"].([]any), field), append(last.sets, d)
			}
		}
	}
	return append(forms, others...)
}
