package observe

import (
	"net/http"
	"slices"
	"time"

	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/engine"
)

// What a page sends for a deed late or by another way, a run must wait for.

const (
	// prompt is within how long a request is the deed's without more proof, and late from when an action no longer waits for it.
	prompt, late = 500 * time.Millisecond, time.Second
	// A late request is the deed's within lateBare, or within lateWithValue if it is the first to have the deed's value.
	lateBare, lateWithValue = 3 * time.Second, 10 * time.Second
)

// followUp is a request that came between a deed and the next, and was accepted.
type followUp struct {
	event
	after time.Duration
	// isInherited says that it came after a gesture that a run leaves out, and that may have caused it.
	isInherited bool
}

func (d *deed) noteFollowUp(request event) {
	after := request.Time.Sub(d.Time)
	// A message that waited long for a reply had none, and another site's beacon only reports.
	isChance := request.Channel == engine.BySocket && request.Took > lateBare ||
		request.Channel == engine.ByBeacon && !workflow.IsSameSite(request.URL, d.URL)
	if request.Status/100 == 2 && !request.Opens && after < lateWithValue && !isChance {
		d.followUps = append(d.followUps, followUp{event: request, after: after})
	}
}

func (d *deed) inheritFollowUps(later *deed) {
	for _, one := range later.followUps {
		if one.isInherited = true; one.after >= prompt || d.isPress() {
			d.followUps = append(d.followUps, one)
		}
	}
}

// isUnawaited reports whether it is a write for which a run's action does not wait by itself.
func (f followUp) isUnawaited() bool {
	return f.Channel != "" || isAcceptedPost(f.event) && f.after >= late
}

// isSurelyCommand reports whether a press cannot be done without it, though it has no value. A box may be ticked already.
func (f followUp) isSurelyCommand(d *deed) bool {
	return d.Type != "check" && d.Type != "fill" && (f.Method == http.MethodDelete || f.Channel == engine.BySocket && len(f.Flags) > 0)
}

// awaitsOf is the last request by which a deed's work was done, unless a run waits for that anyway.
func (w *draft) awaitsOf(i int) *workflow.Awaited {
	d := w.deeds[i]
	leadsOn := i+1 < len(w.deeds) && (w.deeds[i+1].Fresh || w.leadsOn(i))
	finds := d.Type == "fill" && (isSearchBox(sightOf(d)) || leadsOn && w.Steps[i].Target != nil && w.searched(i, i+1) || w.offersNext(i))
	if finds || slices.Contains([]string{"navigate", "hover", "point", "copy"}, d.Type) {
		return nil
	}
	for at, one := range slices.Backward(d.followUps) {
		isFirst := !slices.ContainsFunc(d.followUps[:at], func(earlier followUp) bool {
			return earlier.URL == one.URL && earlier.Method == one.Method && slices.Equal(earlier.Carried, one.Carried)
		})
		stores, isOwn := isFirst && w.storesValue(i, one), workflow.IsSameSite(one.URL, d.URL)
		if !stores && (!isOwn || !d.endsJobWith(at) && (leadsOn || !isFirst || !w.mayBeCommand(i, one))) {
			continue
		}
		data := w.dataAt(i)
		write := data.Answered(data.WriteTo(one.Method, one.URL, d.URL), one.Status, one.Flags)
		write.Carries, write.Verbatim = w.variablesIn(i, one.event), w.verbatimIn(one.event)
		write.Doubtful = !stores && !one.isSurelyCommand(d) || !isOwn || one.isInherited || d.writes > 0
		return &workflow.Awaited{Write: write, After: int(one.after.Milliseconds()), Replies: one.Replies}
	}
	return nil
}

// offersNext reports whether typing brought up what is pressed next, by what was typed.
func (w *draft) offersNext(i int) bool {
	d := w.deeds[i]
	return d.isUnsentFill() && i+1 < len(w.deeds) && w.deeds[i+1].Fresh && w.deeds[i+1].isPress()
}

// storesValue reports whether such a write has a value that no earlier deed has sent, and that no later one sends for good.
func (w *draft) storesValue(i int, one followUp) bool {
	if !one.isUnawaited() || w.deeds[i].writes > 0 && one.after > lateBare {
		return false
	}
	others := slices.Clone(w.deeds[:i])
	for at := i + 1; at < len(w.deeds) && !w.deeds[at-1].moved(); at++ {
		others = append(others, w.deeds[at])
	}
	return slices.ContainsFunc(one.Carried, func(node string) bool {
		hasIt := func(other followUp) bool { return slices.Contains(other.Carried, node) }
		return !slices.ContainsFunc(others, func(d *deed) bool {
			// What a field sends as it is typed in may be only a draft.
			isDraft := d.isUnsentFill() && d.Time.Before(w.deeds[i].Time) && !w.deeds[i].isUnsentFill()
			return !isDraft && (d.hasSent([]string{node}) || slices.ContainsFunc(d.followUps, hasIt))
		})
	})
}

// mayBeCommand reports whether a request with no value may be all that tells the site of a deed.
func (w *draft) mayBeCommand(i int, one followUp) bool {
	d := w.deeds[i]
	switch {
	case d.writes > 0, d.isPress() && d.Type != "check" && !d.changedText(), one.Channel == engine.ByBeacon:
		return false
	case one.Channel == engine.BySocket:
		return one.after < prompt
	case one.Method == http.MethodGet:
		return one.after < prompt && workflow.IsVerdict(one.Flags)
	}
	isLastToWrite := !slices.ContainsFunc(w.deeds[i+1:], func(later *deed) bool { return later.writes > 0 })
	// An offer to undo goes away as the page sends what it has held back.
	changesPage := slices.ContainsFunc(w.events, func(e event) bool { return len(e.Removed) > 0 && e.Time.Sub(one.Time).Abs() < prompt })
	return one.isUnawaited() && (one.after < lateBare || changesPage) && isLastToWrite
}

// endsJobWith reports whether a follow-up asks how a write's work has gone.
// The site has said that this goes on, or its verdict has changed.
func (d *deed) endsJobWith(at int) bool {
	one := d.followUps[at]
	if d.writes == 0 || one.Method != http.MethodGet || !workflow.IsVerdict(one.Flags) {
		return false
	}
	return slices.ContainsFunc(d.followUps[:at], func(earlier followUp) bool {
		return earlier.Status == http.StatusAccepted || earlier.URL == one.URL && !slices.Equal(earlier.Flags, one.Flags)
	})
}
