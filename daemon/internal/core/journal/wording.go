package journal

import (
	"regexp"
	"strings"

	"architect-tool/action"
)

const longestMessage = 300

var refPattern = regexp.MustCompile(`^@e\d+$`)

// messageOf is an error without its values. It may name what the entry names anyway.
func (j *Journal) messageOf(entry Entry, failure *action.Error) string {
	message := failure.Logged(func(text string) bool {
		return text == entry.Site || text == entry.Action || text == entry.Target || text == entry.Tab || refPattern.MatchString(text)
	})
	return j.redact(strings.ToValidUTF8(message[:min(len(message), longestMessage)], ""))
}

// targetOf is what a call acted on, without the values of a run that it is a step of.
func (j *Journal) targetOf(call *action.Call) string {
	target := call.Target
	for outer := call.Parent; outer != nil && target != ""; outer = outer.Parent {
		if outer.Generalise != nil {
			target = outer.Generalise(target)
		}
	}
	return j.redact(target)
}

// noteRefusal names the site that was kept closed, which after a redirect or a click is not the one that was asked for.
func (e *Entry) noteRefusal(site string, effect action.Effect) {
	if e.Status != action.StatusOK && e.Code != action.Forbidden {
		return
	}
	e.Code, e.Message = action.Forbidden, site+" is not among the allowed sites, so it was not opened."
	if e.Status == action.StatusOK || effect != action.Navigates {
		return
	}
	if e.Site != "" && e.Site != site {
		e.Message += " " + e.Site + " led there."
	}
	e.Site = site
}
