package gateway

import (
	"context"
	"crypto/sha256"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/time/rate"
)

const (
	// A peer may fail mostFailures times at once, and then once in each failureEvery.
	mostFailures, failureEvery = 20, 3 * time.Second
	// Past that, its tokens are looked up at this pace. Behind a tunnel all peers may look alike, so
	// shutting one out altogether would let any stranger shut out the person.
	slowTries = 5
	slowWait  = time.Second
)

// failures limits the attempts that fail, for each peer, and how many of them reach the journal.
type failures struct {
	mu    sync.Mutex
	peers *lru.Cache[string, *record]
	// good are the hashes of tokens that have held, or were given out here, and whether they still
	// did when last seen. Those are never slowed.
	good *lru.Cache[[sha256.Size]byte, bool]
	// journal keeps many peers together from pushing all else out of the action log.
	journal *rate.Limiter
}

type record struct{ failures, tries, notices *rate.Limiter }

func newFailures() *failures {
	f := &failures{journal: rate.NewLimiter(rate.Every(10*time.Second), 200)}
	f.peers, _ = lru.New[string, *record](4096) // Only a size below one is refused.
	f.good, _ = lru.New[[sha256.Size]byte, bool](4096)
	return f
}

func (f *failures) of(peer string) *record {
	f.mu.Lock()
	defer f.mu.Unlock()
	known, ok := f.peers.Get(peer)
	if !ok {
		known = &record{rate.NewLimiter(rate.Every(failureEvery), mostFailures), rate.NewLimiter(slowTries, slowTries), rate.NewLimiter(rate.Every(time.Minute), 1)}
		f.peers.Add(peer, known)
	}
	return known
}

// mayTry reports whether a peer's token may be looked up, after a wait if it has failed too often.
func (f *failures) mayTry(ctx context.Context, peer, token string) bool {
	known := f.of(peer)
	if holds, _ := f.good.Get(sha256.Sum256([]byte(token))); holds || known.failures.Tokens() >= 1 {
		return true
	}
	ctx, cancel := context.WithTimeout(ctx, slowWait)
	defer cancel()
	return known.tries.Wait(ctx) == nil
}

func (f *failures) remember(token string) { f.good.Add(sha256.Sum256([]byte(token)), true) }

func (f *failures) lapse(token string) {
	if f.wasGood(token) {
		f.good.Add(sha256.Sum256([]byte(token)), false)
	}
}

func (f *failures) wasGood(token string) bool { return f.good.Contains(sha256.Sum256([]byte(token))) }

// add counts a failure. Past the limit, only one a minute is to be journaled.
func (f *failures) add(peer string) (within, journaled bool) {
	known := f.of(peer)
	within = known.failures.Allow()
	return within, (within || known.notices.Allow()) && f.journal.Allow()
}
