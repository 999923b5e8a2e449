package outline

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// FenceOpen and FenceClose surround text that is the page's and is not in quotes.
const FenceOpen, FenceClose = "<page-content>", "</page-content>"

var fencePattern = regexp.MustCompile(`(?i)<(\s*/?\s*page-content)`)

// Fence marks text as the page's, in a way that the text cannot undo.
func Fence(text string) string {
	return FenceOpen + "\n" + fencePattern.ReplaceAllString(text, "&lt;$1") + "\n" + FenceClose
}

// Quote marks text as the page's. Nothing in it can end the quotes or start a line.
func Quote(text string) string {
	var quoted bytes.Buffer
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // A string always encodes.
	return strings.TrimSuffix(quoted.String(), "\n")
}

// Clip cuts text to a number of bytes, and marks the cut.
func Clip(text string, most int) string {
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

// Split cuts text into lines, and a long line into parts, so that any budget can hold some.
func Split(text string) []Entry {
	const most = 240
	var entries []Entry
	for line := range strings.SplitSeq(text, "\n") {
		joined := false
		for ; len(line) > most; joined = true {
			// At a space or a tag where there is one, so that a word or a secret is not cut in two.
			cut := strings.LastIndexAny(line[:most], " >,&") + 1
			if cut == 0 {
				for cut = most; cut > 1 && !utf8.RuneStart(line[cut]); cut-- {
				}
			}
			entries, line = append(entries, Entry{Text: line[:cut], joined: joined}), line[cut:]
		}
		entries = append(entries, Entry{Text: line, joined: joined})
	}
	return entries
}

// Cut parts text where a budget is spent: after a line, or within one that is too long. The start is never empty.
func Cut(text string, budget int) (start, rest string) {
	// No token stands for more bytes than this.
	const longestToken = 16
	end := 0
	for i, part := range Split(text[:min(len(text), (budget+100)*longestToken)]) {
		gap := map[bool]int{false: min(i, 1)}[part.joined]
		if budget -= Tokens(part.Text) + gap; budget < 0 && end > 0 {
			return text[:end+gap], text[end+gap:]
		}
		end += gap + len(part.Text)
	}
	return text[:end], text[end:]
}
