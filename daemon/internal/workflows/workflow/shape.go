package workflow

import (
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
	// own are the step's, and others those of other steps and of the page by itself.
	own, others []Write
	// otherData says that an address may name another record than the demonstration's did.
	otherData bool
}

// KnownWrites gives those of a step, for a run with some data.
func (w *Workflow) KnownWrites(step Step, data Data, page string, otherData bool) *KnownWrites {
	known := &KnownWrites{data: data, page: page, otherData: otherData, own: slices.Clone(step.Also)}
	for _, outcome := range step.Outcomes {
		known.own = append(known.own, outcome.Writes...)
	}
	// A field may be saved or checked only once the focus has left it.
	for _, other := range w.Steps {
		if other.Target != nil && other.Target.Kind != "press" && len(other.Outcomes) > 0 {
			known.others = append(known.others, other.Outcomes[0].Writes...)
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

// Judge says whether a request is one of the step's own, or else one to its site that nothing accounts for.
func (k *KnownWrites) Judge(request engine.Request) (write Write, isShown, isStrange bool) {
	write = k.data.WriteTo(request.Method, request.URL, k.page)
	isShown = slices.ContainsFunc(k.own, func(shown Write) bool { return !shown.Doubtful && k.isAlike(shown, write) })
	isSites := !write.Elsewhere || write.Method != http.MethodPost
	return write, isShown, isSites && !isShown && !slices.ContainsFunc(slices.Concat(k.own, k.others), write.IsLike)
}

// isAlike allows for a record's name in an address. The last part of a post's says what is done, unless it is the page's own.
func (k *KnownWrites) isAlike(shown, write Write) bool {
	was, now := strings.Split(shown.Path, "/"), strings.Split(write.Path, "/")
	if shown.IsLike(write) || !k.otherData || !shown.isKin(write) || len(was) != len(now) || len(now) < 2 {
		return shown.IsLike(write)
	}
	last := len(now) - 1
	page, err := url.Parse(k.page)
	isPages := err == nil && strings.HasSuffix(page.Path, "/"+now[last])
	return was[last] == now[last] || (write.Method != http.MethodPost || isPages) && slices.Equal(was[:last], now[:last])
}
