package action

import (
	"runtime"
	"strings"
	"testing"
)

func TestParametersAreRefusedPastTheirDeepestLevel(t *testing.T) {
	nested := func(lists int) error {
		_, err := checked(`{"action": "execute", "params": {"action": "tabs", "params": {"x": ` +
			strings.Repeat("[", lists) + strings.Repeat("]", lists) + `}}}`)
		return err
	}
	if err := nested(90); err != nil {
		t.Error(err)
	}
	if err := nested(3000); err == nil || !strings.Contains(err.Error(), "more than 100 levels") {
		t.Errorf("3,000 levels gave %v", err)
	}
}

func TestALevelOfANestedRequestDoesNotCopyWhatIsInsideIt(t *testing.T) {
	inner := map[string]any{"text": strings.Repeat("x", 8<<20)}
	request := Request{Action: "execute", Params: map[string]any{"action": "insert_text", "params": inner}}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := paramsOf(&request, &Spec{Name: "execute"})
	runtime.ReadMemStats(&after)
	if megabytes := (after.TotalAlloc - before.TotalAlloc) >> 20; megabytes > 1 || err != nil {
		t.Errorf("it took %d MB (%v)", megabytes, err)
	}
}
