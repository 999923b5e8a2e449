package workflow

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"architect-tool/daemon/internal/workflows/match"
)

// A wording takes any data in its gaps. Where the shown line had a value in one, a run's line must have the run's.

var serial = regexp.MustCompile(`^\d{1,3}$`)

// IsNumbered reports whether a line has a value only with a number after it, as a site names a second "Roadmap".
func IsNumbered(line, value string) (isNumbered bool) {
	words, sought := match.Words(line), match.Words(value)
	for at := 0; at+len(sought) <= len(words) && len(sought) > 0; at++ {
		if end := at + len(sought); slices.Equal(words[at:end], sought) {
			if isNumbered = end < len(words) && serial.MatchString(words[end]); !isNumbered {
				return false
			}
		}
	}
	return isNumbered
}

// IsWhole reports whether a line has one number twice and no other, as "3 of 3" has.
func IsWhole(line string) bool {
	numbers := NumbersIn(line)
	return len(numbers) == 2 && numbers[0] == numbers[1]
}

// worded are the new lines that have one of the proof's wordings.
func (p Proof) worded(seen Seen) []string {
	return slices.DeleteFunc(slices.Clone(seen.News), func(line string) bool {
		return !slices.ContainsFunc(p.Texts, func(wording string) bool { return seen.Data.fits(line, wording) })
	})
}

func (p Proof) againstSaid(seen Seen, value string) string {
	if lines := p.worded(seen); len(lines) > 0 && !slices.ContainsFunc(lines, Showing(value)) {
		return fmt.Sprintf("The page says %.200q, and not %.80q.", lines[0], value)
	}
	return ""
}

// againstWhole leaves out a line that the page had before, such as a pager's.
func (p Proof) againstWhole(seen Seen) string {
	lines := p.worded(seen)
	wasThere := slices.ContainsFunc(seen.Views, func(view string) bool { return seen.Data.IsWorded(view, strings.Join(p.Texts, " ")) })
	if len(lines) == 0 || wasThere || len(NumbersIn(lines[0])) != 2 || IsWhole(lines[0]) {
		return ""
	}
	return fmt.Sprintf("The page says %.200q, so only a part may be done.", lines[0])
}

// againstName goes by the lines that have stayed, since a page may show a name before its site has changed that.
func againstName(seen Seen, values []string) string {
	lasting := Among(seen.News, seen.Stored.Lines)
	for _, view := range seen.Views {
		lasting, _ = Difference(Lines(view), Among(seen.Stored.Lines, lasting))
	}
	for _, value := range values {
		lines := slices.DeleteFunc(slices.Clone(lasting), func(line string) bool { return !hasWords(line, value) })
		if len(lines) > 0 && !slices.ContainsFunc(lines, func(line string) bool { return !IsNumbered(line, value) }) {
			return fmt.Sprintf("The page shows %.200q, and not just %.80q.", lines[0], value)
		}
	}
	return ""
}
