package policy

import (
	"encoding/base64"
	"html"
	"net/url"
	"slices"
	"strings"

	"architect-tool/schema"
)

// knownSecret is a value with the shapes in which a page may show it.
type knownSecret struct {
	value string
	// scope is the site or the tab in which a short value is hidden, and "" for one that is hidden everywhere.
	scope string
	// spellings are the value as it is, and as it would be in an address, JSON, HTML or base64.
	spellings []string
	// squeezed is "" for a value that could be ordinary words once it is squeezed.
	squeezed string
}

// withSecret adds a value, unless it is known or cannot be hidden.
func withSecret(known []knownSecret, value, scope string) []knownSecret {
	isShort := len(value) < shortestLearned
	if len(value) < shortestNearby || len(value) > longestLearned || isShort && scope == "" {
		return known
	}
	if !isShort {
		scope = ""
	}
	if slices.ContainsFunc(known, func(other knownSecret) bool { return other.value == value && other.scope == scope }) {
		return known
	}
	quoted := schema.Encode(value)
	inJSON := string(quoted[1 : len(quoted)-1])
	secret := knownSecret{value: value, scope: scope}
	secret.spellings = slices.Compact([]string{
		value, url.QueryEscape(value), url.PathEscape(value), html.EscapeString(value), inJSON, escapedSpaces.Replace(inJSON),
	})
	if !isShort {
		secret.spellings = append(secret.spellings, base64.RawStdEncoding.EncodeToString([]byte(value)))
	}
	squeezed := squeeze(value)
	if len(squeezed) >= 2*shortestLearned || len(squeezed) >= shortestLearned && strings.ContainsAny(squeezed, "0123456789") {
		secret.squeezed = squeezed
	}
	return append(known, secret)
}

func (s knownSecret) hide(text string) string {
	for _, spelling := range s.spellings {
		if s.scope == "" {
			text = strings.ReplaceAll(text, spelling, hidden)
		} else {
			text = hideWord(text, spelling)
		}
	}
	return text
}

// hideWord leaves a word where it is a part of a longer one, or of a number such as 1,234.50 or 127.0.0.1:8080.
func hideWord(text, word string) string {
	isDigit := func(at int) bool { return at >= 0 && at < len(text) && text[at] >= '0' && text[at] <= '9' }
	goesOn := func(at, step int) bool {
		if at < 0 || at >= len(text) {
			return false
		}
		letter := lower(text[at])
		return isDigit(at) || letter >= 'a' && letter <= 'z' || strings.IndexByte(".,:", text[at]) >= 0 && isDigit(at+step)
	}
	var out strings.Builder
	done := 0
	for from := 0; ; {
		found := strings.Index(text[from:], word)
		if found < 0 {
			return out.String() + text[done:]
		}
		start := from + found
		from = start + len(word)
		if !goesOn(start-1, -1) && !goesOn(from, 1) {
			out.WriteString(text[done:start] + hidden)
			done = from
		}
	}
}

func lower(letter byte) byte {
	if letter >= 'A' && letter <= 'Z' {
		return letter + 'a' - 'A'
	}
	return letter
}

func isGap(letter byte) bool { return letter <= ' ' || letter == '-' }

// squeeze takes out what a page changes when it lays a code out: case, spaces and dashes.
func squeeze(text string) string {
	squeezed := make([]byte, 0, len(text))
	for _, letter := range []byte(text) {
		if !isGap(letter) {
			squeezed = append(squeezed, lower(letter))
		}
	}
	return string(squeezed)
}

// hideRegrouped hides secrets that are shown in another case, or in groups.
func hideRegrouped(text string, known []knownSecret) string {
	if len(known) == 0 {
		return text
	}
	squeezed := squeeze(text)
	for _, secret := range known {
		if secret.squeezed != "" && strings.Contains(squeezed, secret.squeezed) {
			text = hideSqueezed(text, secret.squeezed)
			squeezed = squeeze(text)
		}
	}
	return text
}

func hideSqueezed(text, secret string) string {
	var places []int
	for at, letter := range []byte(text) {
		if !isGap(letter) {
			places = append(places, at)
		}
	}
	var out strings.Builder
	done, passed := 0, 0
	between := strings.Split(squeeze(text), secret)
	for _, before := range between[:len(between)-1] {
		out.WriteString(text[done:places[passed+len(before)]] + hidden)
		passed += len(before) + len(secret)
		done = places[passed-1] + 1
	}
	return out.String() + text[done:]
}
