// Package sensitive is the one definition of which names mean a secret: a field's label, a variable, an answer, or a part of a
// request. The words are in names.json, which sensitive.ts reads for the page scripts and Studio. cases.json holds the two to
// the same verdicts.
//
// Each list in names.json is of patterns for a name in lower case, without accents, with one space between words and " , "
// between phrases:
//
//   - secret matches whole words, and secretAnywhere any part, for scripts that have no ASCII word boundary.
//   - secretAsNoun are words with other meanings too. They count at the end of a phrase, or before one of afterNoun.
//   - ordinary and ordinaryAnywhere are taken out first, such as "password hint".
//   - alsoPostcode is a postcode where a field beside it asks for a postcode or an address.
//   - credential, credentialHeader and credentialIfLong are what programs sign in with, and no person types.
package sensitive

import (
	_ "embed"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"
)

//go:embed names.json
var namesFile []byte

type patterns struct {
	secret, ordinary, alsoPostcode, address, credential, header, ifLong *regexp.Regexp
	hump, accent, stop, word                                            *regexp.Regexp
}

// compiled waits for its first use, to keep the program's start short.
var compiled = sync.OnceValue(func() patterns {
	var lists map[string][]string
	if err := json.Unmarshal(namesFile, &lists); err != nil {
		panic(err)
	}
	part := func(list string) string { return "(?:" + strings.Join(lists[list], "|") + ")" }
	whole := func(list string) string { return `\b` + part(list) + `\b` }
	asNoun := whole("secretAsNoun") + `(?:$| ,| ` + whole("afterNoun") + `)`
	return patterns{
		secret:       regexp.MustCompile(whole("secret") + "|" + part("secretAnywhere") + "|" + asNoun),
		ordinary:     regexp.MustCompile(whole("ordinary") + "|" + part("ordinaryAnywhere")),
		alsoPostcode: regexp.MustCompile(whole("alsoPostcode")),
		address:      regexp.MustCompile(whole("address") + "|" + whole("postcode")),
		credential:   regexp.MustCompile(part("credential")),
		header:       regexp.MustCompile(part("credentialHeader")),
		ifLong:       regexp.MustCompile("^" + part("credentialIfLong") + "$"),
		hump:         regexp.MustCompile(`(\p{Ll})(\p{Lu})`),
		accent:       regexp.MustCompile(`[\x{300}-\x{36f}]`),
		stop:         regexp.MustCompile(`[(),:;?!*/|]`),
		word:         regexp.MustCompile(`[\p{L}\p{M}]+|\d+|,`),
	}
})

func fold(name string) string {
	p := compiled()
	name = p.hump.ReplaceAllString(name, "$1 $2")
	name = norm.NFC.String(p.accent.ReplaceAllString(norm.NFKD.String(strings.ToLower(name)), ""))
	return strings.Join(p.word.FindAllString(p.stop.ReplaceAllString(name, ","), -1), " ")
}

// IsSecret reports whether a name is that of a password, a code, a key or a card number. beside are the names around it.
func IsSecret(name string, beside ...string) bool {
	p := compiled()
	words := p.ordinary.ReplaceAllString(fold(name), "_")
	if p.alsoPostcode.MatchString(words) && slices.ContainsFunc(beside, isOfAddress) {
		words = p.alsoPostcode.ReplaceAllString(words, "_")
	}
	return p.secret.MatchString(words)
}

func isOfAddress(name string) bool { return compiled().address.MatchString(fold(name)) }

// IsCredential reports whether a parameter of an address would let its reader sign in.
// Some names are ordinary filters too, as in state=open, so those count only with a long value.
func IsCredential(name, value string, beside ...string) bool {
	const long = 16
	p, words := compiled(), fold(name)
	return IsSecret(name, beside...) || p.credential.MatchString(words) || len(value) >= long && p.ifLong.MatchString(words)
}

// IsCredentialHeader is [IsCredential] for an HTTP header.
func IsCredentialHeader(name string) bool {
	return compiled().header.MatchString(fold(name)) || IsCredential(name, "")
}
