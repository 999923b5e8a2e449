package chatsite

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/bridges/hub"
	"architect-tool/daemon/internal/core/secret"
	"architect-tool/daemon/internal/core/session"
	"architect-tool/engine"
	"architect-tool/engine/outline"
	"architect-tool/internal/sitedata"
)

const (
	steps = 4
	poll  = 200 * time.Millisecond
)

// exchange is one question and its answer. It outlasts a pause, and knows how far it has come.
type exchange struct {
	*Chats
	question
	site  *sitedata.Definition
	floor *floor

	// call is that of the stretch in hand.
	call *action.Call
	tab  string
	// thread is the conversation, isNew says that this message begins it, and picked that keywords chose it.
	thread        *Conversation
	isNew, picked bool
	// text is all that is sent, and typed says that some of it may be in the message box.
	text        string
	typed, sent bool
	// number is the message's among the site's, and overtaken says that another went out during a pause.
	number    int
	overtaken bool
	// before is the page just before the message was sent.
	before engine.Chat
	// sawWriting says that the site has since been seen at work.
	sawWriting bool
	answer     string
	// remarks are for the agent, on what did not go as usual.
	remarks []string
}

func (e *exchange) do(ctx context.Context, call *action.Call, progress *hub.Progress) error {
	return e.Bridge.Track(ctx, call, func(ctx context.Context) error {
		progress.Step(1, "Open the conversation")
		select {
		case e.floor.turn <- struct{}{}:
			defer func() { <-e.floor.turn }()
		case <-ctx.Done():
			return ctx.Err()
		}
		e.call, e.overtaken = call, e.sent && e.floor.sent != e.number
		// With no secret in scope, a message that spells a placeholder is sent as it is.
		err := e.converse(secret.Within(ctx, secret.Scope{}), progress)
		e.noteOutcome(e.site.ID, err)
		return err
	})
}

func (e *exchange) converse(ctx context.Context, progress *hub.Progress) (err error) {
	// After a pause the tab may be at the site's login page, elsewhere.
	if e.tab == "" || e.look(ctx, func(context.Context, *engine.Page) error { return nil }) != nil {
		if e.tab, err = session.Of(e.call).TabFor(ctx, e.site.Covers); err != nil {
			return err
		}
	}
	progress.Tab(e.tab)
	if !e.sent {
		if err := e.choose(); err != nil {
			return err
		}
		if err := e.open(ctx); err != nil {
			return err
		}
		progress.Step(2, "Send the message")
		if err := e.send(ctx, progress); err != nil {
			return err
		}
	} else if err := e.reopen(ctx); err != nil {
		return err
	}
	progress.Step(3, "Wait for the answer")
	if err := e.awaitAnswer(ctx); err != nil {
		return err
	}
	progress.Step(4, "Name the conversation")
	e.rename(ctx)
	progress.Finish(e.outcome(ctx))
	return nil
}

// choose settles which conversation is meant.
func (e *exchange) choose() error {
	all, err := e.saved(e.site.ID)
	if err != nil {
		return err
	}
	name := strings.TrimSpace(e.Conversation)
	switch {
	case name == "":
		e.thread = closest(all, e.keywords())
		e.picked = e.thread != nil
	case strings.EqualFold(name, fresh):
		e.thread, name = nil, ""
	default:
		// A tag that is not known here may still be on the site.
		if e.thread = named(all, name); e.thread == nil && tagPattern.MatchString(strings.ToUpper(name)) {
			e.thread = &Conversation{Site: e.site.ID, Tag: strings.ToUpper(name)}
		}
	}
	if e.isNew = e.thread == nil; e.isNew {
		e.thread = &Conversation{Site: e.site.ID, Tag: newTag(all), Name: name}
	}
	return nil
}

func (e *exchange) keywords() []string { return keywords(e.Policy.Hide(e.Message)) }

