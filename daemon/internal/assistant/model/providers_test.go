package model

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"architect-tool/action"
	"architect-tool/internal/config"
)

// The servers here refuse what the real ones refuse, in their words. Each has its model think, call a tool, and then answer.

type sent struct {
	path string
	// text is the body with its members in order.
	text string
	body object
}

func (s sent) has(parts ...string) bool {
	for _, part := range parts {
		if !strings.Contains(s.text, part) {
			return false
		}
	}
	return true
}

func (s sent) isSecondRound() bool {
	return s.has(`"role":"tool"`) || s.has(`"tool_result"`) || s.has(`"function_call_output"`)
}

type script func(w http.ResponseWriter, s sent)

// strictly serves a script, and keeps the requests.
func strictly(t *testing.T, provider string, serve script) (*Models, *[]sent) {
	var requests []sent
	return served(t, provider, "", func(w http.ResponseWriter, r *http.Request) {
		s := sent{path: r.URL.Path}
		text, _ := io.ReadAll(r.Body)
		_ = json.Unmarshal(text, &s.body)
		text, _ = json.Marshal(s.body)
		s.text = string(text)
		requests = append(requests, s)
		serve(w, s)
	}), &requests
}

func refuse(w http.ResponseWriter, status int, message string) {
	http.Error(w, fmt.Sprintf(`{"error":{"message":%q}}`, message), status)
}

func deltas(w http.ResponseWriter, members ...string) {
	for _, one := range members {
		stream(w, `{"choices":[{"delta":{`+one+`}}]}`)
	}
	stream(w, "[DONE]")
}

const (
	signCall    = `"index":0,"id":"c1","function":{"name":"read_sign","arguments":"{}"}`
	readsSign   = `"tool_calls":[{` + signCall + `}]`
	saysReady   = `"content":"ready"`
	noSignature = "Function call is missing a thought_signature in functionCall parts."
)

func gemini(w http.ResponseWriter, s sent) {
	const signature = `"extra_content":{"google":{"thought_signature":"SIG"}}`
	switch {
	case !s.isSecondRound():
		deltas(w, `"tool_calls":[{`+signCall+`,`+signature+`}]`)
	case !s.has(`"tool_calls":[{` + signature):
		http.Error(w, `[{"error":{"code":400,"message":"`+noSignature+`"}}]`, http.StatusBadRequest)
	default:
		deltas(w, saysReady)
	}
}

func openRouter(w http.ResponseWriter, s sent) {
	detail := func(members string) string { return `"reasoning_details":[{"index":0,` + members + `}]` }
	const whole = `"reasoning_details":[{"index":0,"signature":"S","text":"Let me look","type":"reasoning.text"},` +
		`{"data":"SIG","index":0,"type":"reasoning.encrypted"}]`
	switch {
	case !s.isSecondRound():
		deltas(w, detail(`"type":"reasoning.text","text":"Let me"`), detail(`"type":"reasoning.text","text":" look","signature":null`),
			detail(`"type":"reasoning.text","signature":"S"`), detail(`"type":"reasoning.encrypted","data":"SIG"`)+","+readsSign)
	case !s.has(whole):
		raw := `{"error":{"message":"` + noSignature + `"}}`
		http.Error(w, fmt.Sprintf(`{"error":{"message":"Provider returned error","metadata":{"raw":%q}}}`, raw), http.StatusBadRequest)
	default:
		deltas(w, saysReady)
	}
}

func deepSeek(w http.ResponseWriter, s sent) {
	isLacking := strings.Count(s.text, `"role":"assistant"`) != strings.Count(s.text, `"reasoning_content"`)
	switch {
	case isLacking || s.isSecondRound() && !s.has(`"reasoning_content":"Let me look"`):
		refuse(w, 400, "The `reasoning_content` in the thinking mode must be passed back to the API.")
	case s.isSecondRound():
		deltas(w, saysReady)
	default:
		deltas(w, `"reasoning_content":"Let me"`, `"reasoning_content":" look"`, `"reasoning_content":null,`+readsSign)
	}
}

