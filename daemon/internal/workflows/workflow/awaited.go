package workflow

import (
	"net/http"
	"slices"
	"strings"
	"time"

	"architect-tool/engine"
)

// A page may show a change at once and send it later, or by a way that no action waits for. A run must not leave before that.

// Awaited is such a write: a late post, a message on a socket, a worker's post or a beacon.
// Or it is a read that has a verdict, such as a command, or the last question about a job that a write has started.
type Awaited struct {
	Write
	After   int     `json:"after_ms,omitempty" doc:"How long after the step it left."`
	Replies int     `json:"replies,omitempty" doc:"How many came back on its socket."`
	Others  []Write `json:"others,omitempty" doc:"Other answers that are known to be good."`
}

// Delay is how long after its step it left.
func (a Awaited) Delay() time.Duration { return time.Duration(a.After) * time.Millisecond }

// Against says what speaks against it in the answer to the run's, or gives "".
func (a Awaited) Against(now Write) string {
	unlike := Write.answeredOtherwise
	// These may be about something else too, so only their verdicts count.
	if a.Method == engine.OnSocket || a.Method == http.MethodGet {
		unlike = Write.answerAgainst
	}
	// With none that was shown, a plain no is all that can be known.
	isNo := func(flag string) bool {
		return strings.HasPrefix(flag, engine.InnerVerdict) && strings.HasSuffix(flag, "=false")
	}
	if at := slices.IndexFunc(now.Flags, isNo); a.Method == "" && at >= 0 {
		return answerHas(plainFlag(now.Flags[at]))
	} else if slices.ContainsFunc(a.Others, func(good Write) bool { return unlike(good, now) == "" }) {
		return ""
	}
	return unlike(a.Write, now)
}

// Learn takes another answer for good too or, for one with no status, that nothing was sent. It is safe on nil.
func (a *Awaited) Learn(good Write) {
	if a != nil && good.Status == 0 {
		a.Doubtful = true
	} else if a != nil {
		a.Others = slices.Insert(a.Others[:min(len(a.Others), mostOutcomes-1)], 0, good)
	}
}

func (s Step) awaitedWrites() []Write {
	if s.Awaits == nil {
		return nil
	}
	return []Write{s.Awaits.Write}
}

// NeedsAwaited reports whether the step is not done without such a write.
func (s Step) NeedsAwaited() bool { return s.Awaits != nil && !s.Awaits.Doubtful }
