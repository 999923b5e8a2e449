// Package chatsite is the bridge to ChatGPT, and to any chat that the site data describes, through the
// person's signed-in tab.
package chatsite

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/bridges/hub"
	"architect-tool/daemon/internal/core/policy"
	"architect-tool/daemon/internal/core/run"
	"architect-tool/daemon/internal/core/session"
	"architect-tool/daemon/internal/core/store"
	"architect-tool/internal/sitedata"
)

const (
	chatGPT     = "chatgpt"
	perMinute   = 12
	mostMessage = 50_000
	mostName    = 100
)

// Parts are what the chats work with.
type Parts struct {
	Store  *store.Store
	Policy *policy.Policy
	Pages  session.Pages
	Runner *run.Runner
	Sites  *sitedata.Library
}

// Chats implements [hub.Service].
type Chats struct {
	Parts
	Bridge *hub.Bridge

	mu     sync.Mutex
	health hub.Health
	// floors let one question at a time go to each site, as one person would ask them.
	floors map[string]*floor
}

type floor struct {
	turn chan struct{}
	// sent counts the messages. It belongs to whoever has the turn.
	sent int
}

// New makes the bridge.
func New(bridges *hub.Hub, parts Parts) *Chats {
	c := &Chats{Parts: parts, floors: map[string]*floor{}}
	c.Bridge = bridges.New(chatGPT, "Asks ChatGPT, or another chat, in the person's signed-in tab.", perMinute, c)
	return c
}

// Rules say how to use it.
func (c *Chats) Rules() []string {
	return []string{"A message leaves this computer, as the person's: send nothing private unasked.", "Never ask again for a slow answer: use run_status."}
}

// Specs are its actions'.
func (c *Chats) Specs() []action.Spec { return hub.SpecsOf(c.Actions()) }

