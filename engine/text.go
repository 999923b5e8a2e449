package engine

import (
	"bytes"
	"encoding/json"
	"strings"
	"unicode"
	"unicode/utf8"
)

const mostURL = 300

// quote marks text as the page's. Nothing in it can end the quotes or start a line.
func quote(text string) string {
	var quoted bytes.Buffer
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // A string always encodes.
	return strings.TrimSuffix(quoted.String(), "\n")
}

func clip(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}

// Tokens estimates what a text costs a model. It errs a little high.
func Tokens(text string) int {
	tenths, letters, digits := 0, 0, 0
	for _, r := range text {
		isLetter, isDigit := r < utf8.RuneSelf && unicode.IsLetter(r), r >= '0' && r <= '9'
		// A capital inside a word, or a digit, starts a new piece: ids and hashes are costly.
		if !isLetter || unicode.IsUpper(r) {
			letters = 0
		}
		if !isDigit {
			digits = 0
		}
		switch {
		case isLetter:
			if letters++; letters%7 == 1 {
				tenths += 10
			}
		case isDigit:
			if digits++; digits%3 == 1 {
				tenths += 11
			}
		case r == ' ':
			tenths++
		case r < utf8.RuneSelf:
			tenths += 7
		default:
			tenths += 4 * utf8.RuneLen(r)
		}
	}
	return (tenths + 9) / 10
}

// pieces cuts text into lines, and a long line into parts, so that any budget can hold some.
func pieces(text string) []entry {
	const most = 240
	var entries []entry
	for line := range strings.SplitSeq(text, "\n") {
		joined := false
		for ; len(line) > most; joined = true {
			// At a space or a tag where there is one, so that a word or a secret is not cut in two.
			cut := strings.LastIndexAny(line[:most], " >,&") + 1
			if cut == 0 {
				for cut = most; cut > 1 && !utf8.RuneStart(line[cut]); cut-- {
				}
			}
			entries, line = append(entries, entry{text: line[:cut], joined: joined}), line[cut:]
		}
		entries = append(entries, entry{text: line, joined: joined})
	}
	return entries
}
