package policy

import (
	"bytes"
	"encoding/json"
	"html"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"architect-tool/action"
	"architect-tool/schema"
)

const (
	hidden = "[hidden]"
	// Shorter values are too likely to be ordinary words. They are still hidden in their own fields.
	shortestLearned = 6
	mostLearned     = 400
)

// Redactor keeps passwords and card numbers out of text. It knows the values that it has seen in
// sensitive fields since the daemon started, and keeps them in memory only.
type Redactor struct {
	mu sync.Mutex
	// spellings are the values as they are, and as they would be in an address, JSON or HTML.
	spellings []string
}

// Learn adds values that must not be shown.
func (r *Redactor) Learn(values ...string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, value := range values {
		if len(value) < shortestLearned || len(value) > 4096 || slices.Contains(r.spellings, value) {
			continue
		}
		quoted := schema.Encode(value)
		for _, spelling := range []string{value, url.QueryEscape(value), url.PathEscape(value), html.EscapeString(value), string(quoted[1 : len(quoted)-1])} {
			if !slices.Contains(r.spellings, spelling) {
				r.spellings = append(r.spellings[max(0, len(r.spellings)+1-mostLearned):], spelling)
			}
		}
	}
}

// Hide replaces known secrets, and whatever is a valid card number.
func (r *Redactor) Hide(text string) string {
	r.mu.Lock()
	var present []string
	for _, spelling := range r.spellings {
		if strings.Contains(text, spelling) {
			present = append(present, spelling)
		}
	}
	r.mu.Unlock()
	// The longest goes first, since a password was also seen while it was half typed.
	slices.SortFunc(present, func(a, b string) int { return len(b) - len(a) })
	for _, spelling := range present {
		text = strings.ReplaceAll(text, spelling, hidden)
	}
	return hideCards(text)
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
	reply.Text = r.Hide(reply.Text)
	if reply.Error != nil {
		failure := *reply.Error
		failure.Message, failure.Hint, reply.Error = r.Hide(failure.Message), r.Hide(failure.Hint), &failure
	}
	if raw := string(reply.Result); r.Hide(raw) == raw {
		return
	}
	// Only strings are touched, so that the result keeps its shape.
	var result any
	decoder := json.NewDecoder(bytes.NewReader(reply.Result))
	decoder.UseNumber()
	if reply.Result = nil; decoder.Decode(&result) == nil {
		reply.Result = schema.Encode(r.hideWithin(result))
	}
}

func (r *Redactor) hideWithin(value any) any {
	switch value := value.(type) {
	case string:
		return r.Hide(value)
	case []any:
		for i := range value {
			value[i] = r.hideWithin(value[i])
		}
	case map[string]any:
		for key := range value {
			value[key] = r.hideWithin(value[key])
		}
	}
	return value
}
