package chat

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/assistant/model"
	"architect-tool/internal/config"
)

const (
	mostRounds     = 16
	mostReplyBytes = 2 << 20
	longestTurn    = time.Hour
	// usualPatience is how long an agent may stay silent, unless its entry says otherwise.
	usualPatience = 3 * time.Minute
	// beat is how often front ends hear of changes, and saveEvery how often these reach the disk.
	beat      = 40 * time.Millisecond
	saveEvery = time.Second
	// grace is how long an agent has to wind up once its turn is over.
	grace = 3 * time.Second
)

// The reasons for which a turn is cut short.
var (
	errStopped = action.Errorf(action.Stopped, "Stopped.")
	errHalted  = action.Errorf(action.Stopped, "Everything is stopped.").WithHint("Press Resume in Studio to go on.")
	errClosing = action.Errorf(action.Internal, "Architect Tool was closed before this was finished.")
	errRounds  = action.Errorf(action.TooLarge, "The agent has used its %d rounds of actions for one message.", mostRounds).WithHint("Ask it to go on, if it is on the right track.")
	errOver    = action.Errorf(action.Stopped, "This turn is over.").WithHint("Do nothing more.")
)

// agent is a harness for the length of one turn. It reports to that turn.
type agent interface {
	// prompt returns once the agent has replied to a message.
	prompt(ctx context.Context, text string) error
	// close has it stop whatever it is still doing.
	close()
}

// turn is one message of the person's, and all that comes of it.
type turn struct {
	*Assistant
	talk    *conversation
	harness config.Harness
	// caller carries the turn's rights. Only this turn acts under it.
	caller action.Caller
	// owner is the person, and front the tab that they were looking at, or "".
	owner   action.Caller
	front   string
	started time.Time
	// past is the conversation before it, and known the agent's own session that has all of that, or "".
	past  []model.Message
	known string

	ctx    context.Context
	cancel context.CancelCauseFunc
	// ended is closed with its one ending, and tidied once the agent has been let go.
	ended, tidied chan struct{}
	// announced has an element for each call that the agent has told of and that has not arrived.
	announced chan struct{}
	announces atomic.Bool
	capturing sync.WaitGroup
	// acting is held for reading by each action in hand.
	acting sync.RWMutex

	// The assistant's lock guards the rest.
	isOver        bool
	heard         time.Time
	rounds, bytes int
	// busy counts the actions in hand, and calling those of them that came as tool calls.
	busy, calling int
	cards         []*card
	scanner       scanner
	written       []writtenCall
}

// change edits the conversation, unless the turn is over.
func (t *turn) change(edit func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.isOver {
		t.heard = time.Now()
		edit()
	}
}

// add appends a part. Once the turn is over, the part belongs to nothing.
func (t *turn) add(part Part) *Part {
	added := &part
	t.change(func() { added = t.talk.add(part) })
	return added
}

func (t *turn) settle(part *Part, status, reason string) {
	t.change(func() {
		part.Status, part.Text = status, reason
		t.talk.touch(part)
	})
}

// write goes on with the last part if it is of this kind. The caller holds the lock.
func (t *turn) write(kind, piece string) {
	if last := t.talk.parts[len(t.talk.parts)-1]; last.Kind == kind && piece != "" {
		last.Text += piece
		t.talk.touch(last)
	} else if strings.TrimSpace(piece) != "" {
		t.talk.add(Part{Kind: kind, Text: piece})
	}
}

func (t *turn) hear(piece string, take func()) {
	t.change(func() {
		if t.bytes += len(piece); t.bytes > mostReplyBytes {
			t.cancel(action.Errorf(action.TooLarge, "The agent wrote more than %d MB in one turn.", mostReplyBytes>>20).WithHint("Ask for less."))
			return
		}
		take()
	})
}

func (t *turn) think(piece string) { t.hear(piece, func() { t.write(kindThought, piece) }) }

// say takes a piece of the reply. One who has tools is only quoting when it writes an action.
func (t *turn) say(piece string) {
	t.hear(piece, func() {
		if t.talk.ToolUser == t.harness.Name {
			t.write(kindText, t.scanner.flush()+piece)
			return
		}
		for _, found := range t.scanner.feed(piece, t.Dispatcher.Specs()) {
			t.found(found)
		}
	})
}

// found shows what the scanner has found. The caller holds the lock.
func (t *turn) found(found finding) {
	if t.write(kindText, found.text); found.call != nil {
		found.call.badge = t.talk.add(Part{Kind: kindAction, Action: clip(found.call.name, 64), Status: waiting})
		t.written = append(t.written, *found.call)
	}
}

// note tells the person how the turn is going. The agent does not hear it.
func (t *turn) note(format string, args ...any) {
	t.add(Part{Kind: kindNote, Text: fmt.Sprintf(format, args...)})
}

func (t *turn) speaker() string {
	if t.harness.Type == config.HarnessBuiltin {
		return "The model"
	}
	return t.harness.Name
}

// writesActions notes that the agent has no tools in this turn, whatever it had before.
func (t *turn) writesActions() { t.change(func() { t.talk.ToolUser = "" }) }

// remember notes that the agent's own session has the conversation up to here. "" forgets it.
func (t *turn) remember(session string) {
	t.change(func() { t.talk.Link = link{identityOf(t.harness), session, t.talk.Turns} })
}

// countRound notes a round of actions, and returns how many there have been.
func (t *turn) countRound() (rounds int) {
	t.change(func() {
		t.rounds++
		rounds = t.rounds
	})
	return rounds
}

// run sees the turn through. The one before it may still be letting its agent go.
func (t *turn) run(message string, before *turn) {
	defer close(t.tidied)
	var watching sync.WaitGroup
	watching.Go(t.watch)
	if before != nil {
		<-before.tidied
	}
	moved := t.Sessions.FollowSettings(t.caller.Session, t.caller)
	defer t.Sessions.Hold(t.caller.Session, t.caller.Client)()
	if t.ctx.Err() == nil {
		problem, handBack := t.lend()
		defer handBack()
		t.converse(strings.TrimSpace(moved+"\n"+problem), message)
	}
	watching.Wait()
}

func (t *turn) converse(problem, message string) {
	partner, err := t.open()
	if err == nil {
		defer partner.close() // The person hears of the end before the agent is wound up.
		err = t.exchange(partner, t.situation(problem)+message)
	}
	t.cancel(cmp.Or(err, error(errOver)))
}

// exchange prompts the agent, and again with the outcomes for as long as it writes actions.
func (t *turn) exchange(partner agent, text string) error {
	for {
		if err := partner.prompt(t.ctx, text); err != nil {
			return err
		}
		var written []writtenCall
		var isMute bool
		t.change(func() {
			t.found(t.scanner.end(t.Dispatcher.Specs()))
			written, t.written, isMute = t.written, nil, t.talk.isUnanswered()
		})
		if isMute { // Some agents end like this when their model refuses them.
			return action.Errorf(action.RunHalted, "%s ended without a reply.", t.speaker()).
				WithHint("Try again, and if it stays so, check its model and key.")
		}
		if len(written) == 0 {
			return nil
		}
		if text = t.runWritten(written); t.countRound() >= mostRounds {
			return errRounds
		}
	}
}
