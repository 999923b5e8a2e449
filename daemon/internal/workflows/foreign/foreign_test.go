package foreign

import (
	"fmt"
	"strings"
	"testing"
)

const (
	login = `{"title": "t", "steps": [{"type": "change", "value": "hunter22", "selectors": [["aria/Password"], ["#pw"]]},
		{"type": "keyDown", "key": "h"}, {"type": "keyDown", "key": "Control"}, {"type": "keyDown", "key": "s"},
		{"type": "keyUp", "key": "Control"},
		{"type": "customStep", "name": "x"}, {"type": "click", "target": "https://a.example/popup", "selectors": [["my-app", "button.ok"]]}]}`
	tests = `{"url": "https://a.example/app/", "tests": [
		{"name": "in", "commands": [{"command": "open", "target": "login"}, {"command": "type", "target": "name=password", "value": "hunter22"}]},
		{"name": "all", "commands": [{"command": "run", "target": "in"}, {"command": "//click", "target": "id=off"},
			{"command": "executeScript", "target": "return 1", "value": "n"}, {"command": "type", "target": "id=q", "value": "${n}"}]}]}`
)

func TestWhatCannotBeTakenIsNamedAndNoPasswordIsKept(t *testing.T) {
	for file, parts := range map[string][]string{
		login: {"Step 6 (customStep) is code", "ask_human", "key:Control+s", "name:password secret:true", "selector:button.ok] tab:1"},
		tests: {`Step 3 (executeScript) of the test "all"`, "Step 4 (type)", "https://a.example/app/login", "secret:true"},
	} {
		recordings, err := Read([]byte(file))
		all := fmt.Sprint(recordings)
		for _, part := range parts {
			if err != nil || !strings.Contains(all, part) {
				t.Errorf("no %q in %s (%v)", part, all, err)
			}
		}
		for _, part := range []string{"hunter22", "key:h", "off"} {
			if strings.Contains(all, part) {
				t.Errorf("%q is in %s", part, all)
			}
		}
	}
}

func TestATestThatSteersOrRunsItselfIsRefused(t *testing.T) {
	for command, why := range map[string]string{"if": "Step 1 (if)", "run": "runs itself"} {
		_, err := Read(fmt.Appendf(nil, `{"tests": [{"name": "a", "commands": [{"command": %q, "target": "a"}]}]}`, command))
		if err == nil || !strings.Contains(err.Error(), why) {
			t.Errorf("%s: %v", command, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(login)
	f.Add(tests)
	f.Add(`{"steps": [{"type": "click", "selectors": [[], 1, null]}]}`)
	f.Fuzz(func(t *testing.T, file string) {
		if recordings, err := Read([]byte(file)); err != nil && recordings != nil {
			t.Errorf("both %v and %v", recordings, err)
		}
	})
}
