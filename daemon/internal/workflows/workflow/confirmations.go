package workflow

import (
	"regexp"
	"slices"
	"strings"
)

// Words of success are for the check called confirmation, which people write by hand. Of a taught step they only say which line
// is worth keeping, and let "Saved" be reworded after the site has answered as it did.

var successPattern = regexp.MustCompile(`(?i)\b(saved|success(ful|fully)?|thanks?|added|created|updated|sent|placed|confirmed|` +
	`submitted|received|deleted|removed|stored|published|booked|uploaded|welcome|signed in|logged in|archived|approved|recorded)\b|` +
	`✓|✔|成功|gespeichert|erfolgreich|enregistré|succès|guardado|éxito`)

// IsConfirmation reports whether a line tells of success.
func IsConfirmation(line string) bool {
	return len(line) <= 140 && successPattern.MatchString(line) && !IsTrouble(line) && !IsPassing(line) && !isNegated(line)
}

// plainWords say that something worked, and not what. "Added" and "removed" are none of them.
var plainWords = strings.Fields("… you your the a all changes is are was were has have been now 已 成 功 " +
	"saved stored updated recorded submitted sent received confirmed success successful successfully thank thanks " +
	"erfolgreich gespeichert succès éxito")

// onlyConfirms reports whether a wording has nothing but those, and the words of the wordings that were shown.
func onlyConfirms(wording string, shown []string) bool {
	return len(Without(strings.Fields(wording), slices.Concat(plainWords, strings.Fields(strings.Join(shown, " "))))) == 0
}
