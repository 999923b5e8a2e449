// Package match remembers an element, and finds it again on a page that has changed.
//
// An element's record and its part of the page must be the target's. Within those, independent witnesses speak for it:
// its wording, its author's attributes, its icon and its neighbourhood. A harmless step needs one, and one that
// commits needs two. None may point to another element. It needs no browser.
package match

import (
	"cmp"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"architect-tool/engine"
)

// Target is an element as a step remembers it. Name, Row, Outer and Within may hold variables.
type Target struct {
	Kind string `json:"kind,omitempty" enum:"press,text,choice,check,radio,file,value,list,dialog"`
	Role string `json:"role,omitempty"`
	Name string `json:"name,omitempty" doc:"Its wording."`
	// Details are other texts of the row, which may be missing but not different.
	Row       []string `json:"row,omitempty" doc:"The texts that say which row or record it is in."`
	Outer     []string `json:"outer,omitempty" doc:"The same for the rows around that one."`
	Details   []string `json:"details,omitempty"`
	Beside    bool     `json:"beside,omitempty" doc:"Its row is only the text beside it."`
	Continues bool     `json:"continues,omitempty" doc:"It is outside the list, and about the row that the step before picked."`
	Layout    bool     `json:"layout,omitempty" doc:"Its row is a part of a form or a menu, and no record."`
	Under     string   `json:"under,omitempty" doc:"The heading of the column that has the first text of row."`
	Fit       string   `json:"fit,omitempty" enum:"words,part" doc:"A variable's value is only some words, or a part, of the name or row."`
	Besides   string   `json:"besides,omitempty" doc:"The other words that its name had when it was shown."`
	Starts    bool     `json:"starts,omitempty" doc:"With fit: the value must start a word."`
	Ends      bool     `json:"ends,omitempty" doc:"With fit: the value must end a word."`
	Within    string   `json:"within,omitempty" doc:"The title of its section or dialog."`
	Dialog    bool     `json:"dialog,omitempty"`
	// Question must be the one that its dialog asks, if that asks any.
	Question string `json:"question,omitempty" doc:"The question that it answers."`
	Frame    string `json:"frame,omitempty" doc:"The frame of another site that it is in."`
	// Apart says what told it from others of its name, which must then agree too.
	Apart string `json:"apart,omitempty" enum:"caption,label,attribute,order"`
	Order []int  `json:"order,omitempty" doc:"It was this one, from 0, of so many."`
	// Rivals are the names of similar controls, and Elsewhere the captions of those with its own name.
	Rivals    []string `json:"rivals,omitempty"`
	Elsewhere []string `json:"elsewhere,omitempty"`
	Wall      string   `json:"wall,omitempty" enum:"login,challenge" doc:"It is on a page that asks for a login."`
	Scrolled  bool     `json:"scrolled,omitempty" doc:"It appears only after scrolling."`
	InMenu    bool     `json:"in_menu,omitempty" doc:"The step before brought it up in a menu or a list, which may be drawn outside its row."`
	Cell      bool     `json:"cell,omitempty" doc:"It is the cell of a table, and its name is that of its column."`
	Itself    bool     `json:"itself,omitempty" doc:"It is the whole row in hand of a loop."`
	ByCell    bool     `json:"by_cell,omitempty" doc:"It is a whole row that shows its name, in the column under, and outer."`
	Lands     string   `json:"lands,omitempty" enum:"before,after" doc:"For the goal of a drag: on which side of it the thing must end up."`

	Columns map[string]string `json:"columns,omitempty" doc:"The headings of the columns that have its other texts."`
	Looks   engine.Looks      `json:"looks,omitzero"`
	Shown   *engine.ShownRow  `json:"shown_row,omitempty" doc:"The row of a list that it was in, for make_loop."`

	// These say which parts came from variables, and so are data to be found to the letter.
	nameVaries, rowVaries, withinVaries bool
	// given are the words that variables put into its name or its question.
	given []string
	// formerTexts are those that only the demonstration's data had, and ownTexts those that only the run's has.
	formerTexts, ownTexts []string
	// formerNames are those of formerTexts that a question would not have by chance.
	formerNames []string
	// shownValues are those that the run's own have replaced in its texts.
	shownValues []string
	// echoes are the words with which the page says back whatever is typed, as in "Add Bob". It is nil until that was tried.
	echoes []string
	// held is the row of the page's list, from 1, to which the search is kept.
	held int
}

