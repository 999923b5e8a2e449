package browse

import (
	"cmp"
	"context"
	"errors"
	"strconv"

	"architect-tool/action"
	"architect-tool/engine"
	"architect-tool/engine/control"
	"architect-tool/engine/input"
)

const mostFields = 200

type typeInput struct {
	Selector string `json:"selector,omitempty" doc:"The focus by default." alias:"ref" is:"positional"`
	Intent   string `json:"intent,omitempty" doc:"Reusable name."`
	Text     string `json:"text" alias:"value" is:"secret,positional"`
	Submit   bool   `json:"submit,omitempty" doc:"Then press Enter."`
	Append   bool   `json:"append,omitempty"`
	Prepend  bool   `json:"prepend,omitempty" doc:"Put it before the text that is there." is:"rare"`
	Leave    bool   `json:"leave,omitempty" doc:"Then leave the field, as fill_form does." is:"rare"`
	Markdown bool   `json:"markdown,omitempty" doc:"A rich editor gets it formatted."`
	onPage
}

type selectInput struct {
	targeted
	Value action.Strings `json:"value" doc:"A label or a value; a list for several." alias:"values,label" is:"secret,positional"`
	onPage
}

type checkInput struct {
	targeted
	Checked *bool `json:"checked,omitempty" doc:"true by default."`
	onPage
}

type formField struct {
	Selector string         `json:"selector" alias:"ref"`
	Value    action.Strings `json:"value" alias:"text" is:"secret"`
}

type formInput struct {
	Fields    []formField `json:"fields" is:"positional"`
	Submit    bool        `json:"submit,omitempty" doc:"Then press Enter in the last field." is:"rare"`
	OnlyEmpty bool        `json:"only_empty,omitempty" doc:"Leave fields that have a value, and go on past one that fails." is:"rare"`
	onPage
}

// Skipped is a field that fill_form with only_empty did not set.
type Skipped struct {
	Index  int    `json:"index" doc:"Its place among the fields, from 0."`
	Code   string `json:"code"`
	Reason string `json:"reason"`
}

type formResult struct {
	*engine.Report
	Skipped []Skipped `json:"skipped,omitempty"`
}

type keyInput struct {
	Key      string `json:"key" doc:"Such as Enter, Escape or Control+A." alias:"keys" is:"secret,positional"`
	Selector string `json:"selector,omitempty" doc:"Focus this first." alias:"ref" is:"rare"`
	Ctrl     bool   `json:"ctrl,omitempty" alias:"control" is:"rare"`
	Alt      bool   `json:"alt,omitempty" is:"rare"`
	Shift    bool   `json:"shift,omitempty" is:"rare"`
	Meta     bool   `json:"meta,omitempty" alias:"cmd" is:"rare"`
	onPage
}

type insertInput struct {
	Text string `json:"text" is:"secret,positional"`
	onPage
}

type filesInput struct {
	targeted
	Files []string `json:"files" alias:"paths,file" is:"path,positional"`
	onPage
}

func fill(ctx context.Context, v *visit, text string, request control.Request, submit bool) (*engine.Report, error) {
	selector, err := scoped{text}.parse()
	if err != nil {
		return nil, err
	}
	return v.Fill(ctx, []engine.Fill{{Selector: selector, Request: request}}, submit)
}

func typeText(ctx context.Context, v *visit, in typeInput) (*engine.Report, error) {
	request := control.Request{Values: []string{in.Text}, Append: in.Append || in.Prepend, AtStart: in.Prepend, Leave: in.Leave}
	if in.Markdown {
		request.HTML = formatted(in.Text)
	}
	return intended{in.Selector, in.Intent}.act(ctx, v, func(selector string) (*engine.Report, error) {
		return fill(ctx, v, selector, request, in.Submit)
	})
}

