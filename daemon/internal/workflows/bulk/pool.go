package bulk

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/run"
	"architect-tool/engine/launch"
)

const (
	maxPoolSize = 64
	// maxDisconnects is how often in a row a browser may break off before a tab gives up on it.
	maxDisconnects = 3
	// answerWait is how long a browser has, after a failure, to show that it is still there.
	answerWait = 10 * time.Second
)

// place is a browser in which a run works, and the session that has its tabs there.
type place struct {
	session string
	// number counts the browsers of a pool from 1. It is 0 for the caller's own, which has no choice.
	number int
	choice action.BrowserChoice
}

// checkPool tidies the addresses. No error repeats one, since it may hold a key.
func checkPool(caller action.Caller, p *options) error {
	if p.Pool == nil {
		return nil
	}
	if caller.Role != action.Owner || caller.IsLimited() {
		return action.Errorf(action.Forbidden, "Only the person can name browsers to work in.").WithHint("Leave pool out.")
	}
	p.Pool = splitAddresses(p.Pool)
	if len(p.Pool) == 0 || len(p.Pool) > maxPoolSize {
		return action.Errorf(action.BadRequest, "A pool has from 1 to %d browsers. Nothing was run.", maxPoolSize).
			WithHint("Give each one's CDP address.")
	}
	for i, address := range p.Pool {
		if launch.HostOf(address) == "" {
			return action.Errorf(action.BadRequest, "Address %d of the pool is not valid. Nothing was run.", i+1).
				WithHint("Give a port, http://host:port, or a ws:// or wss:// address.")
		}
	}
	return nil
}

// splitAddresses takes lists apart at spaces and commas, but leaves a comma that is in a query.
func splitAddresses(given []string) (addresses []string) {
	for _, list := range strings.Fields(strings.Join(given, " ")) {
		inQuery := false
		for part := range strings.SplitSeq(list, ",") {
			if part == "" {
				continue
			}
			if inQuery && !strings.Contains(part, "://") {
				addresses[len(addresses)-1] += "," + part
				continue
			}
			addresses, inQuery = append(addresses, part), strings.Contains(part, "?")
		}
	}
	return addresses
}

// places has one for each browser of the pool, since a session is bound to one browser.
func (b *batch) places() (all []place) {
	if len(b.Options.Pool) == 0 {
		return []place{{session: b.session}}
	}
	for i, address := range b.Options.Pool {
		name := fmt.Sprintf("pool-%s-%d", b.ID, i+1)
		all = append(all, place{name, i + 1, action.BrowserChoice{Mode: "attach", Address: address, Pool: name}})
	}
	return all
}

// connect reports whether the worker has a browser to work in. A pool's is connected to again after it broke off.
func (w *worker) connect(ctx context.Context) bool {
	if w.place.number == 0 {
		return true
	}
	var err error = halted("It broke off %d times in a row.", maxDisconnects)
	if w.disconnects < maxDisconnects {
		w.browser, err = w.Sessions.Reach(ctx, w.place.choice)
	}
	if err != nil && ctx.Err() == nil {
		w.lose(err)
	} else if err != nil && w.disconnects > 0 {
		w.lose(halted("It broke off, and had not come back by the end."))
	}
	return err == nil
}

func (w *worker) lose(cause error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	name := fmt.Sprintf("Browser %d (%s) was lost: ", w.place.number, launch.HostOf(w.place.choice.Address))
	if !slices.ContainsFunc(w.tally.Lost, func(told string) bool { return strings.HasPrefix(told, name) }) {
		w.tally.Lost = append(slices.Clip(w.tally.Lost), name+action.AsError(cause).Message)
	}
}

// hasLostBrowser reports whether an item failed because the pool's browser went, and not by its own fault.
func (w *worker) hasLostBrowser(ctx context.Context) bool {
	return w.place.number > 0 && ctx.Err() == nil && !w.browser.Answers(answerWait)
}

// withoutBrowser is what becomes of an item whose browser went. Another may take it only if nothing was sent.
func withoutBrowser(sent bool) run.ItemResult {
	if sent {
		return run.ItemResult{Status: unknown, Code: action.OutcomeUnknown, Message: "Its browser was lost after it was sent.", Sent: true}
	}
	return run.ItemResult{Status: pending}
}
