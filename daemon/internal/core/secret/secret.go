// Package secret keeps credentials that an agent can type but never see.
package secret

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/policy"
	"architect-tool/internal/home"
	"architect-tool/internal/versioned"
)

const (
	fileName      = "secrets.json"
	formatVersion = 1
	mostBytes     = 2000 // Windows' keychain takes little more.
)

var (
	namePattern        = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)
	placeholderPattern = regexp.MustCompile(`\{\{\s*secret\.([A-Za-z0-9_-]+)\s*\}\}`)
)

// entry is a secret's record. Sealed is its encrypted value, unless the keychain has it.
type entry struct {
	// Domain is "" until the person has said where it belongs, and it is then typed nowhere.
	Domain string `json:"domain"`
	Sealed []byte `json:"sealed,omitempty"`
}

type file struct {
	Version int              `json:"version"`
	Secrets map[string]entry `json:"secrets"`
	// Keys are the daemon's own credentials, by the server that each is for. They are never typed.
	Keys map[string]entry `json:"keys,omitempty"`
}

// Vault holds a home's secrets.
type Vault struct {
	Home home.Dir
	// Learn is told of each secret, so that it is never shown.
	Learn func(site, value string)

	mu      sync.Mutex
	recall  recall
	runsKey cachedKey
}

// peek reads the list, and leaves a damaged one for a caller who can be told of it.
func (v *Vault) peek() (file, error) {
	saved := file{Version: formatVersion, Secrets: map[string]entry{}}
	path := v.Home.Path(fileName)
	err := versioned.Read(path, formatVersion, &saved)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return saved, nil
	case errors.Is(err, versioned.ErrNewer):
		return saved, action.Errorf(action.Internal, "%s was written by a newer architect-tool.", path).WithHint("Update this program.")
	case err == nil && saved.Secrets == nil:
		return saved, versioned.ErrDamaged
	}
	return saved, err
}

func (v *Vault) read() (file, error) {
	saved, err := v.peek()
	if errors.Is(err, versioned.ErrDamaged) {
		aside, _ := home.SetAside(v.Home.Path(fileName))
		err = action.Errorf(action.Internal, "The list of secrets was damaged, and has been set aside as %s.", aside).WithHint("Set them again.")
	}
	return saved, err
}

func (v *Vault) edit(change func(secrets map[string]entry) error) error {
	return v.editFile(func(saved *file) error { return change(saved.Secrets) })
}

func (v *Vault) editFile(change func(*file) error) error {
	v.mu.Lock()
	defer v.mu.Unlock()
	saved, err := v.read()
	if err == nil {
		err = change(&saved)
	}
	if err != nil {
		return err
	}
	data, err := json.MarshalIndent(saved, "", "  ")
	return cmp.Or(err, home.WriteFile(v.Home.Path(fileName), data))
}

