package secret

import (
	"fmt"
	"slices"

	"architect-tool/action"
)

// These are for a feature that keeps secrets for the person, and holds only their placeholders.

// NameIn is the name of the secret that a text stands for as a whole, or "".
func NameIn(text string) string {
	if found := placeholderPattern.FindStringSubmatch(text); found != nil && found[0] == text {
		return found[1]
	}
	return ""
}

// Sites gives the site of each secret by its name. That of one which has none yet is "".
func (v *Vault) Sites() map[string]string {
	v.mu.Lock()
	defer v.mu.Unlock()
	saved, _ := v.peek() // A list that cannot be read holds nothing.
	sites := map[string]string{}
	for name, secret := range saved.Secrets {
		sites[name] = secret.Domain
	}
	return sites
}

// Add keeps a value under a free name that starts with stem, and gives its placeholder. site may be "".
func (v *Vault) Add(stem, site, value string) (placeholder string, err error) {
	name := stem
	v.Learn(site, value)
	err = v.edit(func(secrets map[string]entry) (err error) {
		for n := 2; ; n++ {
			if _, isTaken := secrets[name]; !isTaken {
				break
			}
			name = fmt.Sprintf("%s-%d", stem, n)
		}
		secrets[name], err = v.keep(name, site, value)
		return err
	})
	return "{{secret." + name + "}}", err
}

// Copy is [Vault.Add] for the value that some secrets share.
func (v *Vault) Copy(stem, site string, names []string) (placeholder string, err error) {
	values, err := v.valuesOf(names)
	if err != nil {
		return "", err
	}
	if len(slices.Compact(values)) != 1 {
		return "", action.Errorf(action.BadRequest, "It differs from site to site.").WithHint("Give the one for %s.", site)
	}
	return v.Add(stem, site, values[0])
}

func (v *Vault) valuesOf(names []string) ([]string, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	saved, err := v.read()
	values := make([]string, len(names))
	for i := 0; i < len(names) && err == nil; i++ {
		values[i], err = v.open(names[i], saved.Secrets[names[i]])
	}
	return values, err
}

// Assign gives a secret that has no site its site.
func (v *Vault) Assign(name, site string) error {
	return v.edit(func(secrets map[string]entry) error {
		secret, known := secrets[name]
		if !known {
			return errUnknown(name)
		}
		if secret.Domain != "" {
			return nil
		}
		value, err := v.open(name, secret)
		if err != nil {
			return err
		}
		v.Learn(site, value)
		secrets[name], err = v.keep(name, site, value)
		return err
	})
}

// Remove forgets a secret.
func (v *Vault) Remove(name string) error {
	return v.edit(func(secrets map[string]entry) error {
		secret, known := secrets[name]
		if !known {
			return errUnknown(name)
		}
		delete(secrets, name)
		return v.forget(name, secret)
	})
}
