package learn

import (
	"net/http"
	"regexp"
	"slices"
	"strings"

	"architect-tool/daemon/internal/workflows/match"
	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/engine"
)

// shortNews is the most new texts that tell how an action went. More are a page, whose texts may be a record's own.
const shortNews = 3

// prove gives the latest step the checks by which a run knows that it ended as the action did.
func (d *handDraft) prove(one handStep, later []handStep) {
	step := &d.Steps[len(d.Steps)-1]
	d.addresses = append(d.addresses, one.from)
	outcome := workflow.Outcome{Leaves: !workflow.IsSamePage(one.from, one.to), Checked: true}
	for _, write := range one.writes {
		// A post to another host is the site's statistics, unless it has one of the values.
		isOwn := workflow.IsSameSite(write.url, one.from) || write.method != http.MethodPost || d.isCarriedBy(write.body)
		if isOwn && write.status > 0 && write.status < http.StatusBadRequest {
			outcome.Writes = append(outcome.Writes, d.data.Answered(d.data.WriteTo(write.method, write.url, one.from), write.status, write.flags))
		}
	}
	sends := slices.Contains([]string{"click", "press_key", "handle_dialog", "submit_form"}, step.Action) || step.Params["submit"] == true
	if step.Action == "navigate" || len(outcome.Writes) == 0 && !sends {
		return
	}
	news := slices.DeleteFunc(slices.Clone(one.news), func(line engine.Line) bool { return d.seen[line.Name] })
	if step.Expect = d.valuesIn(news); len(outcome.Writes) == 0 {
		if step.Expect = append(step.Expect, d.confirmationIn(news)...); len(one.writes) > 0 && len(step.Expect) == 0 {
			d.unproved, step.Expect = append(d.unproved, len(d.Steps)), []workflow.Check{{Kind: "no_request_fails"}}
		}
		return
	}
	// A message that the page has shown before may well come again.
	message := d.confirmationIn(one.news)
	d.noteRow(&outcome, one, later)
	outcome.Proofs = d.proofsOf(one, outcome.NewRow)
	if d.stored, d.boxes = len(d.Variables), map[string]bool{}; len(message) == 0 && (outcome.NewRow == nil || outcome.NewRow.Doubtful) {
		message = d.noticeIn(d.tellingAmong(news))
	}
	step.Expect, step.Outcomes = append(step.Expect, message...), []workflow.Outcome{outcome}
	if len(step.Expect) == 0 {
		step.Expect = []workflow.Check{{Kind: "no_request_fails"}}
		if outcome.NewRow == nil && len(outcome.Proofs) == 0 {
			d.unproved = append(d.unproved, len(d.Steps))
		}
	}
}

// tellingAmong are a few new lines or, of a whole page, the first with a value and some words, or else its first heading.
func (d *handDraft) tellingAmong(news []engine.Line) []engine.Line {
	isWorded := func(line engine.Line) bool { return line.List == 0 && d.phraseOf(line.Name) != "" }
	at := slices.IndexFunc(news, func(line engine.Line) bool { return isWorded(line) && len(d.valuesIn([]engine.Line{line})) > 0 })
	if at < 0 && len(news) > shortNews {
		at = slices.IndexFunc(news, func(line engine.Line) bool { return isWorded(line) && line.Role == "heading" })
	}
	if at < 0 {
		return news
	}
	return news[at : at+1]
}

func (d *handDraft) values() (values []match.Value) {
	for _, variable := range d.Variables {
		values = append(values, match.Value{Name: variable.Name, Text: variable.Example})
	}
	return values
}

func (d *handDraft) isCarriedBy(body string) bool {
	isCarried := workflow.CarriedBy(body)
	return slices.ContainsFunc(d.Variables, func(v workflow.Variable) bool { return isCarried(v.Example) })
}

// valuesIn has a check for the first of the values that the page came to show.
func (d *handDraft) valuesIn(news []engine.Line) []workflow.Check {
	for _, value := range d.values() {
		if len(value.Text) >= shortestPrivate && slices.ContainsFunc(news, func(line engine.Line) bool { return value.IsIn(line.Name) }) {
			return []workflow.Check{{Kind: "text_appears", Value: "{{" + value.Name + "}}"}}
		}
	}
	return nil
}

func (d *handDraft) confirmationIn(news []engine.Line) []workflow.Check {
	for _, line := range news {
		isOwnWords := line.Role == "" && line.List == 0 && (len(news) <= shortNews || !d.seen[line.Name])
		if phrase := d.phraseOf(line.Name); isOwnWords && phrase != "" && workflow.IsConfirmation(phrase) {
			return []workflow.Check{{Kind: "text_present", Value: phrase, Sign: true}}
		}
	}
	return d.noticeIn(slices.DeleteFunc(slices.Clone(news), func(line engine.Line) bool { return !line.Notice }))
}

// noticeIn has a check for what a page said in a few lines, in whatever language.
func (d *handDraft) noticeIn(news []engine.Line) []workflow.Check {
	for _, line := range news {
		phrase := d.phraseOf(line.Name)
		if len(news) <= shortNews && line.List == 0 && line.Role != "link" && phrase != "" && !workflow.IsPassing(line.Name) {
			return []workflow.Check{{Kind: "text_present", Value: phrase, Sign: true}}
		}
	}
	return nil
}

// phraseOf is the longest part of a text that has neither a value nor a number.
func (d *handDraft) phraseOf(text string) (longest string) {
	for _, part := range regexp.MustCompile(`\{\{[^{}]*\}\}|\S*\d\S*|[|"“”…]`).Split(match.Generalise(text, d.values()), -1) {
		if part = strings.Trim(part, " .,:!"); len(part) > max(len(longest), shortestPrivate) {
			longest = part
		}
	}
	return longest
}
