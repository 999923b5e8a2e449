package run

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"slices"
	"strings"
	"sync"

	"architect-tool/action"
)

const (
	// keyName is the name of the runner's key in the vault, and sealedPrefix marks what it has encrypted.
	keyName      = "runs"
	sealedPrefix = "sealed:"
)

// runKey is fetched when it is first needed, since the system's keychain may ask the person.
type runKey struct {
	mu    sync.Mutex
	value string
}

// keyFor is a key for one purpose, which is kept apart from the database.
func (r *Runner) keyFor(purpose string) ([]byte, error) {
	r.key.mu.Lock()
	defer r.key.mu.Unlock()
	if r.key.value == "" {
		value, err := r.Vault.Key(keyName)
		if err == nil && value == "" {
			value = rand.Text()
			err = r.Vault.SetKey(keyName, value)
		}
		if err != nil {
			return nil, err
		}
		r.key.value = value
	}
	key := sha256.Sum256([]byte(purpose + " " + r.key.value))
	return key[:], nil
}

func (r *Runner) addressCipher() (cipher.AEAD, error) {
	key, err := r.keyFor("addresses")
	if err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}

// mayHoldKey reports whether a browser's address has more than a host and a port.
func mayHoldKey(address string) bool {
	return strings.ContainsAny(strings.Replace(address, "://", "", 1), "/?@#")
}

// seal encrypts a browser's address for the database, if it may hold a key.
func (r *Runner) seal(address string) (string, error) {
	if !mayHoldKey(address) {
		return address, nil
	}
	aead, err := r.addressCipher()
	if err != nil {
		return "", err
	}
	return sealedPrefix + base64.RawURLEncoding.EncodeToString(aead.Seal(nil, nil, []byte(address), nil)), nil
}

// unseal gives back the address that seal was given.
func (r *Runner) unseal(address string) (string, error) {
	encoded, isSealed := strings.CutPrefix(address, sealedPrefix)
	if !isSealed {
		return address, nil
	}
	aead, err := r.addressCipher()
	if err != nil {
		return "", err
	}
	sealed, _ := base64.RawURLEncoding.DecodeString(encoded) // What is damaged does not open.
	plain, err := aead.Open(nil, nil, sealed, nil)
	if err != nil {
		return "", action.Errorf(action.BadRequest, "The address of this run's browser cannot be decrypted, since its key is gone.").
			WithHint("End the run with stop_run, and start another for what is left.")
	}
	return string(plain), nil
}

// withAddresses is a copy of the plan with each browser's address converted.
func (p bulkPlan) withAddresses(convert func(string) (string, error)) (_ bulkPlan, err error) {
	p.Pace.Pool = slices.Clone(p.Pace.Pool)
	for i, address := range p.Pace.Pool {
		if p.Pace.Pool[i], err = convert(address); err != nil {
			return p, err
		}
	}
	p.Caller.Browser.Address, err = convert(p.Caller.Browser.Address)
	return p, err
}
