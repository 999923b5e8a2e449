package match

import (
	"fmt"
	"slices"
	"strings"

	"architect-tool/engine"
)

// The part of the page in which an element must be: its frame, its dialog and its section.

// underCaption says how surely a sight is under the target's caption.
func (t Target) underCaption(s engine.Sight) (best agreement) {
	for i, caption := range s.Captions {
		if i > 0 && t.Apart == "caption" && overlap(s.Captions[:1], t.Elsewhere) > 0 {
			break
		}
		level := compare(t.Within, caption, nil)
		if t.withinVaries {
			level = when(fits(caption, t.Within, "words"), reworded)
		} else if differInNumbers(caption, t.Within) {
			level = max(level, contains)
		}
		best = max(best, level)
	}
	return best
}

// misplaced says why an element is in the wrong part of the page, or gives "".
func (h hearing) misplaced(c candidate) string {
	switch {
	case h.isInOtherFrame(c.Sight):
		return "is in another site's frame"
	case h.held > 0:
		return ""
	case h.asksOtherwise(c.Sight):
		return fmt.Sprintf("answers another question: %q", questionsAt(c.Sight)[0])
	case h.isAmongItsTwins(c):
		return "is one of the others that look the same"
	case h.isOutsideItsList(c.Sight):
		return "is no item of the list that was opened"
	case h.isInStrangeRow(c):
		return "belongs to a row of a list"
	case h.isBesideOtherText(c):
		return fmt.Sprintf("stands beside %.80q, and not beside %.80q", namesIn(c.Looks.Near)[0], namesIn(h.Looks.Near)[0])
	case h.isInOtherLayer(c):
		return "is in another part of the page"
	case h.isInOtherSection(c):
		return "is under another heading"
	}
	return ""
}

func (t Target) isInOtherFrame(s engine.Sight) bool {
	ourHost, ourPath, _ := strings.Cut(t.Frame, "/")
	theirHost, theirPath, _ := strings.Cut(s.Frame, "/")
	return ourHost != theirHost && (ourPath == "" || ourPath != theirPath)
}

// isAmongItsTwins reports whether an element lacks what told the target from others of its name.
func (t Target) isAmongItsTwins(c candidate) bool {
	switch t.Apart {
	case "label":
		return max(compare(t.Looks.Label, c.Looks.Label, nil), compare(t.Looks.Label, c.Name, nil)) < reworded
	case "attribute":
		return !c.has(attribute)
	}
	return false
}

// isOutsideItsList keeps a value that is to be chosen from being pressed where else the page shows it.
func (t Target) isOutsideItsList(s engine.Sight) bool {
	inTable := func(l engine.Looks) bool { return slices.Contains(strings.Split(l.Path, "/"), "td") }
	isCommand := s.Role == "button" || s.Role == "link" && !leadsNowhere(s.Looks.Href)
	return t.InMenu && t.nameVaries && (!IsOption(s) && inTable(s.Looks) && !inTable(t.Looks) || s.Role != t.Role && isCommand)
}

func (t Target) hasCompany(s engine.Sight) bool { return overlap(t.Looks.Fellows, s.Looks.Fellows) > 0 }

// isInStrangeRow reports whether a command of the whole page has been taken for that of one record.
func (t Target) isInStrangeRow(c candidate) bool {
	own := ownRow(c.Sight)
	isPages := len(t.Row) == 0 && !t.nameVaries && t.Apart == "" && t.Kind == "press"
	return isPages && own >= 0 && c.Levels[own].Twin && !c.has(attribute) && !t.hasCompany(c.Sight) && !isFormItem(c.Sight)
}

// isBesideOtherText is for a button that stands alone with what it acts on, as on the only card of a list.
func (h hearing) isBesideOtherText(c candidate) bool {
	if h.Harmless || h.OtherData || h.Kind != "press" || len(h.Row) > 0 || h.nameVaries || h.Looks.Follows || h.Dialog {
		return false
	}
	was, now := Words(strings.Join(namesIn(h.Looks.Near), " ")), Words(strings.Join(namesIn(c.Looks.Near), " "))
	if len(was) == 0 || len(now) == 0 || overlap(was, now) >= 0.5 {
		return false
	}
	// A redesign may have moved that text.
	return !h.isOnPage(namesIn(h.Looks.Near)[0]) || !c.has(attribute|section)
}

func namesIn(runs []string) []string {
	return slices.DeleteFunc(slices.Clone(runs), func(run string) bool { return !isName(run) })
}

// isInOtherLayer reports whether only one of the two is in a dialog, and nothing says that a redesign has moved it.
func (t Target) isInOtherLayer(c candidate) bool {
	if t.Dialog == c.Dialog || c.has(attribute) || t.underCaption(c.Sight) >= contains {
		return false
	}
	return overlap(t.Looks.Fellows, c.Looks.Fellows) < 0.6 || len(t.Row) == 0 && ownRow(c.Sight) >= 0
}

func (h hearing) isInOtherSection(c candidate) bool {
	captioned, isStranger := h.underCaption(c.Sight), !c.has(attribute) && !h.hasCompany(c.Sight) && len(h.Row) == 0
	switch {
	case h.Apart == "caption" && h.Within != "" && captioned < reworded,
		h.Apart == "caption" && captioned < same && overlap(c.Captions[:min(1, len(c.Captions))], h.Elsewhere) > 0:
		return true
	case captioned >= contains, h.Harmless && h.Kind == "press" && !h.withinVaries && c.wording == same && h.isSingledOut(c.Sight):
		return false
	// A dialog's title may end in a name that it has made up. The press that sends it must still know its place.
	case h.Harmless && h.Dialog && c.Dialog && !h.withinVaries && c.has(attribute) && h.hasTitleOf(c.Sight):
		return false
	case h.Within == "":
		return isStranger && len(c.Captions) > 0 && !h.nameVaries && len(h.Looks.Fellows) > 0
	case len(c.Captions) == 0:
		// Its section may have lost its title, but not while that still stands elsewhere.
		return isStranger && h.isOnPage(h.Within)
	}
	return !h.mayBeRetitled(c)
}

// hasTitleOf reports whether a sight's caption is the target's, up to a bracket or a colon.
func (t Target) hasTitleOf(s engine.Sight) bool {
	at := strings.IndexAny(t.Within, "([（:")
	return at > 0 && len(s.Captions) > 0 && strings.HasPrefix(s.Captions[0], t.Within[:at+1])
}

// mayBeRetitled reports whether an element under a title that is not the target's can be in the target's section.
func (h hearing) mayBeRetitled(c candidate) bool {
	// "Billing address" to "Shipping address" is another section, where a wholly new title may be the same.
	if h.isOnPage(h.Within) || overlap(meaning(h.Within), meaning(c.Captions[0])) > 0 || h.Dialog {
		return false
	}
	isRecords := h.OtherData && !h.withinVaries && c.has(fellows)
	return c.has(attribute) || isRecords || len(h.Row) > 0 && (!h.rowVaries || h.Kind == "check")
}