// HeldTo is the target in one row of the list that the page was last asked for.
func (t Target) HeldTo(row int) Target {
	t.held = row
	return t
}

// Value is what a variable held when an element was described.
type Value struct{ Name, Text string }

func (v Value) placeholder() string { return "{{" + v.Name + "}}" }

// IsIn reports whether a text shows the value plainly enough to follow it.
func (v Value) IsIn(text string) bool {
	if !strings.Contains(Fold(text), Fold(v.Text)) && !fits(text, v.Text, "words") {
		return false
	}
	_, _, follows := follow(text, []Value{v})
	return follows
}

// Generalise puts placeholders where a text has the values as whole words. The latest value wins.
func Generalise(text string, values []Value) string {
	byLength := slices.Clone(values)
	slices.Reverse(byLength)
	slices.SortStableFunc(byLength, func(a, b Value) int { return len(b.Text) - len(a.Text) })
	var choices []string
	byLength = slices.DeleteFunc(byLength, func(v Value) bool { return !isTelling(v.Text) })
	for _, v := range byLength {
		choices = append(choices, "("+strings.Join(strings.Fields(regexp.QuoteMeta(v.Text)), `\s+`)+")")
	}
	pattern, err := regexp.Compile(`(?i)` + strings.Join(choices, "|"))
	if len(choices) == 0 || err != nil {
		return text
	}
	for _, at := range slices.Backward(pattern.FindAllStringSubmatchIndex(text, -1)) {
		before, found, after := text[:at[0]], text[at[0]:at[1]], text[at[1]:]
		if len(Words(before))+len(Words(found))+len(Words(after)) == len(Words(text)) {
			which := slices.IndexFunc(at[2:], func(start int) bool { return start >= 0 }) / 2
			text = before + byLength[which].placeholder() + after
		}
	}
	return text
}

// isTelling reports whether a value is unlikely to be on a page by chance.
func isTelling(value string) bool { return len(strings.Join(Words(value), "")) >= 2 }

var placeholderPattern = regexp.MustCompile(`\{\{[^{}]*\}\}`)

// follow says how a text comes from the values: as a pattern, and how loosely that fits it.
func follow(text string, values []Value) (pattern, fit string, follows bool) {
	pattern = Generalise(text, values)
	if pattern != text && len(Words(placeholderPattern.ReplaceAllString(pattern, ""))) == 0 {
		return pattern, "", true
	}
	for _, fit := range []string{"words", "part"} {
		for _, v := range slices.Backward(values) {
			if len(v.Text) >= 3 && fits(text, v.Text, fit) {
				return v.placeholder(), fit, true
			}
		}
	}
	return text, "", false
}

// fits reports whether a text shows a value, as strictly as fit says.
func fits(text, value, fit string) bool {
	switch text, value = Fold(text), Fold(value); {
	case value == "":
		return false
	case fit == "words":
		return Count(Words(text), Words(value)) > 0 || text == value
	case fit == "part":
		return strings.Contains(text, value)
	}
	// A page cuts a long text short, and so does a sight.
	cut, isCut := strings.CutSuffix(text, "...")
	return text == value || isCut && len(cut) >= 200 && strings.HasPrefix(value, cut)
}

// Fill is the target with its variables replaced.
func (t Target) Fill(fill func(string) string) Target {
	all := func(texts []string) (filled []string) {
		for _, text := range texts {
			filled = append(filled, fill(text))
		}
		return filled
	}
	was := t
	t.Name, t.Row, t.Outer, t.Within = fill(t.Name), all(t.Row), all(t.Outer), fill(t.Within)
	t.Question = fill(t.Question)
	t.given = Words(fill(strings.Join(placeholderPattern.FindAllString(was.Name+was.Question, -1), " ")))
	t.nameVaries, t.withinVaries = t.Name != was.Name, t.Within != was.Within
	t.rowVaries = !slices.Equal(t.Row, was.Row) || !slices.Equal(t.Outer, was.Outer)
	t.Kind = cmp.Or(t.Kind, kindOfRole[t.Role], "press")
	return t
}

