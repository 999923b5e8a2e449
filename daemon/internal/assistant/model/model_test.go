package model

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"reflect"
	"strings"
	"testing"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/secret"
	"architect-tool/internal/config"
	"architect-tool/internal/home"
)

// served is a home whose model is a local server.
func served(t *testing.T, provider, more string, handle http.HandlerFunc) *Models {
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "")
	server := httptest.NewServer(handle)
	t.Cleanup(server.Close)
	dir := home.Dir(t.TempDir())
	for name, text := range map[string]string{
		config.FileName: fmt.Sprintf(`{"model": {"provider": %q, "model": "m", "baseUrl": %q, "api_key": "${TEST_KEY}", %s}}`, provider, server.URL, more),
		config.EnvName:  "TEST_KEY=sk-from-env\r\n",
	} {
		if err := os.WriteFile(dir.Path(name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return &Models{Home: dir, Vault: &secret.Vault{Home: dir}}
}

func stream(w http.ResponseWriter, events ...string) {
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range events {
		fmt.Fprintf(w, ": a comment\r\ndata: %s\r\n\r\n", event)
	}
}

var dialects = map[string]struct {
	path, header string
	sent, events []string
}{
	"openai": {"/v1/chat/completions", "Authorization", []string{`"tool_call_id":"old"`, `"arguments":"{}"`, `"type":"function"`, "data:image/png;base64,AQ=="}, []string{
		`{"choices":[{"delta":{"reasoning_content":"Hm"}}]}`, `{"choices":[{"delta":{"content":"Hello"}}]}`,
		`{"choices":[{"delta":{"tool_calls":[{"index":0,"id":"a","function":{"name":"click","arguments":"{\"selector\":"}}]}}]}`,
		`{"choices":[{"delta":{"tool_calls":[{"index":0,"function":{"arguments":"\"@e1\"}"}}]}}]}`,
		`{"choices":[{"delta":{"tool_calls":[{"index":0,"id":"b","function":{"name":"tabs","arguments":{}}}]},"finish_reason":"tool_calls"}]}`, `[DONE]`,
	}},
	"anthropic": {"/v1/messages", "X-Api-Key", []string{`"tool_use_id":"old"`, `"input":{}`, `"input_schema"`, `"data":"AQ=="`}, []string{
		`{"type":"message_start","message":{"content":[]}}`, `{"type":"content_block_delta","index":0,"delta":{"thinking":"Hm"}}`,
		`{"type":"content_block_delta","index":1,"delta":{"text":"Hello"}}`,
		`{"type":"content_block_start","index":2,"content_block":{"type":"tool_use","id":"a","name":"click","input":{}}}`,
		`{"type":"content_block_delta","index":2,"delta":{"partial_json":"{\"selector\":"}}`, `{"type":"content_block_delta","index":2,"delta":{"partial_json":"\"@e1\"}"}}`,
		`{"type":"content_block_start","index":3,"content_block":{"type":"tool_use","id":"b","name":"tabs","input":{}}}`,
		`{"type":"content_block_delta","index":3,"delta":{"partial_json":"{}"}}`, `{"type":"message_stop"}`,
	}},
}

func TestThoughtsTextAndCallsStreamInBothDialects(t *testing.T) {
	for provider, dialect := range dialects {
		client, err := served(t, provider, "", func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			for _, part := range dialect.sent {
				if !strings.Contains(string(body), part) || r.URL.Path != dialect.path || !strings.HasSuffix(r.Header.Get(dialect.header), "sk-from-env") {
					t.Errorf("%s: want %s and the key in %s %v %s", provider, part, r.URL, r.Header, body)
				}
			}
			stream(w, dialect.events...)
		}).Client()
		if err != nil {
			t.Fatal(err)
		}
		heard := ""
		reply, err := client.Complete(t.Context(), Request{
			Tools: []action.Spec{{Name: "click"}}, OnText: func(piece string) { heard += piece }, OnThought: func(piece string) { heard += "(" + piece + ")" },
			Messages: []Message{
				{Role: User, Text: "Go"}, {Role: Assistant, Calls: []ToolCall{{"old", "screenshot", "{broken"}}},
				{Role: Tool, Answers: "old", Images: []action.Image{{MIMEType: "image/png", Data: []byte{1}}}},
			},
		})
		reply.reasoning = nil
		calls := []ToolCall{{"a", "click", `{"selector":"@e1"}`}, {"b", "tabs", "{}"}}
		want := Message{Role: Assistant, Text: "Hello", Thought: "Hm", Calls: calls}
		if err != nil || heard != "(Hm)Hello" || !reflect.DeepEqual(reply, want) {
			t.Errorf("%s: heard %q, got %+v (%v)", provider, heard, reply, err)
		}
	}
}

func TestFailuresThatNoRetryWouldMendAreExplainedAtOnce(t *testing.T) {
	refuse := func(status int, body string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", "300")
			w.Header().Set("Location", "/elsewhere")
			http.Error(w, body, status)
		}
	}
	const begun = `{"choices":[{"delta":{"content":"Hal"}}]}`
	for want, handle := range map[string]http.HandlerFunc{
		"did not accept the key": refuse(401, `{"error":{"message":"Wrong key sk-from-env"}}`),
		"Try again in 5 minutes": refuse(429, ``),
		"out of credit":          refuse(429, `{"error":{"message":"You exceeded your current quota"}}`),
		"has no model “m”":       refuse(307, ``),
		"cannot use tools":       refuse(400, `{"error":"m does not support tools"}`),
		"not answer like":        refuse(200, `<html>`),
		"Overloaded":             func(w http.ResponseWriter, _ *http.Request) { stream(w, begun, `{"error":{"message":"Overloaded"}}`) },
		"broke off":              func(w http.ResponseWriter, _ *http.Request) { stream(w, begun) },
		"cut the answer off": func(w http.ResponseWriter, _ *http.Request) {
			stream(w, `{"choices":[{"finish_reason":"content_filter"}]}`)
		},
		"in trouble": func(w http.ResponseWriter, _ *http.Request) {
			stream(w, begun, `{"choices":[{"finish_reason":"error"}]}`)
		},
		"length limit": func(w http.ResponseWriter, _ *http.Request) { stream(w, `{"choices":[{"finish_reason":"length"}]}`) },
	} {
		asked := 0
		_, err := served(t, "openai", "", func(w http.ResponseWriter, r *http.Request) { asked++; handle(w, r) }).Ask(t.Context(), "", "Hi")
		if err == nil || !strings.Contains(action.AsError(err).Text(), want) || strings.Contains(err.Error(), "sk-from-env") || asked != 1 {
			t.Errorf("want %q after one request, got %v after %d", want, err, asked)
		}
	}
	_, err := served(t, "openai", `"timeout": "100ms"`, func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.ReadAll(r.Body)
		<-r.Context().Done()
	}).Ask(t.Context(), "", "Hi")
	if err == nil || action.AsError(err).Code != action.Timeout {
		t.Errorf("a silent model gave %v", err)
	}
}

