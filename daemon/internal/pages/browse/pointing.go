package browse

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"architect-tool/action"
	"architect-tool/engine"
)

type clicking struct {
	Button string `json:"button,omitempty" enum:"left,right,middle"`
	Double bool   `json:"double,omitempty" alias:"double_click"`
}

func (c clicking) how() engine.Click {
	if c.Double {
		return engine.Click{Button: c.Button, Count: 2}
	}
	return engine.Click{Button: c.Button}
}

type clickInput struct {
	intended
	clicking
	For string `json:"wait_for,omitempty" doc:"The selector to wait for." alias:"wait_selector,wait_for_selector"`
	awaited
	onPage
}

type clickAtInput struct {
	X float64 `json:"x" doc:"CSS pixels from the viewport's left." is:"positional"`
	Y float64 `json:"y" is:"positional"`
	clicking
	onPage
}

type dismissInput struct {
	InDialog bool `json:"in_dialog,omitempty" doc:"Press inside the dialog in front, so that it stays open."`
	onPage
}

type hoverInput struct {
	targeted
	onPage
}

type dragInput struct {
	targeted
	To string `json:"to" doc:"The selector of where to drop it." is:"positional"`
	onPage
}

type scrollInput struct {
	Direction string `json:"direction,omitempty" enum:"down,up,left,right,top,bottom" is:"positional"`
	Amount    string `json:"amount,omitempty" doc:"page, or pixels."`
	Selector  string `json:"selector,omitempty" doc:"A container; alone, an element to bring into view." alias:"ref"`
	onPage
}

type scrollResult struct {
	*engine.Report
	Position engine.Position `json:"position"`
}

type dialogInput struct {
	Accept bool    `json:"accept"`
	Text   *string `json:"text,omitempty" doc:"For a prompt." alias:"prompt_text" is:"secret"`
	onPage
}

func (b *Browse) pointing() []action.Action {
	clickAndWait := page(b, action.Spec{
		Name: "click", Effect: action.ChangesPage, Listed: true,
		Summary: "Click an element. Like every action, it waits and returns what it caused: + appeared, - gone, ~ changed.",
	}, click)
	// Beside a selector, text would be taken for the element's, so a plain click refuses it.
	plainClick := clickAndWait.Without("wait_for", "text", "url", "state", "timeout_ms")
	press := func(button string, double bool) map[string]any {
		return map[string]any{"button": button, "double": double, "intent": ""}
	}
	return []action.Action{
		plainClick,
		plainClick.Preset(action.Preset{Name: "double_click", Aliases: []string{"dblclick"}, Summary: "Double-click an element.", Set: press("left", true)}),
		plainClick.Preset(action.Preset{Name: "right_click", Summary: "Click an element with the right button.", Set: press("right", false)}),
		page(b, action.Spec{Name: "click_at", Effect: action.ChangesPage, Summary: "Click a point of the viewport."},
			func(ctx context.Context, v *visit, in clickAtInput) (*engine.Report, error) {
				return v.ClickAt(ctx, engine.Point{X: in.X, Y: in.Y}, in.how())
			}),
		clickAndWait.Preset(action.Preset{
			Name: "click_and_wait", Summary: "Click, then wait for a selector, text or URL that is slow to come.", Set: press("left", false),
		}),
		page(b, action.Spec{Name: "hover", Effect: action.ChangesPage, Summary: "Move the pointer onto an element."},
			func(ctx context.Context, v *visit, in hoverInput) (*engine.Report, error) {
				return on(in.Selector, func(selector engine.Selector) (*engine.Report, error) { return v.Hover(ctx, selector) })
			}),
		page(b, action.Spec{Name: "dismiss", Effect: action.ChangesPage, Summary: "Press an empty spot, to close a menu or a panel."},
			func(ctx context.Context, v *visit, in dismissInput) (*engine.Report, error) {
				return v.Dismiss(ctx, in.InDialog)
			}),
		page(b, action.Spec{Name: "drag", Effect: action.ChangesPage, Summary: "Drag an element onto another."},
			func(ctx context.Context, v *visit, in dragInput) (*engine.Report, error) {
				return on(in.Selector, func(from engine.Selector) (*engine.Report, error) {
					return on(in.To, func(to engine.Selector) (*engine.Report, error) { return v.Drag(ctx, from, to) })
				})
			}),
		page(b, action.Spec{
			Name: "scroll", Effect: action.Reads, Listed: true, Summary: "Scroll, and return what came into view.",
			Detail: "It also reports dom-churn, when a list reuses or replaces its rows, and layout-shift.",
		}, scroll),
		page(b, action.Spec{
			Name: "handle_dialog", Effect: action.ChangesPage, Listed: true, Urgent: true, Summary: "Answer a confirm, prompt or beforeunload dialog.",
			Detail: "An alert is dismissed by itself, and reported.",
		}, func(ctx context.Context, v *visit, in dialogInput) (*engine.Report, error) {
			return v.AnswerDialog(ctx, in.Accept, in.Text)
		}),
	}
}

func click(ctx context.Context, v *visit, in clickInput) (*engine.Report, error) {
	awaited, err := scoped{in.For}.parse()
	if err != nil {
		return nil, err
	}
	clicked, err := in.act(ctx, v, func(text string) (*engine.Report, error) {
		return on(text, func(selector engine.Selector) (*engine.Report, error) { return v.Click(ctx, selector, in.how()) })
	})
	if err != nil || in.For+in.Text+in.URL == "" {
		return clicked, err
	}
	waited, err := in.wait(ctx, v, awaited)
	if clicked.Append(waited); err != nil {
		v.call.Note("The click was done; do not repeat it.")
	}
	return clicked, err
}

func scroll(ctx context.Context, v *visit, in scrollInput) (*scrollResult, error) {
	selector, err := scoped{in.Selector}.parse()
	if err != nil {
		return nil, err
	}
	pixels := 0.0
	if in.Amount != "" && !strings.EqualFold(in.Amount, "page") {
		if pixels, err = strconv.ParseFloat(strings.TrimSuffix(in.Amount, "px"), 64); err != nil || !(pixels >= 1 && pixels <= 1e9) {
			return nil, action.Errorf(action.BadRequest, `amount is "page" or a positive number of pixels.`).WithHint("Give the direction separately.")
		}
	}
	if selector == nil || in.Amount != "" {
		in.Direction = cmp.Or(in.Direction, "down")
	}
	report, position, err := v.Scroll(ctx, selector, in.Direction, int(pixels))
	if report == nil {
		return nil, err
	}
	return &scrollResult{report, position}, err
}
