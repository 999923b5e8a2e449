package action

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
)

func TestInputOutlastsAHangUpButNotAStop(t *testing.T) {
	stop := Errorf(Stopped, "Stopped.")
	for cause, want := range map[error]error{context.Canceled: nil, stop: stop} {
		synctest.Test(t, func(t *testing.T) {
			caller, end := context.WithCancelCause(t.Context())
			ctx, release := outlastHangUp(caller)
			defer release()
			end(cause)
			synctest.Wait()
			if got := context.Cause(ctx); !errors.Is(got, want) {
				t.Errorf("after %v the call's context has %v, want %v", cause, got, want)
			}
		})
	}
}