func claude(w http.ResponseWriter, s sent) {
	const blocks = `[{"signature":"SIG","thinking":"Let me look","type":"thinking"},{"data":"X","type":"redacted_thinking"},{"id":"c1",`
	start := func(index int, block string) string {
		return fmt.Sprintf(`{"type":"content_block_start","index":%d,"content_block":{%s}}`, index, block)
	}
	more := func(delta string) string { return `{"type":"content_block_delta","index":0,"delta":{` + delta + `}}` }
	switch {
	case !s.isSecondRound():
		stream(w, start(0, `"type":"thinking","thinking":"","signature":""`), more(`"thinking":"Let me"`), more(`"thinking":" look"`),
			more(`"signature":"SIG"`), start(1, `"type":"redacted_thinking","data":"X"`), start(2, `"type":"text","text":""`),
			start(3, `"type":"tool_use","id":"c1","name":"read_sign","input":{}`), `{"type":"message_stop"}`)
	case s.has(`"signature"`) && !s.has("Call read_sign"):
		refuse(w, 400, "messages.1.content.0: Invalid `signature` in `thinking` block. The block is bound to a different conversation.")
	case s.has("Call read_sign") && !s.has(blocks):
		refuse(w, 400, "messages.1.content.0.type: Expected `thinking` or `redacted_thinking`, but found `tool_use`.")
	default:
		stream(w, start(0, `"type":"text","text":"ready"`), `{"type":"message_stop"}`)
	}
}

func openAIChat(w http.ResponseWriter, s sent) {
	switch {
	case s.path != "/v1/chat/completions":
		http.Error(w, "404 page not found", http.StatusNotFound)
	case s.has(`"tools"`) && s.body["reasoning_effort"] != "none":
		refuse(w, 400, "Function tools with reasoning_effort are not supported for m in /v1/chat/completions. "+
			"To use function tools, use /v1/responses or set reasoning_effort to 'none'.")
	case s.isSecondRound():
		deltas(w, saysReady)
	default:
		deltas(w, readsSign)
	}
}

func openAI(w http.ResponseWriter, s sent) {
	const thought = `{"encrypted_content":"SIG","id":"rs_1","summary":[],"type":"reasoning"}`
	const call = `{"arguments":"{}","call_id":"c1","id":"fc_1","name":"read_sign","type":"function_call"}`
	const end = `{"type":"response.completed","response":{"status":"completed","error":null}}`
	item := func(item string) string { return `{"type":"response.output_item.done","item":` + item + `}` }
	switch {
	case s.path != "/v1/responses":
		openAIChat(w, s)
	case !s.has(`"store":false`, `"reasoning.encrypted_content"`, `"name":"read_sign"`, `"strict":false`) || s.has(`"function":`):
		refuse(w, 400, "Missing required parameter: 'tools[0].name'.")
	case !s.isSecondRound():
		stream(w, item(thought), item(call), end)
	case !s.has(thought + "," + call + `,{"call_id":"c1"`):
		refuse(w, 400, "Item 'fc_1' of type 'function_call' was provided without its required 'reasoning' item: 'rs_1'.")
	default:
		stream(w, `{"type":"response.output_text.delta","delta":"ready"}`, item(`{"type":"message","content":[{"text":"ready"}]}`), end)
	}
}

func ollama(w http.ResponseWriter, s sent) {
	context := 4096.0
	if options, _ := s.body["options"].(object); s.path == "/api/chat" && options["num_ctx"] != nil {
		context = options["num_ctx"].(float64)
	}
	w.Header().Set("Content-Type", "application/x-ndjson")
	switch {
	case float64(len(s.text))/4 > context || s.path != "/api/chat":
		http.Error(w, `{"error":"no user query found in messages"}`, http.StatusInternalServerError)
	case s.has(`"arguments":"`):
		http.Error(w, `{"error":"json: cannot unmarshal string into arguments"}`, http.StatusBadRequest)
	case s.has(`"tool_name":"read_sign"`, `"thinking":"Let me look"`):
		fmt.Fprintln(w, `{"message":{"content":"ready"},"done":false}`+"\n"+`{"message":{"content":""},"done":true,"done_reason":"stop"}`)
	default:
		fmt.Fprintln(w, `{"message":{"thinking":"Let me"}}`+"\n"+`{"message":{"thinking":" look"}}`)
		fmt.Fprintln(w, `{"message":{"tool_calls":[{"function":{"name":"read_sign","arguments":{"side":"front"}}}]},"done":true}`)
	}
}

