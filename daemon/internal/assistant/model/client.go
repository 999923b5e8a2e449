package model

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/assistant/sse"
)

const mostReplyBytes = 32 << 20

type object = map[string]any

// Client is one model on one server.
type Client struct {
	BaseURL, Name string
	Anthropic     bool
	Header        http.Header
	// Key is kept out of errors, since servers quote a wrong one.
	Key       string
	MaxTokens int
	// Patience is how long the server may stay silent, or zero for the default.
	Patience time.Duration
	// Advice is the next step after a wrong key or address, for a server that is not set up in Studio.
	Advice string
}

// Direct follows no redirect, which would carry a key in a header of its own to another server.
var Direct = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// answer is a reply that is coming in.
type answer struct {
	Request
	text  strings.Builder
	calls []ToolCall
	// slots maps the server's numbers for tool calls to places in calls.
	slots                   map[int]int
	finished, cut, withheld bool
}

func (a *answer) say(text, thought string) {
	if thought != "" && a.OnThought != nil {
		a.OnThought(thought)
	}
	if a.text.WriteString(text); text != "" && a.OnText != nil {
		a.OnText(text)
	}
}

func (a *answer) beginCall(slot int, call ToolCall) {
	a.slots[slot] = len(a.calls)
	call.ID = cmp.Or(call.ID, fmt.Sprintf("call%03d%02d", len(a.Messages), len(a.calls)))
	a.calls = append(a.calls, call)
}

// Complete has the model write the next message. Nothing is retried: a failure is explained at once.
func (c *Client) Complete(ctx context.Context, request Request) (Message, error) {
	path, body, take := "/chat/completions", c.openAIBody, (*answer).takeOpenAI
	if c.Anthropic {
		path, body, take = "/messages", c.anthropicBody, (*answer).takeAnthropic
	}
	got := &answer{Request: request, slots: map[int]int{}}
	err := c.exchange(ctx, path, body(request), func(data []byte) error { return take(got, data) })
	switch {
	case err != nil:
	case !got.finished:
		err = action.Errorf(action.OutcomeUnknown, "The model's answer broke off.").WithHint("Try again.")
	case got.withheld:
		err = action.Errorf(action.Forbidden, "The model's provider cut the answer off, because of what it was about.").WithHint("Put it another way, or choose another model.")
	case got.cut:
		err = action.Errorf(action.TooLarge, "The model reached its length limit before it had finished.").WithHint("Ask for less at a time.")
	}
	return Message{Role: Assistant, Text: got.text.String(), Calls: got.calls}, err
}

// List names the models that the server offers.
func (c *Client) List(ctx context.Context) ([]string, error) {
	var offered struct{ Data []struct{ ID string } }
	err := c.exchange(ctx, "/models", nil, func(data []byte) error { return json.Unmarshal(data, &offered) })
	names := []string{}
	for _, model := range offered.Data {
		names = append(names, model.ID)
	}
	return names, err
}

// exchange gives take each event of a streamed reply, or the whole of one that is not streamed.
func (c *Client) exchange(ctx context.Context, path string, body object, take func(data []byte) error) error {
	patience := cmp.Or(c.Patience, defaultPatience)
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	silence := time.AfterFunc(patience, func() {
		cancel(action.Errorf(action.Timeout, "The model at %s said nothing for %s.", c.host(), patience).WithHint("Try again, or choose a quicker model."))
	})
	defer silence.Stop()
	response, err := c.send(ctx, path, body)
	if err != nil {
		return c.explain(ctx, err)
	}
	defer response.Body.Close()
	content := io.LimitReader(response.Body, mostReplyBytes)
	if response.StatusCode == http.StatusOK && strings.Contains(response.Header.Get("Content-Type"), "event-stream") {
		err = sse.Read(content, func(data []byte) error {
			silence.Reset(patience)
			return take(data)
		})
		return c.explain(ctx, err)
	}
	whole, err := io.ReadAll(content)
	if response.StatusCode != http.StatusOK {
		err = &refusal{status: response.StatusCode, said: complaintIn(whole), retryAfter: response.Header.Get("Retry-After")}
	} else if err == nil {
		err = take(whole)
	}
	return c.explain(ctx, err)
}

func (c *Client) send(ctx context.Context, path string, body object) (*http.Response, error) {
	method, content := http.MethodGet, []byte(nil)
	if body != nil {
		method = http.MethodPost
		content, _ = json.Marshal(body) // It is text, numbers and checked JSON.
	}
	request, err := http.NewRequestWithContext(ctx, method, c.BaseURL+path, bytes.NewReader(content))
	if err != nil {
		return nil, err
	}
	request.Header = c.Header.Clone()
	request.Header.Set("Content-Type", "application/json")
	return Direct.Do(request)
}

// errEnd ends the reading of a stream that the server might keep open.
var errEnd = errors.New("the reply is complete")
