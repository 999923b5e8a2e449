// Package learn keeps what repetition teaches: the elements that intents name, and the sequences of
// actions that could be scripts. It writes down no ref and no typed text.
package learn

import (
	"crypto/sha256"
	"encoding/hex"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/policy"
	"architect-tool/daemon/internal/core/store"
	"architect-tool/daemon/internal/workflows/match"
	"architect-tool/daemon/internal/workflows/workflow"
)

const (
	mostTyped = 200
	// Shorter texts are too likely to be a page's own words.
	shortestPrivate = 3
)

// Learner implements browse.Memory.
type Learner struct {
	// OnTaught is told of each workflow that is made of an agent's actions.
	OnTaught func(action.Caller, *workflow.Workflow, []workflow.Answer) error

	store   *store.Store
	policy  *policy.Policy
	library *workflow.Library
	log     *slog.Logger

	mu      sync.Mutex
	intents map[string]*intent
	trail   trail
	// typed is what was entered lately. It is in memory only, to be recognised where pages show it.
	typed []entry
	// byHand are the latest actions of each tab, with what they typed, so they too are in memory only.
	byHand []handStep
	// saving is set while the trail waits to be written.
	saving *time.Timer
	// flushing keeps an older trail from being written over a newer one.
	flushing sync.Mutex
}

// entry is a text that was entered in a lane.
type entry struct {
	match.Value
	lane string
	gist []string
}

// Open reads what earlier daemons learned.
func Open(db *store.Store, rules *policy.Policy, library *workflow.Library, log *slog.Logger) *Learner {
	l := &Learner{store: db, policy: rules, library: library, log: log, intents: map[string]*intent{}}
	intents, err := store.All[*intent](db, intentPrefix)
	if err != nil {
		log.Error("intents could not be read", "error", err)
	}
	for _, known := range intents {
		l.intents[known.Key] = known
	}
	if trails, _ := store.All[trail](db, trailKey); len(trails) > 0 {
		l.trail = trails[0]
	}
	return l
}

// Actions show and manage what has been learned.
func (l *Learner) Actions() []action.Action {
	spec := func(name string, effect action.Effect, summary string) action.Spec {
		return action.Spec{Name: name, Group: "learning", Effect: effect, Summary: summary, WhileStopped: true}
	}
	cache := spec("get_selector_cache", action.Reads, "The elements that click and type remember by intent, with their hits and failures.")
	cache.Detail = "Give click or type an intent, such as \"save the draft\", with a selector. After that the intent alone is enough on that host."
	candidates := spec("script_candidates", action.Reads, "Sequences that were done three times, as scripts with variables.")
	candidates.Command, candidates.Quiet = "script candidates", true
	return []action.Action{
		action.New(cache, l.listIntents),
		action.New(spec("forget_intent", action.Manages, "Forget the element of an intent."), l.forgetIntent),
		action.New(candidates, l.listCandidates),
		action.New(spec("save_candidate", action.Manages, "Save a script candidate as a workflow."), l.saveCandidate),
		action.New(spec("dismiss_candidate", action.Manages, "Stop offering a script candidate."), l.dismissCandidate),
	}
}

// isPrivate reports whether a text shows a secret, or something that was typed. The caller holds the lock.
func (l *Learner) isPrivate(text string) bool {
	if text == "" {
		return false
	}
	words := match.Words(text)
	return l.policy.Hide(text) != text || slices.ContainsFunc(l.typed, func(e entry) bool { return len(e.gist) > 0 && match.Count(words, e.gist) > 0 })
}

// noteTyped keeps a text in mind. The caller holds the lock.
func (l *Learner) noteTyped(lane, name, text string) {
	typed := entry{Value: match.Value{Name: name, Text: strings.Clone(text[:min(len(text), 300)])}, lane: lane}
	if len(text) >= shortestPrivate {
		typed.gist = workflow.Gist(typed.Text)
	}
	l.typed = append(l.typed[max(0, len(l.typed)+1-mostTyped):], typed)
}

func digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:12])
}
