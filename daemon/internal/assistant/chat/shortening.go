package chat

import "architect-tool/daemon/internal/assistant/model"

const (
	// leastOutcome keeps what says whether an action was done.
	leastOutcome = 300
	shortened    = "\n(The rest was left out for room. Read the page again, a part at a time, if you need it.)"
	forgotten    = "(Earlier messages were left out for room.)\n"
)

// modelContext is what a model is shown: earlier turns, the person's message at first, and then the rounds of this turn.
type modelContext struct {
	messages    []model.Message
	first       int
	isShortened bool
}

func (c *modelContext) add(message model.Message) { c.messages = append(c.messages, message) }

func (c *modelContext) isAtStart() bool { return c.first == len(c.messages)-1 }

func (c *modelContext) size() (bytes int) {
	for _, message := range c.messages {
		bytes += message.Size()
	}
	return bytes
}

// shorten takes out about a third, and reports whether there was anything to take. The person's message stays whole,
// and so does each call of this turn, which would otherwise be made again.
func (c *modelContext) shorten() bool {
	goal := c.size() * 2 / 3
	hasChanged := false
	earlier, latest := c.outcomes()
	for _, outcome := range earlier {
		hasChanged = c.size() > goal && cut(outcome, leastOutcome) || hasChanged
	}
	for c.first > 0 && c.size() > goal {
		c.forgetTurn()
		hasChanged = true
	}
	// What the model has not read yet goes last.
	for _, outcome := range latest {
		hasChanged = c.size() > goal && cut(outcome, max(len(outcome.Text)/2, leastOutcome)) || hasChanged
	}
	c.isShortened = c.isShortened || hasChanged
	return hasChanged
}

// outcomes are those of this turn's actions: the ones that the model has answered, and the ones that it has yet to see.
func (c *modelContext) outcomes() (earlier, latest []*model.Message) {
	for i := c.first + 1; i < len(c.messages); i++ {
		if c.messages[i].Role == model.Assistant {
			earlier, latest = append(earlier, latest...), nil
		} else {
			latest = append(latest, &c.messages[i])
		}
	}
	return earlier, latest
}

// forgetTurn drops the oldest message of the person's, with its reply.
func (c *modelContext) forgetTurn() {
	for isFirst := true; c.first > 0 && (isFirst || c.messages[0].Role != model.User); isFirst = false {
		c.messages, c.first = c.messages[1:], c.first-1
	}
	c.messages[0].Text = forgotten + c.messages[0].Text
}

func cut(outcome *model.Message, most int) bool {
	before := outcome.Size()
	if len(outcome.Text) > most+2*len(shortened) || len(outcome.Images) > 0 {
		outcome.Text, outcome.Images = clip(outcome.Text, most)+shortened, nil
	}
	return outcome.Size() < before
}