func (b *Browse) typing() []action.Action {
	return []action.Action{
		page(b, action.Spec{
			Name: "type", Effect: action.ChangesPage, Listed: true, Aliases: []string{"fill"},
			Summary: "Replace a field's value, and read it back.",
			Detail:  "Dates and numbers may be written as people do. {{secret.NAME}} types a stored secret on its own site.",
		}, typeText),
		page(b, action.Spec{
			Name: "select", Effect: action.ChangesPage, Listed: true, Aliases: []string{"select_option"},
			Summary: "Choose in a native or custom dropdown.",
		}, func(ctx context.Context, v *visit, in selectInput) (*engine.Report, error) {
			return fill(ctx, v, in.Selector, control.Request{Values: in.Value, Choose: true}, false)
		}),
		page(b, action.Spec{Name: "check", Effect: action.ChangesPage, Summary: "Tick or untick a checkbox, or choose a radio button. One that is so already is left alone."},
			func(ctx context.Context, v *visit, in checkInput) (*engine.Report, error) {
				value := strconv.FormatBool(in.Checked == nil || *in.Checked)
				return fill(ctx, v, in.Selector, control.Request{Values: []string{value}, Toggle: true}, false)
			}),
		page(b, action.Spec{
			Name: "fill_form", Effect: action.ChangesPage, Listed: true,
			Summary: "Set several controls of any kind. A checkbox takes true or false.",
			Detail:  "Unlike type, it leaves each field, so that the page takes the value in. It stops at the first field that fails, and says which.",
		}, fillForm),
		page(b, action.Spec{Name: "press_key", Effect: action.ChangesPage, Listed: true, Aliases: []string{"shortcut"}, Summary: "Press a key or shortcut."}, pressKey),
		page(b, action.Spec{Name: "insert_text", Effect: action.ChangesPage, Summary: "Insert text at the caret."},
			func(ctx context.Context, v *visit, in insertInput) (*engine.Report, error) {
				return v.InsertText(ctx, in.Text)
			}),
		page(b, action.Spec{
			Name: "set_files", Effect: action.ChangesPage, Aliases: []string{"upload"},
			Summary: "Give files to a file input, or to the button that opens a picker.",
		}, setFiles),
	}
}

func fillForm(ctx context.Context, v *visit, in formInput) (*formResult, error) {
	if len(in.Fields) == 0 || len(in.Fields) > mostFields {
		return nil, action.Errorf(action.BadRequest, "fill_form takes from 1 to %d fields.", mostFields).WithHint("Give each as {selector, value}.")
	}
	fills := make([]engine.Fill, len(in.Fields))
	for i, field := range in.Fields {
		selector, err := engine.ParseSelector(field.Selector)
		if err != nil {
			return nil, err
		}
		fills[i] = engine.Fill{Selector: &selector, Request: control.Request{Values: field.Value, Leave: true}}
	}
	if in.OnlyEmpty && in.Submit {
		return nil, action.Errorf(action.BadRequest, "only_empty may leave fields out, so it does not submit.").WithHint("Call submit_form afterwards.")
	} else if in.OnlyEmpty {
		return fillEmpty(ctx, v, fills)
	}
	report, err := v.Fill(ctx, fills, in.Submit)
	if report == nil {
		return nil, err
	}
	return &formResult{Report: report}, err
}

func fillEmpty(ctx context.Context, v *visit, fills []engine.Fill) (*formResult, error) {
	report, outcomes, err := v.FillEmpty(ctx, fills)
	if report == nil {
		return nil, err
	}
	result := &formResult{Report: report}
	var asks, refused error
	for i, outcome := range outcomes {
		failure := action.AsError(coded(outcome))
		if failure == nil {
			continue
		}
		if failure.Question != nil {
			asks = failure
		}
		if !errors.Is(outcome, engine.ErrFilled) {
			refused = action.Errorf(action.ValueRejected, "Not every field took its value.").WithHint("The others are set.")
		}
		result.Skipped = append(result.Skipped, Skipped{i, string(failure.Code), failure.Message})
		report.Say("Field %d was not set: %s", i+1, failure.Message)
	}
	// Where nothing was done for want of the person's yes, the call can be repeated once they have given it.
	if err == nil && len(result.Skipped) == len(fills) {
		err = asks
	}
	return result, cmp.Or(err, refused)
}

func pressKey(ctx context.Context, v *visit, in keyInput) (*engine.Report, error) {
	for modifier, held := range map[string]bool{"Control+": in.Ctrl, "Alt+": in.Alt, "Shift+": in.Shift, "Meta+": in.Meta} {
		if held {
			in.Key = modifier + in.Key
		}
	}
	key, err := input.ParseKey(in.Key)
	if err != nil {
		return nil, err
	}
	selector, err := scoped{in.Selector}.parse()
	if err != nil {
		return nil, err
	}
	return v.Press(ctx, selector, key)
}

func setFiles(ctx context.Context, v *visit, in filesInput) (*engine.Report, error) {
	return on(in.Selector, func(selector engine.Selector) (*engine.Report, error) { return v.SetFiles(ctx, selector, in.Files) })
}

func (v *visit) Files(named []string) (paths []string, err error) {
	if len(named) == 0 {
		return nil, action.Errorf(action.BadRequest, "files is empty.").WithHint("Give at least one path.")
	}
	paths = make([]string, len(named))
	for i, given := range named {
		if paths[i], err = v.browse.Policy.ExistingFile(v.call.Caller, given); err != nil {
			return nil, err
		}
	}
	return paths, nil
}
