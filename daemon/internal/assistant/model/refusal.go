package model

import (
	"cmp"
	"encoding/json"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// refusal is a server's no. One that comes inside a stream may have no status.
type refusal struct {
	status int
	// said is its reason, and kind the server's own name for such a reason.
	said, kind string
	// retryAfter is nil unless it names a wait.
	retryAfter *time.Duration
}

func (r *refusal) Error() string { return r.said }

var (
	// Gemini names its wait in words.
	waitInWords = regexp.MustCompile(`(?i)retry in ([\d.]+)s`)
	aboutLength = regexp.MustCompile(`context[ _](length|window|size|limit|overflow)|(maximum|available) context|too many (input )?tokens|` +
		`(prompt|input|conversation|request) (is )?too (long|large)|token count.* exceeds|reduce the length|no user query found`)
	aboutCredit = regexp.MustCompile(`current quota|insufficient_quota|credit balance`)
	aboutRate   = regexp.MustCompile(`rate[ _-]limit`)
	aboutTools  = regexp.MustCompile(`not support tool|support tool use|tools param requires|tool choice requires`)
	aboutKey    = regexp.MustCompile(`api key not valid|valid api key`)
)

// refusalIn reads an error, which servers put in several places. status is 0 inside a stream.
func refusalIn(status int, body []byte) *refusal {
	var value any
	_ = json.Unmarshal(body, &value) // A proxy's page says nothing that a person needs.
	r := &refusal{status: status}
	r.read(value)
	if found := waitInWords.FindStringSubmatch(r.said); found != nil {
		r.retryAfter = retryAfter(found[1])
	}
	return r
}

// read goes from the outside in, so that the innermost reason stays. OpenRouter has its provider's in error.metadata.raw.
func (r *refusal) read(value any) {
	switch value := value.(type) {
	case string:
		var inner object
		if json.Unmarshal([]byte(strings.Trim(value, "[] \n")), &inner) == nil {
			r.read(inner)
		} else {
			r.said = cmp.Or(strings.TrimSpace(value), r.said)
		}
	case []any:
		for _, item := range value {
			r.read(item)
		}
	case object:
		if code, isNumber := value["code"].(float64); isNumber && r.status == 0 && code >= 400 && code < 600 {
			r.status = int(code)
		}
		for _, name := range []string{"type", "code"} {
			kind, _ := value[name].(string)
			r.kind += " " + kind
		}
		for _, name := range []string{"detail", "error", "message", "metadata", "raw"} {
			r.read(value[name])
		}
	}
}

// retryAfter reads a number of seconds or a date. It is nil for anything else.
func retryAfter(text string) *time.Duration {
	if seconds, err := strconv.ParseFloat(text, 64); err == nil && seconds >= 0 {
		return new(time.Duration(min(seconds, 1e6) * float64(time.Second)))
	}
	if at, err := http.ParseTime(text); err == nil {
		return new(max(time.Until(at), 0))
	}
	return nil
}

func (r *refusal) mentions(words string) bool {
	return strings.Contains(strings.ToLower(r.said), words)
}

func (r *refusal) fits(about *regexp.Regexp) bool {
	return about.MatchString(strings.ToLower(r.said + r.kind))
}

func (r *refusal) isTooLong() bool {
	return r.status == http.StatusRequestEntityTooLarge || r.fits(aboutLength) && !r.mentions("please wait")
}

func (r *refusal) isOutOfCredit() bool {
	return r.status == http.StatusPaymentRequired || r.fits(aboutCredit) && !waitInWords.MatchString(r.said)
}

func (r *refusal) isRateLimit() bool {
	return r.status == http.StatusTooManyRequests || r.fits(aboutRate)
}

// isPassing reports whether the same request may be taken later.
func (r *refusal) isPassing() bool {
	isTrouble := r.status == 0 || r.status == http.StatusRequestTimeout || r.status >= 500
	return (isTrouble || r.isRateLimit()) && !r.isTooLong() && !r.isOutOfCredit() && !r.fits(aboutTools)
}
