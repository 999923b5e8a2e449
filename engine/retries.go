package engine

import (
	"runtime"
	"time"
)

// When a connection that it has used before closes with no answer, the browser sends the request again by itself, whatever
// its method. No setting stops that, and no event tells of it. But the first sending is announced as it happens, and the
// answer says when the last one began: if that is after we heard of the first, there were two.

// mostEarlyDepartures bounds those that are kept for a request which has not been announced yet, and may never be.
const mostEarlyDepartures = 64

// timing is in the browser's clock: Start in seconds, and Sent in milliseconds after it.
type timing struct {
	Start float64 `json:"requestTime"`
	Sent  float64 `json:"sendStart"`
}

// clock is one moment in seconds, by the browser's own count and since 1970.
type clock struct {
	Ticks float64 `json:"timestamp"`
	Wall  float64 `json:"wallTime"`
}

type departure struct {
	ID string `json:"requestId"`
}

// onDeparture notes when a request was first known to have left. This and the request's own event come in either order.
func (s source) onDeparture(e departure) {
	if request := s.request(e.ID); request.id == "" {
		if s.departed == nil || len(s.departed) >= mostEarlyDepartures {
			s.departed = map[string]time.Time{}
		}
		s.departed[e.ID] = time.Now()
	} else if request.departed.IsZero() {
		request.departed = time.Now()
	}
}

// syncClock learns when the browser's clock was at zero. Each reading is a little late, so the earliest is the best.
func (b *Browser) syncClock(read clock) {
	age := max(0, time.Since(time.Unix(0, 0).Add(seconds(read.Wall))))
	if zero := time.Now().Add(-age - seconds(read.Ticks)); b.clockZero.IsZero() || zero.Before(b.clockZero) {
		b.clockZero = zero
	}
}

func seconds(count float64) time.Duration { return time.Duration(count * float64(time.Second)) }

// noteRetry marks a write whose answer is that to a second sending.
func (b *Browser) noteRetry(r *Request, answer *response) {
	lastSent := b.clockZero.Add(seconds(answer.Timing.Start + answer.Timing.Sent/1000))
	r.SentTwice = r.IsPosted() && !r.departed.IsZero() && lastSent.Sub(r.departed) > clockGrain() && !isHandshake(answer)
}

// isHandshake reports whether the site signs each connection in, as with NTLM, and so refused the first sending.
func isHandshake(answer *response) bool {
	return Header(answer.Headers, "Persistent-Auth") != "" || Header(answer.Headers, "WWW-Authenticate") != ""
}

// clockGrain is how far two programs on one machine may differ on the time.
func clockGrain() time.Duration {
	if runtime.GOOS == "windows" {
		return 20 * time.Millisecond
	}
	return 2 * time.Millisecond
}
