package bulk

import (
	"slices"
	"testing"
)

func TestAPoolIsSplitAsPeopleWriteIt(t *testing.T) {
	got := splitAddresses([]string{"9222,9223, host:1,", "wss://a.example/?flags=x,y,wss://b.example\nws://c.example"})
	want := []string{"9222", "9223", "host:1", "wss://a.example/?flags=x,y", "wss://b.example", "ws://c.example"}
	if !slices.Equal(got, want) {
		t.Fatalf("got %q", got)
	}
}