var kindOfRole = map[string]string{
	"textbox": "text", "searchbox": "text", "spinbutton": "text", "slider": "text", "combobox": "choice", "listbox": "choice", "checkbox": "check", "switch": "check", "radio": "radio",
}

// Picked is the text by which the person chose this among others, which could be a variable, or "".
func (t Target) Picked() string {
	text := t.Name
	if len(t.Row) > 0 {
		text = t.Row[0]
	} else if t.Kind != "press" && t.Kind != "check" && t.Kind != "radio" {
		return ""
	}
	if placeholderPattern.MatchString(text) {
		return ""
	}
	return text
}

// Text is the words by which the element's place in a page's text is known.
func (t Target) Text() string { return cmp.Or(append(slices.Clone(t.Row), t.Name)...) }

// Varies reports whether a variable says which element it is.
func (t Target) Varies() bool {
	return slices.ContainsFunc(append([]string{t.Name}, t.Row...), placeholderPattern.MatchString)
}

// About is the target for a run whose values and picked rows have other texts than those that were shown.
// A question may name its record by any of them, with their words in any order.
func (t Target) About(shownValues, shownCells, now []string) Target {
	shown := slices.Concat(shownValues, shownCells)
	t.formerTexts, t.ownTexts, t.shownValues = without(shown, now), without(now, shown), shownValues
	// A value of one word, such as "all", may be one of the question's own.
	t.formerNames = slices.DeleteFunc(slices.Clone(t.formerTexts), func(text string) bool {
		return len(Words(text)) == 0 || len(Words(text)) == 1 && !slices.Contains(shownCells, text)
	})
	return t
}

func hasWhole(question, text string) bool { return len(without(Words(text), Words(question))) == 0 }

// withoutTexts are a question's words, but for those of the texts that it has whole, or had with the values that were replaced.
func withoutTexts(question string, texts []string, replaced ...string) []string {
	rest := Words(question)
	for _, text := range texts {
		isCompleted := func(value string) bool { return !hasWhole(value, text) && hasWhole(question+" "+value, text) }
		if hasWhole(question, text) || slices.ContainsFunc(replaced, isCompleted) {
			rest = without(rest, Words(text))
		}
	}
	return rest
}

// Asks reports whether a dialog's message is the one that a target of that kind remembers.
// Its numbers may differ only if it is about a record that a variable has picked.
func (t Target) Asks(message string, recordVaries bool) bool {
	return t.isSameQuestion(t.Name, message, recordVaries)
}

// isSameQuestion allows no other word than the record's, since "Discard changes?" and "Delete this?" are near in meaning.
// With anyNumber, one that no variable gave may differ.
func (t Target) isSameQuestion(known, asked string, anyNumber bool) bool {
	isAlike := func(was, is []string) bool {
		return slices.EqualFunc(was, is, func(was, is string) bool { return was == is || anyNumber && hasDigit(was) && hasDigit(is) })
	}
	given := slices.DeleteFunc(Words(known), func(word string) bool { return !slices.Contains(t.given, word) })
	var replaced []string
	if len(given) > 0 {
		replaced = t.shownValues
	}
	frame, now := withoutTexts(known, slices.Concat(t.formerTexts, t.ownTexts), replaced...), withoutTexts(asked, t.ownTexts)
	namesFormer := slices.ContainsFunc(t.formerNames, func(text string) bool { return hasWhole(known, text) || hasWhole(asked, text) })
	isAsShown := !namesFormer && len(given) == 0 && isAlike(Words(known), Words(asked))
	return len(without(given, Words(asked))) == 0 && (isAsShown || isAlike(frame, now))
}

// questionsAt are those that the dialog around a sight asks.
func questionsAt(s engine.Sight) []string {
	if !s.Dialog || s.Kind != "press" {
		return nil
	}
	return slices.DeleteFunc(slices.Concat(s.Looks.Near, s.Captions), func(text string) bool { return !strings.ContainsAny(text, "?？؟") })
}

// asksOtherwise reports whether a sight would answer another question than the target did.
func (t Target) asksOtherwise(s engine.Sight) bool {
	isSame := func(asked string) bool { return t.isSameQuestion(t.Question, asked, true) }
	asked := questionsAt(s)
	return t.Question != "" && len(asked) > 0 && !slices.ContainsFunc(asked, isSame)
}

