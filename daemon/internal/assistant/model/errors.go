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
	"strings"
	"time"

	"architect-tool/action"
)

var (
	// ErrNoModel is the lack of one.
	ErrNoModel = action.Errorf(action.NotFound, "No AI model is set up.").
			WithHint("Choose one under Settings in Studio. Or set model in config.jsonc.")
	// ErrNoTools is a model's refusal to be given tools.
	ErrNoTools = action.Errorf(action.BadRequest, "This model cannot use tools.").WithHint("Choose another one.")
	// ErrTooLong is a request that does not fit the model's context.
	ErrTooLong = action.Errorf(action.TooLarge, "This is more than the model can read at once.").
			WithHint("Ask for less, or choose a model with a longer context.")

	errBrokenOff = action.Errorf(action.OutcomeUnknown, "The model's answer broke off.").WithHint("Try again.")
)

// InWords is a span of time as a person would say it.
func InWords(span time.Duration) string {
	amount, unit := max(int(span.Round(time.Second).Seconds()), 1), "second"
	switch {
	case span >= 2*time.Hour:
		amount, unit = int(span.Round(time.Hour).Hours()), "hour"
	case span >= 2*time.Minute:
		amount, unit = int(span.Round(time.Minute).Minutes()), "minute"
	}
	if amount == 1 {
		return "1 " + unit
	}
	return fmt.Sprintf("%d %ss", amount, unit)
}

// host is what the person calls the server: its provider, unless they gave an address.
func (c *Client) host() string {
	if known := providers[c.provider]; known.address == c.BaseURL {
		return known.name
	}
	if parsed, err := url.Parse(c.BaseURL); err == nil {
		return parsed.Host
	}
	return "that address"
}

func (c *Client) isLocal() bool {
	parsed, err := url.Parse(c.BaseURL)
	return err == nil && (parsed.Hostname() == "localhost" || net.ParseIP(parsed.Hostname()).IsLoopback())
}

// explain words a failure for the person. None is UNAUTHORIZED, which is about the daemon's own tokens.
func (c *Client) explain(ctx context.Context, err error) error {
	if _, isWorded := errors.AsType[*action.Error](err); err == nil || isWorded {
		return err
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if refused, ok := errors.AsType[*refusal](err); ok {
		return c.explainRefusal(refused)
	}
	if failure, ok := errors.AsType[*url.Error](err); ok {
		hint := "Check the address and the internet connection."
		if c.isLocal() {
			hint = "Start the program that serves it, and try again."
		}
		return action.Errorf(action.NeedsHuman, "The model at %s cannot be reached (%v).", c.host(), rootOf(failure)).WithHint("%s", hint)
	}
	_, garbled := errors.AsType[*json.SyntaxError](err)
	if _, misshapen := errors.AsType[*json.UnmarshalTypeError](err); garbled || misshapen {
		return action.Errorf(action.NeedsHuman, "What is at %s does not answer like a model.", c.host()).WithHint("Check the address.")
	}
	return errBrokenOff
}

func rootOf(err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err
}

func (c *Client) explainRefusal(r *refusal) error {
	said := r.said
	if c.Key != "" {
		said = strings.ReplaceAll(said, c.Key, "…")
	}
	if said != "" {
		said = fmt.Sprintf(" It says: “%.300s”", said)
	}
	told := func(code action.Code, format, hint string) error {
		return action.Errorf(code, format+"%s", c.host(), said).WithHint("%s", hint)
	}
	switch {
	case r.status == http.StatusUnauthorized && c.Key == "":
		return action.Errorf(action.NeedsHuman, "%s needs a key, and none is set.", c.host()).
			WithHint("%s", cmp.Or(c.Advice, "Add it under Settings in Studio."))
	case r.status == http.StatusUnauthorized, r.status == http.StatusForbidden, r.fits(aboutKey):
		return told(action.NeedsHuman, "%s did not accept the key.", cmp.Or(c.Advice, "Check the key under Settings in Studio."))
	case r.isOutOfCredit():
		return told(action.NeedsHuman, "The account at %s is out of credit.", "Add credit there, or choose another model.")
	case r.isTooLong():
		return ErrTooLong
	case r.isRateLimit():
		wait := InWords(*cmp.Or(r.retryAfter, new(time.Minute)))
		return told(action.Forbidden, "%s has had too many requests: its rate limit is reached.", "Try again in "+wait+".")
	case r.fits(aboutTools):
		return ErrNoTools
	case r.status == http.StatusNotFound, r.status == http.StatusMethodNotAllowed, r.status/100 == 3:
		return action.Errorf(action.NotFound, "%s has no model “%s” at this address.%s", c.host(), c.Name, said).
			WithHint("%s", cmp.Or(c.Advice, "Check the model's name and the address."))
	case r.status == http.StatusRequestTimeout, r.status == http.StatusGatewayTimeout:
		return told(action.Timeout, "The model at %s took too long.", "Try again.")
	case r.status/100 == 4:
		return told(action.BadRequest, "%s refused the request.", "Start a new conversation, or choose another model.")
	}
	return told(action.NeedsHuman, "%s is in trouble, or too busy.", "Try again in a moment.")
}
