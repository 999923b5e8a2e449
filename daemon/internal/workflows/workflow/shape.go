package workflow

import (
	"cmp"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"architect-tool/engine"
)

// A button can look as it did and ask something else of its site. That shows in its request's method or address.

// KnownWrites are those that a step may send from a page.
type KnownWrites struct {
	data Data
	page string
	// own are the step's, and others those of other steps and of the page by itself. last are those with which the step ended.
	own, others, last []Write
	// hosted are the workflow's writes to another site, such as a hosted database.
	hosted []Write
	// otherData says that an address may name another record than the demonstration's did.
	otherData bool
}

// AwaitsWrite reports whether one of the step's checks is for the answer to a write.
func (s Step) AwaitsWrite() bool {
	return slices.ContainsFunc(s.Expect, func(c Check) bool { return c.Kind == "no_request_fails" })
}

// WasSeenToWrite reports whether the step's demonstration sent something that was surely its own.
func (s Step) WasSeenToWrite() bool {
	return len(s.Outcomes) > 0 && len(certain(s.Outcomes[0].Writes)) > 0
}

func certain(writes []Write) []Write {
	return slices.DeleteFunc(slices.Clone(writes), func(w Write) bool { return w.Doubtful })
}

// KnownWrites gives those of a step, for a run with some data.
func (w *Workflow) KnownWrites(step Step, data Data, page string, otherData bool) *KnownWrites {
	known := &KnownWrites{data: maps.Clone(data), page: page, otherData: otherData, own: slices.Concat(step.Also, step.awaitedWrites())}
	// A row's text has the words of its other commands, which are no data in an address.
	if step.Target != nil {
		for _, word := range wordsIn(strings.Join(slices.Concat(step.Target.Rivals, step.Target.Looks.Fellows), " ")) {
			delete(known.data, word)
		}
	}
	for _, outcome := range step.Outcomes {
		own := certain(outcome.Writes)
		known.own, known.last = append(known.own, outcome.Writes...), append(known.last, own[max(len(own)-1, 0):]...)
	}
	for _, other := range w.Steps {
		all := slices.Concat(other.Also, other.awaitedWrites())
		for _, outcome := range other.Outcomes {
			known.hosted = append(known.hosted, slices.DeleteFunc(certain(outcome.Writes), func(w Write) bool { return !w.Elsewhere })...)
			all = append(all, outcome.Writes...)
		}
		// A field may be saved or checked only once the focus has left it.
		if other.Target != nil && other.Target.Kind != "press" {
			known.others = append(known.others, all...)
		}
	}
	return known
}

// AddBackground takes in what the page has posted with no action to cause it.
func (k *KnownWrites) AddBackground(earlier []engine.Request) {
	for _, request := range earlier {
		if request.IsPosted() && request.IsUnprompted() && !request.WasHeld() {
			k.others = append(k.others, k.data.WriteTo(request.Method, request.URL, k.page))
		}
	}
}

// Judge says whether a request is the step's last, or else one to its site that nothing accounts for.
func (k *KnownWrites) Judge(request engine.Request) (write Write, isLast, isStrange bool) {
	write = k.data.WriteTo(request.Method, request.URL, k.page)
	isAlike := func(shown Write) bool { return k.isAlike(shown, write) }
	isSites := !write.Elsewhere || write.Method != http.MethodPost ||
		slices.ContainsFunc(k.hosted, func(hosted Write) bool { return rootOf(hosted.Path) == rootOf(write.Path) })
	isKnown := slices.ContainsFunc(k.own, isAlike) || slices.ContainsFunc(k.others, write.IsLike)
	return write, slices.ContainsFunc(k.last, isAlike), isSites && !isKnown
}

func partsOf(path string) []string {
	return strings.FieldsFunc(path, func(r rune) bool { return r == '/' })
}

// rootOf is the first word of a path, past its version.
func rootOf(path string) string { return cmp.Or(Without(partsOf(path), []string{"*"})...) }

// isAlike allows for another record's name in an address. The last word of a post's says what is done, unless it is the page's own.
func (k *KnownWrites) isAlike(shown, write Write) bool {
	was, now := partsOf(shown.Path), partsOf(write.Path)
	if shown.IsLike(write) || !k.otherData || !shown.isKin(write) || len(was) != len(now) {
		return shown.IsLike(write)
	}
	var differing []int
	for i := range was {
		if was[i] != now[i] && was[i] != "*" && now[i] != "*" {
			differing = append(differing, i)
		}
	}
	if len(differing) != 1 {
		return len(differing) == 0
	}
	at := differing[0]
	page, err := url.Parse(k.page)
	isPages := err == nil && slices.Contains(partsOf(page.Path), now[at])
	isLastWord := !slices.ContainsFunc(was[at+1:], func(part string) bool { return part != "*" })
	isOfRecord := at > 0 && was[at-1] == "*"
	return isPages || !isLastWord || write.Method != http.MethodPost && !isOfRecord
}
