package learn

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/policy"
	"architect-tool/daemon/internal/workflows/match"
	"architect-tool/daemon/internal/workflows/workflow"
)

const mostDismissed = 200

// Candidate is a sequence that could be saved as a script.
type Candidate struct {
	ID        string              `json:"candidate_id"`
	Name      string              `json:"name" doc:"A name that no workflow has."`
	Site      string              `json:"site"`
	Seen      int                 `json:"seen" doc:"How many times it was done."`
	SavedAs   string              `json:"saved_as,omitempty" doc:"The workflow that has these steps already."`
	Variables []workflow.Variable `json:"variables"`
	Sentences []string            `json:"sentences"`
	Workflow  *workflow.Workflow  `json:"workflow"`
}

type candidates struct {
	Candidates []Candidate `json:"candidates"`
}

func (c *candidates) Text() string {
	if len(c.Candidates) == 0 {
		return "No sequence has been done three times."
	}
	var lines []string
	size := 0
	for _, one := range c.Candidates {
		line := fmt.Sprintf("%s, seen %d times on %s", one.ID, one.Seen, one.Site)
		if one.SavedAs != "" {
			line += fmt.Sprintf(" (in %q already)", one.SavedAs)
		}
		if steps := strings.Join(one.Sentences, "; "); size+len(steps) < 8000 {
			line, size = line+": "+steps, size+len(steps)
		}
		lines = append(lines, line)
	}
	return strings.Join(append(lines, "save_candidate {candidate_id, name?} keeps one."), "\n")
}

// candidatesFor come from the deeds of the sessions that a caller reaches.
func (l *Learner) candidatesFor(caller action.Caller) []Candidate {
	l.mu.Lock()
	deeds := slices.DeleteFunc(slices.Clone(l.trail.Deeds), func(d deed) bool { return !caller.Reaches(d.Session) })
	dismissed := slices.Clone(l.trail.Dismissed)
	l.mu.Unlock()
	found, repeats := []Candidate{}, repeatsIn(deeds)
	if len(repeats) == 0 {
		return found
	}
	var saved []*workflow.Workflow
	for _, name := range l.library.Names() {
		if w, err := l.library.Load(name); err == nil {
			saved = append(saved, w)
		}
	}
	for _, times := range repeats {
		// What a dispatch repeats is listed even where a script has it, and says which.
		known := slices.IndexFunc(saved, times.isPartOf)
		if slices.Contains(dismissed, times.id()) || known >= 0 && !strings.HasPrefix(times[0][0].Lane, "item ") {
			continue
		}
		w := times.script()
		for stem, n := w.Name, 2; l.library.Has(w.Name); n++ {
			w.Name = fmt.Sprintf("%s (%d)", stem, n)
		}
		one := Candidate{ID: times.id(), Name: w.Name, Site: times[0][0].Host, Seen: len(times), Variables: append([]workflow.Variable{}, w.Variables...), Workflow: w}
		if one.Sentences = times.sentences(w); known >= 0 {
			one.SavedAs = saved[known].Name
		}
		found = append(found, one)
	}
	return found
}

// sentences name each element by its wording, since a selector tells a person little.
func (s sequence) sentences(w *workflow.Workflow) (sentences []string) {
	added := len(w.Steps) - len(s[0])
	for i, step := range w.Steps {
		if i >= added && step.Params["selector"] != nil && s[0][i-added].Name != "" {
			step.Target = &match.Target{Name: s[0][i-added].Name}
		}
		sentences = append(sentences, step.Sentence())
	}
	return sentences
}

// id does not depend on where in a loop the trail happens to begin.
func (s sequence) id() string {
	var shapes []string
	for _, d := range s[0] {
		shapes = append(shapes, d.Shape)
	}
	slices.Sort(shapes)
	return "c" + digest(shapes...)[:8]
}

// isPartOf reports whether a workflow has the same steps, in the same order, on the same site.
func (s sequence) isPartOf(w *workflow.Workflow) bool {
	if site := policy.Domain(w.Start()); site != "" && !workflow.HasPlaceholder(w.Start()) && site != s[0][0].Host {
		return false
	}
	left := s[0]
	for _, whole := range w.Steps {
		for _, step := range whole.Fields() {
			if len(left) > 0 && left[0].isLike(step) {
				left = left[1:]
			}
		}
	}
	return len(left) == 0
}