func TestAKeyIsKeptOutOfTheConfigAndGoesOnlyToItsServer(t *testing.T) {
	t.Setenv("MODEL_API_KEY", "")
	models := served(t, "openai", "", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `{"choices":[{"message":{"content":"%s."}}]}`, r.Header.Get("Authorization"))
	})
	address := models.status().BaseURL
	for _, step := range []struct{ address, key, want string }{{address, " sk-typed\n", "Bearer sk-typed."}, {address, "", "Bearer sk-typed."}, {address + "/other", "", "."}} {
		_, err := models.set(t.Context(), &action.Call{}, choice{server: server{"openai-compatible", step.address, step.key}, Name: "m"})
		answer, failure := models.Ask(t.Context(), "", "Hi")
		written, _ := os.ReadFile(models.Home.Path(config.FileName))
		if err != nil || answer != step.want || strings.Contains(string(written), "sk-") {
			t.Fatalf("%+v: %q (%v, %v) with %s", step, answer, err, failure, written)
		}
	}
	if _, err := models.set(t.Context(), &action.Call{}, choice{server: server{Provider: "none"}}); err != nil || models.Ready() {
		t.Fatalf("a model is still set (%v)", err)
	}
}

func TestAModelThatFailsItsTestLeavesTheWorkingOne(t *testing.T) {
	models := served(t, "openai", "", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") == "Bearer sk-mistyped" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		fmt.Fprintf(w, `{"choices":[{"message":{"content":"%s"}}]}`, r.Header.Get("Authorization"))
	})
	address := models.status().BaseURL
	for _, step := range []struct{ name, key, keptName, keptKey string }{
		{"first", "sk-right", "first", "sk-right"}, {"second", "sk-mistyped", "first", "sk-right"}, {"third", "", "third", "sk-right"},
	} {
		_, err := models.set(t.Context(), &action.Call{}, choice{server{"openai", address, step.key}, step.name, true})
		answer, _ := models.Ask(t.Context(), "", "Hi")
		if name := models.status().Name; (err == nil) != (step.name == step.keptName) || name != step.keptName || answer != "Bearer "+step.keptKey {
			t.Errorf("%+v: %v, and then %s answered %q", step, err, name, answer)
		}
	}
}

func FuzzReplies(f *testing.F) {
	for _, dialect := range dialects {
		f.Add(strings.Join(dialect.events, "\n"))
	}
	f.Fuzz(func(t *testing.T, events string) {
		for api, wire := range wires {
			got := newAnswer(Request{}, api)
			for event := range strings.Lines(events) {
				_ = wire.take(got, []byte(event))
			}
			if _, err := json.Marshal(wire.body(&Client{}, Request{Messages: []Message{got.message()}})); err != nil {
				t.Fatal(err)
			}
			for _, call := range got.calls {
				if call.ID == "" {
					t.Fatalf("%+v has no id", call)
				}
			}
		}
	})
}
