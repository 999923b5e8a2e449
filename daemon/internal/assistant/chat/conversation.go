package chat

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/assistant/model"
)

// The kinds of part.
const (
	kindUser       = "user"
	kindThought    = "thought"
	kindText       = "text"
	kindAction     = "action"
	kindPermission = "permission"
	kindNote       = "note"
	kindEnd        = "end"
)

// The states of a part. The last four are also the ways in which a turn ends.
const (
	waiting  = "waiting"
	running  = "running"
	allowed  = "allowed"
	refused  = "refused"
	skipped  = "skipped"
	unknown  = "unknown"
	done     = "done"
	failed   = "failed"
	timedOut = "timed_out"
	stopped  = "stopped"
)

// mostHistory is how much of a conversation a cold agent is given, and mostThought how much of each turn's last thought, in bytes.
const mostHistory, mostThought = 40_000, 4000

// Part is one thing that was said or done.
type Part struct {
	Index int    `json:"index"`
	Kind  string `json:"kind" enum:"user,thought,text,action,permission,note,end"`
	Text  string `json:"text,omitempty" doc:"For an action or an end, why it failed, or what is still going on."`
	// Status belongs to actions, permissions and ends.
	Status     string      `json:"status,omitempty" enum:"waiting,running,allowed,refused,skipped,unknown,done,failed,timed_out,stopped"`
	Mode       string      `json:"mode,omitempty" enum:"plan,build"`
	Harness    string      `json:"harness,omitempty"`
	Action     string      `json:"action,omitempty"`
	Target     string      `json:"target,omitempty" doc:"What it acted on, as the action log names it."`
	Tab        string      `json:"tab,omitempty"`
	URL        string      `json:"url,omitempty"`
	Title      string      `json:"title,omitempty"`
	Detail     string      `json:"detail,omitempty" doc:"What exactly a permission is for. It is not stored."`
	Choices    []Choice    `json:"choices,omitempty"`
	Code       action.Code `json:"code,omitempty" doc:"That of its failure."`
	NeedsBuild bool        `json:"needs_build,omitempty" doc:"It was refused only because the mode is plan."`
	Missing    []string    `json:"missing,omitempty" doc:"The required fields that a form still lacks."`
	Blocked    string      `json:"blocked,omitempty" doc:"A site that it led to, and that is not allowed."`
	// Revision is the conversation's when this last changed.
	Revision int `json:"revision"`
}

// Choice is one answer on a card.
type Choice struct {
	ID      string `json:"id"`
	Label   string `json:"label"`
	Refuses bool   `json:"refuses,omitempty"`
}

// Heading is what the list of conversations shows.
type Heading struct {
	ID      string    `json:"conversation"`
	Title   string    `json:"title"`
	Harness string    `json:"harness"`
	Updated time.Time `json:"updated"`
}

// link is the agent's own record of a conversation.
type link struct {
	Harness string `json:"harness,omitempty"`
	Session string `json:"session,omitempty"`
	// Turn is the last one that it was told of.
	Turn int `json:"turn,omitempty"`
}

type conversation struct {
	Heading
	Link     link `json:"link"`
	Turns    int  `json:"turns"`
	Revision int  `json:"revision"`
	// ToolUser is the last harness that was seen to call a tool.
	ToolUser string `json:"tool_user,omitempty"`

	parts   []*Part
	saved   int
	deleted bool
}

func (c *conversation) touch(part *Part) {
	c.Revision++
	part.Revision, c.Updated = c.Revision, time.Now()
}

func (c *conversation) add(part Part) *Part {
	part.Index = len(c.parts)
	c.parts = append(c.parts, &part)
	c.touch(&part)
	return &part
}

// since copies the parts that changed after a revision.
func (c *conversation) since(revision int) []Part {
	changed := []Part{}
	for _, part := range c.parts {
		if part.Revision > revision {
			changed = append(changed, *part)
		}
	}
	return changed
}

// end closes a turn, and with it whatever was still open.
func (c *conversation) end(ending Part) {
	for _, part := range c.parts {
		switch part.Status {
		case waiting:
			part.Status, part.Detail = skipped, ""
		case running:
			part.Status, part.Text = unknown, "The turn ended while this was under way, so it may or may not have been done."
		default:
			continue
		}
		c.touch(part)
	}
	ending.Kind = kindEnd
	c.add(ending)
}

// isUnanswered reports whether nothing but thoughts and notes has followed the person's last message.
func (c *conversation) isUnanswered() bool {
	last := len(c.parts) - 1
	for c.parts[last].Kind == kindThought || c.parts[last].Kind == kindNote {
		last--
	}
	return c.parts[last].Kind == kindUser
}

// history is the latest turns, for an agent that has not seen them.
func (c *conversation) history() (messages []model.Message) {
	for _, part := range c.parts {
		if part.Kind == kindUser {
			messages = append(messages, model.Message{Role: model.User, Text: part.Text}, model.Message{Role: model.Assistant})
		} else if part.Kind == kindThought && messages != nil {
			messages[len(messages)-1].Thought = clip(part.Text, mostThought)
		} else if line := part.retold(); line != "" && messages != nil {
			reply := &messages[len(messages)-1]
			reply.Text = strings.TrimSpace(reply.Text + "\n" + line)
		}
	}
	room := mostHistory
	for i := range slices.Backward(messages) {
		messages[i].Text = clip(messages[i].Text, mostHistory/3)
		if room -= len(messages[i].Text); room < 0 {
			return messages[i+2-i%2:] // It starts with a message of the person's.
		}
	}
	return messages
}

func (p *Part) retold() string {
	switch {
	case p.Kind == kindText:
		return defused(p.Text)
	case p.Kind == kindAction:
		line := fmt.Sprintf("%s %.100s %s %.300s: %s %.200s", p.Action, defused(p.Target), p.Tab, p.URL, p.Status, defused(p.Text))
		return "(" + strings.Join(strings.Fields(line), " ") + ")"
	case p.Kind == kindEnd && p.Status != done:
		return "(This turn ended early: " + p.Status + ".)"
	}
	return ""
}

func clip(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}