// Vary makes a variable of the text that [Target.Picked] gives.
func (t *Target) Vary(name string) {
	if len(t.Row) > 0 {
		t.Name = Generalise(t.Name, []Value{{name, t.Row[0]}})
		t.Row, t.Details, t.Columns = []string{"{{" + name + "}}"}, nil, nil
	} else {
		t.Name, t.Rivals = "{{"+name+"}}", nil
	}
}

// Texts are those that could name the record which was picked, [Target.Picked] first.
func (t Target) Texts() []string {
	if len(t.Row) == 0 {
		return []string{t.Name}
	}
	// What stands in no row of a list may be a record's name itself.
	if (t.Beside || t.Layout) && t.Kind == "press" && t.Role != "button" && t.Name != "" {
		return slices.Concat(t.Row, t.Details, []string{t.Name})
	}
	return slices.Concat(t.Row, t.Details)
}

// Narrow has the target know its record by one of its texts, or by some words of one. It is false if it has none such.
func (t *Target) Narrow(part string) bool {
	texts := t.Texts()
	for _, fit := range []string{"", "words"} {
		at := slices.IndexFunc(texts, func(text string) bool { return fits(text, part, fit) })
		switch {
		case at < 0:
			continue
		case len(t.Row) == 0:
			t.Name = part
		case at == len(t.Row)+len(t.Details):
			t.Name, t.Row, t.Details, t.Beside, t.Layout = part, nil, nil, false, false
		default:
			// A button may be called after its row.
			t.Name, t.Row = strings.Replace(t.Name, t.Row[0], part, 1), []string{part}
		}
		if t.Fit = cmp.Or(fit, t.Fit); at > 0 {
			t.Under = t.Columns[texts[at]]
		}
		return true
	}
	return false
}

// IsSameControl reports whether two targets were made of one element, though at different times.
func (t Target) IsSameControl(other Target) bool {
	lasting := func(t Target) []any {
		place := []any{t.Row, t.Outer, t.Within, t.Dialog, t.Question, t.Frame, t.Order, t.Looks.Fellows}
		return append(place, t.Kind, t.Role, t.Name, hooksOf(t.Looks), t.Looks.Label, t.Looks.Icon, t.Looks.Marks, t.Looks.Command)
	}
	return reflect.DeepEqual(lasting(t), lasting(other))
}

// Icon is a plain word for what a control with no wording shows, or "".
func (t Target) Icon() string { return cmp.Or(signsOf(t.Name, t.Looks)...) }

// IsDropdown reports whether a press on the target opens a list of choices.
func (t Target) IsDropdown() bool { return t.Kind == "press" && t.Role == "combobox" }

// Wanted tells the page which of its elements are worth describing.
func (t Target) Wanted() *engine.Wanted {
	wanted := &engine.Wanted{Kind: t.Kind, Name: Fold(t.Name), Words: slices.Concat(Words(t.Name+" "+t.Looks.Label), t.Looks.Marks), Around: []string{}, Dropdown: t.IsDropdown()}
	wanted.InRow, wanted.Row = len(t.Row) > 0 && !t.InMenu && !t.Beside && t.held == 0, t.held
	wanted.Itself, wanted.Path, wanted.At = t.Itself && t.held > 0, t.Looks.Path, t.Looks.At
	for _, meant := range meaning(t.Name) {
		for synonym, group := range meanings() {
			if group == meant && len(synonym) > 2 {
				wanted.Words = append(wanted.Words, synonym)
			}
		}
	}
	for _, hook := range hooksOf(t.Looks) {
		if hook != "" {
			wanted.Words = append(wanted.Words, strings.ToLower(hook))
		}
	}
	for _, text := range slices.Concat(t.Row, []string{t.Within})[:1] {
		if t.Kind == "value" && len(t.Row) == 0 {
			text = cmp.Or(t.Name, text)
		}
		if text != "" {
			wanted.Around = append(wanted.Around, Fold(text))
		}
	}
	wanted.Words = append([]string{}, slices.Compact(slices.Sorted(slices.Values(wanted.Words)))...)
	return wanted
}
