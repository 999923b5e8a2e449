package secret

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"strings"
	"sync"

	"architect-tool/action"
)

const (
	// runsKeyName names the key with which runs hide what they must keep, and sealedPrefix marks what it has encrypted.
	runsKeyName  = "runs"
	sealedPrefix = "sealed:"
)

// cachedKey is fetched when it is first needed, since the system's keychain may ask the person.
type cachedKey struct {
	mu    sync.Mutex
	value string
}

// KeyFor is a key for one purpose, which is kept apart from the database.
func (v *Vault) KeyFor(purpose string) ([]byte, error) {
	v.runsKey.mu.Lock()
	defer v.runsKey.mu.Unlock()
	if v.runsKey.value == "" {
		value, err := v.Key(runsKeyName)
		if err == nil && value == "" {
			value = rand.Text()
			err = v.SetKey(runsKeyName, value)
		}
		if err != nil {
			return nil, err
		}
		v.runsKey.value = value
	}
	key := sha256.Sum256([]byte(purpose + " " + v.runsKey.value))
	return key[:], nil
}

func (v *Vault) addressCipher() (cipher.AEAD, error) {
	key, err := v.KeyFor("addresses")
	if err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}

// MayHoldKey reports whether a browser's address has more than a host and a port.
func MayHoldKey(address string) bool {
	return strings.ContainsAny(strings.Replace(address, "://", "", 1), "/?@#")
}

// SealAddress encrypts a browser's address for the database, if it may hold a key.
func (v *Vault) SealAddress(address string) (string, error) {
	if !MayHoldKey(address) {
		return address, nil
	}
	aead, err := v.addressCipher()
	if err != nil {
		return "", err
	}
	return sealedPrefix + base64.RawURLEncoding.EncodeToString(aead.Seal(nil, nil, []byte(address), nil)), nil
}

// UnsealAddress gives back the address that SealAddress was given.
func (v *Vault) UnsealAddress(address string) (string, error) {
	encoded, isSealed := strings.CutPrefix(address, sealedPrefix)
	if !isSealed {
		return address, nil
	}
	aead, err := v.addressCipher()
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
