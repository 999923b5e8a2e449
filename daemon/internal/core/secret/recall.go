package secret

import (
	"sync"
	"time"
)

const (
	// keychainWait is how long a reply waits for a keychain, which may be asking the person to unlock it.
	keychainWait = 10 * time.Second
	// keychainRetry is how long a keychain that refused is left in peace.
	keychainRetry = 15 * time.Minute
)

// recall is the latest attempt to read all the secrets.
type recall struct {
	mu      sync.Mutex
	started time.Time
	done    chan struct{}
	failed  bool
}

// Recall tells Learn of every secret, once. It waits for its first need, so that a start is quick and opens no keychain.
// Hashes would spare the keychain, but whoever read them could then guess at the passwords offline.
func (v *Vault) Recall() {
	r := &v.recall
	r.mu.Lock()
	if r.done == nil || r.failed && time.Since(r.started) > keychainRetry {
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
	failed := err != nil
	for name, secret := range saved.Secrets {
		value, err := v.open(name, secret)
		if err == nil {
			v.Learn(secret.Domain, value)
		}
		failed = failed || err != nil
	}
	v.recall.mu.Lock()
	defer v.recall.mu.Unlock()
	v.recall.failed = failed
}
