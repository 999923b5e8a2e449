package run

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"architect-tool/action"
	"architect-tool/schema"
)

const maxOutputBytes = 8000

// Interrupted is the reason of a run that a restart cut short.
const Interrupted = "The daemon ended during the run."

// ReportSteps is [Job.Report] for work that goes through numbered steps.
func ReportSteps(r Run) (*Run, error) {
	if !r.IsHalted() {
		return r.WithText(r.stepsText()), nil
	}
	failure := action.Errorf(r.Code, "%q %s at step %d of %d: %s. %s", r.Workflow, r.Status, r.Step, r.Steps, r.Sentence, r.Reason)
	return r.WithText(r.stepsText()), failure.WithHint("%s", r.Hint)
}

func (r Run) stepsText() string {
	var lines []string
	switch {
	case r.Status == Running && r.Rows != nil:
		return fmt.Sprintf(`Running: %s run_status {"run_id":%q} waits on, and stop_run ends it.`, r.Rows.Summary(), r.ID)
	case r.Status == Running:
		return fmt.Sprintf(`Running step %d of %d. run_status {"run_id":%q} waits on, and stop_run ends it.`, r.Step, r.Steps, r.ID)
	case r.Report != "":
		return r.Report
	case r.Rows != nil:
		lines = []string{fmt.Sprintf("%q: %s", r.Workflow, r.Rows.Summary())}
	case r.Status == Done && r.Steps == 1:
		lines = []string{fmt.Sprintf("Done: the one step of %q.", r.Workflow)}
	case r.Status == Done:
		lines = []string{fmt.Sprintf("Done: all %d steps of %q.", r.Steps, r.Workflow)}
	}
	lines = append(lines, r.resultLines()...)
	if r.Recording != "" {
		lines = append(lines, "Recording: "+r.Recording)
	}
	for _, name := range slices.Sorted(maps.Keys(r.Outputs)) {
		value := string(schema.Encode(r.Outputs[name]))
		if len(value) > maxOutputBytes {
			value = strings.ToValidUTF8(value[:maxOutputBytes], "") + "… (cut; result.outputs has all of it)"
		}
		lines = append(lines, name+": "+value)
	}
	for _, c := range r.Candidates {
		lines = append(lines, strings.TrimSuffix(fmt.Sprintf("%s %s %q %q", c.Ref, c.Role, c.Name, c.Place), ` ""`))
	}
	return strings.Join(lines, "\n")
}

func (r Run) resultLines() (lines []string) {
	const mostShown = 10
	if r.ResultsFile != "" {
		lines = []string{"The results are in " + r.ResultsFile}
	}
	if r.Table == nil || r.Status != Done {
		return lines
	}
	for _, row := range append([][]string{r.Table.Headings}, r.Table.Rows[:min(len(r.Table.Rows), mostShown)]...) {
		lines = append(lines, fmt.Sprintf("%.400s", schema.Encode(row)))
	}
	return lines
}

// Line is the run in a list.
func (r Run) Line() string {
	line := fmt.Sprintf("%s %s %q %s", r.ID, r.Time.Format(time.DateTime), r.Workflow, r.Status)
	switch {
	case r.Total > 0:
		return line + ": " + r.Summary()
	case r.Rows != nil && r.Status == Done:
		return line + ": " + r.Rows.Summary()
	case r.Status != Done:
		return line + fmt.Sprintf(" at step %d of %d. %s", r.Step, r.Steps, r.Reason)
	}
	return line
}

// PersonHint is the hint of a run that has paused for the person.
func PersonHint(id string) string {
	return fmt.Sprintf(`Ask the person to see to it in the tab. run_status {"run_id":%q} waits until they have.`, id)
}

// PauseCode is the code of a run that a failure has paused.
func PauseCode(cause action.Code) action.Code {
	if slices.Contains([]action.Code{action.NeedsHuman, action.OutcomeUnknown, action.ConfirmationRequired}, cause) {
		return cause
	}
	return action.RunHalted
}
