package sites

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/session"
	"architect-tool/engine"
	"architect-tool/internal/sitedata"
)

// record is how an adapter has fared on its own site since the daemon started.
type record struct {
	ID          string    `json:"id"`
	Status      string    `json:"status" enum:"untried,working,failing"`
	Successes   int       `json:"successes"`
	Failures    int       `json:"failures"`
	LastUsed    time.Time `json:"last_used,omitzero"`
	LastFailure string    `json:"last_failure,omitempty"`
	Here        bool      `json:"here,omitempty" doc:"It is for the current page, and has just been tried on it."`
	CheckedLive string    `json:"checked_live"`
}

type outcomes struct {
	mu      sync.Mutex
	records map[string]record
}

// note counts a use. A wall, a lost tab or another site's page says nothing about the adapter.
func (o *outcomes) note(d *sitedata.Definition, address string, err error) {
	if !d.Covers(address) || err != nil && codeOf(err) != action.NotFound && codeOf(err) != action.BadRequest {
		return
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	r := o.records[d.ID]
	if r.LastUsed = time.Now(); err == nil {
		r.Status, r.Successes = "working", r.Successes+1
	} else {
		r.Status, r.Failures, r.LastFailure = "failing", r.Failures+1, reasonOf(err)
	}
	if o.records == nil {
		o.records = map[string]record{}
	}
	o.records[d.ID] = r
}

func (o *outcomes) of(d *sitedata.Definition) record {
	o.mu.Lock()
	defer o.mu.Unlock()
	r := o.records[d.ID]
	r.ID, r.Status, r.CheckedLive = d.ID, cmp.Or(r.Status, "untried"), d.CheckedLive
	return r
}

type healthInput struct {
	Adapter string `json:"adapter,omitempty" doc:"Only this one." alias:"id,name" is:"positional"`
}

type health struct {
	Adapters []record `json:"adapters"`
	Problems []string `json:"problems,omitempty" doc:"The files that were skipped, and why."`
}

func (h *health) Text() string {
	var text, untried []string
	for _, r := range h.Adapters {
		line := fmt.Sprintf("%s: %s (%d matched, %d failed)", r.ID, r.Status, r.Successes, r.Failures)
		if r.Here {
			line += ", tried on this page"
		}
		switch r.Status {
		case "untried":
			untried = append(untried, r.ID)
		case "failing":
			text = append(text, line+". "+r.LastFailure)
		default:
			text = append(text, line)
		}
	}
	if untried != nil {
		text = append(text, "Not tried since the daemon started: "+compact(untried))
	}
	for _, problem := range h.Problems {
		text = append(text, "Skipped: "+problem)
	}
	return lines(text)
}

func (s *Sites) health(ctx context.Context, call *action.Call, in healthInput) (*health, error) {
	catalogue := s.Library.Now()
	all := catalogue.Those(hasAdapter)
	if in.Adapter != "" {
		d, err := sitedata.Named(all, "adapter", in.Adapter)
		if err != nil {
			return nil, err
		}
		all = []*sitedata.Definition{d}
	}
	result, here := &health{Problems: catalogue.Problems}, s.adaptersAt(session.Of(call).Address())
	for _, d := range all {
		before := s.outcomes.of(d)
		if slices.Contains(here, d) {
			err := s.Browse.Look(ctx, call, "", func(ctx context.Context, page *engine.Page) error {
				_, err := s.adapt(ctx, page, d, 1, 0)
				return err
			})
			if s.outcomes.of(d) == before && err != nil {
				call.Note("%s could not be tried here: %s", d.ID, reasonOf(err))
			}
		}
		now := s.outcomes.of(d)
		now.Here = now != before
		result.Adapters = append(result.Adapters, now)
	}
	return result, nil
}
