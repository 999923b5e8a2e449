package secret

import (
	"bytes"
	"os"
	"testing"

	"github.com/zalando/go-keyring"

	"architect-tool/action"
	"architect-tool/internal/home"
)

func vault(t *testing.T) *Vault {
	v := &Vault{Home: home.Dir(t.TempDir()), Learn: func(_, _ string) {}}
	for name, value := range map[string]string{"A": "first {{secret.B}}", "B": "second"} {
		if _, err := v.set(t.Context(), &action.Call{}, newSecret{named{name}, "a.example", value}); err != nil {
			t.Fatal(err)
		}
	}
	return v
}

func TestTheKeychainIsUsedWhereThereIsOne(t *testing.T) {
	keyring.MockInit()
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "mock")
	v := vault(t)
	// A secret's own text is never searched for placeholders.
	if got, err := v.Resolve("{{secret.A}}", "https://a.example/", nil); got != "first {{secret.B}}" || err != nil {
		t.Fatalf("%q (%v)", got, err)
	}
	if _, err := v.delete(t.Context(), &action.Call{}, named{"A"}); err != nil {
		t.Fatal(err)
	}
	_, gone := keyring.Get(v.service(), "A")
	if kept, _ := keyring.Get(v.service(), "B"); gone == nil || kept != "second" {
		t.Fatalf("the keychain has %q (%v)", kept, gone)
	}
}

func TestASealedSecretCannotBeMovedToAnotherSite(t *testing.T) {
	keyring.MockInitWithError(os.ErrNotExist)
	v := vault(t)
	saved, _ := os.ReadFile(v.Home.Path(fileName))
	_ = os.WriteFile(v.Home.Path(fileName), bytes.ReplaceAll(saved, []byte("a.example"), []byte("b.example")), 0o600)
	if got, err := v.Resolve("{{secret.B}}", "https://b.example/", nil); err == nil || bytes.Contains(saved, []byte("second")) {
		t.Fatalf("%q came from %s", got, saved)
	}
}

func TestASiteWaitsWhileTheKeychainWithholdsItsSecret(t *testing.T) {
	keyring.MockInit()
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "mock")
	dir := vault(t).Home
	restarted := func() *Vault { return &Vault{Home: dir, Learn: func(_, _ string) {}} }
	if err := restarted().Guard("https://a.example/"); err != nil {
		t.Errorf("with an open keychain: %v", err)
	}
	keyring.MockInitWithError(os.ErrPermission)
	if v := restarted(); v.Guard("https://a.example/") == nil || v.Guard("https://b.example/") != nil {
		t.Error("want the secrets' site refused, and no other")
	}
	keyring.MockInit()
	if err := restarted().Guard("https://a.example/"); err != nil {
		t.Errorf("with secrets that are gone: %v", err)
	}
}
