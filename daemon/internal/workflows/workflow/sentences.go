package workflow

import (
	"cmp"
	"fmt"
	"strings"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/listing"
	"architect-tool/daemon/internal/workflows/match"
)

// Sentence is a step in plain words. Variables stay as {{name}}.
type Sentence struct {
	Text   string   `json:"text"`
	Checks []string `json:"checks,omitempty" doc:"What is checked afterwards."`
	Picked string   `json:"picked,omitempty" doc:"The text in it that make_variable would turn into a variable."`
	Others []string `json:"others,omitempty" doc:"Other texts of its row, which could name the record instead."`
	// Question is open until answer_question settles it.
	Question  string `json:"question,omitempty" doc:"What the demonstration could not tell of it."`
	Depth     int    `json:"depth,omitempty" doc:"How many loops and conditions it is in."`
	Otherwise bool   `json:"otherwise,omitempty" doc:"It is the first step of an else."`
	CanLoop   bool   `json:"can_loop,omitempty" doc:"It picked a row of a list, so make_loop can begin at it."`
}

// Sentences are all the steps in plain words.
func (w *Workflow) Sentences() []Sentence {
	sentences := make([]Sentence, len(w.Steps))
	for i, step := range w.Steps {
		sentences[i].Text, sentences[i].Question = step.Sentence(), w.Ask(step)
		sentences[i].Depth, sentences[i].CanLoop = step.Depth, w.Steps.CanLoop(i)
		sentences[i].Otherwise = step.InElse && w.Steps.Branch(w.Steps.Parent(i), false) == i
		if step.Target != nil && step.Target.Picked() != "" {
			sentences[i].Picked, sentences[i].Others = step.Target.Picked(), step.Target.Texts()[1:]
		}
		var signs []string
		for _, check := range step.Expect {
			if check.Sign {
				signs = append(signs, check.Sentence())
			} else {
				sentences[i].Checks = append(sentences[i].Checks, check.Sentence())
			}
		}
		if signs != nil {
			sentences[i].Checks = append(sentences[i].Checks, strings.Join(signs, ", or "))
		}
		if step.NeedsAwaited() {
			sentences[i].Checks = append(sentences[i].Checks, "the page has sent it, and the site has taken it")
		}
		if len(step.Outcomes) > 0 {
			sentences[i].Checks = append(sentences[i].Checks, "it ends as it did when it was shown")
		}
	}
	return sentences
}

// quoted marks text as the page's or the person's, and leaves a lone variable bare.
func quoted(text string) string {
	if placeholderPattern.FindString(text) == text && text != "" {
		return text
	}
	if runes := []rune(text); len(runes) > 80 {
		text = string(runes[:80]) + "…"
	}
	return "“" + strings.NewReplacer("“", "'", "”", "'").Replace(strings.Join(strings.Fields(text), " ")) + "”"
}

var nouns = map[string]string{"text": "field", "choice": "list", "check": "checkbox", "radio": "option", "file": "file field", "value": "value", "list": "list"}

// nounFor is what a person would call an element that has no wording.
func nounFor(t *match.Target) string {
	switch {
	case t.IsDropdown():
		return "the dropdown"
	case t.Kind == "press" && t.Icon() != "":
		return "the " + t.Icon() + " button"
	case t.Role == "searchbox":
		return "the search box"
	case t.Kind == "text" && t.Looks.Tag != "" && t.Looks.Tag != "input":
		return "the text area"
	case t.Kind == "press" && t.Looks.Icon == "" && (t.Role == "generic" || t.Role == "clickable"):
		return "the spot that was shown"
	}
	return "the " + cmp.Or(nouns[t.Kind], "button")
}

func phrase(t *match.Target, selector any) string {
	if t == nil {
		return quoted(fmt.Sprint(selector))
	}
	if t.Itself && len(t.Row) > 0 {
		return "the row of " + quoted(t.Row[0])
	}
	if t.ByCell {
		return "the row of " + quoted(t.Name)
	}
	text, isWorded := nounFor(t), false
	for _, name := range []string{t.Name, t.Looks.Label, t.Looks.Title} {
		if !isWorded && len(match.Words(name)) > 0 {
			text, isWorded = quoted(name), true
		}
	}
	isBareField := !isWorded && nouns[t.Kind] != ""
	isLabelled := isBareField && len(t.Row) > 0 && !t.Varies() && (t.Beside || t.Layout || t.Under == "" && t.Kind != "check")
	switch {
	case isLabelled:
		return quoted(t.Row[0])
	case len(t.Row) > 0 && t.Role == "link" && strings.HasSuffix(t.Looks.Path, "li/ul/li/a") && t.Shown == nil && !t.Varies():
		text += " under " + quoted(t.Row[0]) // A menu that holds another is no row.
	case len(t.Row) > 0 && text != quoted(t.Row[0]) && (t.Kind == "press" || t.Varies() || !strings.HasPrefix(text, "“"+t.Row[0])):
		text += map[bool]string{true: " beside ", false: " in the row of "}[t.Beside || t.Layout] + quoted(t.Row[0])
	case t.Within != "" && (t.Apart == "caption" || isBareField && t.Role != "searchbox"):
		text += " under " + quoted(t.Within)
	}
	return text
}

// Sentence is the step in plain words.
func (s Step) Sentence() string {
	switch {
	case s.ForEach != nil:
		return s.ForEach.sentence()
	case s.If != nil:
		return "If " + s.If.Sentence()
	case s.Calls():
		return "Run the workflow " + quoted(s.Callee())
	case s.Download != nil:
		return s.deed() + s.Download.clause()
	}
	return s.deed()
}