// Check tells how the last question went. It opens no page for it.
func (c *Chats) Check(context.Context) hub.Health {
	d, err := c.site(chatGPT)
	if err != nil {
		return hub.Health{Status: hub.Failing, Detail: action.AsError(err).Message}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return hub.Health{Status: cmp.Or(c.health.Status, hub.Idle), Detail: strings.TrimSpace(c.health.Detail + " ChatGPT's selectors: " + d.Provenance() + ".")}
}

func (c *Chats) noteOutcome(site string, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if failure := action.AsError(err); failure == nil {
		c.health = hub.Health{Status: hub.Ready}
	} else if failure.Code != action.Stopped {
		c.health = hub.Health{Status: hub.Failing, Detail: fmt.Sprintf("The last question, to %s, met %s.", site, failure.Code)}
	}
}

// Stop ends the caller's questions, paused ones too.
func (c *Chats) Stop(ctx context.Context, call *action.Call, _ bool) {
	for _, live := range c.Runner.Live() {
		if (live.Workflow == "ask_chatgpt" || live.Workflow == "ask_chat") && call.Caller.Reaches(live.Session) {
			call.Step(ctx, "stop_run", map[string]any{"run_id": live.ID})
		}
	}
}

func (c *Chats) floorOf(site string) *floor {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.floors[site] == nil {
		c.floors[site] = &floor{turn: make(chan struct{}, 1)}
	}
	return c.floors[site]
}

func (c *Chats) site(id string) (*sitedata.Definition, error) {
	return sitedata.Named(c.Sites.Now().Those(func(d *sitedata.Definition) bool { return d.Chat != nil }), "chat", id)
}

type question struct {
	Message      string `json:"message" is:"secret,positional"`
	Conversation string `json:"conversation,omitempty" doc:"A name of your choice, a tag such as AT-7K2Q, or new. Left out, one on the same subject goes on, or one is begun." alias:"session"`
	Context      string `json:"system_context,omitempty" doc:"Sent before the message, unless the conversation has just had it." is:"secret"`
	MaxTokens    int    `json:"max_tokens,omitempty" doc:"The size of the reply; about 3,000 by default." is:"rare"`
	run.Waiting
}

type siteQuestion struct {
	Site string `json:"site" doc:"chatgpt, gemini, doubao, chatglm, or the id of a definition of the person's." is:"positional"`
	question
}

type conversationList struct {
	Conversations []Conversation `json:"conversations" doc:"Latest first."`
}

func (l *conversationList) Text() string {
	var lines []string
	for _, one := range l.Conversations[:min(len(l.Conversations), 50)] {
		lines = append(lines, fmt.Sprintf("%s %s %q %s: %s", one.Tag, one.Site, one.Name, one.Used.Format(time.DateOnly), strings.Join(one.Keywords[:min(len(one.Keywords), 6)], " ")))
	}
	if len(l.Conversations) > len(lines) {
		lines = append(lines, fmt.Sprintf("And %d older ones.", len(l.Conversations)-len(lines)))
	}
	return cmp.Or(strings.Join(lines, "\n"), "No conversation has been begun.")
}

type conversationName struct {
	Name string `json:"conversation" doc:"Its name or tag." alias:"name,tag" is:"positional"`
}

// Actions ask, and manage the conversations.
func (c *Chats) Actions() []action.Action {
	ask := action.New(action.Spec{
		Name: "ask_chat", Group: hub.Group, Effect: action.ChangesPage, Steps: true, Summary: "Ask another chat site, as ask_chatgpt does.",
		Detail: "It is a run: the message is sent once, and run_status waits on for a slow answer. The answer is Markdown.",
	}, c.ask)
	return []action.Action{
		ask.Preset(action.Preset{Name: "ask_chatgpt", Summary: "Ask ChatGPT, as the person, and return its answer.", Set: map[string]any{"site": chatGPT}}),
		ask,
		action.New(action.Spec{Name: "list_conversations", Group: hub.Group, Effect: action.Reads, WhileStopped: true, Summary: "The conversations on chat sites that were begun from here."},
			func(_ context.Context, call *action.Call, _ action.None) (*conversationList, error) {
				all, err := c.savedFor(call.Caller)
				return &conversationList{append([]Conversation{}, all...)}, err
			}),
		action.New(action.Spec{Name: "forget_conversation", Group: hub.Group, Effect: action.Manages, Summary: "Drop a conversation from list_conversations. It stays on its site."}, c.forget),
	}
}

// savedFor leaves out the conversations that are not on a caller's sites.
func (c *Chats) savedFor(caller action.Caller) ([]Conversation, error) {
	all, err := c.saved("")
	return slices.DeleteFunc(all, func(one Conversation) bool { return !action.Covers(caller.Sites, policy.Domain(one.URL)) }), err
}

func (c *Chats) forget(_ context.Context, call *action.Call, in conversationName) (*action.Done, error) {
	all, err := c.savedFor(call.Caller)
	one := named(all, in.Name)
	if err == nil && (one == nil || in.Name == "") {
		err = action.Errorf(action.NotFound, "There is no conversation %.100q.", in.Name).WithHint("list_conversations lists them.")
	}
	if err == nil {
		err = c.Store.Put(one.key(), nil)
	}
	if err != nil {
		return nil, err
	}
	return &action.Done{Message: fmt.Sprintf("%s is forgotten here, and is still on %s.", one.Tag, one.Site)}, nil
}

func (c *Chats) ask(ctx context.Context, call *action.Call, in siteQuestion) (*run.Run, error) {
	d, err := c.site(in.Site)
	if err != nil {
		return nil, err
	}
	switch {
	case strings.TrimSpace(in.Message) == "":
		return nil, action.Errorf(action.BadRequest, "The message is empty.").WithHint("Say what to ask.")
	case len(in.Message)+len(in.Context) > mostMessage:
		return nil, action.Errorf(action.TooLarge, "A message and its context are at most %d bytes.", mostMessage).WithHint("Nothing was sent. Send it in parts, in one conversation.")
	case len(in.Conversation) > mostName:
		return nil, action.Errorf(action.BadRequest, "A conversation's name is at most %d bytes.", mostName).WithHint("Use a shorter one.")
	}
	// Asked now, the person's answer lets a front end simply repeat the call.
	call.URL = d.Chat.URL
	if err = c.Policy.MayChange(call.Caller); err == nil {
		err = c.Policy.Require(call.Caller, d.Chat.URL, policy.Input)
	}
	if err == nil {
		err = c.Bridge.Admit(call)
	}
	if err != nil {
		return nil, err
	}
	c.Bridge.Brief(call)
	e := &exchange{Chats: c, question: in.question, site: d, floor: c.floorOf(d.ID)}
	return hub.Work{Name: call.Spec.Name, Steps: steps, Do: e.do, Cleared: e.isCleared}.Run(ctx, c.Runner, call, in.Waiting)
}
