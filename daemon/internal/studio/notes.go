package studio

import (
	"context"
	"runtime"
	"slices"
	"time"

	"architect-tool/action"
	"architect-tool/controlapi/events"
	"architect-tool/daemon/internal/core/run"
	"architect-tool/daemon/internal/studio/desktop"
	"architect-tool/onboarding"
)

// datedNote is a note, and when its cause arose.
type datedNote struct {
	desktop.Note
	at time.Time
	// isCard says that the small window shows it too.
	isCard bool
}

// notes are all that the person might be told now.
func (s *Setup) notes(started time.Time) (notes []datedNote) {
	add := func(at time.Time, waits bool, text string) {
		notes = append(notes, datedNote{desktop.Note{Text: text, Waits: waits}, at, false})
	}
	for _, card := range s.Policy.Cards() {
		notes = append(notes, datedNote{desktop.Note{Text: card.Question.Text, Waits: true}, card.Time, true})
	}
	for _, one := range s.Notices.All() {
		add(one.Time, false, one.Text)
	}
	for _, asked := range s.Connecting() {
		add(asked.Time, true, "An app asks to connect to your browser, with the code "+asked.Code+".")
	}
	for _, asked := range s.Runner.Handovers() {
		_, name := onboarding.AppOfClient(asked.Client)
		add(asked.Time, true, name+" needs you: "+asked.Message)
	}
	for _, halted := range s.Runner.Live() {
		if halted.Code == action.NeedsHuman || halted.Client == "schedule" {
			add(halted.Since, true, "“"+halted.Workflow+"” needs you: "+halted.Reason)
		}
	}
	for _, done := range s.Runner.Runs(func(r run.Run) bool { return r.News != "" && r.Ended.After(started) }) {
		add(done.Ended, false, "“"+done.Workflow+"”: "+done.News)
	}
	return notes
}

// notify tells the person of each new card, also when Studio is closed.
func (s *Setup) notify(ctx context.Context) {
	board := noteBoard{show: s.show, withdraw: map[desktop.Note]context.CancelFunc{}}
	started := time.Now()
	for after := int64(0); ctx.Err() == nil; {
		page := s.Events.Wait(ctx, action.Caller{Role: action.Owner}, after)
		if after = page.Next; slices.ContainsFunc(page.Events, func(e events.Event) bool { return e.Kind == "cards" }) {
			board.update(ctx, s.notes(started))
		}
	}
}

// noteBoard shows each request until it has been answered, and the newest of the other notes.
type noteBoard struct {
	show func(context.Context, datedNote)

	told     time.Time
	withdraw map[desktop.Note]context.CancelFunc
}

func (b *noteBoard) update(ctx context.Context, notes []datedNote) {
	for shown, withdraw := range b.withdraw {
		if !slices.ContainsFunc(notes, func(n datedNote) bool { return n.Note == shown }) {
			withdraw()
			delete(b.withdraw, shown)
		}
	}
	var news *datedNote
	for _, note := range notes {
		if _, isShown := b.withdraw[note.Note]; note.Waits && !isShown {
			life, withdraw := context.WithCancel(ctx)
			b.withdraw[note.Note] = withdraw
			go b.show(life, note)
		} else if !note.Waits && note.at.After(b.told) {
			news = &note
		}
	}
	if news != nil {
		b.told = time.Now()
		go b.show(ctx, *news)
	}
}

func (s *Setup) show(ctx context.Context, note datedNote) {
	if !desktop.NotifiesInWindow(runtime.GOOS) {
		ctx = s.window.life // A notification is sent once, and there is nothing to withdraw.
	} else if s.window.isShowing(ctx, note.isCard) {
		return
	}
	wantsStudio, err := desktop.Notify(ctx, runtime.GOOS, note.Note)
	if wantsStudio {
		program, _ := onboarding.Program() // Running it tells of a failure.
		err = desktop.StudioCommand(program).Run()
	}
	if err != nil {
		s.Log.Debug("no notification was shown", "error", err)
	}
}