func (d deed) isLike(step workflow.Step) bool {
	bare := func(text any) string { return match.Fold(withoutPlaceholders(fmt.Sprint(text))) }
	if action.Fold(step.Action) != action.Fold(d.Step.Action) && (!isField(step) || !isField(d.Step)) {
		return false
	}
	if step.Target != nil && step.Target.Kind != "dialog" {
		return bare(step.Target.Name) == bare(d.Name)
	}
	return bare(step.Params["selector"]) == bare(d.Step.Params["selector"])
}

// script makes variables of what was typed, and of each address that was not always the same.
func (s sequence) script() *workflow.Workflow {
	w, names := &workflow.Workflow{Description: fmt.Sprintf("Learned from %d repetitions.", len(s))}, map[string]string{}
	open := func(i int) {
		address := s[0][i].Address
		if address == "" || slices.ContainsFunc(s, func(deeds []deed) bool { return deeds[i].Address != address }) {
			variable := workflow.Variable{Name: w.NameFor("url", "url"), Example: address}
			w.Variables, address = append(w.Variables, variable), "{{"+variable.Name+"}}"
		}
		w.Steps = append(w.Steps, workflow.Step{Action: "navigate", Params: map[string]any{"url": address}})
	}
	title := ""
	for i, d := range s[0] {
		if i == 0 || d.Step.Action == "navigate" {
			open(i)
		}
		if d.Step.Action == "navigate" {
			continue
		}
		for _, variable := range d.Enters {
			free := w.NameFor(variable.Name, "text")
			names[variable.Name], variable.Name = free, free
			w.Variables = append(w.Variables, variable)
		}
		step := d.Step.Renamed(names)
		// A step may pick something that was typed before the sequence began.
		for _, name := range step.Uses() {
			if w.Variable(name) == nil {
				w.Variables = append(w.Variables, workflow.Variable{Name: name})
			}
		}
		asks := i+1 < len(s[0]) && s[0][i+1].Step.Action == "handle_dialog"
		if sends := step.Action == "click" || step.Action == "press_key" || step.Params["submit"] == true; sends && !asks {
			step.Expect = []workflow.Check{{Kind: "no_request_fails"}}
		}
		w.Steps, title = append(w.Steps, step), cmp.Or(strings.TrimSpace(withoutPlaceholders(d.Name)), title)
	}
	if w.Name = title + " on " + s[0][0].Host; workflow.CheckName(w.Name+" (100)") != nil {
		w.Name = "Repeated task"
	}
	if slices.ContainsFunc(slices.Concat(s...), func(d deed) bool { return d.ByAgent }) {
		w.Author = workflow.ByAgent
	}
	return w
}

func (l *Learner) listCandidates(_ context.Context, call *action.Call, _ action.None) (*candidates, error) {
	return &candidates{l.candidatesFor(call.Caller)}, nil
}

type candidateID struct {
	ID string `json:"candidate_id" alias:"candidate" is:"positional"`
}

func (l *Learner) candidate(call *action.Call, id string) (Candidate, error) {
	for _, one := range l.candidatesFor(call.Caller) {
		if one.ID == id {
			return one, nil
		}
	}
	return Candidate{}, action.Errorf(action.NotFound, "There is no candidate %.40q.", id).WithHint("script_candidates lists them.")
}

type saving struct {
	candidateID
	Name string `json:"name,omitempty" doc:"The candidate's own by default." is:"positional"`
}

func (l *Learner) saveCandidate(_ context.Context, call *action.Call, in saving) (*workflow.Shown, error) {
	one, err := l.candidate(call, in.ID)
	if err != nil {
		return nil, err
	}
	w := one.Workflow
	if w.Name, call.Target = cmp.Or(in.Name, w.Name), cmp.Or(in.Name, w.Name); l.library.Has(w.Name) {
		return nil, action.Errorf(action.BadRequest, "There is a workflow %q already.", w.Name).WithHint("Give another name.")
	}
	w.SignedBy(call.Caller)
	if err := l.library.Save(w, "Learned from repetition"); err != nil {
		return nil, err
	}
	return l.library.Show(w), nil
}

func (l *Learner) dismissCandidate(_ context.Context, call *action.Call, in candidateID) (*action.Done, error) {
	if _, err := l.candidate(call, in.ID); err != nil {
		return nil, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.trail.Dismissed = append(l.trail.Dismissed[max(0, len(l.trail.Dismissed)+1-mostDismissed):], in.ID)
	if l.saving == nil {
		l.saving = time.AfterFunc(0, l.Flush)
	}
	return &action.Done{Message: "It will not be offered again."}, nil
}