func (l Loop) sentence() string {
	text := "For each row of the list"
	if source, _ := l.Source(nil); source.Selector != nil {
		text = "For each row of " + quoted(source.Selector.String())
	}
	if l.Next != "" {
		text += map[bool]string{true: ", scrolling to its end", false: ", on all its pages"}[l.Next == listing.Scroll]
	}
	if l.Limit > 0 {
		text += fmt.Sprintf(", up to %d", l.Limit)
	}
	return text
}

func (d Download) clause() string {
	text := ", and save the file"
	if d.Name != "" {
		text += " as " + quoted(d.Name)
	}
	if d.Folder != "" {
		text += " in " + quoted(d.Folder)
	}
	return text
}

func (s Step) deed() string {
	p, it := s.Params, phrase(s.Target, s.Params["selector"])
	text := func(key string) string {
		if list, ok := p[key].([]any); ok {
			return quoted(strings.Trim(fmt.Sprint(list), "[]"))
		}
		return quoted(fmt.Sprint(cmp.Or(p[key], any(""))))
	}
	is := func(key string) bool { return fmt.Sprint(p[key]) == "true" }
	switch name := action.Fold(s.Action); {
	case name == "navigate":
		return fmt.Sprint("Open ", p["url"])
	case name == "type" && is("submit"):
		return "Type " + text("text") + " into " + it + ", and press Enter"
	case name == "type" && is("append"):
		return "Add " + text("text") + " to the end of " + it
	case name == "type" && is("prepend"):
		return "Add " + text("text") + " to the start of " + it
	case name == "type" && is("leave"):
		return "Set " + it + " to " + text("text")
	case name == "dismiss":
		return "Close what is open"
	case name == "type":
		return "Type " + text("text") + " into " + it
	case name == "inserttext":
		return "Type " + text("text")
	case name == "select":
		return "Choose " + text("value") + " in " + it
	case name == "check" && s.Target != nil && s.Target.Kind == "radio":
		return "Choose " + it
	case name == "check" && p["checked"] != nil && !is("checked"):
		return "Untick " + it
	case name == "presskey":
		return fmt.Sprint("Press ", p["key"])
	case name == "setfiles":
		return "Attach " + text("files") + " to " + it
	case name == "drag":
		return "Drag " + it + " onto " + phrase(s.To, p["to"])
	case name == "handledialog" && s.Target != nil:
		return map[bool]string{true: "Answer OK to ", false: "Answer Cancel to "}[is("accept")] + it
	case name == "extract":
		return "Read " + it + ", and return it as " + cmp.Or(s.Returns, "the result")
	case name == "waitfor" && s.Target == nil && p["selector"] == nil && p["text"] != nil:
		return "Wait for " + text("text")
	case name == "waitfor" && s.Target == nil && p["selector"] == nil && p["url"] != nil:
		return "Wait for the address " + text("url")
	case name == "askhuman":
		return "Ask the person: " + text("message")
	case name == "click" && is("double"):
		return "Double-click " + it
	case name == "click" && p["button"] == "right":
		return "Right-click " + it
	}
	verb := cmp.Or(map[string]string{"check": "Tick", "hover": "Point at"}[s.Action], strings.ReplaceAll(s.Action, "_", " "), "do")
	if verb = strings.ToUpper(verb[:1]) + verb[1:]; s.Target == nil && p["selector"] == nil {
		return verb
	}
	return verb + " " + it
}

var checkWords = map[string]string{
	"url_includes": "the address has %s", "url_equals": "the address is %s", "title_includes": "the title has %s", "text_present": "the page shows %s",
	"text_absent": "the page no longer shows %s", "text_appears": "%s appears", "text_disappears": "%s goes away", "locator_visible": "%s can be seen",
	"locator_hidden": "%s cannot be seen", "interactive_count_at_least": "there are at least %s controls", "confirmation": "the page confirms it", "page_reacts": "the page reacts",
	"request_succeeds": "the site accepts it", "no_request_fails": "the site does not refuse it",
	"row_changes": "the row changes or goes away", "page_says": "the page says %s",
	"equals": "is %s", "contains": "has %s in it", "more": "is more than %s", "less": "is less than %s",
	"before": "is before %s", "after": "is after %s",
}

// Sentence says what must hold.
func (c Check) Sentence() string {
	words := checkWords[c.Kind]
	if c.Not && c.Compares() {
		words = strings.NewReplacer("is ", "is not ", "has ", "does not have ").Replace(words)
	} else if c.Not {
		words = "it is not so that " + words
	}
	if words = strings.Replace(words, "%s", quoted(c.Value), 1); c.Compares() {
		return quoted(c.Of) + " " + words
	}
	return words
}

// Signature is the workflow's name and variables on one line.
func (w *Workflow) Signature() string {
	names := make([]string, len(w.Variables))
	for i, variable := range w.Variables {
		if names[i] = variable.Name; variable.Secret {
			names[i] += " (secret)"
		} else if example := cmp.Or(variable.Default, &variable.Example); *example != "" {
			names[i] += map[bool]string{true: " (such as ", false: "? (by default "}[variable.Default == nil] + quoted(*example) + ")"
		}
	}
	return w.Name + " {" + strings.Join(names, ", ") + "}"
}
