package chatsite

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"architect-tool/engine"
	"architect-tool/internal/sitedata"
)

func TestBurstsAddUpToTheMessage(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.OneOf(rapid.StringN(1, 3000, -1), rapid.StringMatching(`[a-z中 \n]{1,600}`)).Draw(t, "text")
		if parts := bursts(text); strings.Join(parts, "") != text || len(parts) > mostBursts+1 {
			t.Fatalf("%q", parts)
		}
	})
}

func TestKeywordsPickAConversationOnlyOnItsSubject(t *testing.T) {
	all := []Conversation{{Tag: "bread", Keywords: keywords("How do sourdough starters ferment?")}, {Tag: "城市", Keywords: keywords("请问北京的地铁怎么换乘")}}
	for message, want := range map[string]string{
		"My sourdough starter smells": "bread", "北京地铁票价": "城市", "How do you do that?": "", "A starter motor": "", "请问怎么做饭": "",
		"A starter budget for a bakery selling sourdough, cakes, coffee, juice, soup and salads": "",
	} {
		got := ""
		if picked := closest(all, keywords(message)); picked != nil {
			got = picked.Tag
		}
		if got != want {
			t.Errorf("%q picked %q, want %q", message, got, want)
		}
	}
}

func TestAnEarlierTurnNeverPassesForTheNewOne(t *testing.T) {
	turn := func(text, key string, element int, answer string) engine.Chat {
		return engine.Chat{Prompt: &engine.Prompt{Text: text, Key: key, Element: element}, Answer: answer}
	}
	for name, c := range map[string]struct {
		before, now engine.Chat
		url         string
		ours        bool
	}{
		"a new turn":                     {turn("Hi", "1", 1, "Old"), turn("Go on", "2", 2, ""), "/c/a", true},
		"the same words and answer anew": {turn("Go on", "1", 1, "Old"), turn("Go on", "2", 2, "Old"), "/c/a", true},
		"the turn before":                {turn("Go on", "1", 1, "Old"), turn("Go on", "1", 1, "Old"), "/c/a", false},
		"that turn drawn again":          {turn("Go on", "", 1, "Old"), turn("Go on", "", 2, "Old"), "/c/a", false},
		"its answer alone":               {turn("Hi", "1", 1, "Old"), engine.Chat{Answer: "Old"}, "/c/a", false},
		"someone else's message":         {turn("Hi", "1", 1, "Old"), turn("Stop", "2", 2, "New"), "/c/a", false},
		"another conversation":           {turn("Hi", "1", 1, "Old"), turn("Go on", "2", 2, "New"), "/c/b", false},
	} {
		e := exchange{site: &sitedata.Definition{Chat: &sitedata.Chat{IDPrefix: "/c/"}}, thread: &Conversation{URL: "/c/a"}, text: "Go on.", before: c.before}
		if e.showsOurTurn(view{Chat: c.now, url: c.url}) != c.ours {
			t.Errorf("%s: want %v", name, c.ours)
		}
	}
}