func TestEachProviderGetsItsReasoningBackInTheSecondRound(t *testing.T) {
	for name, server := range map[string]struct {
		provider string
		serve    script
		// detours are the requests that it takes to learn the dialect.
		detours int
	}{
		"Gemini": {"gemini", gemini, 0}, "OpenRouter": {"openrouter", openRouter, 0}, "DeepSeek": {"deepseek", deepSeek, 0},
		"Claude": {"anthropic", claude, 0}, "Ollama": {"ollama", ollama, 0},
		"OpenAI": {"openai", openAI, 1}, "a proxy for OpenAI's chat completions": {"openai-compatible", openAIChat, 2},
	} {
		models, requests := strictly(t, server.provider, server.serve)
		for _, want := range []int{2 + server.detours, 2} {
			*requests = nil
			found, err := models.test(t.Context(), nil, trial{})
			if err != nil || !found.UsesTools || found.Message != "It works." || len(*requests) != want {
				t.Errorf("%s: %+v (%v) after %d requests, want %d: %v", name, found, err, len(*requests), want, *requests)
			}
		}
	}
}

func clientOn(t *testing.T, provider string, serve script) (*Client, *[]sent) {
	models, requests := strictly(t, provider, serve)
	client, err := models.Client()
	if err != nil {
		t.Fatal(err)
	}
	return client, requests
}

func TestOpenAIItselfIsAskedThroughResponses(t *testing.T) {
	if api := apiOf(config.Model{Provider: "openai"}); api != Responses {
		t.Fatal(api)
	}
}

func TestDeepSeekGetsTheThoughtsOfEarlierTurns(t *testing.T) {
	client, requests := clientOn(t, "openai-compatible", deepSeek)
	_, err := client.Complete(t.Context(), Request{Messages: []Message{
		{Role: User, Text: "Hi"}, {Role: Assistant, Text: "Hello", Thought: "A greeting"}, {Role: User, Text: "Go on"},
	}})
	if err != nil || !(*requests)[1].has(`"reasoning_content":"A greeting"`) {
		t.Fatal(err, *requests)
	}
}

func TestClaudesThinkingIsDroppedOnceTheConversationHasChanged(t *testing.T) {
	client, requests := clientOn(t, "anthropic", claude)
	first, _ := client.Complete(t.Context(), Request{Messages: []Message{{Role: User, Text: "Call read_sign"}}})
	request := Request{Messages: []Message{{Role: User, Text: "Shortened"}, first, {Role: Tool, Answers: "c1", Text: "ready"}}}
	for _, want := range []int{3, 4} {
		if reply, err := client.Complete(t.Context(), request); err != nil || reply.Text != "ready" || len(*requests) != want {
			t.Fatal(reply, err, *requests)
		}
	}
}

func TestOllamaIsAskedForTheContextThatTheWorkNeeds(t *testing.T) {
	client, requests := clientOn(t, "ollama", ollama)
	for bytes, want := range map[int]string{10: `"num_ctx":16384`, 80_000: `"num_ctx":32768`, 150_000: `"num_ctx":65536`} {
		_, err := client.ask(t.Context(), "", strings.Repeat("a", bytes))
		if last := (*requests)[len(*requests)-1]; err != nil || !last.has(want, `"truncate":false`) {
			t.Errorf("%d bytes: %v with %v", bytes, err, last.body["options"])
		}
	}
	if _, err := client.ask(t.Context(), "", strings.Repeat("a", 300_000)); err != ErrTooLong || len(*requests) != 3 {
		t.Fatal(err)
	}
	behindProxy, _ := clientOn(t, "ollama", openAIChat)
	if _, err := behindProxy.ask(t.Context(), "", "Hi"); err != nil {
		t.Fatal(err)
	}
}