// compose is all that is to be sent. The tag in a first message lets a search find a conversation
// that could not be renamed.
func (e *exchange) compose() string {
	text := strings.TrimSpace(e.Message)
	if digest := e.contextDigest(); digest != "" && digest != e.thread.Context {
		text = strings.TrimSpace(e.Context) + "\n\n" + text
	}
	if e.isNew {
		text = "[" + e.thread.Tag + "] " + text
	}
	return text
}

func (e *exchange) contextDigest() string {
	if strings.TrimSpace(e.Context) == "" {
		return ""
	}
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(e.Context)))
}

func (e *exchange) outcome(ctx context.Context) hub.Result {
	answer := e.Policy.Hide(e.answer)
	heading := strings.Join(append([]string{fmt.Sprintf("%s answered in conversation %s.", e.siteName(), e.thread.Tag)}, e.remarks...), " ")
	report := heading + "\n" + outline.Fence(answer)
	_ = e.look(ctx, func(_ context.Context, page *engine.Page) error { // Without the tab, the answer is given whole.
		page.SetBudget(e.MaxTokens)
		page.Tell("", "", false) // What the page did meanwhile is of no interest.
		told := page.Tell(heading, answer, true)
		if report = told.Text(); told.Cursor != "" {
			report += fmt.Sprintf(` Give it "tab":%q too.`, e.tab)
		}
		return nil
	})
	outputs := map[string]any{"conversation": e.thread.Tag, "url": e.thread.URL, "new": e.isNew}
	return hub.Result{Report: report, Answer: answer, Outputs: outputs}
}

func (e *exchange) remark(format string, args ...any) {
	e.remarks = append(e.remarks, fmt.Sprintf(format, args...))
}

func (e *exchange) look(ctx context.Context, use func(context.Context, *engine.Page) error) error {
	return e.Pages.Look(ctx, e.call, e.tab, use)
}

// act runs an action on the chat's tab, after as long as a person would take to get to it.
func (e *exchange) act(ctx context.Context, name string, params map[string]any) error {
	if err := pause(ctx, 120*time.Millisecond+rand.N(200*time.Millisecond)); err != nil {
		return err
	}
	params["tab"], params["max_tokens"] = e.tab, 50
	return e.call.Step(ctx, name, params).Err()
}

func (e *exchange) patience() time.Duration { return cmp.Or(e.call.Timeout, action.DefaultTimeout) }

func pause(ctx context.Context, length time.Duration) error {
	select {
	case <-time.After(length):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// view is the chat's page at one time.
type view struct {
	engine.Chat
	url string
	// wall is "login" or "challenge" if the page shows one.
	wall string
}

func (e *exchange) view(ctx context.Context, call *action.Call) (v view, err error) {
	err = e.Pages.Look(ctx, call, e.tab, func(ctx context.Context, page *engine.Page) error {
		if v.Chat, err = page.Chat(ctx, e.site.Chat.Layouts); err != nil {
			return err
		}
		// A page that is writing an answer is behind no wall, and looking for one costs more.
		if v.url = page.Info().URL; v.Writing {
			return nil
		}
		now, err := page.Survey(ctx, nil)
		v.wall = now.Wall
		return err
	})
	// A signed-out visitor is sent elsewhere to sign in. What looks like a chat there is not this one.
	if err == nil && !e.site.Covers(v.url) {
		v.Chat = engine.Chat{Layout: -1}
	}
	return v, err
}

func (e *exchange) wallError(v view) error {
	if v.wall == "" {
		return nil
	}
	task := map[string]string{"login": "sign in", "challenge": "prove that they are one"}[v.wall]
	return action.Errorf(action.NeedsHuman, "%s asks the person to %s.", e.siteName(), task).WithHint("Call ask_human.")
}

func (e *exchange) siteName() string { return cmp.Or(e.site.Name, e.site.ID) }

func (e *exchange) isCleared(ctx context.Context, call *action.Call) bool {
	v, err := e.view(ctx, call)
	return err == nil && v.wall == "" && v.Layout >= 0
}
