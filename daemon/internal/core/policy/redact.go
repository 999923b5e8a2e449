package policy

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"

	"architect-tool/action"
	"architect-tool/internal/sensitive"
	"architect-tool/schema"
)

const (
	hidden = sensitive.Hidden
	// Shorter values are too likely to be ordinary words or numbers. They are hidden only as whole words, and only where they belong.
	shortestLearned = 6
	shortestNearby  = 3
	longestLearned  = 4096
	mostLearned     = 100
)

// Redactor keeps secrets and card numbers out of text. It knows the stored secrets, and the values that it has
// seen in sensitive fields since the daemon started. It keeps them in memory only.
type Redactor struct {
	// Recall tells [Redactor.LearnStored] of the stored secrets. It is called whenever they are needed, and may be nil.
	Recall func()

	mu sync.Mutex
	// The oldest of seen go to make room, and none of stored does.
	seen, stored []knownSecret
}

// Learn adds values that must not be shown.
func (r *Redactor) Learn(values ...string) { r.learnIn("", values) }

// LearnInTab adds the values of a call's sensitive fields.
func (r *Redactor) LearnInTab(call *action.Call, values ...string) { r.learnIn(tabScope(call), values) }

func tabScope(call *action.Call) string { return "tab " + call.Session + " " + call.Tab }

func (r *Redactor) learnIn(scope string, values []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, value := range values {
		r.seen = withSecret(r.seen, value, scope)
		r.seen = r.seen[max(0, len(r.seen)-mostLearned):]
	}
}

// LearnStored adds a secret that is kept for a site.
func (r *Redactor) LearnStored(site, value string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.stored = withSecret(r.stored, value, site)
}

// Hide replaces known secrets, and whatever is a valid card number.
func (r *Redactor) Hide(text string) string {
	if text != "" {
		r.recall()
	}
	return r.hideIn(nil, text)
}

func (r *Redactor) recall() {
	if r.Recall != nil {
		r.Recall()
	}
}

// hideIn also hides the short secrets of some scopes.
func (r *Redactor) hideIn(scopes []string, text string) string {
	r.mu.Lock()
	known := slices.Concat(r.stored, r.seen)
	r.mu.Unlock()
	// The longest goes first, since a password was also seen while it was half typed.
	slices.SortFunc(known, func(a, b knownSecret) int { return len(b.value) - len(a.value) })
	for _, secret := range known {
		if secret.scope == "" || slices.Contains(scopes, secret.scope) {
			text = secret.hide(text)
		}
	}
	return hideCards(hideRegrouped(text, known))
}

// IsSecret reports whether a value is a known secret or a card number.
func (r *Redactor) IsSecret(value string) bool {
	return value != hidden && r.Hide(strings.TrimSpace(value)) == hidden
}

var (
	digitsPattern = regexp.MustCompile(`[2-6]\d{3}(?:\d{9,15}|(?:[ +-]\d{4}){3}|[ +-]\d{6}[ +-]\d{4,5})`)
	issuerPattern = regexp.MustCompile(`^(4\d{15}|(5[1-5]|2[2-7]|35|6[0245])\d{14}|3[47]\d{13}|3[068]\d{12}|62\d{17})$`)
)

func hideCards(text string) string {
	for _, at := range slices.Backward(digitsPattern.FindAllStringIndex(text, -1)) {
		// Inside a longer number or a path, it is an id.
		before, after := text[max(at[0]-1, 0):at[0]], text[at[1]:min(at[1]+1, len(text))]
		if !strings.ContainsAny(before, "0123456789./_") && !strings.ContainsAny(after, "0123456789") && isCard(text[at[0]:at[1]]) {
			text = text[:at[0]] + hidden + text[at[1]:]
		}
	}
	return text
}

func isCard(written string) bool {
	digits := strings.NewReplacer(" ", "", "-", "", "+", "").Replace(written)
	sum := 0
	for i, digit := range []byte(digits) {
		value := int(digit - '0')
		if (len(digits)-i)%2 == 0 {
			value = value*2%10 + value*2/10
		}
		sum += value
	}
	return sum%10 == 0 && issuerPattern.MatchString(digits)
}

// Redact cleans a reply, unless the person has let its caller see the site's secrets.
func (r *Redactor) Redact(call *action.Call, reply *action.Reply) {
	if call.Reveals {
		return
	}
	// The person's own look at a setting shows no page, and is no reason to open their keychain.
	if call.Spec.Page || call.Caller.Role != action.Owner {
		r.recall()
	}
	scopes := []string{tabScope(call), Domain(call.URL)}
	hide := func(text string) string { return r.hideIn(scopes, text) }
	reply.Text = hide(reply.Text)
	if reply.Error != nil {
		failure := *reply.Error
		failure.Message, failure.Hint, reply.Error = hide(failure.Message), hide(failure.Hint), &failure
	}
	if raw := escapedSpaces.Replace(string(reply.Result)); hide(raw) == raw {
		return
	}
	// Only strings are touched, so that the result keeps its shape.
	var result any
	decoder := json.NewDecoder(bytes.NewReader(reply.Result))
	decoder.UseNumber()
	if reply.Result = nil; decoder.Decode(&result) == nil {
		reply.Result = schema.Encode(hideWithin(result, hide))
	}
}

// escapedSpaces gives a word in JSON the edges that it has in the text. An escaped backslash is passed over.
var escapedSpaces = strings.NewReplacer(`\\`, `\\`, `\n`, "\n", `\t`, "\t")

func hideWithin(value any, hide func(string) string) any {
	switch value := value.(type) {
	case string:
		return hide(value)
	case []any:
		for i := range value {
			value[i] = hideWithin(value[i], hide)
		}
	case map[string]any:
		for key := range value {
			value[key] = hideWithin(value[key], hide)
		}
	}
	return value
}
