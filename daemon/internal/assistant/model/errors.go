package model

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"architect-tool/action"
)

// ErrNoTools is a model's refusal to be given tools.
var ErrNoTools = action.Errorf(action.BadRequest, "This model cannot use tools.").WithHint("Choose another one.")

// refusal is a server's no. One that comes inside a stream has no status.
type refusal struct {
	status           int
	said, retryAfter string
}

func (r *refusal) Error() string { return r.said }

// complaintIn finds the words of an error, which servers put in several places.
func complaintIn(body []byte) string {
	var flat struct{ Error, Message, Detail string }
	var nested struct{ Error struct{ Message string } }
	_, _ = json.Unmarshal(body, &flat), json.Unmarshal(body, &nested) // Whichever fits.
	return cmp.Or(nested.Error.Message, flat.Message, flat.Error, flat.Detail)
}

func (c *Client) host() string {
	if parsed, err := url.Parse(c.BaseURL); err == nil {
		return parsed.Host
	}
	return "that address"
}

// explain words a failure for the person. None is UNAUTHORIZED, which is about the daemon's own tokens.
func (c *Client) explain(ctx context.Context, err error) error {
	if err == nil || errors.Is(err, errEnd) {
		return nil
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if refused, ok := errors.AsType[*refusal](err); ok {
		return c.explainRefusal(refused)
	}
	if failure, ok := errors.AsType[*url.Error](err); ok {
		hint := "Check the address and the internet connection."
		if host, _, _ := net.SplitHostPort(c.host()); host == "localhost" || net.ParseIP(host).IsLoopback() {
			hint = "Start the program that serves it, and try again."
		}
		return action.Errorf(action.NeedsHuman, "The model at %s cannot be reached (%v).", c.host(), rootOf(failure)).WithHint("%s", hint)
	}
	_, garbled := errors.AsType[*json.SyntaxError](err)
	if _, misshapen := errors.AsType[*json.UnmarshalTypeError](err); garbled || misshapen {
		return action.Errorf(action.NeedsHuman, "What is at %s does not answer like a model.", c.host()).WithHint("Check the address.")
	}
	return action.Errorf(action.OutcomeUnknown, "The model's answer broke off (%v).", rootOf(err)).WithHint("Try again.")
}

func rootOf(err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err
}

func (c *Client) explainRefusal(r *refusal) error {
	said, lower := "", strings.ToLower(r.said)
	if c.Key != "" {
		r.said = strings.ReplaceAll(r.said, c.Key, "…")
	}
	if r.said != "" {
		said = fmt.Sprintf(" It says: “%.300s”", r.said)
	}
	mentions := func(words string) bool { return strings.Contains(lower, words) }
	switch {
	case r.status == http.StatusUnauthorized && c.Key == "":
		return action.Errorf(action.NeedsHuman, "%s needs a key, and none is set.", c.host()).WithHint("%s", cmp.Or(c.Advice, "Add it under Settings in Studio."))
	case r.status == http.StatusUnauthorized, r.status == http.StatusForbidden:
		return action.Errorf(action.NeedsHuman, "%s did not accept the key.%s", c.host(), said).WithHint("%s", cmp.Or(c.Advice, "Check the key under Settings in Studio."))
	case r.status == http.StatusPaymentRequired, mentions("current quota"), mentions("credit balance"):
		return action.Errorf(action.NeedsHuman, "The account at %s is out of credit.%s", c.host(), said).WithHint("Add credit there, or choose another model.")
	case r.status == http.StatusTooManyRequests, mentions("rate limit"):
		wait := "a minute"
		if seconds, err := strconv.Atoi(r.retryAfter); err == nil {
			wait = fmt.Sprintf("%d s", seconds)
		}
		return action.Errorf(action.Forbidden, "%s has had too many requests: its rate limit is reached.%s", c.host(), said).WithHint("Try again in %s.", wait)
	case mentions("not support tool"), mentions("support tool use"), mentions("tools param requires"), mentions("tool choice requires"):
		return ErrNoTools
	case r.status == http.StatusNotFound, r.status == http.StatusMethodNotAllowed, r.status/100 == 3:
		return action.Errorf(action.NotFound, "%s has no model “%s” at this address.%s", c.host(), c.Name, said).WithHint("%s", cmp.Or(c.Advice, "Check the model's name and the address."))
	case r.status == http.StatusRequestTimeout, r.status == http.StatusGatewayTimeout:
		return action.Errorf(action.Timeout, "The model at %s took too long.%s", c.host(), said).WithHint("Try again.")
	case r.status/100 == 4:
		return action.Errorf(action.BadRequest, "%s refused the request.%s", c.host(), said).WithHint("If the conversation is long, start a new one.")
	}
	return action.Errorf(action.NeedsHuman, "%s is in trouble, or too busy.%s", c.host(), said).WithHint("Try again in a moment.")
}
