package secret

import (
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/policy"
)

const (
	// keychainWait is how long a reply waits for a keychain, which may be asking the person to unlock it.
	keychainWait = 10 * time.Second
	// keychainRetry is how long a keychain that refused is left in peace, and keychainNeeded the same for a site that waits for it.
	keychainRetry, keychainNeeded = 15 * time.Minute, 30 * time.Second
)

var errLocked = action.Errorf(action.NeedsHuman, "The system's keychain did not give the secret.").
	WithHint("Ask the person to unlock it, or to set the secret again.")

// recall is the latest attempt to read all the secrets.
type recall struct {
	mu      sync.Mutex
	started time.Time
	done    chan struct{}
	failed  bool
	// withheld are the secrets that the keychain has not given, by name, each with its site.
	withheld map[string]string
}

// Recall tells Learn of every secret, once. It waits for its first need, so that a start is quick and opens no keychain.
// Hashes would spare the keychain, but whoever read them could then guess at the passwords offline.
func (v *Vault) Recall() { v.recallAfter(keychainRetry) }

// Guard refuses a site while the keychain withholds one of its secrets, which could then not be hidden in what a page shows.
func (v *Vault) Guard(url string) error {
	withholds := func() bool {
		v.recall.mu.Lock()
		defer v.recall.mu.Unlock()
		return slices.Contains(slices.Collect(maps.Values(v.recall.withheld)), policy.Domain(url))
	}
	if v.Recall(); withholds() {
		v.recallAfter(keychainNeeded)
	}
	if !withholds() {
		return nil
	}
	return action.Errorf(action.NeedsHuman, "The system's keychain is locked, so the secrets of %s could not be hidden.", policy.Domain(url)).
		WithHint("Ask the person to unlock it, and try again in half a minute.")
}

func (v *Vault) recallAfter(retry time.Duration) {
	r := &v.recall
	r.mu.Lock()
	if r.done == nil || r.failed && time.Since(r.started) > retry {
		r.started, r.done, r.failed = time.Now(), make(chan struct{}), false
		go v.learnAll(r.done)
	}
	done, patience := r.done, keychainWait-time.Since(r.started)
	r.mu.Unlock()
	if patience <= 0 {
		return
	}
	select {
	case <-done:
	case <-time.After(patience):
	}
}

func (v *Vault) learnAll(done chan struct{}) {
	defer close(done)
	v.mu.Lock()
	saved, err := v.peek()
	v.mu.Unlock()
	note := func(change func(*recall)) {
		v.recall.mu.Lock()
		defer v.recall.mu.Unlock()
		change(&v.recall)
	}
	note(func(r *recall) {
		r.withheld = map[string]string{}
		for name, secret := range saved.Secrets {
			r.withheld[name] = secret.Domain
		}
	})
	failed := err != nil
	for name, secret := range saved.Secrets {
		value, err := v.open(name, secret)
		if failed = failed || err != nil; err == nil {
			v.Learn(secret.Domain, value)
		}
		// One that is lost is no longer stored.
		if !errors.Is(err, errLocked) {
			note(func(r *recall) { delete(r.withheld, name) })
		}
	}
	note(func(r *recall) { r.failed = failed })
}
