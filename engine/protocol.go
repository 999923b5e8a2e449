package engine

import (
	"context"
	"errors"
	"time"

	protocol "github.com/chromedp/cdproto/cdp"

	"architect-tool/engine/cdp"
)

func send[P, R any](session cdp.Session, command protocol.Command[P, R], params P) *cdp.Pending {
	return session.Send(command.Method, params)
}

// call runs a command on a tab. Unlike [cdp.Call] it gives up when a dialog opens or the tab ends,
// since then no answer will come.
func call[P, R any](ctx context.Context, t *Tab, session cdp.Session, command protocol.Command[P, R], params P) (R, error) {
	var result R
	if err := ctx.Err(); err != nil {
		return result, err
	}
	err := t.await(ctx, send(session, command, params), &result)
	return result, err
}

func (t *Tab) await(ctx context.Context, pending *cdp.Pending, result any) error {
	for {
		changed, obstacle := t.watch()
		if obstacle != nil {
			return obstacle
		}
		select {
		case <-changed:
			continue
		case <-pending.Done():
		case <-ctx.Done():
		}
		err := pending.Wait(ctx, result)
		if errors.Is(err, cdp.ErrClosed) {
			return errLost()
		}
		if _, obstacle = t.watch(); err != nil && obstacle != nil {
			return obstacle
		}
		return err
	}
}

func isRefusal(err error) bool {
	_, refused := errors.AsType[*cdp.Error](err)
	return refused
}

func pause(ctx context.Context, length time.Duration) error {
	timer := time.NewTimer(length)
	defer timer.Stop()
	select {
	case <-timer.C:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// within is a time limit that also leaves a part of ctx's time for reporting.
func within(ctx context.Context, most time.Duration) time.Time {
	if deadline, ok := ctx.Deadline(); ok {
		left := time.Until(deadline)
		most = min(most, left-min(left/4, time.Second))
	}
	return time.Now().Add(most)
}
