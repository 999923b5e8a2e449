package chat

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"strings"
	"time"

	"architect-tool/action"
)

const (
	mostMessageBytes = 100_000
	usualSession     = "assistant"
)

// Actions are the chat's. All are the person's: an agent must not talk to itself, or answer its own cards.
func (a *Assistant) Actions() []action.Action {
	spec := func(name, summary string) action.Spec {
		return action.Spec{Name: name, Group: "assistant", Effect: action.OwnerOnly, Summary: summary, Quiet: true, WhileStopped: true}
	}
	studio := func(name, summary string) action.Spec {
		own := spec(name, summary)
		own.Group = action.StudioGroup
		return own
	}
	return []action.Action{
		action.New(spec("list_harnesses", "The agents that can be chatted with."), a.listHarnesses),
		action.New(spec("send_chat", "Send a message to an agent, which then works in the browser."), a.send),
		action.New(spec("get_chat", "A conversation, or what has changed in it."), a.get),
		action.New(spec("stop_chat", "End the turn that is going on, in the agent too."), a.stop),
		action.New(spec("answer_chat", "Answer a permission card."), a.answerCard),
		action.New(spec("list_chats", "The conversations with the assistant, latest first."), a.list),
		action.New(spec("delete_chat", "Delete a conversation."), a.delete),
		action.New(studio("set_chat_options", "Approve agents' browser actions in advance, or take that back."),
			func(_ context.Context, _ *action.Call, in options) (*options, error) {
				return &in, a.Store.Put(optionsKey, in)
			}),
		action.New(studio("preview_chat_page", "The icon, description and picture of the page on a badge."), a.preview),
		action.New(studio("show_chat_tab", "Put the tab of a badge before the person."), a.showTab),
	}
}

type named struct {
	ID string `json:"conversation" alias:"conversation_id" is:"positional"`
}

type sendInput struct {
	Message      string  `json:"message" alias:"text,prompt" is:"secret,positional"`
	Mode         string  `json:"mode,omitempty" enum:"plan,build" doc:"plan, the default, only reads pages and manages tabs."`
	Harness      string  `json:"harness,omitempty" alias:"agent" doc:"Unset, the conversation's last one, or the first that list_harnesses names."`
	Conversation string  `json:"conversation,omitempty" alias:"conversation_id" doc:"Unset, a new one."`
	Session      string  `json:"session_id,omitempty" doc:"The session whose tabs the agent works in. Unset, assistant."`
	Tab          string  `json:"tab,omitempty" doc:"One of the person's tabs, to be the current one until the turn ends."`
	AllTabs      bool    `json:"all_tabs,omitempty" doc:"For this turn the agent may list and use all the person's tabs."`
	Wait         float64 `json:"wait,omitempty" doc:"How many seconds to wait for the turn's end or a card."`
}

func (in sendInput) Waits() time.Duration {
	return time.Duration(min(in.Wait, 3600) * float64(time.Second))
}

// View is a conversation, or the parts of it that have changed.
type View struct {
	Heading
	Status   string `json:"status" enum:"running,done,failed,timed_out,stopped" doc:"That of the last turn."`
	Revision int    `json:"revision"`
	Parts    []Part `json:"parts"`
}

// Text is what was said and done, without the thoughts.
func (v *View) Text() string {
	var lines []string
	for _, part := range v.Parts {
		switch part.Kind {
		case kindUser:
			lines = append(lines, "> "+part.Text)
		case kindPermission:
			lines = append(lines, fmt.Sprintf("Card %d, %s: %s", part.Index, part.Status, part.Text))
		case kindEnd:
			lines = append(lines, strings.TrimSpace(part.Status+". "+part.Text))
		case kindNote:
			lines = append(lines, "("+part.Text+")")
		case kindText, kindAction:
			lines = append(lines, part.retold())
		}
	}
	return strings.Join(append(lines, fmt.Sprintf("Conversation %s: %s.", v.ID, v.Status)), "\n")
}

func (c *conversation) view(after int) *View {
	view := &View{c.Heading, running, c.Revision, c.since(after)}
	if last := c.parts[len(c.parts)-1]; last.Kind == kindEnd {
		view.Status = last.Status
	}
	return view
}

func (a *Assistant) send(ctx context.Context, call *action.Call, in sendInput) (*View, error) {
	switch {
	case strings.TrimSpace(in.Message) == "":
		return nil, action.Errorf(action.BadRequest, "The message is empty.").WithHint("Say what should be done.")
	case len(in.Message) > mostMessageBytes || len(in.Session) > 200:
		return nil, action.Errorf(action.TooLarge, "A message is at most %d kB, and a session's name 200 characters.", mostMessageBytes/1000).WithHint("Send less.")
	case a.Policy.State().Stopped:
		return nil, errHalted
	}
	t, before, err := a.begin(call.Caller, in)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, in.Waits())
	defer cancel()
	for {
		a.mu.Lock()
		view, isDue := t.talk.view(before), t.isOver || t.isAsking()
		a.mu.Unlock()
		if isDue || ctx.Err() != nil {
			return view, nil
		}
		select {
		case <-t.ended:
		case <-ctx.Done():
		case <-time.After(beat):
		}
	}
}

