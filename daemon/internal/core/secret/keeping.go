package secret

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"runtime"

	"github.com/zalando/go-keyring"

	"architect-tool/action"
	"architect-tool/internal/home"
)

const keyFile = "secrets.key"

// service keeps the secrets of two homes apart in one keychain.
func (v *Vault) service() string { return "architect-tool " + string(v.Home) }

// Without a session bus, asking for Linux's keychain would start a bus that nobody can unlock.
func hasKeychain() bool {
	return runtime.GOOS != "linux" || os.Getenv("DBUS_SESSION_BUS_ADDRESS") != ""
}

// keep puts a value in the keychain or, where there is none, encrypts it. The name and the domain
// are part of the seal, so editing the file cannot move a secret to another site.
func (v *Vault) keep(name, domain, value string) (entry, error) {
	if hasKeychain() && keyring.Set(v.service(), name, value) == nil {
		return entry{Domain: domain}, nil
	}
	seal, err := v.seal()
	if err != nil {
		return entry{}, err
	}
	return entry{Domain: domain, Sealed: seal.Seal(nil, nil, []byte(value), []byte(name+" "+domain))}, nil
}

func (v *Vault) open(name string, secret entry) (string, error) {
	if secret.Sealed == nil {
		value, err := keyring.Get(v.service(), name)
		if errors.Is(err, keyring.ErrNotFound) {
			return "", action.Errorf(action.NeedsHuman, "The system's keychain has no secret %s.", name).WithHint("Ask the person to set it again.")
		} else if err != nil {
			return "", errLocked
		}
		return value, nil
	}
	seal, err := v.seal()
	var value []byte
	if err == nil {
		value, err = seal.Open(nil, nil, secret.Sealed, []byte(name+" "+secret.Domain))
	}
	if err != nil {
		return "", action.Errorf(action.NeedsHuman, "The secret %s cannot be decrypted.", name).WithHint("Ask the person to set it again.")
	}
	return string(value), nil
}

func (v *Vault) forget(name string, secret entry) error {
	if secret.Sealed != nil {
		return nil
	}
	if err := keyring.Delete(v.service(), name); !errors.Is(err, keyring.ErrNotFound) {
		return err
	}
	return nil
}

func (v *Vault) seal() (cipher.AEAD, error) {
	key, err := os.ReadFile(v.Home.Path(keyFile))
	if errors.Is(err, fs.ErrNotExist) {
		key = make([]byte, 32)
		_, _ = rand.Read(key) // It never fails.
		err = home.WriteFile(v.Home.Path(keyFile), key)
	}
	if err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}
