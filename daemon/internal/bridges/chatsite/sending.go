package chatsite

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"
	"unicode"

	"architect-tool/action"
	"architect-tool/daemon/internal/bridges/hub"
	"architect-tool/engine"
)

const (
	// A message is typed in bursts of at least leastBurst characters; a long one goes in as if pasted.
	leastBurst, mostBursts = 12, 12
	// likeness is how much of a message's start identifies it on the page, which may fold the rest.
	likeness = 120
	// mostWriting is how long a site may show that it is writing, with nothing new to read.
	mostWriting = 20 * time.Minute
)

// How long an answer must stay the same to be whole, by what else says so.
const (
	stableIfMarked  = time.Second
	stableIfStopped = 3 * time.Second
	stableUnaided   = 10 * time.Second
)

// bursts cuts a text where nothing can go wrong: between two letters.
func bursts(text string) (parts []string) {
	letters := []rune(text)
	size, start := max(leastBurst, len(letters)/mostBursts+1), 0
	for i := 1; i < len(letters); i++ {
		if i-start >= size && unicode.IsLetter(letters[i-1]) && unicode.IsLetter(letters[i]) {
			parts, start = append(parts, string(letters[start:i])), i
		}
	}
	return append(parts, string(letters[start:]))
}

// gist is a text without what an editor or a renderer may change: all but its letters and digits.
func gist(text string) string {
	kept := strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.L, unicode.N) {
			return r
		}
		return -1
	}, text)
	return cmp.Or(kept, strings.Join(strings.Fields(text), ""))
}

// send types the message, reads it back, and presses Send once.
func (e *exchange) send(ctx context.Context, progress *hub.Progress) error {
	opened, err := e.view(ctx, e.call)
	if err = cmp.Or(err, e.wallError(opened)); err != nil {
		return err
	}
	if opened.Layout < 0 {
		return e.errNotReady(opened)
	} else if e.hasOthersDraft(opened) {
		return e.errDraft()
	}
	layout := e.site.Chat.Layouts[opened.Layout]
	e.text, e.typed = e.compose(), true
	err = e.act(ctx, "click", map[string]any{"selector": "css=" + layout.Composer})
	for i, part := range bursts(e.text) {
		if err == nil {
			err = e.act(ctx, "type", map[string]any{"selector": "css=" + layout.Composer, "text": part, "append": i > 0})
		}
	}
	ready, unread := e.view(ctx, e.call)
	if err = cmp.Or(e.wallError(ready), asHalt(err), unread); err != nil {
		return err
	}
	if gist(ready.Draft) != gist(e.text) || e.idAt(ready.url) != e.idAt(opened.url) || ready.Writing {
		return action.Errorf(action.RunHalted, "The page in tab %s changed while the message was typed, so it was not sent.", e.tab)
	}
	if err := progress.Sent(true); err != nil {
		return err
	}
	e.before, e.sent = ready.Chat, true
	err = e.act(ctx, "click", map[string]any{"selector": "css=" + layout.Send})
	if failure := action.AsError(err); failure != nil && slices.Contains(neverClicked, failure.Code) {
		e.sent = false
		return cmp.Or(progress.Sent(false), asHalt(err))
	}
	e.floor.sent++
	e.number = e.floor.sent
	e.thread.learn(e.keywords())
	e.thread.Context = cmp.Or(e.contextDigest(), e.thread.Context)
	e.keep()
	return ctx.Err() // After any other failure the page shows whether the message went.
}

// neverClicked are the failures of a click that come before any input.
var neverClicked = []action.Code{action.NotFound, action.Ambiguous, action.NotInteractable, action.Forbidden, action.ConfirmationRequired, action.BadRequest, action.DialogOpen}

// keep saves the conversation, once it is known to exist.
func (e *exchange) keep() {
	if e.thread.URL == "" {
		return
	}
	if err := e.save(e.thread); err != nil {
		e.remark("It could not be saved here, so name it by that tag next time.")
	}
}

// isOurs reports whether a prompt reads like the message.
func (e *exchange) isOurs(prompt *engine.Prompt) bool {
	start := []rune(gist(e.text))
	return prompt != nil && strings.Contains(gist(prompt.Text), string(start[:min(len(start), likeness)]))
}

