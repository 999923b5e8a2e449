package forms

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/policy"
	"architect-tool/daemon/internal/core/secret"
	"architect-tool/internal/config"
	"architect-tool/internal/sensitive"
	"architect-tool/schema"
)

// A secret answer is kept in the vault, once for each site, and the file has only the placeholders.

// secretPrefix starts the names of the secrets that were made for answers, and that go when their answer does.
const secretPrefix = "answer-"

var (
	indianPostcode = regexp.MustCompile(`^[1-9]\d\d ?\d\d\d$`)
	notInName      = regexp.MustCompile(`[^a-z0-9]+`)
)

func stemFor(label string) string {
	stem := strings.Trim(notInName.ReplaceAllString(folded(label), "-"), "-")
	return fmt.Sprintf("%s%.40s", secretPrefix, cmp.Or(stem, "secret"))
}

func (a *answer) text() string { return strings.Join(a.Values, ", ") }

// isWrittenOut reports whether it has a value that is neither in the vault nor a mere yes or no.
func (a *answer) isWrittenOut() bool {
	text := a.text()
	return text != "" && !strings.Contains(text, "{{secret.") && !slices.Contains([]string{"true", "false", "yes", "no"}, folded(text))
}

// isExposed reports whether it is a secret in plain text.
func (a *answer) isExposed(among []*answer) bool {
	var beside []string
	if indianPostcode.MatchString(a.text()) {
		for _, other := range among {
			beside = append(beside, other.Label)
		}
	}
	return a.isWrittenOut() && sensitive.IsSecret(a.Label, beside...)
}

// answers reads the file, and first moves any secret that is written in it to the vault.
func (f *Forms) answers() ([]*answer, error) {
	all, err := f.written()
	isExposed := func(a *answer) bool { return a.isExposed(all) }
	// A file that cannot be changed goes on working as it is.
	if slices.ContainsFunc(all, isExposed) && f.moveToVault(all) == nil {
		all, err = f.written()
	}
	sites := f.Vault.Sites()
	for _, a := range all {
		a.findSecrets(sites)
		a.Hidden = len(a.secrets) > 0 || isExposed(a)
	}
	return all, err
}

func (f *Forms) moveToVault(all []*answer) error {
	var made []string
	err := config.ReplaceValues(f.Home.Path(answersFile), func(names []string, value json.RawMessage) (json.RawMessage, error) {
		found, err := readAnswers(strings.Join(names, " "), decoded(value))
		if len(found) == 0 || !found[0].isExposed(all) {
			return nil, err
		}
		placeholder, err := f.Vault.Add(stemFor(found[0].Label), "", found[0].text())
		made = append(made, placeholder)
		return schema.Encode(placeholder), err
	})
	if err != nil {
		f.discardUnused(made)
	}
	return err
}

// discardUnused forgets those of some values that are secrets made for answers, and that no answer has any more.
func (f *Forms) discardUnused(values []string) {
	all, err := f.written()
	for _, value := range values {
		name := secret.NameIn(value)
		isUsed := err != nil || slices.ContainsFunc(all, func(a *answer) bool { return strings.Contains(a.text(), value) })
		if !isUsed && strings.HasPrefix(name, secretPrefix) {
			_ = f.Vault.Remove(name) // One that stays is listed by secret_list.
		}
	}
}

func (a *answer) findSecrets(sites map[string]string) {
	a.secrets = map[string]string{}
	for _, value := range a.Values {
		site, isKept := sites[secret.NameIn(value)]
		if !isKept {
			continue
		}
		a.secrets[site] = value
		if site != "" {
			a.Sites = append(a.Sites, site)
		}
	}
}

// valuesFor are what the file is to hold after a change. old is empty for a new answer.
func (f *Forms) valuesFor(in answerChange, old *answer, all []*answer) ([]string, error) {
	given := &answer{Label: in.Label, Values: in.Answer}
	if in.Site == "" && !given.isExposed(all) && (len(old.secrets) == 0 || !given.isWrittenOut()) {
		return in.Answer, nil
	}
	site, err := old.siteMeant(in.Site)
	if err != nil {
		return nil, err
	}
	placeholder, err := f.keepFor(site, given, old)
	if err != nil {
		return nil, err
	}
	var values []string
	for _, other := range old.Sites {
		if other != site {
			values = append(values, old.secrets[other])
		}
	}
	return append(values, placeholder), nil
}

func (a *answer) siteMeant(given string) (string, error) {
	switch {
	case given != "":
		return policy.ParseDomain(given)
	case len(a.Sites) > 1:
		return "", action.Errorf(action.BadRequest, "%.60q is kept for several sites.", a.Label).WithHint("Say which site this is for.")
	}
	return cmp.Or(a.Sites...), nil
}

// keepFor gives the placeholder of a site's secret. Without a new value, that is the one that the answer has had.
func (f *Forms) keepFor(site string, given, old *answer) (string, error) {
	switch {
	case given.text() != "" && !strings.Contains(given.text(), "{{secret."):
		return f.Vault.Add(stemFor(given.Label), site, given.text())
	case old.secrets[site] != "":
		return old.secrets[site], nil
	case old.secrets[""] != "":
		return old.secrets[""], f.Vault.Assign(secret.NameIn(old.secrets[""]), site)
	case len(old.secrets) == 0:
		return "", action.Errorf(action.BadRequest, "There is nothing to keep for %s.", site).WithHint("Give the answer too.")
	}
	var names []string
	for _, placeholder := range old.secrets {
		names = append(names, secret.NameIn(placeholder))
	}
	return f.Vault.Copy(stemFor(given.Label), site, names)
}

// placeSecrets gives each field the secret of its own site, or leaves it.
func (f *filling) placeSecrets(decisions []*decision) {
	for _, d := range withInputs(decisions) {
		if len(d.answer.secrets) == 0 {
			continue
		}
		site := policy.Domain(cmp.Or(d.form.Frame, f.address))
		f.adopt(d.answer, site)
		if !d.useSecretOf(site) && site != "" {
			f.wanted.Store(d.answer.Label, site)
		}
	}
}

// adopt takes the site on which the person themselves first fills a form for that of a secret which has none.
func (f *filling) adopt(a *answer, site string) {
	placeholder := a.secrets[""]
	if placeholder == "" || len(a.Sites) > 0 || f.call.Caller.Role != action.Owner || site == "" || site != policy.Domain(f.address) {
		return
	}
	if f.Vault.Assign(secret.NameIn(placeholder), site) == nil {
		a.secrets, a.Sites = map[string]string{site: placeholder}, []string{site}
		f.call.Note("%q is now typed on %s only. More sites can be added under Answers in Studio.", a.Label, site)
	}
}

func (d *decision) useSecretOf(site string) bool {
	if placeholder := d.answer.secrets[site]; placeholder != "" && site != "" {
		d.use(d.answer, []string{placeholder})
		return true
	}
	d.inputs = nil
	d.reason = fmt.Sprintf("The answer %q is a secret that is not for this site. The person can add the site under Answers in Studio, "+
		"or with set-answer --site.", d.answer.Label)
	return false
}
