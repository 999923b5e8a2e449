package studio

import (
	"context"
	"time"

	"architect-tool/action"
	"architect-tool/engine"
)

// pageWait is how long the live view waits for a page, which may be stuck or show a dialog.
const pageWait = 2 * time.Second

type watched struct {
	Tab string `json:"tab,omitempty" doc:"By default the one that was used last."`
}

type glimpse struct {
	Tab   string `json:"tab,omitempty"`
	URL   string `json:"url,omitempty"`
	Title string `json:"title,omitempty"`
	engine.Scene
}

// Text keeps the picture from being sent twice.
func (g *glimpse) Text() string { return g.URL }

type namedTab struct {
	Tab string `json:"tab" is:"positional"`
}

type steering struct {
	namedTab
	engine.Gesture
}

// watchActions are the live view's.
func (s *Setup) watchActions() []action.Action {
	set := func(name, summary, outcome string, taken bool) action.Action {
		return action.New(owners(name, summary, false), func(_ context.Context, call *action.Call, in namedTab) (_ *action.Done, err error) {
			if call.URL, err = s.Sessions.SetTakenOver(in.Tab, taken); err != nil {
				return nil, err
			}
			return &action.Done{Message: outcome}, nil
		})
	}
	return []action.Action{
		action.New(owners("glimpse", "A picture of the tab that is being worked on, and where its latest input landed.", true), s.glimpse),
		set("take_over", "Have actions on a session's tab wait, while the person works there.", "It is yours until you hand it back.", true),
		set("hand_back", "Let actions on a tab that was taken over go on.", "It is handed back.", false),
		action.New(owners("steer_tab", "Pass the person's click, scroll or key on to a tab that they have taken over.", true), s.steer),
	}
}

func (s *Setup) glimpse(ctx context.Context, call *action.Call, in watched) (*glimpse, error) {
	call.Reveals = true // Digits in a picture's data are no card number.
	tab := s.Sessions.Watched(in.Tab)
	if tab == nil {
		return &glimpse{}, nil
	}
	ctx, cancel := context.WithTimeout(ctx, pageWait)
	defer cancel()
	info := tab.Info()
	scene, _ := tab.Scene(ctx) // A busy page has no picture just now.
	for i, mark := range scene.Marks {
		scene.Marks[i].Target, scene.Marks[i].URL = s.Policy.Hide(mark.Target), s.Policy.Hide(mark.URL)
	}
	return &glimpse{tab.ID, s.Policy.Hide(info.URL), info.Title, scene}, nil
}

func (s *Setup) steer(ctx context.Context, _ *action.Call, in steering) (*action.Done, error) {
	tab, err := s.Sessions.TakenOver(in.Tab)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, pageWait)
	defer cancel()
	if err := tab.Steer(ctx, in.Gesture); err != nil {
		return nil, action.Errorf(action.OutcomeUnknown, "The page is not answering, and may be asking a question of its own.").
			WithHint("Go to the browser's window to see it.")
	}
	return &action.Done{Message: "Sent."}, nil
}
