package memory

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"architect-tool/controlapi/events"
	"architect-tool/daemon/internal/bridges/hub"
	"architect-tool/daemon/internal/core/policy"
	"architect-tool/internal/home"
)

func TestNoQueryIsSyntaxAndANoteIsFoundByItsOwnText(t *testing.T) {
	m := New(&hub.Hub{Events: events.NewHub()}, home.Dir(t.TempDir()), &policy.Policy{}, func(string) {})
	defer m.Close()
	piece := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{`"`, "'", " OR ", " NEAR(", "*", "body:", "-", "^", "办公室", "\x00", "＂"}))
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(piece, 0, 6).Draw(t, "pieces"), "") + " anchor"
		m.Bridge.Cache.Clear()
		if _, err := m.remember(rememberInput{keyed: keyed{"note"}, Value: "anchor " + text}); err != nil {
			t.Fatal(err)
		}
		if found, err := m.recall(recallInput{Query: "anchor " + text}); err != nil || len(found.Notes) != 1 {
			t.Fatalf("%+v (%v)", found, err)
		}
	})
}