func TestAModelThatUsesNoToolIsNotSaidToWork(t *testing.T) {
	for want, serve := range map[string]script{
		"ignored the tool": func(w http.ResponseWriter, _ sent) { deltas(w, saysReady) },
		"cannot use tools": func(w http.ResponseWriter, s sent) {
			if s.has(`"tools"`) {
				refuse(w, 400, "m does not support tools")
			} else {
				deltas(w, saysReady)
			}
		},
	} {
		models, _ := strictly(t, "openai", serve)
		if found, err := models.test(t.Context(), nil, trial{}); err != nil || found.UsesTools || !strings.Contains(found.Message, want) {
			t.Errorf("want %q, got %+v (%v)", want, found, err)
		}
	}
	models, _ := strictly(t, "openrouter", func(w http.ResponseWriter, s sent) {
		s.text = strings.ReplaceAll(s.text, "SIG", "lost")
		openRouter(w, s)
	})
	if _, err := models.test(t.Context(), nil, trial{}); err == nil || !strings.Contains(err.Error(), "“"+noSignature+"”") {
		t.Errorf("a refused second round gave %v", err)
	}
}

func TestAFullContextIsKnownInEachProvidersWords(t *testing.T) {
	for body, status := range map[string]int{
		`{"error":{"message":"This model's maximum context length is 8192 tokens."}}`:                                400,
		`{"error":{"code":"context_length_exceeded","message":"Too much."}}`:                                         400,
		`{"error":{"message":"Request too large for m on tokens per min"}}`:                                          429,
		`{"error":{"message":"prompt is too long: 210000 tokens > 200000 maximum"}}`:                                 400,
		`[{"error":{"message":"The input token count (9) exceeds the maximum number of tokens allowed (8)."}}]`:      400,
		`{"error":{"message":"the request exceeds the available context size, try increasing it"}}`:                  500,
		`{"error":{"message":"Provider returned error","metadata":{"raw":"Input is too long for requested model"}}}`: 502,
		`{"error":"The number of tokens to keep from the initial prompt is greater than the context length"}`:        200,
	} {
		client, requests := clientOn(t, "openai", func(w http.ResponseWriter, _ sent) { http.Error(w, body, status) })
		if _, err := client.ask(t.Context(), "", "Hi"); err != ErrTooLong || len(*requests) != 1 {
			t.Errorf("%s gave %v after %d requests", body, err, len(*requests))
		}
	}
}

func TestABusyServerIsAskedAgainWhenItSays(t *testing.T) {
	past := time.Now().Add(-time.Hour).UTC().Format(http.TimeFormat)
	refusals := []struct {
		status        int
		after, reason string
	}{{429, "0.02", "Slow down"}, {503, past, ""}, {429, "", "You exceeded your current quota. Please retry in 0.01s."}}
	client, requests := clientOn(t, "openai", func(w http.ResponseWriter, _ sent) {
		if len(refusals) == 0 {
			deltas(w, saysReady)
			return
		}
		w.Header().Set("Retry-After", refusals[0].after)
		refuse(w, refusals[0].status, refusals[0].reason)
		refusals = refusals[1:]
	})
	var waits []time.Duration
	reply, err := client.Complete(t.Context(), Request{OnWait: func(wait time.Duration) { waits = append(waits, wait) }})
	if err != nil || reply.Text != "ready" || fmt.Sprint(waits) != "[20ms 0s 10ms]" || len(*requests) != 4 {
		t.Fatal(reply, err, waits)
	}
	client, requests = clientOn(t, "openai", func(w http.ResponseWriter, _ sent) {
		w.Header().Set("Retry-After", "0")
		refuse(w, 500, "")
	})
	if _, err := client.ask(t.Context(), "", "Hi"); action.AsError(err).Code != action.NeedsHuman || len(*requests) != 1+usualRetries {
		t.Fatal(err, len(*requests))
	}
}

func FuzzRefusals(f *testing.F) {
	f.Add(`[{"error":{"code":429,"message":"retry in 1e999s","metadata":{"raw":"{\"error\":\"a\"}"}}}]`)
	f.Fuzz(func(t *testing.T, body string) {
		refused := refusalIn(0, []byte(body))
		err := new(Client).explainRefusal(refused)
		if action.AsError(err).Code == action.Internal || *cmp.Or(refused.retryAfter, new(time.Second)) < 0 {
			t.Fatal(err, refused)
		}
	})
}
