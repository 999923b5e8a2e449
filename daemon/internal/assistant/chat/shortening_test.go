package chat

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"architect-tool/daemon/internal/assistant/model"
)

func TestShorteningEndsAndKeepsTheMessageAndEveryCall(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := func() string { return strings.Repeat("é", rapid.IntRange(1, 9000).Draw(t, "length")) }
		var c modelContext
		for range rapid.IntRange(0, 5).Draw(t, "turns") {
			c.add(model.Message{Role: model.User, Text: text()})
			c.add(model.Message{Role: model.Assistant, Text: text()})
		}
		asked, rounds := text(), rapid.IntRange(0, 5).Draw(t, "rounds")
		c.first = len(c.messages)
		c.add(model.Message{Role: model.User, Text: asked})
		for range rounds {
			c.add(model.Message{Role: model.Assistant, Calls: []model.ToolCall{{Name: "click"}}})
			c.add(model.Message{Role: model.Tool, Text: text()})
		}
		for tries := 0; c.shorten(); tries++ {
			if tries > 40 || c.messages[0].Role != model.User || !strings.HasSuffix(c.messages[c.first].Text, asked) {
				t.Fatalf("after %d tries: %.80v", tries, c.messages)
			}
		}
		if len(c.messages) != 1+2*rounds || c.size() > len(asked)+len(forgotten)+rounds*2*leastOutcome {
			t.Fatalf("%d messages and %d bytes are left", len(c.messages), c.size())
		}
	})
}
