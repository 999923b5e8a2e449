package policy

import (
	"encoding/json"
	"reflect"
	"slices"
	"time"

	"architect-tool/action"
	"architect-tool/internal/home"
	"architect-tool/internal/versioned"
)

const (
	mostCards    = 20
	cardsFile    = "questions.json"
	cardsVersion = 1
)

// Card is a question that is waiting for the person in Studio.
type Card struct {
	// Subject is set on a question about one deed, and not about a site's mode.
	Subject  string          `json:"subject,omitempty"`
	Domain   string          `json:"domain"`
	Mode     Mode            `json:"mode"`
	Client   string          `json:"client"`
	Time     time.Time       `json:"time"`
	Question action.Question `json:"question"`
}

func (c Card) isAboutSite() bool { return c.Subject == "" }

func (c Card) asksFor(asked modeChoice) bool {
	return c.isAboutSite() && c.Domain == asked.Domain && c.Mode == asked.Mode
}

// askAboutSite shows a card, and returns its question for front ends that can ask too.
func (p *Policy) askAboutSite(caller action.Caller, domain string, mode Mode) *action.Question {
	question := siteQuestion(domain, mode, p.State().Modes[domain])
	p.editCards(func(cards []Card) []Card {
		if slices.ContainsFunc(cards, func(c Card) bool { return c.asksFor(modeChoice{domain, mode}) }) {
			return cards
		}
		return append(cards, Card{"", domain, mode, caller.Client, time.Now(), question})
	})
	return &question
}

func (p *Policy) isAsking(asked modeChoice) bool {
	return slices.ContainsFunc(p.Cards(), func(c Card) bool { return c.asksFor(asked) })
}

// Ask shows a card about one deed, in place of any with its subject. Its choices are the owner's actions.
func (p *Policy) Ask(caller action.Caller, subject, address string, question action.Question) {
	p.editCards(func(cards []Card) []Card {
		cards = slices.DeleteFunc(cards, func(c Card) bool { return c.Subject == subject })
		return append(cards, Card{subject, Domain(address), Unset, caller.Client, time.Now(), question})
	})
}

// Withdraw takes such a card away.
func (p *Policy) Withdraw(subject string) {
	p.withdraw(func(c Card) bool { return c.Subject == subject })
}

func (p *Policy) withdraw(isGone func(Card) bool) {
	p.editCards(func(cards []Card) []Card { return slices.DeleteFunc(cards, isGone) })
}

// Cards are the questions that are waiting.
func (p *Policy) Cards() []Card {
	p.mu.Lock()
	defer p.mu.Unlock()
	return append([]Card{}, p.asked...)
}

func (p *Policy) editCards(edit func([]Card) []Card) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.setCards(edit(slices.Clone(p.asked)))
}

// setCards keeps the latest of some cards, without those that the policy answers. The caller holds the lock.
func (p *Policy) setCards(cards []Card) {
	cards = slices.DeleteFunc(slices.Clone(cards), p.state.settles)
	cards = cards[max(0, len(cards)-mostCards):]
	if lasting := siteCards(cards); !reflect.DeepEqual(lasting, siteCards(p.asked)) {
		data, _ := json.Marshal(savedCards{cardsVersion, lasting})
		_ = home.WriteFile(p.home.Path(cardsFile), data) // They still show until a restart, and an agent asks again.
	}
	p.asked = cards
	p.events.Publish("cards", "", len(cards))
}

// settles reports whether a card has been answered, perhaps on another card.
func (s *State) settles(c Card) bool {
	mode, _ := s.modeOf(c.Domain)
	return c.isAboutSite() && (mode == Denied || mode.allows(c.Mode))
}

// siteCards are those that outlast the daemon. A question about one deed ends with the work that asked it.
func siteCards(cards []Card) (lasting []Card) {
	for _, card := range cards {
		if card.isAboutSite() {
			lasting = append(lasting, card)
		}
	}
	return lasting
}

type savedCards struct {
	Version int    `json:"version"`
	Cards   []Card `json:"cards"`
}

// restoreCards takes up the questions that the last daemon left unanswered.
func (p *Policy) restoreCards() {
	var saved savedCards
	if versioned.Read(p.home.Path(cardsFile), cardsVersion, &saved) != nil {
		return
	}
	for _, card := range slices.DeleteFunc(saved.Cards, p.state.settles) {
		card.Question = siteQuestion(card.Domain, card.Mode, p.state.Modes[card.Domain])
		p.asked = append(p.asked, card)
	}
}
