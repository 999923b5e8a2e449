package learn

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/policy"
	"architect-tool/daemon/internal/workflows/match"
	"architect-tool/engine"
)

const (
	intentPrefix  = "intent:"
	mostIntents   = 1000
	longestIntent = 200
	mostFailures  = 4
	// busyWait is how long a page that is still at work is given to show a remembered element.
	busyWait = 2500 * time.Millisecond
)

// Intent is how a remembered element has fared.
type Intent struct {
	Host     string    `json:"host"`
	Intent   string    `json:"intent"`
	Action   string    `json:"action" enum:"click,type"`
	Element  string    `json:"element"`
	Hits     int       `json:"hits"`
	Failures int       `json:"failures"`
	InARow   int       `json:"consecutive_failures"`
	Disabled bool      `json:"disabled"`
	Used     time.Time `json:"used"`
}

type intent struct {
	Intent
	Key    string       `json:"key"`
	Target match.Target `json:"target"`
	// TaughtBy is the digest of the selector that it was learned from, unless that was a ref.
	TaughtBy string `json:"taught_by,omitempty"`
}

func keyOf(host, name, words string) string { return digest(host, name, match.Fold(words)) }

// Act implements browse.Memory. A selector that finds something always decides, since the caller
// can see the page and the memory cannot.
func (l *Learner) Act(ctx context.Context, call *action.Call, page *engine.Page, words, selector string, act func(string) error) error {
	if strings.TrimSpace(words) == "" || len(words) > longestIntent {
		return action.Errorf(action.BadRequest, "An intent is from 1 to %d bytes long.", longestIntent).WithHint(`Name the purpose in a few words, such as "save the draft".`)
	}
	host := policy.Domain(page.Site())
	key := keyOf(host, call.Spec.Name, words)
	known, isKnown := l.recall(key)
	var remembered string
	var miss error
	switch {
	case !isKnown:
		miss = action.Errorf(action.NotFound, "No element is remembered for that intent on %s. Nothing was done.", host).WithHint("Give a selector with it once. get_selector_cache lists the intents.")
	case known.Disabled:
		miss = action.Errorf(action.NotFound, "That intent is disabled, after %d failures in a row. Nothing was done.", mostFailures).WithHint("Give a selector with it, which teaches it afresh.")
	default:
		var err error
		if remembered, miss, err = find(ctx, page, known.Target, selector == ""); err != nil {
			return err
		}
		if miss != nil {
			l.count(key, false)
		}
	}
	if selector == "" && miss != nil {
		return miss
	}
	if selector == "" || remembered != "" && known.TaughtBy == digest(selector) && isGone(ctx, page, selector) {
		call.Note("Remembered: %s.", known.Element)
		return l.tally(key, act(remembered))
	}
	parsed, err := engine.ParseSelector(selector)
	if err != nil {
		return err
	}
	met, ref, err := page.Encounter(ctx, parsed, "")
	if err != nil {
		return err
	}
	if ref == remembered {
		return l.tally(key, act(ref))
	}
	if err := act(ref); err != nil {
		return err
	}
	taught := intent{Intent: Intent{Host: host, Intent: words, Action: call.Spec.Name}, Key: key, Target: match.Describe(met, nil, false)}
	if !parsed.IsRef() {
		taught.TaughtBy = digest(selector)
	}
	if text, _ := call.Params["text"].(string); text != "" {
		taught.Intent.Intent = match.Generalise(words, []match.Value{{Name: "text", Text: text}})
	}
	if !l.remember(taught) {
		call.Note("The intent is not remembered, since its element is known by text that was typed.")
	}
	return nil
}

func isGone(ctx context.Context, page *engine.Page, selector string) bool {
	visible, err := page.CountVisible(ctx, selector)
	return err == nil && visible == 0
}

// find gives the ref of a target, or as miss why no element is surely the one.
func find(ctx context.Context, page *engine.Page, target match.Target, patient bool) (ref string, miss, err error) {
	target = target.Fill(func(text string) string { return text })
	for until := time.Now().Add(busyWait); ; time.Sleep(40 * time.Millisecond) {
		seen, err := page.Survey(ctx, target.Wanted())
		if err != nil {
			return "", nil, err
		}
		verdict := target.Choose(seen, match.Stakes{OtherData: true})
		if verdict.Found != nil && !verdict.Found.Hidden {
			return page.Ref(*verdict.Found), nil, nil
		}
		if patient && seen.Busy && time.Now().Before(until) {
			continue
		}
		code, lines := action.Ambiguous, []string{verdict.Reason}
		if verdict.Found != nil {
			code, lines = action.NotInteractable, []string{"It is on the page, but hidden."}
		} else if verdict.Absent {
			code = action.NotFound
		}
		for _, s := range verdict.Candidates {
			lines = append(lines, strings.TrimSuffix(fmt.Sprintf("%s %s %q %q", page.Ref(s), s.Role, s.Name, match.Place(s)), ` ""`))
		}
		return "", action.Errorf(code, "The remembered element was not used, and nothing was done. %s", strings.Join(lines, "\n")).WithHint("Give a selector with the intent."), nil
	}
}

func (l *Learner) recall(key string) (intent, bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if known := l.intents[key]; known != nil {
		return *known, true
	}
	return intent{}, false
}

// tally counts how an action on a remembered element ended. A refusal by the rules says nothing of it.
func (l *Learner) tally(key string, err error) error {
	if _, isPages := errors.AsType[*engine.Error](err); err == nil || isPages && engine.KindOf(err) != engine.BadRequest {
		l.count(key, err == nil)
	}
	return err
}

func (l *Learner) count(key string, hit bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	known := l.intents[key]
	if known == nil {
		return
	}
	if hit {
		known.Hits, known.InARow = known.Hits+1, 0
	} else {
		known.Failures, known.InARow = known.Failures+1, known.InARow+1
	}
	known.Disabled, known.Used = known.InARow >= mostFailures, time.Now()
	l.put(intentPrefix+key, known)
}

// remember keeps an element, unless that would keep typed text. The one it replaces goes either way.
func (l *Learner) remember(taught intent) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if earlier := l.intents[taught.Key]; earlier != nil {
		taught.Hits, taught.Failures = earlier.Hits, earlier.Failures
	}
	target, clean := taught.Target.Without(l.isPrivate)
	if !clean {
		l.drop(taught.Key)
		return false
	}
	taught.Target, taught.Used, taught.Intent.Intent = target, time.Now(), l.policy.Hide(taught.Intent.Intent)
	if taught.Element = fmt.Sprintf("%s %.80q", target.Role, target.Name); len(target.Row) > 0 {
		taught.Element += fmt.Sprintf(" in the row of %.80q", target.Row[0])
	}
	if l.intents[taught.Key] = &taught; len(l.intents) > mostIntents {
		l.drop(slices.MinFunc(slices.Collect(maps.Values(l.intents)), func(a, b *intent) int { return a.Used.Compare(b.Used) }).Key)
	}
	l.put(intentPrefix+taught.Key, taught)
	return true
}

func (l *Learner) drop(key string) {
	delete(l.intents, key)
	l.put(intentPrefix+key, nil)
}

// put saves what it can: an action that worked does not fail because nothing was learned from it.
func (l *Learner) put(key string, value any) {
	if err := l.store.Put(key, value); err != nil {
		l.log.Warn("something learned could not be saved", "error", err)
	}
}
