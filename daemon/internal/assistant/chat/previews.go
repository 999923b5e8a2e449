package chat

import (
	"context"
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/session"
	"architect-tool/engine"
)

// mostPreviews are kept, in memory only, since they show signed-in pages.
const mostPreviews = 64

type pageInput struct {
	Tab string `json:"tab" is:"positional"`
	URL string `json:"url,omitempty"`
}

// capture keeps a preview of a tab, if that is at the address all the while.
func (a *Assistant) capture(id, url string) {
	tab := a.Sessions.Watched(id)
	if tab == nil || a.Policy.Hide(tab.Info().URL) != a.Policy.Hide(url) {
		return
	}
	ctx, cancel := context.WithTimeout(a.Life, 5*time.Second)
	defer cancel()
	before := tab.Info().URL
	if preview := tab.Preview(ctx, a.Policy.MayOpen); preview.Picture != "" && tab.Info().URL == before {
		preview.Description = a.Policy.Hide(preview.Description)
		a.previews.Add(url, preview)
	}
}

type previewResult struct{ engine.Preview }

// Text keeps the pictures from being sent twice.
func (p *previewResult) Text() string { return p.Description }

func (a *Assistant) preview(_ context.Context, call *action.Call, in pageInput) (*previewResult, error) {
	if in.Tab != "" {
		a.capture(in.Tab, in.URL)
	}
	kept, _ := a.previews.Get(in.URL)
	call.Reveals = true // Digits in a picture's data are no card number.
	return &previewResult{kept}, nil
}

func (a *Assistant) showTab(ctx context.Context, owner *action.Call, in pageInput) (*action.Done, error) {
	show := action.New(action.Spec{Name: "show", Effect: action.Reads}, func(ctx context.Context, call *action.Call, _ action.None) (*action.Done, error) {
		return &action.Done{}, session.Of(call).Show(ctx, in.Tab)
	})
	name := a.Sessions.SessionOf(in.Tab)
	if name == "" {
		if a.Sessions.ShowPersons(ctx, in.Tab) != nil {
			return nil, action.Errorf(action.TabClosed, "That tab has been closed.").WithHint("Ask for the page again.")
		}
		return &action.Done{Message: "Shown."}, nil
	}
	caller := owner.Caller
	caller.Browser = action.BrowserChoice{Display: caller.Browser.Display, Window: caller.Browser.Window} // The session's own browser.
	reply := a.Dispatcher.Perform(ctx, caller, action.Request{Session: name}, show)
	if reply.Error != nil {
		return nil, reply.Error
	}
	return &action.Done{Message: reply.Text}, nil
}