// begin stores the message and sets its turn going. It returns the revision before the message.
func (a *Assistant) begin(owner action.Caller, in sendInput) (_ *turn, before int, err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if live := a.live(); live != nil {
		return nil, 0, action.Errorf(action.RunHalted, "The assistant is still working on “%s”.", live.talk.Title).WithHint("Wait for it, or stop it there.")
	}
	title := clip(a.Policy.Hide(strings.Join(strings.Fields(in.Message), " ")), 80)
	talk := &conversation{Heading: Heading{ID: strings.ToLower(rand.Text()[:12]), Title: title}}
	if in.Conversation != "" {
		found, err := a.find(in.Conversation)
		if err != nil {
			return nil, 0, err
		}
		talk = new(*found) // A copy, so that a message which cannot be stored leaves no trace.
	}
	harness, err := a.harnessNamed(cmp.Or(in.Harness, talk.Harness))
	if err != nil {
		return nil, 0, err
	}
	mode := cmp.Or(in.Mode, "plan")
	t := &turn{
		Assistant: a, talk: talk, harness: harness, owner: owner, front: in.Tab, started: time.Now(), heard: time.Now(), past: talk.history(),
		ended: make(chan struct{}), tidied: make(chan struct{}), announced: make(chan struct{}, 64),
		caller: action.Caller{
			Role: action.Agent, Client: "assistant", Session: cmp.Or(in.Session, usualSession), Bound: true,
			ReadOnly: mode == "plan", SeesTabs: in.AllTabs, Attended: true, Browser: owner.Browser,
		},
	}
	if talk.Link.Harness == identityOf(harness) && talk.Link.Turn == talk.Turns {
		t.known = talk.Link.Session
	}
	before, talk.Harness = talk.Revision, harness.Name
	talk.Turns++
	talk.add(Part{Kind: kindUser, Text: in.Message, Mode: mode, Harness: harness.Name})
	if err := a.archive.save(talk); err != nil {
		return nil, 0, err
	}
	t.ctx, t.cancel = context.WithCancelCause(a.Life)
	go t.run(in.Message, a.latest)
	a.latest = t
	return t, before, nil
}

type getInput struct {
	named
	After int `json:"after,omitempty" doc:"A revision. Only the parts that changed since are given."`
}

func (a *Assistant) get(_ context.Context, _ *action.Call, in getInput) (*View, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	talk, err := a.find(in.ID)
	if err != nil {
		return nil, err
	}
	return talk.view(in.After), nil
}

type stopInput struct {
	ID string `json:"conversation,omitempty" alias:"conversation_id" doc:"Unset, whichever is going on." is:"positional"`
}

func (a *Assistant) stop(_ context.Context, _ *action.Call, in stopInput) (*action.Done, error) {
	a.mu.Lock()
	t := a.live()
	a.mu.Unlock()
	if t == nil || in.ID != "" && in.ID != t.talk.ID {
		return &action.Done{Message: "No turn is going on."}, nil
	}
	t.cancel(errStopped)
	<-t.ended
	return &action.Done{Message: "The turn is over."}, nil
}

type headings struct {
	Conversations []Heading `json:"conversations"`
	Running       string    `json:"running,omitempty" doc:"The one whose turn is going on."`
}

func (h *headings) Text() string {
	var lines []string
	for _, talk := range h.Conversations {
		line := fmt.Sprintf("%s  %s  %q with %s", talk.ID, talk.Updated.Local().Format("2006-01-02 15:04"), talk.Title, talk.Harness)
		if talk.ID == h.Running {
			line += " (working)"
		}
		lines = append(lines, line)
	}
	return cmp.Or(strings.Join(lines, "\n"), "There are no conversations with the assistant yet.")
}

func (a *Assistant) list(context.Context, *action.Call, action.None) (list *headings, err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if list = (&headings{}); a.live() != nil {
		list.Running = a.latest.talk.ID
	}
	list.Conversations, err = a.archive.list()
	return list, err
}

func (a *Assistant) delete(ctx context.Context, call *action.Call, in named) (*action.Done, error) {
	if in.ID != "" {
		_, _ = a.stop(ctx, call, stopInput(in)) // It never fails.
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	talk, err := a.find(in.ID)
	if err == nil {
		err = a.archive.delete(in.ID)
	}
	if err != nil {
		return nil, err
	}
	talk.deleted = true
	a.previews.Purge()
	a.Events.Publish("chat", "", news{in.ID, talk.Turns, "deleted"})
	return &action.Done{Message: "Deleted."}, nil
}
