package replay

import (
	"context"
	"strings"
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/engine"
)

// uncovering is what has been tried, to bring a target into sight.
type uncovering struct {
	hovered map[string]bool
	scrolls int
	until   time.Time
}

// uncover reports whether there was something left to try.
func (p *Player) uncover(ctx context.Context, call *action.Call, step workflow.Step, best found, tried *uncovering) bool {
	switch {
	case best.Found != nil && best.host != "" && !tried.hovered[best.host]:
		// Many a control shows only while the pointer is on its row. If the hover fails, the control stays hidden.
		tried.hovered[best.host] = true
		p.reveal(ctx, call, step, "hover", best.host)
		return true
	case best.Absent && best.target.Scrolled && tried.scrolls < mostScrolls && time.Now().Before(tried.until):
		tried.scrolls++
		return moved(p.reveal(ctx, call, step, "scroll", best.host))
	}
	return false
}

// reveal hovers over an element, or scrolls it down.
func (p *Player) reveal(ctx context.Context, call *action.Call, step workflow.Step, how, host string) action.Reply {
	params := map[string]any{"selector": host, "tab": p.tabID(step.Tab), "max_tokens": 50}
	if how == "scroll" {
		params["direction"] = "down"
	}
	return call.Step(ctx, how, params)
}

func worksHidden(kind, tag string) bool { return kind == "file" || kind == "choice" && tag == "select" }

func moved(scrolled action.Reply) bool {
	result, _ := decode[struct{ Position engine.Position }](scrolled)
	return result.Position.Moved != 0
}

// opener is a press whose only known effect is to bring up what the next step uses.
type opener struct {
	step   int
	params map[string]any
}

// noteOpener is told of each step that has been sent.
func (p *Player) noteOpener(step workflow.Step, params map[string]any) {
	if p.opener = nil; step.Action == "click" && len(step.Expect) == 0 && !mayWrite(step) && !p.bold {
		p.opener = &opener{p.Step, params}
	}
}

// reopen presses a menu's button or a record's heading once more, if what that should bring up is hidden.
// A page that is still starting may have closed it again.
func (p *Player) reopen(ctx context.Context, call *action.Call, best found) bool {
	press := p.opener
	if press == nil || press.step != p.Step-1 || best.Found == nil {
		return false
	}
	pressed := p.Flow.Steps[press.step-1].Target
	unfolds := pressed != nil && len(best.target.Row) > 0 && p.known().Text(pressed.Name) == best.target.Row[0]
	if !unfolds && !strings.HasPrefix(best.Found.Role, "menuitem") {
		return false
	}
	p.opener = nil
	return call.Step(ctx, "click", press.params).Error == nil
}
