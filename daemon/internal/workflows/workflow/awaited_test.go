package workflow

import "testing"

func TestALateAnswerIsComparedAndLearned(t *testing.T) {
	awaited := &Awaited{Write: Write{Method: "POST", Status: 200, Flags: []string{"{}", "id", "title"}}}
	for _, other := range []Write{{Status: 200, Flags: []string{"/=text"}}, {Status: 200, Flags: []string{"{}", "message"}}, {Status: 304}} {
		if awaited.Against(other) == "" {
			t.Errorf("%v passed", other)
		}
		if awaited.Learn(other); awaited.Against(other) != "" {
			t.Errorf("%v was not learned", other)
		}
	}
	unseen := Awaited{Write: Write{Status: 200}}
	if unseen.Against(Write{Status: 200, Flags: []string{"{}", "ok=false", "/ok=false"}}) == "" ||
		unseen.Against(Write{Status: 200, Flags: []string{"{}", "locked=false"}}) != "" {
		t.Error("want only a plain no to count where nothing was shown")
	}
}
