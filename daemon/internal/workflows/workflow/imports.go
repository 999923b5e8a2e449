package workflow

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"architect-tool/action"
	"architect-tool/daemon/internal/workflows/foreign"
	"architect-tool/internal/charset"
)

// Saved is a workflow that has just been saved.
type Saved struct {
	*Shown
	Untaken []string `json:"unsupported,omitempty" doc:"The steps of another tool's recording that could not be taken."`
	Others  []string `json:"others,omitempty" doc:"The workflows that the file's other tests became."`
}

// Text is the workflow, after what the caller must know of it.
func (s *Saved) Text() string {
	var lines []string
	if len(s.Untaken) > 0 {
		lines = append([]string{"These steps could not be taken. In their place, a run asks the person to do them:"}, s.Untaken...)
	}
	if len(s.Others) > 0 {
		lines = append(lines, fmt.Sprintf("The file's other tests were saved as %q.", s.Others))
	}
	return strings.Join(append(lines, s.Shown.Text()), "\n")
}

// recordingsIn are those of another tool that an import holds. A file that cannot be read has none, and is refused as a workflow.
func (l *Library) recordingsIn(call *action.Call, in saveInput) ([]foreign.Recording, error) {
	data := []byte(in.Import)
	if in.Path != "" {
		path, err := l.Policy.File(call.Caller, in.Path)
		if info, unseen := os.Stat(path); err == nil && unseen == nil && info.Mode().IsRegular() && info.Size() <= mostBytes {
			data, _ = os.ReadFile(path)
		}
	}
	data, _ = charset.Decode(data, "")
	recordings, err := foreign.Read(data)
	if err != nil {
		return nil, action.Errorf(action.BadRequest, "That cannot be imported: %v.", err).WithHint("Nothing was saved.")
	}
	return recordings, nil
}

// importAll saves each recording as a workflow, or none of them. A name that is one of theirs picks that one.
func (l *Library) importAll(call *action.Call, in saveInput, recordings []foreign.Recording) (*Saved, error) {
	if at := slices.IndexFunc(recordings, func(r foreign.Recording) bool { return strings.EqualFold(r.Name, in.Name) }); at >= 0 {
		recordings = recordings[at : at+1]
	}
	var flows []*Workflow
	saved := &Saved{}
	for i, recording := range recordings {
		w, err := FromObject(recording.Workflow)
		if err != nil {
			return nil, action.Errorf(action.BadRequest, "%.80q cannot be imported: %v.", recording.Name, err).WithHint("Nothing was saved.")
		}
		w.Author, w.Description = Imported, cmp.Or(in.Description, w.Description)
		if w.Name = in.Name; in.Name == "" || i > 0 {
			w.Name = l.freeName(nameOf(recording.Name, in.Path), flows)
		}
		if err := cmp.Or(CheckName(w.Name), l.admit(call, w)); err != nil {
			return nil, err
		}
		flows, saved.Untaken = append(flows, w), append(saved.Untaken, recording.Untaken...)
	}
	for _, w := range flows {
		if err := l.Save(w, "Imported"); err != nil {
			return nil, err
		}
		saved.Others = append(saved.Others, w.Name)
	}
	call.Target, saved.Shown, saved.Others = flows[0].Name, l.Show(flows[0]), saved.Others[1:]
	return saved, nil
}

// nameOf makes a workflow's name of a title, which may have a date's slashes and colons.
func nameOf(title, path string) string {
	title = cmp.Or(strings.TrimSpace(title), strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)))
	title = regexp.MustCompile(`[^\p{L}\p{M}\p{N} _.,'’()&+-]+`).ReplaceAllString(title, "-")
	if name := strings.Trim(fmt.Sprintf("%.60s", title), "-. "); CheckName(name) == nil {
		return name
	}
	return "Imported"
}

// freeName is a name that no workflow has, nor any of those that are about to be saved.
func (l *Library) freeName(stem string, coming []*Workflow) string {
	name := stem
	isSame := func(w *Workflow) bool { return strings.EqualFold(w.Name, name) }
	for n := 2; l.Has(name) || slices.ContainsFunc(coming, isSame); n++ {
		name = fmt.Sprintf("%s (%d)", stem, n)
	}
	return name
}

// admit signs a workflow, and finds what would keep it from being saved or run.
func (l *Library) admit(call *action.Call, w *Workflow) error {
	w.SignedBy(call.Caller)
	_, uncallable := l.Callees(w)
	return cmp.Or(l.MayChange(call.Caller, w.Name), w.CheckSteps(call, w.Examples()), uncallable)
}
