package tokens

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/policy"
	"architect-tool/internal/tokenstore"
)

const longestLife = 100 * 365 * 24 * time.Hour

// Limits are what the person may set on a token.
type Limits struct {
	ReadOnly bool      `json:"read_only,omitempty" doc:"It may only open and read."`
	Sites    *[]string `json:"sites,omitempty" doc:"The only sites that it may open, with their subdomains." alias:"site,domains,domain,allowlist"`
	Expires  string    `json:"expires,omitempty" doc:"When it ends: after a time such as 90m, 12h or 30d, or on a date." alias:"expires_in,expires_at,ttl,expiry"`
}

// Apply checks the limits, and puts them in a token's terms.
func (l Limits) Apply(terms *tokenstore.Terms) (err error) {
	terms.ReadOnly = l.ReadOnly
	if l.Sites != nil {
		if terms.Sites, err = parseSites(*l.Sites); err != nil {
			return err
		}
	}
	if l.Expires != "" && l.Expires != "never" {
		terms.Expires, err = parseExpiry(l.Expires, time.Now())
	}
	return err
}

// parseSites refuses a list that comes to nothing, such as an unset shell variable: no sites means any.
func parseSites(given []string) (sites []string, err error) {
	for _, text := range strings.Fields(strings.ReplaceAll(strings.Join(given, " "), ",", " ")) {
		site, err := policy.ParseDomain(text)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(sites, site) {
			sites = append(sites, site)
		}
	}
	if len(sites) == 0 {
		return nil, action.Errorf(action.BadRequest, "sites names no site.").WithHint("Give some, such as example.com, or leave it out to allow all.")
	}
	return sites, nil
}

func parseExpiry(text string, now time.Time) (time.Time, error) {
	end := now.Add(parseLife(text))
	for _, layout := range []string{time.RFC3339, time.DateTime, time.DateOnly} {
		if moment, err := time.ParseInLocation(layout, text, time.Local); err == nil {
			end = moment
		}
	}
	if !end.After(now) || end.Sub(now) > longestLife {
		return time.Time{}, action.Errorf(action.BadRequest, "%.40q is no time in the next hundred years.", text).WithHint("Write it like 90m, 12h, 30d or 2030-01-31.")
	}
	return end.UTC(), nil
}

// parseLife reads a duration, also in days or weeks. It is zero for anything else.
func parseLife(text string) time.Duration {
	for unit, length := range map[string]time.Duration{"d": 24 * time.Hour, "w": 7 * 24 * time.Hour} {
		number, hasUnit := strings.CutSuffix(text, unit)
		if count, err := strconv.ParseFloat(number, 64); hasUnit && err == nil && count > 0 && count <= float64(longestLife/length) {
			return time.Duration(count * float64(length))
		}
	}
	life, _ := time.ParseDuration(text)
	return life
}
