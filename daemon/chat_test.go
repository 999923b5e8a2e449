package daemon_test

import (
	"maps"
	"strings"
	"testing"

	"architect-tool/action"
	"architect-tool/controlapi/client"
	"architect-tool/test/kit"
)

type asked struct {
	ID             string `json:"run_id"`
	Status, Answer string
	Step           int
	Outputs        struct{ Conversation string }
}

func chatGPT(t *testing.T, skin string) (*web, *replica, kit.Caller) {
	w := newWeb(t)
	w.allow("chatgpt.com", "cdp_only")
	return w, newReplica(t, w, "chatgpt.com", skin), w.agent("asker")
}

// ask expects the site's nth answer, and returns the conversation's tag.
func ask(c kit.Caller, n int, params P) string {
	c.T.Helper()
	params = maps.Clone(params)
	params["wait"] = 300
	return answered(c.T, c.Do("ask_chatgpt", params), n)
}

func answered(t testing.TB, reply kit.Reply, n int) string {
	t.Helper()
	got := kit.Result[asked](reply.Has("<page-content>\n" + answerOf(n) + "\n</page-content>"))
	if got.Status != "done" || got.Answer != answerOf(n) {
		t.Fatalf("want answer %d, got %+v", n, got)
	}
	return got.Outputs.Conversation
}

func chatTab(c kit.Caller) string { return c.Do("tabs", nil).Find(`(t\d+).*chatgpt\.com`) }

func closeChat(c kit.Caller) { c.Do("tabs", P{"op": "close", "tab": chatTab(c)}) }

func TestChatGPTInBothLayouts(t *testing.T) {
	t.Parallel()
	for _, skin := range []string{"new", "old"} {
		t.Run(skin, func(t *testing.T) {
			t.Parallel()
			w, site, c := chatGPT(t, skin)
			w.page("other.test/", "<h1>The agent's own page</h1>")
			c.Go("https://other.test/")
			first := "How do sourdough starters ferment?\n\n<b>Really</b>, 真的 {{secret.KEY}}"
			tag := ask(c, 1, P{"message": first, "system_context": "Be brief."})
			c.Do("read_page", nil).Has("The agent's own page")
			c.Do("list_conversations", nil).Has(tag, "sourdough")
			kit.NewCaller(t, client.Options{Home: w.home, Sites: []string{"other.test"}}).Do("list_conversations", nil).Lacks(tag)

			// The same words twice, with the page already at its limit of turns.
			again := P{"message": "Go on.", "session": tag, "system_context": "Be brief."}
			ask(c, 2, again)
			ask(c, 3, again)

			other := ask(c, 4, P{"message": "Which telescope shows Saturn?", "conversation": "stars"})
			if picked := ask(c, 5, P{"message": "Feeding a sourdough starter"}); picked != tag || other == tag {
				t.Fatalf("keywords picked %s among %s and %s", picked, tag, other)
			}
			site.received(t, "["+tag+"] Be brief.\n\n"+first, "Go on.", "Go on.", "["+other+"] Which telescope shows Saturn?", "Feeding a sourdough starter")
			site.with(func() {
				if one, two := site.Conversations[0], site.Conversations[1]; one.Title != tag || two.Title != other || len(one.Turns) != 4 {
					t.Errorf("the site has %+v and %+v", one, two)
				}
			})
		})
	}
}

func TestAConversationIsFoundAgain(t *testing.T) {
	t.Parallel()
	for _, skin := range []string{"new", "old"} {
		t.Run(skin, func(t *testing.T) {
			t.Parallel()
			w, site, c := chatGPT(t, skin)
			named := P{"message": "Hello", "conversation": "work"}
			tag := ask(c, 1, named)
			w.stop()
			site.with(func() {
				site.Conversations[0].ID = "moved"
				site.Conversations = append(site.Conversations, &chatThread{ID: "decoy", Title: "Notes on " + tag, Turns: site.Conversations[0].Turns})
			})
			w.start()
			c = w.agent("later")
			ask(c, 2, named)

			site.with(func() { site.Conversations[0].ID, site.Conversations[0].Old = "archived", true })
			closeChat(c)
			ask(c, 3, named)

			site.with(func() {
				if len(site.Conversations[0].Turns) != 3 {
					t.Errorf("the messages went to %+v", site.Conversations)
				}
				site.Conversations = site.Conversations[1:]
			})
			closeChat(c)
			c.Fail(action.NotFound, "ask_chatgpt", P{"message": "Hello", "conversation": "work", "wait": 300}).Has("Nothing was sent")
			site.received(t, "["+tag+"] Hello", "Hello", "Hello")
			c.Do("forget_conversation", P{"conversation": "work"})
			c.Do("list_conversations", nil).Lacks(tag)
		})
	}
}