// showsOurTurn reports whether the end of the page belongs to this message. Just after sending it is
// still the turn before, and since old turns leave the page, counting them tells nothing.
func (e *exchange) showsOurTurn(v view) bool {
	before := e.before
	switch {
	case v.Layout < 0 || !e.isNew && e.idAt(v.url) != e.idAt(e.thread.URL):
		return false
	case v.Prompt == nil:
		// The prompt has scrolled out of the page, or the site's prompts look like its answers.
		return !e.overtaken && v.Answer != "" && v.Answer != before.Answer && gist(v.Answer) != gist(e.text) && gist(v.Draft) != gist(e.text)
	case !e.isOurs(v.Prompt):
		return false
	case before.Prompt == nil:
		return v.Answer != before.Answer || before.Answer == "" || e.sawWriting
	case !e.isOurs(before.Prompt):
		return true
	case v.Prompt.Key != "":
		return v.Prompt.Key != before.Prompt.Key
	}
	// The same words were sent twice, and a new element alone may be the old turn drawn again.
	return v.Prompt.Element != before.Prompt.Element && (e.sawWriting || v.Answer != before.Answer)
}

// follow notes a new conversation's address, and reports whether the page is still that conversation's.
// The first address may be provisional, so another counts if the same turn is seen to go on there.
func (e *exchange) follow(v, last view) bool {
	id := e.idAt(v.url)
	if id == e.idAt(e.thread.URL) {
		return true
	}
	goesOn := v.Prompt != nil || last.Answer != "" && strings.HasPrefix(v.Answer, last.Answer)
	if id == "" || e.thread.URL != "" && !goesOn {
		return false
	}
	e.thread.URL = v.url
	e.keep()
	return true
}

// awaitAnswer waits until the answer is whole: it is stable, and the site has stopped writing.
func (e *exchange) awaitAnswer(ctx context.Context) error {
	var last view
	for changed := time.Now(); ; {
		v, err := e.view(ctx, e.call)
		if err != nil {
			return err
		}
		e.sawWriting = e.sawWriting || v.Writing
		ours := e.showsOurTurn(v) && e.follow(v, last)
		if !ours {
			v.Answer = ""
		}
		if v.Answer != last.Answer || v.Writing != last.Writing || v.Finished != last.Finished || v.wall != last.wall {
			changed = time.Now()
		}
		last = v
		if done, err := e.judge(v, ours, time.Since(changed)); done || err != nil {
			return err
		}
		if err := pause(ctx, poll); err != nil {
			return err
		}
	}
}

// judge says whether the wait is over, for a page that has been the same for a while.
func (e *exchange) judge(v view, ours bool, still time.Duration) (done bool, err error) {
	needed := stableUnaided
	if v.Finished {
		needed = stableIfMarked
	} else if e.sawWriting {
		needed = stableIfStopped
	}
	switch {
	case v.Writing && still > mostWriting:
		return false, action.Errorf(action.Timeout, "The message was sent, and the site has been at work on it for %s with nothing to show.", mostWriting)
	case v.Writing || still < stableIfMarked:
		return false, nil
	case v.wall != "" && (v.Answer == "" || !v.Finished):
		return false, e.wallError(v)
	case v.Alert != "" && v.Alert != e.before.Alert && (v.Answer == "" || !v.Finished) && still >= stableIfStopped:
		return false, action.Errorf(action.OutcomeUnknown, "The message was sent, but there is no whole answer, and the page says %q.", v.Alert).WithHint("Look at tab %s.", e.tab)
	case v.Answer != "" && still >= needed:
		if e.answer = v.Answer; !v.Finished && !e.sawWriting {
			e.remark("The page did not show that it had finished; the text stood still for %s.", needed)
		}
		if e.thread.URL == "" {
			e.remark("The site gave it no address, so it cannot be continued.")
		}
		return true, nil
	case v.Answer != "" || still < e.patience():
		return false, nil
	case ours:
		return false, action.Errorf(action.Timeout, "The message was sent, but no answer has come.").WithHint("Look at tab %s.", e.tab)
	}
	return false, action.Errorf(action.OutcomeUnknown, "Send was pressed, but the message has not shown in the conversation.").WithHint("Look at tab %s.", e.tab)
}
