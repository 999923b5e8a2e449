package workflow

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"architect-tool/engine"
)

// A site's answer may refuse what its page shows as done.

// answeredOtherwise says how the answer to a write differs from this one's, if it does.
func (w Write) answeredOtherwise(now Write) string {
	if now.Status == 0 && w.Doubtful {
		return ""
	}
	if against := w.answerAgainst(now); against != "" {
		return against
	} else if slices.Contains(w.Flags, engine.IsJSON) && !slices.Contains(now.Flags, engine.IsJSON) {
		return otherKind
	}
	return answerHas(otherKey(ownKeys(w.Flags), ownKeys(now.Flags)))
}

const otherKind = "The site's answer is of another kind than when you showed the task."

// answerAgainst is the part of that which no data can explain: another status, another verdict, or a word of failure.
func (w Write) answerAgainst(now Write) string {
	was, is := wholeVerdict(w.Flags), wholeVerdict(now.Flags)
	switch {
	case now.Status == 0:
		return "The site did not answer."
	case now.Status/100 != w.Status/100:
		return fmt.Sprintf("The site answered with status %d, and with %d when it was shown.", now.Status, w.Status)
	case was != "" && slices.Contains(now.Flags, engine.IsJSON), was != "" && was != "text" && was != is && (is == "text" || is == "number"):
		return otherKind
	}
	for _, flag := range Without(now.Flags, w.Flags) {
		isOther := func(shown string) bool { return keyOf(shown) == keyOf(flag) && shown != keyOf(shown) && was != "text" }
		// An inner key with no verdict had one of the run's values.
		isData := strings.HasPrefix(flag, engine.InnerVerdict) && flag == keyOf(flag)
		if flag == keyOf(flag) && !isData && slices.ContainsFunc(w.Flags, isOther) {
			return fmt.Sprintf("The site's answer has another %q than when you showed the task.", flag)
		} else if strings.HasPrefix(flag, engine.Trouble) || !isData && slices.ContainsFunc(w.Flags, isOther) {
			return answerHas(plainFlag(flag))
		}
	}
	return ""
}

func answerHas(flag string) string {
	switch flag {
	case "":
		return ""
	case "nothing":
		return "The site's answer is empty, which it was not when you showed the task."
	}
	return fmt.Sprintf("The site's answer has %q, which it had not when you showed the task.", flag)
}

func plainFlag(flag string) string {
	return strings.TrimLeft(flag, engine.Trouble+engine.InnerVerdict+"=")
}

func keyOf(flag string) string { return strings.SplitN(flag, "=", 2)[0] }

// wholeVerdict is that of an answer which has nothing else, or "".
func wholeVerdict(flags []string) string {
	if verdict, isWhole := strings.CutPrefix(cmp.Or(flags...), engine.InnerVerdict+"="); isWhole {
		return verdict
	}
	return ""
}

func ownKeys(flags []string) []string {
	return slices.DeleteFunc(slices.Clone(flags), func(flag string) bool {
		return flag == engine.IsJSON || strings.HasPrefix(flag, engine.InnerVerdict) || strings.HasPrefix(flag, engine.Trouble)
	})
}

// otherKey is one by which an answer differs, or "".
// A record may have a field more, or one less. A bare answer may not have one more, and none may have one in the place of another.
func otherKey(shown, now []string) string {
	lacking := func(flags, others []string) []string {
		return slices.DeleteFunc(slices.Clone(flags), func(flag string) bool {
			return slices.ContainsFunc(others, func(other string) bool { return keyOf(other) == keyOf(flag) })
		})
	}
	if added := lacking(now, shown); len(added) > 0 && (len(shown) == 1 || len(lacking(shown, now)) > 0) {
		return added[0]
	}
	return ""
}

// IsVerdict reports whether an answer says how something went, and little else.
func IsVerdict(flags []string) bool {
	const mostKeys = 4
	if verdict := wholeVerdict(flags); verdict != "" {
		return !slices.Contains([]string{"text", "number", "nothing"}, verdict)
	}
	return len(ownKeys(flags)) <= mostKeys && slices.ContainsFunc(flags, func(flag string) bool { return flag != keyOf(flag) })
}