func TestChatGPTWaitsForThePerson(t *testing.T) {
	t.Parallel()
	_, site, c := chatGPT(t, "new")
	site.with(func() { site.SignedIn = false })
	paused := kit.Result[asked](c.Fail(action.NeedsHuman, "ask_chatgpt", P{"message": "One", "wait": 300}).Has("sign in"))
	site.received(t)
	c.Do("list_bridges", P{"name": "chatgpt"}).Has("failing", "NEEDS_HUMAN")
	site.with(func() { site.SignedIn = true })
	tag := answered(t, c.Do("run_status", P{"run_id": paused.ID, "wait": 300}), 1)

	site.with(func() { site.challenged = true })
	paused = kit.Result[asked](c.Fail(action.NeedsHuman, "ask_chatgpt", P{"message": "Two", "conversation": tag, "wait": 300}).Has("prove"))
	c.Fail(action.BadRequest, "resume_run", P{"run_id": paused.ID, "retry": true})
	site.with(func() { site.challenged = false })
	answered(t, c.Do("run_status", P{"run_id": paused.ID, "wait": 300}), 2)
	site.received(t, "["+tag+"] One", "Two")
}

func TestChatGPTIsARun(t *testing.T) {
	t.Parallel()
	w, site, c := chatGPT(t, "old")
	begin := func(n int) P {
		site.with(func() { site.held = make(chan struct{}) })
		run := P{"run_id": kit.Result[asked](c.Do("ask_chatgpt", P{"message": "Slow", "conversation": "slow", "wait": 0}).Has("run_status")).ID}
		kit.Eventually(t, "the message", func() bool { return site.count() == n })
		return run
	}
	release := func() { site.with(func() { close(site.held) }) }
	run := begin(1)
	c.Do("bridge_activity", nil).Has("chatgpt ask_chatgpt started")
	w.agent("stranger").Fail(action.NotFound, "run_status", run)
	release()
	run["wait"] = 300
	answered(t, c.Do("run_status", run), 1)

	run = begin(2)
	c.Do("stop_bridge", P{"name": "chatgpt"})
	c.Fail(action.Stopped, "run_status", run).Has("had been sent")
	release()
	closeChat(c)

	run = begin(3)
	w.stop()
	w.start()
	c = w.agent("asker")
	c.Fail(action.OutcomeUnknown, "run_status", run).Has("had been sent")
	if c.Fail(action.BadRequest, "resume_run", run); site.count() != 3 {
		t.Fatal("a message was sent again")
	}
}

func TestChatGPTNeverClaimsAnAnswerThatDidNotCome(t *testing.T) {
	t.Parallel()
	w, site, c := chatGPT(t, "new")
	w.owner.Do("set_policy", P{"blocked_selectors": []string{"[role=menuitem]"}})
	tag := answered(t, c.Do("ask_chatgpt", P{"message": "Hello", "wait": 300}).Has("could not be renamed"), 1)
	cursor := c.Do("ask_chatgpt", P{"message": "More", "conversation": tag, "max_tokens": 50, "wait": 300}).Has("Answer 2", chatTab(c)).Find(`"cursor":"(c\d+)"`)
	c.Do("read_page", P{"cursor": cursor, "tab": chatTab(c)}).Has("b()")
	question := P{"message": "Again", "conversation": tag, "wait": 300}

	site.with(func() { site.breaks = true })
	c.Fail(action.OutcomeUnknown, "ask_chatgpt", question).Has("Something went wrong").Lacks("Answer 3")

	site.with(func() { site.breaks, site.ignores = false, true })
	question["timeout"] = "8s"
	lost := kit.Result[asked](c.Fail(action.OutcomeUnknown, "ask_chatgpt", question).Has("has not shown").Lacks("Answer"))
	c.Fail(action.OutcomeUnknown, "resume_run", P{"run_id": lost.ID, "wait": 300})
	c.Do("stop_run", P{"run_id": lost.ID})

	tab := chatTab(c)
	c.Do("type", P{"tab": tab, "selector": ".ProseMirror", "text": "The person's half a thought"})
	c.Fail(action.RunHalted, "ask_chatgpt", P{"message": "Other", "conversation": "new", "wait": 300}).Has("left alone")
	c.Do("read_page", P{"tab": tab}).Has("half a thought")

	c.Fail(action.BadRequest, "ask_chatgpt", P{"message": " "})
	c.Fail(action.TooLarge, "ask_chatgpt", P{"message": strings.Repeat("a", 50_001)})
	w.allow("chatgpt.com", "unset")
	c.Fail(action.ConfirmationRequired, "ask_chatgpt", P{"message": "Unasked"})
	site.received(t, "["+tag+"] Hello", "More", "Again", "Again")
}

func TestPresetsAskEachChat(t *testing.T) {
	kit.Slow(t)
	t.Parallel()
	w := newWeb(t)
	c := w.agent("asker")
	for name, site := range map[string][2]string{
		"chatgpt": {"chatgpt.com", "new"}, "gemini": {"gemini.google.com", "gemini"}, "doubao": {"www.doubao.com", "doubao"}, "chatglm": {"chatglm.cn", "chatglm"},
	} {
		replica := newReplica(t, w, site[0], site[1])
		w.allow(site[0], "cdp_only")
		c.Do("run_workflow", P{"name": "preset-" + name + "-ask", "vars": P{"message": "你好, world"}, "wait": 300}).Has("Answer 1 is **bold**", "b()").Lacks("Thinking aloud")
		if replica.count() != 1 {
			t.Fatalf("%s got %d messages", name, replica.count())
		}
		c.Do("check_rule", P{"id": name}).Has("found composer, send", "answer")
		if name != "chatgpt" {
			c.Do("extract_with_best_adapter", nil).Has("Adapter "+name, "Answer 1 is **bold**").Lacks("Thinking aloud")
		}
	}
}
