package forms

import (
	"context"
	"slices"
	"strings"

	"architect-tool/action"
	"architect-tool/engine"
	"architect-tool/engine/outline"
)

var (
	// leadsOn finds a button that may turn a page as well as send the form.
	leadsOn   = pattern(`\b(next|continue|proceed|weiter|suivant|continuer|siguiente|continuar)\b|下一步`)
	complains = pattern(`\b(error|invalid|is required|already|must|wrong|incorrect|failed|please (enter|fill|select|choose|correct)|fehler|ungultig|erreur|invalide|obligatoire)\b`)
)

type sent struct {
	*engine.Report
	Submitted bool `json:"submitted" doc:"Sent, not always accepted. False if the page did not react, complained or showed more of the form."`
	MorePages bool `json:"more_pages,omitempty"`
}

func (f *Forms) submit(ctx context.Context, _ *action.Call, page *engine.Page, in scopedInput) (*sent, error) {
	selector, err := optional(in.Selector)
	if err != nil {
		return nil, err
	}
	before, _ := page.Survey(ctx, nil) // The press says what is wrong with a page that cannot be read.
	report, err := page.SubmitForm(ctx, selector, f.layout)
	if report == nil {
		return nil, err
	}
	result := &sent{Report: report}
	if err == nil {
		err = refusalIn(report)
	}
	// The next page of a form may have marks of its own.
	if err == nil && !leadsOn().MatchString(folded(page.Target)) {
		err = newComplaint(ctx, page, before)
	}
	isSilent := len(caused(report, outline.Navigated, outline.Network, outline.Downloaded))+len(report.Pending) == 0
	isComplaint := func(c engine.Consequence) bool { return complains().MatchString(folded(c.Text)) }
	switch {
	case err != nil:
	case slices.ContainsFunc(caused(report, outline.Appeared, outline.DialogShown), isComplaint) && f.stillAsks(ctx, page):
		report.Say("Pressed %s, but the form is still there, and the page seems to complain.", page.Target)
	case report.Unchanged:
		report.Say("Pressed %s, with no sign that the form was sent. Check with read_page before you repeat it.", page.Target)
	case leadsOn().MatchString(folded(page.Target)) && f.stillAsks(ctx, page):
		result.MorePages = true
		report.Say("Pressed %s, and the page still shows a form. Fill that in, then submit again.", page.Target)
	case isSilent:
		result.Submitted = true
		report.Say("Submitted by %s, but no request was seen. Only the lines above tell whether the page took it.", page.Target)
	default:
		result.Submitted = true
		report.Say("Submitted by %s. Only the lines above tell whether the site accepted it.", page.Target)
	}
	return result, err
}

// newComplaint finds the no of a site that answers with the form again, marked, and with a status that says nothing.
func newComplaint(ctx context.Context, page *engine.Page, before engine.Survey) error {
	now, _ := page.Survey(ctx, nil) // A page that cannot be read shows none.
	for _, complaint := range now.Complaints {
		if !slices.Contains(before.Complaints, complaint) {
			return action.Errorf(action.ValueRejected, "The page did not take the form, and says %q.", complaint).
				WithHint("Correct what it has marked, then try again.")
		}
	}
	return nil
}

func (f *Forms) stillAsks(ctx context.Context, page *engine.Page) bool {
	now, _ := f.read(ctx, page, "") // A page that cannot be read shows none.
	return slices.ContainsFunc(now.Forms, func(form engine.Form) bool { return !form.Aside })
}

// caused are the consequences of some types that the call itself had.
func caused(report *engine.Report, types ...string) []engine.Consequence {
	return slices.DeleteFunc(slices.Clone(report.Consequences), func(c engine.Consequence) bool { return c.Earlier || !slices.Contains(types, c.Type) })
}

// refusalIn finds the page's no: fields that it has just marked with nothing sent, or requests that all failed.
func refusalIn(report *engine.Report) error {
	if len(caused(report, outline.Validation)) > 0 && len(caused(report, outline.Navigated, outline.Network)) == 0 {
		return action.Errorf(action.ValueRejected, "The page did not take the form.").WithHint("Correct what it has marked, then try again.")
	}
	// A page that has moved on may only have failed to load something else.
	address, _, _ := strings.Cut(report.URL, "?")
	hasMoved := len(caused(report, outline.Navigated)) > 0
	sendings := slices.DeleteFunc(caused(report, outline.Network), func(c engine.Consequence) bool {
		return c.URL != address && (hasMoved || c.Method == "GET")
	})
	if len(sendings) == 0 || slices.ContainsFunc(sendings, wentThrough) {
		return nil
	}
	if first := sendings[0]; first.Status >= 400 && first.Status < 500 {
		return action.Errorf(action.ValueRejected, "The site refused the form: %s.", first.Text).WithHint("See what the page says about it.")
	}
	return action.Errorf(action.OutcomeUnknown, "Sending the form went wrong: %s.", sendings[0].Text).WithHint("Check whether it took effect before you repeat it.")
}

// wentThrough is also true of a request that the browser cut short, as it does for a download.
func wentThrough(request engine.Consequence) bool {
	if request.Status == 0 {
		return !strings.Contains(request.Text, "(ERR_") || strings.Contains(request.Text, "ERR_ABORTED")
	}
	return request.Status < 400
}
