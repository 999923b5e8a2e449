package workflow

import (
	"slices"
	"time"
)

// A page may show a change at once and send it later, or by a way that no action waits for. A run must not leave before that.

// Awaited is such a write: a late post, a message on a socket, a worker's post or a beacon.
// Or it is a read that has a verdict, such as a command, or the last question about a job that a write has started.
type Awaited struct {
	Write
	After   int `json:"after_ms,omitempty" doc:"How long after the step it left."`
	Replies int `json:"replies,omitempty" doc:"How many came back on its socket."`
}

// Delay is how long after its step it left.
func (a Awaited) Delay() time.Duration { return time.Duration(a.After) * time.Millisecond }

// Against says what speaks against it in the answer to the run's, or gives "".
func (a Awaited) Against(now Write) string { return a.answerAgainst(now) }

// Allowing takes another answer for good too or, for one with no status, that nothing was sent.
func (a Awaited) Allowing(good Write) Awaited {
	a.Doubtful = a.Doubtful || good.Status == 0
	a.Flags = slices.Concat(a.Flags, Without(good.Flags, a.Flags))
	return a
}

func (s Step) awaitedWrites() []Write {
	if s.Awaits == nil {
		return nil
	}
	return []Write{s.Awaits.Write}
}

// NeedsAwaited reports whether the step is not done without such a write.
func (s Step) NeedsAwaited() bool { return s.Awaits != nil && !s.Awaits.Doubtful }