// Resolve replaces each {{secret.NAME}} in text that is to be typed in a frame at an address.
func (v *Vault) Resolve(text, address string, scope Scope) (resolved string, err error) {
	if !placeholderPattern.MatchString(text) {
		return text, nil
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	saved, err := v.read()
	resolved = placeholderPattern.ReplaceAllStringFunc(text, func(placeholder string) string {
		name := placeholderPattern.FindStringSubmatch(placeholder)[1]
		secret, known := saved.Secrets[name]
		value := ""
		switch {
		case err != nil:
		case scope != nil && !scope[name]:
			return placeholder
		case !known:
			err = errUnknown(name)
		case secret.Domain == "":
			err = action.Errorf(action.Forbidden, "The secret %s has no site yet.", name).
				WithHint("Ask the person to give it one under Answers in Studio.")
		case secret.Domain != policy.Domain(address):
			err = action.Errorf(action.Forbidden, "The secret %s belongs to %s, and this field does not.", name, secret.Domain).WithHint("Check which site the page is.")
		default:
			value, err = v.open(name, secret)
			v.Learn(secret.Domain, value)
		}
		return value
	})
	if err != nil {
		return "", err
	}
	return resolved, nil
}

// Scope names the secrets that may be typed. A placeholder for any other is plain text. nil allows all.
type Scope map[string]bool

type scopeKey struct{}

// Within limits the secrets of the actions under a context, so that data cannot ask for one.
func Within(ctx context.Context, scope Scope) context.Context {
	return context.WithValue(ctx, scopeKey{}, scope)
}

// ScopeOf is what [Within] set, or nil.
func ScopeOf(ctx context.Context) Scope {
	scope, _ := ctx.Value(scopeKey{}).(Scope)
	return scope
}

// Stored is the name of the secret that answers to a name, whatever its case, or "".
func (v *Vault) Stored(name string) string {
	v.mu.Lock()
	defer v.mu.Unlock()
	saved, _ := v.read() // A list that cannot be read holds nothing.
	for _, stored := range append([]string{name}, slices.Sorted(maps.Keys(saved.Secrets))...) {
		if _, known := saved.Secrets[stored]; known && action.Fold(stored) == action.Fold(name) {
			return stored
		}
	}
	return ""
}

// SiteOf is the site of the secret that answers to a name, or "".
func (v *Vault) SiteOf(name string) string {
	stored := v.Stored(name)
	v.mu.Lock()
	defer v.mu.Unlock()
	saved, _ := v.read() // A list that cannot be read holds nothing.
	return saved.Secrets[stored].Domain
}

func errUnknown(name string) error {
	return action.Errorf(action.NotFound, "There is no secret %.64s.", name).WithHint("secret_list names them; the person adds one with `architect-tool secret set`.")
}

type named struct {
	Name string `json:"name" is:"positional"`
}

type newSecret struct {
	named
	Domain string `json:"domain" doc:"The only site on which it is typed."`
	Value  string `json:"value" doc:"The command line reads it from its input when it is left out." is:"secret,positional"`
}

type listed struct {
	Name   string `json:"name"`
	Domain string `json:"domain"`
	Store  string `json:"store" enum:"keychain,file"`
}

type listing struct {
	Secrets []listed `json:"secrets"`
}

func (l *listing) Text() string {
	lines := make([]string, len(l.Secrets))
	for i, secret := range l.Secrets {
		lines[i] = fmt.Sprintf("{{secret.%s}} on %s (%s)", secret.Name, cmp.Or(secret.Domain, "no site yet"), secret.Store)
	}
	return cmp.Or(strings.Join(lines, "\n"), "There are no secrets.")
}

// Actions manage the secrets.
func (v *Vault) Actions() []action.Action {
	spec := func(verb string, effect action.Effect, summary string) action.Spec {
		return action.Spec{Name: "secret_" + verb, Command: "secret " + verb, Group: "secrets", Effect: effect, Summary: summary, WhileStopped: true}
	}
	return []action.Action{
		action.New(spec("set", action.OwnerOnly, "Keep a credential for one site."), v.set),
		action.New(spec("list", action.Reads, "The names of the secrets. Type one as {{secret.NAME}}."), v.list),
		action.New(spec("delete", action.OwnerOnly, "Forget a secret."), v.delete),
	}
}

func (v *Vault) set(_ context.Context, call *action.Call, in newSecret) (*action.Done, error) {
	if !namePattern.MatchString(in.Name) {
		return nil, action.Errorf(action.BadRequest, "A secret's name is up to 64 letters, digits, _ and -.").WithHint("Use one such as BANK_PASSWORD.")
	}
	if in.Value == "" || len(in.Value) > mostBytes {
		return nil, action.Errorf(action.BadRequest, "A secret is from 1 to %d bytes long.", mostBytes).WithHint("Check the value.")
	}
	domain, err := policy.ParseDomain(in.Domain)
	if err != nil {
		return nil, err
	}
	call.Target = in.Name
	v.Learn(domain, in.Value)
	if err = v.edit(func(secrets map[string]entry) (err error) {
		secrets[in.Name], err = v.keep(in.Name, domain, in.Value)
		return err
	}); err != nil {
		return nil, err
	}
	return &action.Done{Message: fmt.Sprintf("Saved. An agent types it on %s as {{secret.%s}}.", domain, in.Name)}, nil
}

func (v *Vault) list(context.Context, *action.Call, action.None) (*listing, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	saved, err := v.read()
	if err != nil {
		return nil, err
	}
	all := &listing{Secrets: []listed{}}
	for _, name := range slices.Sorted(maps.Keys(saved.Secrets)) {
		secret := listed{name, saved.Secrets[name].Domain, "file"}
		if saved.Secrets[name].Sealed == nil {
			secret.Store = "keychain"
		}
		all.Secrets = append(all.Secrets, secret)
	}
	return all, nil
}

func (v *Vault) delete(_ context.Context, call *action.Call, in named) (*action.Done, error) {
	if err := v.Remove(in.Name); err != nil {
		return nil, err
	}
	call.Target = in.Name
	return &action.Done{Message: "Deleted."}, nil
}
