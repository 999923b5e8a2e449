package learn

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/policy"
	"architect-tool/daemon/internal/workflows/match"
)

type cacheQuery struct {
	Host  string `json:"host,omitempty" doc:"Only this host's." alias:"domain,site,url" is:"positional"`
	Limit int    `json:"limit,omitempty" doc:"50 by default."`
}

type cache struct {
	Entries []Intent `json:"entries" doc:"Latest first."`
	Total   int      `json:"total"`
}

func (c *cache) Text() string {
	lines := make([]string, len(c.Entries))
	for i, e := range c.Entries {
		if lines[i] = fmt.Sprintf("%s %s %q: %s, hits %d, failures %d", e.Host, e.Action, e.Intent, e.Element, e.Hits, e.Failures); e.Disabled {
			lines[i] += ", disabled"
		}
	}
	if c.Total > len(lines) {
		lines = append(lines, fmt.Sprintf("… and %d more; give host or limit.", c.Total-len(lines)))
	}
	return cmp.Or(strings.Join(lines, "\n"), "No intent is remembered. Give click or type an intent with a selector.")
}

func (l *Learner) listIntents(_ context.Context, call *action.Call, in cacheQuery) (_ *cache, err error) {
	if in.Host != "" {
		if in.Host, err = policy.ParseDomain(in.Host); err != nil {
			return nil, err
		}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	entries := []Intent{}
	for _, known := range l.intents {
		if (in.Host == "" || known.Host == in.Host) && action.Covers(call.Caller.Sites, known.Host) {
			entries = append(entries, known.Intent)
		}
	}
	slices.SortFunc(entries, func(a, b Intent) int { return b.Used.Compare(a.Used) })
	return &cache{entries[:min(len(entries), cmp.Or(max(in.Limit, 0), 50))], len(entries)}, nil
}

type forgetting struct {
	Host   string `json:"host" alias:"domain,site,url" is:"positional"`
	Intent string `json:"intent" is:"positional"`
}

func (l *Learner) forgetIntent(_ context.Context, call *action.Call, in forgetting) (*action.Done, error) {
	host, err := policy.ParseDomain(in.Host)
	if err != nil {
		return nil, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	before := len(l.intents)
	for key, known := range l.intents {
		if known.Host == host && action.Covers(call.Caller.Sites, host) && match.Fold(known.Intent.Intent) == match.Fold(in.Intent) {
			l.drop(key)
		}
	}
	if len(l.intents) == before {
		return nil, action.Errorf(action.NotFound, "That intent is not remembered on %s.", host).WithHint("get_selector_cache lists them.")
	}
	return &action.Done{Message: "Forgotten."}, nil
}
