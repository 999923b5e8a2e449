package oauth

import (
	"cmp"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode"
)

const (
	clientPrefix  = "c1."
	longestClient = 2000
)

// registration is a client. Anyone may register as anything, so there is nothing to protect and
// nothing is stored: a client's id is its registration. Strangers can then fill no database.
type registration struct {
	Name      string   `json:"n"`
	Redirects []string `json:"r"`
	Nonce     string   `json:"x"`
}

func (c registration) id() string {
	encoded, _ := json.Marshal(c) // Text always encodes.
	return clientPrefix + base64.RawURLEncoding.EncodeToString(encoded)
}

func clientOf(id string) (c registration, ok bool) {
	encoded, err := base64.RawURLEncoding.DecodeString(strings.TrimPrefix(id, clientPrefix))
	if err != nil || len(id) > longestClient || json.Unmarshal(encoded, &c) != nil {
		return c, false
	}
	c.Name = plainName(c.Name)
	return c, c.id() == id && c.hasSafeRedirects()
}

// plainName is a name that is safe to show: short, on one line, and with nothing that reorders text.
func plainName(name string) string {
	name = strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return ' '
	}, name)
	return cmp.Or(strings.TrimSpace(fmt.Sprintf("%.40s", strings.Join(strings.Fields(name), " "))), "An app")
}

func (c registration) hasSafeRedirects() bool {
	return len(c.Redirects) > 0 && !slices.ContainsFunc(c.Redirects, func(address string) bool { return !isSafeRedirect(address) })
}

// isSafeRedirect allows https, plain http on the browser's own machine, and an app's own scheme.
func isSafeRedirect(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil || strings.Contains(address, "#") || parsed.User != nil {
		return false
	}
	switch parsed.Scheme {
	case "https":
		return parsed.Hostname() != ""
	case "http":
		return isLoopback(parsed)
	}
	return !slices.Contains([]string{"", "javascript", "vbscript", "data", "blob", "file", "about", "ftp", "ws", "wss"}, parsed.Scheme)
}

func isLoopback(address *url.URL) bool {
	return slices.Contains([]string{"localhost", "127.0.0.1", "::1"}, address.Hostname())
}

// allows reports whether a code may be sent to an address. A desktop app picks its port anew each time.
func (c registration) allows(redirect string) bool {
	return slices.ContainsFunc(c.Redirects, func(registered string) bool { return withoutLoopbackPort(registered) == withoutLoopbackPort(redirect) })
}

func withoutLoopbackPort(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "http" || !isLoopback(parsed) {
		return address
	}
	parsed.Host = strings.TrimSuffix(parsed.Host, ":"+parsed.Port())
	return parsed.String()
}

func register(w http.ResponseWriter, r *http.Request) {
	var asked struct {
		Name      string   `json:"client_name"`
		Redirects []string `json:"redirect_uris"`
	}
	if json.NewDecoder(r.Body).Decode(&asked) != nil {
		refuse(w, "invalid_client_metadata", "Send a JSON object of at most 16 kB, with redirect_uris.")
		return
	}
	c := registration{plainName(asked.Name), asked.Redirects, rand.Text()[:8]}
	if !c.hasSafeRedirects() || len(c.id()) > longestClient {
		refuse(w, "invalid_redirect_uri", "Give a few redirect_uris without a fragment: https, http on loopback, or the app's own scheme.")
		return
	}
	write(w, http.StatusCreated, object{
		"client_id": c.id(), "client_id_issued_at": time.Now().Unix(), "client_name": c.Name, "redirect_uris": c.Redirects,
		"grant_types": grantTypes, "response_types": []string{"code"}, "token_endpoint_auth_method": "none",
	})
}
