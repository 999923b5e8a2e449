package selftest

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"time"

	"architect-tool/action"
	"architect-tool/engine/launch"
	"architect-tool/internal/home"
	"architect-tool/internal/system"
	"architect-tool/internal/version"
)

// Outcome says how a step went.
type Outcome string

// The outcomes. The steps after one that failed are skipped.
const (
	Passed  Outcome = "passed"
	Failed  Outcome = "failed"
	Skipped Outcome = "skipped"
)

// Step is one part of the test.
type Step struct {
	Name         string  `json:"name"`
	Outcome      Outcome `json:"outcome" enum:"passed,failed,skipped"`
	Problem      string  `json:"problem,omitempty"`
	Milliseconds int64   `json:"milliseconds"`
}

func (s Step) String() string {
	line := fmt.Sprintf("%-8s %s", s.Outcome, s.Name)
	if s.Outcome != Skipped {
		line += fmt.Sprintf(" (%d ms)", s.Milliseconds)
	}
	if s.Problem != "" {
		line += strings.ReplaceAll("\n"+s.Problem, "\n", "\n         ")
	}
	return line
}

// Report is what came of a test.
type Report struct {
	Passed  bool   `json:"passed"`
	Version string `json:"version"`
	System  string `json:"system"`
	Browser string `json:"browser"`
	Steps   []Step `json:"steps"`
	Path    string `json:"path" doc:"Where all but this is saved."`
}

func newReport() *Report {
	return &Report{Passed: true, Version: version.String(), System: system.Name() + ", " + runtime.GOARCH}
}

// Text is the report as it is saved.
func (r *Report) Text() string {
	text := fmt.Sprintf("Architect Tool %s, self-test\nSystem: %s\nBrowser: %s\n\n", r.Version, r.System, cmp.Or(r.Browser, "none"))
	for _, step := range r.Steps {
		text += step.String() + "\n"
	}
	return text
}

func (r *Report) save(path string) error {
	r.Path = cmp.Or(path, filepath.Join(system.Downloads(), "architect-tool-self-test-"+time.Now().Format("20060102-150405")+".txt"))
	if err := cmp.Or(os.MkdirAll(filepath.Dir(r.Path), 0o700), home.WriteFile(r.Path, []byte(r.Text()))); err != nil {
		return action.Errorf(action.Internal, "The report could not be saved: %v.", err).WithHint("Check the folder and the free space.")
	}
	return nil
}

// privacyFilter takes out what a message may tell of the person: their folders, their name, and their machine's.
func privacyFilter(testHome string, o Options) func(string) string {
	user, _ := os.UserHomeDir()
	machine, _ := os.Hostname()
	return hiding([][2]string{
		{testHome, "<test>"}, {os.TempDir(), "<temp>"}, {user, "~"},
		{launch.HostOf(o.Browser.Address), "<browser>"}, {filepath.Base(user), "<user>"}, {machine, "<machine>"},
	})
}

// hiding replaces texts in any case, and with either slash or an escaped one. A name counts only as a whole word.
func hiding(pairs [][2]string) func(string) string {
	return func(text string) string {
		for _, pair := range pairs {
			parts := strings.FieldsFunc(pair[0], func(r rune) bool { return r == '/' || r == '\\' })
			if len(parts) == 0 || pair[0] == "." {
				continue
			}
			for i, part := range parts {
				parts[i] = regexp.QuoteMeta(part)
			}
			pattern := strings.Join(parts, `[/\\]+`)
			if strings.HasPrefix(pair[0], "/") {
				pattern = "/" + pattern
			}
			whole := regexp.MustCompile(`(?i)(^|[^\pL\pN<])` + pattern + `($|[^\pL\pN])`)
			for range 2 { // Two in a row share the character between them, so one pass takes every other.
				text = whole.ReplaceAllString(text, "${1}"+pair[1]+"${2}")
			}
		}
		return text
	}
}
