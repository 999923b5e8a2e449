package replay

import (
	"context"
	"net/http"
	"slices"
	"time"

	"architect-tool/daemon/internal/workflows/workflow"
	"architect-tool/engine"
)

// leeway is how much later than when it was shown a request may come that need not come at all.
const leeway = 700 * time.Millisecond

// vigil is the wait for what a step's page sends late or by another way. With no method, it is for any post to the site.
type vigil struct {
	workflow.Awaited
	page string
	data workflow.Data
	// values are the run's own, which it should have.
	values []string
	// since is when the step was sent, due when this should have left, and until when its answer should have come.
	since, due, until time.Time
	// came is that answer.
	came workflow.Write
}

func (v *vigil) isCarriedBy(r engine.Request) bool {
	return slices.ContainsFunc(v.values, workflow.CarriedBy(r.URL+" "+r.RequestBody)) ||
		slices.ContainsFunc(workflow.FieldsOf(r.RequestBody), func(f workflow.Field) bool { return slices.Contains(v.values, f.Held) })
}

// among are those of a tab's requests that are the awaited one. While there is time, it must have its address and the run's values.
func (v *vigil) among(sent []engine.Request) []engine.Request {
	var own, likely []engine.Request
	for _, r := range sent {
		write := workflow.Data{}.WriteTo(r.Method, r.URL, v.page)
		isAlike := v.IsLike(write) || v.Method == "" && r.IsPosted() && r.Method != engine.OnSocket && !write.Elsewhere
		if !isAlike && (write.Method == http.MethodGet || write.Elsewhere != v.Elsewhere) {
			continue
		}
		// One address may take all of a site's requests, so a late post is told from the others by its time.
		started, _, _ := r.Times()
		isTimely := v.Method == "" || v.Method == http.MethodGet || v.Delay() < time.Second || started.Sub(v.since) > v.Delay()/2
		hasValues, needsValues := v.isCarriedBy(r), slices.ContainsFunc(v.values, workflow.IsTelling)
		switch {
		case isAlike && (hasValues || !needsValues && isTimely):
			own = append(own, r)
		// A site may have moved it, and a page may spell a value in its own way. But a socket has many messages, whatever a step has done.
		case hasValues, isAlike && isTimely && r.Method != engine.OnSocket:
			likely = append(likely, r)
		}
	}
	if len(own) > 0 || time.Now().Before(v.due) {
		return own
	}
	return likely
}

// judge goes by the latest request, since a page may try again, or ask again. Of a socket's messages, any may be refused.
func (v *vigil) judge(ctx context.Context, tab *engine.Tab) (isOver bool, verdict error) {
	now, sent := time.Now(), v.among(tab.SentSince(v.since))
	if len(sent) == 0 && v.Doubtful {
		return now.After(v.due), nil
	} else if len(sent) == 0 {
		return now.After(v.due), unsure("The page has not sent this to its site, as it did when you showed the task.")
	}
	latest := sent[len(sent)-1]
	started, wait, _ := latest.Times()
	// A page may ask about a job as seldom as it did when it was shown.
	isQuiet := now.After(started.Add(wait+max(stillFor, v.Delay()))) || now.After(v.until)
	switch {
	case latest.WasHeld():
		return true, nil // The watch says why.
	case latest.Pending():
		return now.After(v.until), unknownOutcome(silenceOf(latest))
	case latest.Replies < v.Replies && now.Before(started.Add(wait+leeway)):
		return false, nil
	case isUnanswered(latest):
		return isQuiet, unknownOutcome(silenceOf(latest))
	case v.Method != engine.OnSocket:
		sent = sent[len(sent)-1:]
	}
	for _, r := range sent {
		v.came = v.data.Answered(workflow.Write{}, r.Status, tab.Flags(ctx, r))
		if against := v.Against(v.came); against != "" && !r.Pending() {
			return isQuiet || v.Method != http.MethodGet, unsure("%s", against)
		}
	}
	return true, nil
}
