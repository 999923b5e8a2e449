package wordpress

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"architect-tool/action"
	"architect-tool/daemon/internal/bridges/hub"
	"architect-tool/daemon/internal/core/policy"
	"architect-tool/engine/outline"
	"architect-tool/internal/home"
)

// mostLines bounds each list in a reply's text. The result and the report's page have all of it.
const mostLines = 20

const unsavedWork = "The post has an autosave with unsaved work, which is not in the blocks. After publishing, the editor no longer offers it."

// report is a run's outputs.
type report struct {
	Post       int            `json:"post"`
	Site       string         `json:"site"`
	Summary    string         `json:"-"`
	Verified   bool           `json:"verified"`
	Published  bool           `json:"published"`
	PreviewID  int            `json:"preview_id,omitempty"`
	PreviewURL string         `json:"preview_url,omitempty"`
	EditURL    string         `json:"edit_url,omitempty"`
	Checked    map[string]int `json:"checked,omitempty"`
	Faults     []string       `json:"faults,omitempty"`
	Homeless   []Home         `json:"no_home,omitempty"`
	Layouts    []Layout       `json:"layouts,omitempty"`
	Notes      []string       `json:"notes,omitempty"`
	// Revision and Restored are the revision and the fields that a rollback put back, and Replaced the file with what it replaced.
	Revision int      `json:"revision,omitempty"`
	Restored []string `json:"restored_fields,omitempty"`
	Replaced string   `json:"replaced,omitempty"`
	Page     string   `json:"report,omitempty"`
	Before   string   `json:"before,omitempty"`
	After    string   `json:"after,omitempty"`
}

func (m *migration) beginReport() {
	m.report = report{Post: m.id, Site: m.home, Checked: map[string]int{}, Homeless: m.Plan.homeless(), Layouts: m.Plan.Layouts, Notes: slices.Clone(m.Plan.Notes)}
	if len(m.screen.unsaved) > 0 {
		m.report.Notes = append(m.report.Notes, unsavedWork)
	}
}

func (m *migration) folder() string {
	return m.Home.Path("media", "wordpress", fmt.Sprintf("%s-%s-%d", strings.ReplaceAll(policy.Domain(m.base), ":", "-"), digest(m.base)[:6], m.id))
}

func (m *migration) keep(name string, data []byte) (string, error) {
	path := filepath.Join(m.folder(), name)
	err := os.MkdirAll(m.folder(), 0o700)
	if err == nil {
		err = home.WriteFile(path, data)
	}
	if err != nil {
		return "", action.Errorf(action.Internal, "%s could not be written: %v.", path, err).WithHint("Free some disk space.")
	}
	return path, nil
}

// kept is the path of a file of an earlier run, or "".
func (m *migration) kept(name string) string {
	path := filepath.Join(m.folder(), name)
	if _, err := os.Stat(path); err != nil {
		return ""
	}
	return path
}

// finish writes the report's page, and gives the run its outcome.
func (m *migration) finish() (err error) {
	m.report.Page, err = m.keep("report.html", m.report.page(m.Before.Post.Title.Raw, m.Plan.Homes))
	m.progress.Finish(m.report.outcome())
	return err
}

func (r report) outcome() hub.Result {
	outcome := hub.Result{Report: r.text()}
	_ = json.Unmarshal(encode(r), &outcome.Outputs) // It is an object.
	return outcome
}

func (r report) counts() string {
	return fmt.Sprintf("Checked: texts %d, links %d, images %d, blocks %d.", r.Checked[aText], r.Checked[aLink], r.Checked[anImage], r.Checked["block"])
}

func (r report) text() string {
	lines := []string{r.Summary}
	if r.Checked != nil {
		lines = append(lines, r.counts())
	}
	var homeless []string
	for _, h := range r.Homeless {
		homeless = append(homeless, strings.TrimSuffix(fmt.Sprintf("%s (%s): %s. Value: %.60q", h.Field, h.Type, h.Reason, h.Value), ` Value: ""`))
	}
	lines = slices.Concat(lines, listed("Failed", r.Faults), listed("Fields with no home", homeless), listed("Fields put back", r.Restored), listed("Notes", r.Notes))
	for _, line := range [][2]string{{"Preview", r.PreviewURL}, {"Report, with before.png and after.png beside it", r.Page}, {"What had been edited since is saved in", r.Replaced}} {
		if line[1] != "" {
			lines = append(lines, line[0]+": "+line[1])
		}
	}
	return strings.Join(lines, "\n")
}

// listed marks its items as the site's text, which they hold.
func listed(heading string, items []string) []string {
	if len(items) == 0 {
		return nil
	}
	lines := []string{fmt.Sprintf("%s: %d", heading, len(items)), outline.Fence(strings.Join(items[:min(len(items), mostLines)], "\n"))}
	if len(items) > mostLines {
		lines = append(lines, fmt.Sprintf("The other %d are in the report, and in result.outputs.", len(items)-mostLines))
	}
	return lines
}
