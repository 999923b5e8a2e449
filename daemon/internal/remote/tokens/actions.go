package tokens

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"architect-tool/action"
	"architect-tool/internal/tokenstore"
)

const longestLabel = 80

// Spec declares one of the person's `tokens` commands.
func Spec(command, summary string) action.Spec {
	return action.Spec{Name: "tokens_" + command, Command: "tokens " + command, Group: "tokens", Effect: action.OwnerOnly, WhileStopped: true, Summary: summary}
}

// Actions issue, list and revoke tokens.
func (t *Tokens) Actions() []action.Action {
	issue, list := Spec("issue", "Make a token for an agent elsewhere. It is shown this once."), Spec("list", "The issued tokens, and their limits.")
	issue.Verbatim, list.Quiet = true, true
	return []action.Action{
		action.New(issue, t.issue), action.New(list, t.list),
		action.New(Spec("revoke", "End a token, with its connections and its runs."), t.revoke),
	}
}

type issueInput struct {
	Label string `json:"label" doc:"Whose it is." alias:"name" is:"positional"`
	Limits
	Browser bool `json:"allow_browser,omitempty" doc:"Let an extension elsewhere pair with it, and bring its browser." alias:"pair,extension"`
}

type issued struct {
	Token string `json:"token"`
	tokenstore.Terms
}

func (i *issued) Text() string { return i.Token }

func (t *Tokens) issue(ctx context.Context, call *action.Call, in issueInput) (*issued, error) {
	terms := newTerms(strings.TrimSpace(in.Label))
	if terms.Label == "" || len(terms.Label) > longestLabel || strings.ContainsFunc(terms.Label, unicode.IsControl) {
		return nil, action.Errorf(action.BadRequest, "A label is one line of 1 to %d bytes.", longestLabel).WithHint("Say whose token it is, such as laptop.")
	}
	call.Target, terms.Browser = terms.Label, in.Browser
	if err := in.Apply(&terms); err != nil {
		return nil, err
	}
	secret := newSecret(action.TokenPrefix)
	err := t.change(ctx, func(ctx context.Context, s tokenstore.Store) error {
		return s.Add(ctx, tokenstore.Token{Terms: terms, Hash: hashOf(secret)})
	})
	if errors.Is(err, tokenstore.ErrTaken) {
		err = action.Errorf(action.BadRequest, "There is a token labelled %q already.", terms.Label).WithHint("Choose another label, or revoke that one first.")
	}
	if err != nil {
		return nil, err
	}
	return &issued{secret, terms}, nil
}

type listed struct {
	tokenstore.Terms
	Expired bool `json:"expired,omitempty"`
}

type listing struct {
	Tokens []listed `json:"tokens" doc:"Oldest first."`
}

func (l *listing) Text() string {
	lines := make([]string, len(l.Tokens))
	for i, token := range l.Tokens {
		lines[i] = fmt.Sprintf("%s  %s  %s", token.ID, token.Label, strings.Join(token.facts(), ", "))
	}
	return cmp.Or(strings.Join(lines, "\n"), "There are no tokens.")
}

func (l listed) facts() []string {
	facts := []string{"issued " + l.Created.Local().Format(time.DateOnly)}
	add := func(applies bool, fact string) {
		if applies {
			facts = append(facts, fact)
		}
	}
	add(l.Expired, "expired")
	add(!l.Expired && !l.Expires.IsZero(), "until "+l.Expires.Local().Format(time.DateTime))
	add(l.ReadOnly, "read-only")
	add(len(l.Sites) > 0, "only on "+strings.Join(l.Sites, " "))
	add(l.Browser, "may bring a browser")
	add(l.Audience != "", "by OAuth for "+l.Audience)
	return facts
}

func (t *Tokens) list(ctx context.Context, _ *action.Call, _ action.None) (*listing, error) {
	all, err := use(ctx, t, func(ctx context.Context, s tokenstore.Store) ([]tokenstore.Token, error) { return s.List(ctx) })
	if err != nil {
		return nil, err
	}
	result := &listing{Tokens: []listed{}}
	for _, token := range all {
		result.Tokens = append(result.Tokens, listed{token.Terms, isPast(token.Expires)})
	}
	slices.SortFunc(result.Tokens, func(a, b listed) int { return cmp.Or(a.Created.Compare(b.Created), cmp.Compare(a.Label, b.Label)) })
	return result, nil
}

type revokeInput struct {
	ID string `json:"id" doc:"Its id or its label." alias:"label,name" is:"positional"`
}

func (t *Tokens) revoke(ctx context.Context, call *action.Call, in revokeInput) (*action.Done, error) {
	given := strings.TrimSpace(in.ID)
	token, err := t.find(ctx, tokenstore.ID, given)
	if errors.Is(err, tokenstore.ErrNotFound) {
		token, err = t.find(ctx, tokenstore.Label, given)
	}
	// Who finds a token lying about has neither of those.
	if errors.Is(err, tokenstore.ErrNotFound) {
		token, err = t.find(ctx, tokenstore.Hash, hashOf(given))
	}
	if err == nil {
		call.Target, err = token.Label, t.Revoke(ctx, token.ID)
	}
	if errors.Is(err, tokenstore.ErrNotFound) {
		err = action.Errorf(action.NotFound, "No token has that id or label.").WithHint("`architect-tool tokens list` shows them.")
	}
	if err != nil {
		return nil, err
	}
	return &action.Done{Message: fmt.Sprintf("Revoked %q.", token.Label)}, nil
}
