package action

import (
	"strings"
	"time"
)

// TokenPrefix starts every token that the person has issued, and none of the daemon's own.
const TokenPrefix = "atk_"

// Identity is who holds an issued token.
type Identity struct {
	Caller
	// Audience is the address that a token from OAuth was given for.
	Audience string `json:"audience,omitempty"`
	// RenewBy is when such a token lapses. The grant, and so its runs, go on.
	RenewBy time.Time `json:"renew_by,omitzero"`
	// BringsBrowser lets an extension pair with the token.
	BringsBrowser bool `json:"brings_browser,omitempty"`
}

// Reaches reports whether the caller may use a session and see what happened in it.
func (c Caller) Reaches(session string) bool {
	if c.Bound {
		return c.Session == session
	}
	return c.Own(session) == session
}

// Own is the session that the caller makes by a name. Those of an issued token start with its id,
// so that it can neither name another's nor take a name before its owner comes to use it.
func (c Caller) Own(name string) string {
	if c.Token == "" {
		return name
	}
	return c.Token + "." + strings.TrimPrefix(name, c.Token+".")
}
