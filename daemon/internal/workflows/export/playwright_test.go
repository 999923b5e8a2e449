package export

import (
	"os/exec"
	"strings"
	"testing"

	"architect-tool/daemon/internal/workflows/workflow"
)

func written(t *testing.T, file string) (string, error) {
	w, err := workflow.Parse([]byte(file))
	if err != nil {
		t.Fatal(err)
	}
	test, err := Playwright(w)
	return string(test), err
}

func TestValuesAreDataAndTheTestIsJavaScript(t *testing.T) {
	test, err := written(t, `{"name": "Ada's order",
		"variables": [{"name": "what-for", "example": "a'b\\\n${c}"}, {"name": "pin", "secret": true}],
		"steps": [{"action": "navigate", "params": {"url": "https://a.example/?q={{what-for}}"}},
		{"action": "type", "params": {"ref": "label=PIN", "text": "{{pin}}", "submit": true}, "expect": [{"kind": "request_succeeds"}]},
		{"if": {"kind": "text_present", "value": "*/ '"}, "else": [{"action": "extract", "params": {"selector": "h1"}, "returns": "title"}],
		 "steps": [{"action": "click", "params": {"selector": "role=button[name=\"Edit\"][row=\"{{what-for}}\"]"}, "optional": true},
			{"action": "handle_dialog", "params": {"accept": true}}]}]}`)
	for _, part := range []string{
		`'what-for': 'a\'b\\\n${c}',`, "get pin() { return secret('PIN'); }", "site + ('/?q=' + encodeURIComponent(values['what-for']))",
		"[showing(page, values['what-for'])]", "function showing(", "} else {", "values.title = await read(",
	} {
		if !strings.Contains(test, part) {
			t.Errorf("no %s in %s (%v)", part, test, err)
		}
	}
	check := exec.Command("node", "--check", "--input-type=module")
	check.Stdin = strings.NewReader(test)
	if out, err := check.CombinedOutput(); err != nil || strings.Contains(test, "function inFrame") {
		t.Errorf("%v: %s\n%s", err, out, test)
	}
}

func TestAStepThatATestCannotHoldIsNamed(t *testing.T) {
	_, err := written(t, `{"name": "w", "steps": [{"action": "click", "params": {"selector": "a"}}, {"action": "autofill"},
		{"for_each": {"rows": "table"}, "steps": [{"action": "click", "params": {"selector": "a"}}]}]}`)
	if err == nil || !strings.Contains(err.Error(), "Step 2 (") || !strings.Contains(err.Error(), "Step 3 (") {
		t.Errorf("got %v", err)
	}
}
