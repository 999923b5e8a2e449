package studio

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"
	"time"

	"architect-tool/action"
	"architect-tool/engine/launch"
	"architect-tool/internal/config"
)

const (
	// lookWait is how long a Studio that is in view takes, at most, to read its state after a card is announced.
	lookWait = 2 * time.Second
	// closeGrace is how long the small window's browser has to end by itself.
	closeGrace = 3 * time.Second
)

// questionWindow is the small window that shows the cards while Studio is closed or minimized.
type questionWindow struct {
	life context.Context
	// lookedAt is when Studio last read its state, which it does only while it is in view.
	lookedAt atomic.Int64

	mu   sync.Mutex
	open *launch.Process
}

func (w *questionWindow) noteLook(by action.Caller) {
	if by.Client != "extension" { // Its side panel reads the state too, but shows no such cards.
		w.lookedAt.Store(time.Now().UnixNano())
	}
}

// isStudioInView waits for Studio to react to a card that has just been announced.
func (w *questionWindow) isStudioInView(ctx context.Context) bool {
	since := time.Now().Add(-lookWait).UnixNano()
	ctx, cancel := context.WithTimeout(ctx, lookWait)
	defer cancel()
	for w.lookedAt.Load() < since {
		select {
		case <-ctx.Done():
			return false
		case <-time.After(20 * time.Millisecond):
		}
	}
	return true
}

// isShowing reports whether the person has a note before them. The small window reads the state as Studio does, but shows only cards.
func (w *questionWindow) isShowing(ctx context.Context, isCard bool) bool {
	isInView := w.isStudioInView(ctx)
	if w.isOpenSoon(ctx) {
		return isCard
	}
	return isInView
}

func (w *questionWindow) isOpenSoon(ctx context.Context) bool {
	select {
	case <-ctx.Done():
	case <-time.After(lookWait / 2):
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.open != nil
}

// showCards sees to it that the person has the cards before them, and reports whether that could be done.
func (s *Setup) showCards(ctx context.Context, asker action.Caller) bool {
	if s.window.isStudioInView(ctx) || len(s.Policy.Cards()) == 0 {
		return true
	}
	if !launch.HasDisplay(asker.Browser.Display) {
		return false
	}
	err := s.openWindow(asker.Browser)
	if err != nil {
		s.Log.Warn("the window for a question did not open", "error", err)
	}
	return err == nil
}

// openWindow uses a profile that no agent can name, and not Studio's, whose browser it would end on closing.
func (s *Setup) openWindow(asker action.BrowserChoice) error {
	w := &s.window
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.open != nil {
		return nil
	}
	settings, _ := config.Load(s.Home) // A broken file gives the defaults.
	options := launch.Options{
		Path: cmp.Or(asker.ChromePath, settings.ChromePath), UserDataDir: s.Home.Path("questions"),
		Env: asker.Display, Args: []string{"--window-size=560,320"},
	}
	link := s.Link(action.Caller{Role: action.Owner, Client: "studio", Session: "studio"})
	window, err := launch.AppWindow(w.life, options, link+"&questions")
	if err != nil {
		return err
	}
	w.open = window
	go s.closeWhenAnswered(window)
	return nil
}

// closeWhenAnswered closes the window once the cards that it opened with, and any later ones, are gone.
func (s *Setup) closeWhenAnswered(window *launch.Process) {
	w := &s.window
	ctx, cancel := context.WithCancel(w.life)
	defer cancel()
	go func() {
		<-window.Exited()
		cancel()
	}()
	for after := int64(0); ctx.Err() == nil && len(s.Policy.Cards()) > 0; {
		after = s.Events.Wait(ctx, action.Caller{Role: action.Owner}, after).Next
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	window.Stop(closeGrace)
	w.open = nil
	w.lookedAt.Store(0) // Its own looks say nothing of Studio.
}
