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
}

// notes are all that the person might be told now.
func (s *Setup) notes(started time.Time) (notes []datedNote) {
	add := func(at time.Time, waits bool, text string) {
		notes = append(notes, datedNote{desktop.Note{Text: text, Waits: waits}, at})
	}
	for _, card := range s.Policy.Cards() {
		add(card.Time, true, card.Question.Text)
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
	board := noteBoard{show: s.show}
	started := time.Now()
	for after := int64(0); ctx.Err() == nil; {
		page := s.Events.Wait(ctx, action.Caller{Role: action.Owner}, after)
		if after = page.Next; slices.ContainsFunc(page.Events, func(e events.Event) bool { return e.Kind == "cards" }) {
			board.update(ctx, s.notes(started))
		}
	}
}

// noteBoard shows the newest note, and withdraws a request once it has been answered elsewhere.
type noteBoard struct {
	show func(context.Context, desktop.Note)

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
	var fresh *datedNote
	for _, note := range notes {
		if note.at.After(b.told) && (fresh == nil || note.Waits || !fresh.Waits) {
			fresh = &note
		}
	}
	if fresh == nil {
		return
	}
	b.told = time.Now()
	if !fresh.Waits {
		go b.show(ctx, fresh.Note)
		return
	}
	if b.withdraw == nil {
		b.withdraw = map[desktop.Note]context.CancelFunc{}
	} else if earlier := b.withdraw[fresh.Note]; earlier != nil {
		earlier()
	}
	ctx, b.withdraw[fresh.Note] = context.WithCancel(ctx)
	go b.show(ctx, fresh.Note)
}

func (s *Setup) show(ctx context.Context, note desktop.Note) {
	if !desktop.NotifiesInWindow(runtime.GOOS) {
		ctx = s.window.life // A notification is sent once, and there is nothing to withdraw.
	} else if s.window.isShowing(ctx) {
		return
	}
	wantsStudio, err := desktop.Notify(ctx, runtime.GOOS, note)
	if wantsStudio {
		program, _ := onboarding.Program() // Running it tells of a failure.
		err = desktop.StudioCommand(program).Run()
	}
	if err != nil {
		s.Log.Debug("no notification was shown", "error", err)
	}
}
