package wordpress

import (
	"context"
	"fmt"
	"strings"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/policy"
)

// deed is a change to a live post that an agent may make only on the person's word.
type deed struct {
	verb, question string
	// token stands for exactly what would be written, so that a yes covers nothing else.
	token string
}

// request is a deed that the person has been asked about. It does not outlast the daemon.
type request struct {
	deed
	post                  int
	site                  string
	isApproved, isRefused bool
}

// needsApproval asks on a card. The refusal carries no question, since the answer must not come through the agent's app.
func (m *migration) needsApproval(d deed) error {
	if m.call.Caller.Role == action.Owner {
		return nil
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	asked := m.requests[m.key()]
	switch {
	case asked == nil || asked.token != d.token:
		m.requests[m.key()] = &request{deed: d, post: m.id, site: m.home}
	case asked.isApproved:
		return nil
	case asked.isRefused:
		return action.Errorf(action.Forbidden, "The person said no. Nothing was changed.").WithHint("Do not ask again. They can do it themselves.")
	}
	choice := func(label string, refuses bool) action.Choice {
		return action.Choice{Label: label, Action: "migrate_approve", Params: object{"post": m.id, "site": m.home, "request": d.token, "refuse": refuses}, Refuses: refuses}
	}
	m.Policy.Ask(m.call.Caller, m.key(), m.base, action.Question{Text: d.question, Choices: []action.Choice{choice(d.verb, false), choice("Don't allow", true)}})
	return action.Errorf(action.ConfirmationRequired, "This changes the live post, so it needs the person's own approval. Nothing was changed.").
		WithHint("You cannot give it for them. They approve on the card in Studio, or with `architect-tool migrate approve --post %d`. Then repeat this.", m.id)
}

func (m *migration) spendApproval() {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.requests, m.key())
	m.Policy.Withdraw(m.key())
}

type verdict struct {
	Post    int    `json:"post" alias:"post_id" is:"positional"`
	Site    string `json:"site,omitempty" doc:"Needed only if that id is waiting on several sites."`
	Refuse  bool   `json:"refuse,omitempty" doc:"Say no."`
	Request string `json:"request,omitempty" doc:"Set by Studio's card, so that an old card answers no newer request."`
}

func (v verdict) answers(r *request) bool {
	bare := func(address string) string {
		return strings.Trim(strings.TrimPrefix(strings.TrimPrefix(outside(address), "https:"), "http:"), "/")
	}
	isThere := v.Site == "" || bare(v.Site) == bare(r.site) || v.Site == policy.Domain(r.site)
	return r.post == v.Post && isThere && (v.Request == "" || v.Request == r.token)
}

func (w *WordPress) approve(_ context.Context, call *action.Call, in verdict) (*action.Done, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	var keys []string
	for key, asked := range w.requests {
		if in.answers(asked) {
			keys = append(keys, key)
		}
	}
	if len(keys) == 0 {
		return nil, action.Errorf(action.NotFound, "No such request about post %d is waiting.", in.Post).WithHint("The agent asks first. You can also use migrate publish or migrate rollback yourself.")
	} else if len(keys) > 1 {
		return nil, action.Errorf(action.Ambiguous, "Requests about a post %d are waiting on %d sites.", in.Post, len(keys)).WithHint("Give the site's address as site.")
	}
	asked := w.requests[keys[0]]
	asked.isApproved, asked.isRefused = !in.Refuse, in.Refuse
	call.URL, call.Target = asked.site, fmt.Sprintf("post %d", in.Post)
	w.Policy.Withdraw(keys[0])
	if in.Refuse {
		return &action.Done{Message: "Refused: " + asked.question}, nil
	}
	return &action.Done{Message: "Approved, once: " + asked.question + "\nIt happens when the agent repeats its call."}, nil
}
