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
func (d *handDraft) prove(one handStep) {
	step := &d.Steps[len(d.Steps)-1]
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
	if step.Expect = append(step.Expect, d.confirmationIn(one.news)...); len(step.Expect) == 0 {
		step.Expect = d.noticeIn(news)
	}
	if step.Outcomes = []workflow.Outcome{outcome}; len(step.Expect) == 0 {
		d.unproved, step.Expect = append(d.unproved, len(d.Steps)), []workflow.Check{{Kind: "no_request_fails"}}
	}
}

func (d *handDraft) isCarriedBy(body string) bool {
	isCarried := workflow.CarriedBy(body)
	return slices.ContainsFunc(d.Variables, func(v workflow.Variable) bool { return isCarried(v.Example) })
}

// valuesIn has a check for the first of the values that the page came to show.
func (d *handDraft) valuesIn(news []engine.Line) []workflow.Check {
	for _, variable := range d.Variables {
		value := match.Value{Name: variable.Name, Text: variable.Example}
		if len(value.Text) >= shortestPrivate && slices.ContainsFunc(news, func(line engine.Line) bool { return value.IsIn(line.Name) }) {
			return []workflow.Check{{Kind: "text_appears", Value: "{{" + variable.Name + "}}"}}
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
	var values []match.Value
	for _, variable := range d.Variables {
		values = append(values, match.Value{Name: variable.Name, Text: variable.Example})
	}
	for _, part := range regexp.MustCompile(`\{\{[^{}]*\}\}|\S*\d\S*|[|"“”…]`).Split(match.Generalise(text, values), -1) {
		if part = strings.Trim(part, " .,:!"); len(part) > max(len(longest), shortestPrivate) {
			longest = part
		}
	}
	return longest
}
