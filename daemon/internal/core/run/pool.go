package run

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"architect-tool/action"
	"architect-tool/engine/launch"
)

const (
	mostInPool = 64
	// mostBreaks is how often in a row a browser may break off before a tab gives up on it.
	mostBreaks = 3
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
func checkPool(caller action.Caller, p *pace) error {
	if p.Pool == nil {
		return nil
	}
	if caller.Role != action.Owner || caller.IsLimited() {
		return action.Errorf(action.Forbidden, "Only the person can name browsers to work in.").WithHint("Leave pool out.")
	}
	p.Pool = splitAddresses(p.Pool)
	if len(p.Pool) == 0 || len(p.Pool) > mostInPool {
		return action.Errorf(action.BadRequest, "A pool has from 1 to %d browsers. Nothing was run.", mostInPool).WithHint("Give each one's CDP address.")
	}
	for i, address := range p.Pool {
		if launch.HostOf(address) == "" {
			return action.Errorf(action.BadRequest, "Address %d of the pool is not valid. Nothing was run.", i+1).WithHint("Give a port, http://host:port, or a ws:// or wss:// address.")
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
func (b *bulk) places() (all []place) {
	if len(b.Pace.Pool) == 0 {
		return []place{{session: b.job.Session}}
	}
	for i, address := range b.Pace.Pool {
		name := fmt.Sprintf("pool-%s-%d", b.ID, i+1)
		all = append(all, place{name, i + 1, action.BrowserChoice{Mode: "attach", Address: address, Pool: name}})
	}
	return all
}

// connect reports whether the lane has a browser to work in. A pool's is connected to again after it broke off.
func (l *lane) connect(ctx context.Context) bool {
	if l.number == 0 {
		return true
	}
	var err error = unsure("It broke off %d times in a row.", mostBreaks)
	if l.breaks < mostBreaks {
		l.browser, err = l.Sessions.Reach(ctx, l.choice)
	}
	if err != nil && ctx.Err() == nil {
		l.lose(err)
	} else if err != nil && l.breaks > 0 {
		l.lose(unsure("It broke off, and had not come back by the end."))
	}
	return err == nil
}

func (l *lane) lose(cause error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	name := fmt.Sprintf("Browser %d (%s) was lost: ", l.number, launch.HostOf(l.choice.Address))
	if !slices.ContainsFunc(l.tally.Lost, func(told string) bool { return strings.HasPrefix(told, name) }) {
		l.tally.Lost = append(slices.Clip(l.tally.Lost), name+action.AsError(cause).Message)
	}
}

// brokeOff reports whether an item failed because the pool's browser went, and not by its own fault.
func (l *lane) brokeOff(ctx context.Context) bool {
	return l.number > 0 && ctx.Err() == nil && !l.browser.Answers(answerWait)
}

// orphaned is what becomes of an item whose browser went. Another may take it only if nothing was sent.
func orphaned(sent bool) ItemResult {
	if sent {
		return ItemResult{Status: unknown, Code: action.OutcomeUnknown, Message: "Its browser was lost after it was sent.", Sent: true, orphaned: true}
	}
	return ItemResult{Status: pending, orphaned: true}
}

// putBack returns an item to the head of the queue. The caller holds the lock.
func (b *bulk) putBack(index int) {
	if b.queue = slices.Insert(b.queue, 0, index); b.left >= 0 {
		b.left++
	}
}

func (t Tally) whyNoFurther() *action.Error {
	if len(t.Lost) > 0 {
		return unsure("No browser of the pool is left.").WithHint("Bring one back.")
	}
	return unsure("It could not go on.")
}
