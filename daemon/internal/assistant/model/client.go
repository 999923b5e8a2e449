package model

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/assistant/sse"
)

const (
	mostReplyBytes  = 32 << 20
	mostAdaptations = 4
	// longestWait is the longest Retry-After that is sat out.
	longestWait = 2 * time.Minute
)

type object = map[string]any

// Client is one model on one server.
type Client struct {
	BaseURL, Name string
	Header        http.Header
	// Key is kept out of errors, since servers quote a wrong one.
	Key       string
	MaxTokens int
	// Patience is how long the server may stay silent, or zero for the default.
	Patience time.Duration
	// Advice is the next step after a wrong key or address, for a server that is not set up in Studio.
	Advice string
	// Retries is how often a request is repeated for a server that is busy.
	Retries int

	provider string
	dialect  dialect
	// dialects keeps what has been learned for the next client. It may be nil.
	dialects *sync.Map
}

// Direct follows no redirect, which would carry a key in a header of its own to another server.
var Direct = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// Complete has the model write the next message. A request is repeated only while none of its reply has been given out.
// Reasoning that the server no longer takes is cleared from the request's messages.
func (c *Client) Complete(ctx context.Context, request Request) (Message, error) {
	c.recall()
	for adaptations, retries := 0, 0; ; {
		got, err := c.attempt(ctx, request)
		refused, isRefused := errors.AsType[*refusal](err)
		switch {
		case err == nil:
			c.learn(got)
			return got.message(), got.shortfall()
		case !isRefused || got.text.Len() > 0:
		case adaptations < mostAdaptations && c.dialect.adapt(refused, request.Messages):
			adaptations++
			continue
		case retries < c.Retries && waitOut(ctx, refused, retries, request.OnWait):
			retries++
			continue
		}
		return got.message(), c.explain(ctx, err)
	}
}

func (c *Client) attempt(ctx context.Context, request Request) (*answer, error) {
	api := c.dialect.api
	got, root := newAnswer(request, api), c.BaseURL
	if api == Ollama {
		root = strings.TrimSuffix(root, "/v1")
	}
	if api == Ollama && c.tokensNeeded(request) > mostContext {
		return got, ErrTooLong
	}
	wire := wires[api]
	return got, c.exchange(ctx, root+wire.path, wire.body(c, request), func(data []byte) error { return wire.take(got, data) })
}

// recall takes up the dialect in which this model last answered.
func (c *Client) recall() {
	if c.dialects == nil {
		return
	}
	if known, isKnown := c.dialects.Load(c.identity()); isKnown {
		c.dialect = known.(dialect)
	}
}

func (c *Client) learn(got *answer) {
	_, hasThoughts := got.kept.members["reasoning_content"]
	c.dialect.echoesThoughts = c.dialect.echoesThoughts || hasThoughts
	if c.dialects != nil {
		c.dialects.Store(c.identity(), c.dialect)
	}
}

func (c *Client) identity() string { return c.provider + " " + c.BaseURL + " " + c.Name }

// waitOut waits as long as a busy server asks, and reports whether it did. A wait that would outlast ctx is not begun.
func waitOut(ctx context.Context, r *refusal, retries int, tell func(time.Duration)) bool {
	wait := time.Second << retries
	if r.retryAfter != nil {
		wait = *r.retryAfter
	}
	deadline, hasDeadline := ctx.Deadline()
	if !r.isPassing() || wait > longestWait || hasDeadline && time.Until(deadline) < wait {
		return false
	}
	if tell != nil {
		tell(wait)
	}
	select {
	case <-ctx.Done():
		return false
	case <-time.After(wait):
		return true
	}
}

// List names the models that the server offers.
func (c *Client) List(ctx context.Context) ([]string, error) {
	var offered struct{ Data []struct{ ID string } }
	err := c.exchange(ctx, c.BaseURL+"/models", nil, func(data []byte) error { return json.Unmarshal(data, &offered) })
	names := []string{}
	for _, model := range offered.Data {
		names = append(names, model.ID)
	}
	return names, c.explain(ctx, err)
}

// exchange gives take each event of a streamed reply, or the whole of one that is not streamed.
func (c *Client) exchange(ctx context.Context, address string, body object, take func(data []byte) error) error {
	patience := cmp.Or(c.Patience, defaultPatience)
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	silence := time.AfterFunc(patience, func() {
		cancel(action.Errorf(action.Timeout, "The model at %s said nothing for %s.", c.host(), InWords(patience)).
			WithHint("Try again, or choose a quicker model."))
	})
	defer silence.Stop()
	response, err := c.send(ctx, address, body)
	if err == nil {
		defer response.Body.Close()
		err = read(response, func(data []byte) error {
			silence.Reset(patience)
			return take(data)
		})
	}
	if err == nil || errors.Is(err, errEnd) {
		return nil
	}
	return cmp.Or(context.Cause(ctx), err)
}

func read(response *http.Response, take func(data []byte) error) error {
	content, kind := io.LimitReader(response.Body, mostReplyBytes), response.Header.Get("Content-Type")
	switch {
	case response.StatusCode != http.StatusOK:
		whole, _ := io.ReadAll(content) // Its status says enough.
		refused := refusalIn(response.StatusCode, whole)
		refused.retryAfter = cmp.Or(retryAfter(response.Header.Get("Retry-After")), refused.retryAfter)
		return refused
	case strings.Contains(kind, "event-stream"):
		return sse.Read(content, take)
	}
	// One JSON value, or one a line.
	values := json.NewDecoder(content)
	for {
		var value json.RawMessage
		if err := values.Decode(&value); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if err := take(value); err != nil {
			return err
		}
	}
}

func (c *Client) send(ctx context.Context, address string, body object) (*http.Response, error) {
	method, content := http.MethodGet, []byte(nil)
	if body != nil {
		method = http.MethodPost
		content, _ = json.Marshal(body) // It is text, numbers and checked JSON.
	}
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(content))
	if err != nil {
		return nil, err
	}
	request.Header = c.Header.Clone()
	request.Header.Set("Content-Type", "application/json")
	return Direct.Do(request)
}

// errEnd ends the reading of a stream that the server might keep open.
var errEnd = errors.New("the reply is complete")
