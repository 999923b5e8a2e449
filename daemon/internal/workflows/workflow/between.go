package workflow

import (
	"strings"
	"unicode"
)

// A part of a text is known by the words next to it. Those further off may be data.

// PartBetween is the part of a text between two anchors, of which an empty one is that end of the text. It is false unless there is one.
func PartBetween(text, before, after string) (part string, isClear bool) {
	if before != "" && strings.Count(text, before) != 1 {
		return "", false
	}
	_, part, _ = strings.Cut(text, before)
	if isClear = after == "" || strings.Count(part, after) == 1; after != "" {
		part, _, _ = strings.Cut(part, after)
	}
	if !isClear {
		return "", false
	}
	return part, part != ""
}

// Anchors are the fewest words on each side of a part that give it again.
func Anchors(before, part, after string) []string {
	text, starts, ends := before+part+after, wordStarts(before), wordStarts(after)
	for n := 1; ; n++ {
		left, right := before, after
		if n <= len(starts) {
			left = before[starts[len(starts)-n]:]
		}
		if n < len(ends) {
			right = strings.TrimRightFunc(after[:ends[n]], unicode.IsSpace)
		}
		if found, isClear := PartBetween(text, left, right); isClear && found == part || n > len(starts)+len(ends) {
			return []string{left, right}
		}
	}
}

func wordStarts(text string) (starts []int) {
	inWord := false
	for at, r := range text {
		if !inWord && !unicode.IsSpace(r) {
			starts = append(starts, at)
		}
		inWord = !unicode.IsSpace(r)
	}
	return starts
}
