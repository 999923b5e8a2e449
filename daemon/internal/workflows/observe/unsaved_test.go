package observe

import (
	"strings"
	"testing"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/policy"
	"architect-tool/engine"
	"architect-tool/schema"
)

func TestADraftHidesAHalfTypedPasswordWithoutLearningIt(t *testing.T) {
	o := &Observer{Policy: &policy.Policy{}}
	l := o.newLesson(action.Caller{}, "s", 0)
	l.begin("https://example.com/")
	l.take(engine.Observed{Type: "key", Key: "Tab"})
	l.take(engine.Observed{Type: "page", Text: "You typed monday", Secrets: []string{"monday"}})

	if draft := string(schema.Encode(l.draft())); strings.Contains(draft, "monday") || !strings.Contains(draft, "You typed") {
		t.Errorf("the draft is %s", draft)
	}
	if o.Policy.IsSecret("monday") {
		t.Error("half a password is now hidden wherever it shows")
	}
}
