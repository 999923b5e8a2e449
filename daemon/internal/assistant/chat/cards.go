package chat

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/policy"
)

// allBrowser is the answer that also approves the browser actions to come.
const allBrowser = "all_browser"

// card is a question that waits for the person.
type card struct {
	part *Part
	// site is the policy's question, if it is one.
	site *action.Question
	// isBrowser marks an agent's request to use one of the actions.
	isBrowser bool
	// isTaken is set while an answer is being recorded.
	isTaken  bool
	answered chan struct{}
}

func (c *card) isOpen() bool { return c.part.Status == waiting }

// isAsking reports whether a card is open. The caller holds the lock.
func (t *turn) isAsking() bool { return slices.ContainsFunc(t.cards, (*card).isOpen) }

// answer closes a card. The caller holds the lock.
func (t *turn) answer(c *card, status string) {
	if c.isOpen() {
		c.part.Status, c.part.Detail = status, ""
		t.talk.touch(c.part)
		close(c.answered)
	}
}

// ask shows a card, or joins the open one for the same site, and returns its state once it is
// answered or ctx has ended.
func (t *turn) ask(ctx context.Context, asked card, part Part) (status string) {
	var shown *card
	t.change(func() {
		isSame := func(c *card) bool { return c.site != nil && c.isOpen() && c.part.Text == part.Text }
		if i := slices.IndexFunc(t.cards, isSame); i >= 0 {
			shown = t.cards[i]
			return
		}
		part.Kind, part.Status = kindPermission, waiting
		asked.part, asked.answered = t.talk.add(part), make(chan struct{})
		shown, t.cards = &asked, append(t.cards, &asked)
	})
	if shown == nil {
		return skipped
	}
	select {
	case <-shown.answered:
	case <-ctx.Done():
	case <-t.ctx.Done():
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	return shown.part.Status
}

// askSite puts the policy's question to the person. It returns nil if the call may be repeated.
func (t *turn) askSite(ctx context.Context, question action.Question) error {
	part := Part{Text: strings.Replace(question.Text, "your AI app", "the assistant and your AI apps", 1)}
	for i, choice := range question.Choices {
		part.Choices = append(part.Choices, Choice{strconv.Itoa(i), choice.Label, choice.Refuses})
	}
	switch status := t.ask(ctx, card{site: &question}, part); {
	case status == refused:
		return action.Errorf(action.Forbidden, "The person said no.").WithHint("Do not ask again. The site can still be read.")
	case status != allowed || ctx.Err() != nil:
		return action.Errorf(action.ConfirmationRequired, "The person has not answered yet, so this was not done.").WithHint("Repeat the call to go on waiting.")
	}
	return nil
}

// dropCardsAnsweredElsewhere follows the policy, whose questions are also cards in Studio.
func (t *turn) dropCardsAnsweredElsewhere() {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, c := range t.cards {
		if c.site == nil || c.isTaken || !c.isOpen() || slices.ContainsFunc(t.Policy.Cards(), func(p policy.Card) bool { return p.Question.Text == c.site.Text }) {
			continue
		}
		yes := c.site.Choices[0].Params
		status, mode := refused, t.Policy.ModeOf(fmt.Sprint(yes["domain"]))
		if mode == yes["mode"] || mode == policy.Scripts {
			status = allowed
		}
		t.answer(c, status)
	}
}

type answerInput struct {
	named
	Part   int    `json:"part" doc:"The card's index." is:"positional"`
	Choice string `json:"choice" doc:"The id of one of its choices." is:"positional"`
}

// take claims an open card for an answer.
func (a *Assistant) take(in answerInput) (*turn, *card, int, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if t := a.live(); t != nil && t.talk.ID == in.ID {
		for _, c := range t.cards {
			if c.part.Index != in.Part || !c.isOpen() || c.isTaken {
				continue
			}
			chosen := slices.IndexFunc(c.part.Choices, func(choice Choice) bool { return choice.ID == in.Choice })
			if c.isTaken = chosen >= 0; !c.isTaken {
				return nil, nil, 0, action.Errorf(action.BadRequest, "The card has no choice %.40q.", in.Choice).WithHint("get_chat lists its choices.")
			}
			return t, c, chosen, nil
		}
	}
	return nil, nil, 0, action.Errorf(action.NotFound, "That question is no longer open.").WithHint("Nothing was changed.")
}

func (a *Assistant) answerCard(ctx context.Context, owner *action.Call, in answerInput) (*action.Done, error) {
	t, c, chosen, err := a.take(in)
	if err != nil {
		return nil, err
	}
	if c.site != nil {
		choice := c.site.Choices[chosen]
		err = a.Dispatcher.Execute(ctx, owner.Caller, action.Request{Action: choice.Action, Params: choice.Params}).Err()
	} else if in.Choice == allBrowser {
		err = a.Store.Put(optionsKey, options{ApproveBrowser: true})
	}
	t.change(func() {
		if c.isTaken = false; err != nil {
			return
		}
		if c.part.Choices[chosen].Refuses {
			t.answer(c, refused)
		}
		for _, other := range t.cards {
			if other == c || other.isBrowser && in.Choice == allBrowser {
				t.answer(other, allowed)
			}
		}
	})
	if err != nil {
		return nil, err
	}
	return &action.Done{Message: "Answered."}, nil
}
