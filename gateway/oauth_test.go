package gateway_test

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io"
	"maps"
	"net/url"
	"strings"
	"testing"
	"time"

	"architect-tool/action"
	"architect-tool/gateway"
	"architect-tool/internal/tokenstore"
	"architect-tool/test/kit"
)

const (
	public   = "https://tunnel.example"
	callback = "https://app.example/callback"
	verifier = "a-verifier-that-is-at-least-forty-three-characters-long"
)

type fields = map[string]string

// app is an OAuth client behind whose back the gateway stands in a tunnel. No redirect is followed.
type app struct {
	*door
	id string
}

func register(t *testing.T, name string) app {
	d := open(t, gateway.Options{PublicURL: public + "/mcp"})
	return app{d, d.expect(201, "POST /oauth/register", encode(P{"client_name": name, "redirect_uris": []string{callback}})).field("client_id")}
}

func form(usual, changes fields) string {
	maps.Copy(usual, changes)
	values := url.Values{}
	for name, value := range usual {
		values.Set(name, value)
	}
	return values.Encode()
}

func (a app) authorize(status int, changes fields, more ...headers) answer {
	a.t.Helper()
	sum := sha256.Sum256([]byte(verifier))
	return a.expect(status, "GET /oauth/authorize?"+form(fields{
		"response_type": "code", "client_id": a.id, "redirect_uri": callback, "state": "a b&c", "resource": public + "/mcp",
		"code_challenge": base64.RawURLEncoding.EncodeToString(sum[:]), "code_challenge_method": "S256",
	}, changes), "", more...)
}

func sentBack(redirect answer) url.Values {
	address, _ := url.Parse(redirect.header.Get("Location"))
	return address.Query()
}

// ask has the person answer a request, and gives what the app is then sent.
func (a app) ask(verdict string, limits P) url.Values {
	a.t.Helper()
	page := a.authorize(200, nil)
	_, wait, _ := strings.Cut(page.header.Get("Refresh"), "url=")
	a.expect(200, "GET "+wait, "")
	code := a.person.Do("tokens_pending", nil).Has("app.example").Find(`(\w{4}-\w{4}) `)
	if !strings.Contains(page.body, code) || strings.Contains(page.body, "<i>") {
		a.t.Fatalf("the page should show %s, and the app's name as text:\n%s", code, page.body)
	}
	params := P{"code": strings.ToLower(code)}
	maps.Copy(params, limits)
	a.person.Do(verdict, params)
	a.person.Fail(action.NotFound, "tokens_approve", P{"code": code})
	return sentBack(a.expect(302, "GET "+wait, ""))
}

func (a app) trade(status int, changes fields) answer {
	a.t.Helper()
	usual := fields{"grant_type": "authorization_code", "client_id": a.id, "redirect_uri": callback, "code_verifier": verifier, "resource": public + "/mcp"}
	return a.expect(status, "POST /oauth/token", form(usual, changes), headers{"Content-Type": "application/x-www-form-urlencoded"})
}

func renewal(of answer) fields {
	return fields{"grant_type": "refresh_token", "refresh_token": of.field("refresh_token")}
}

// age leaves a grant's access token so long to live.
func (a app) age(grant answer, left time.Duration) {
	a.t.Helper()
	store, err := tokenstore.Open(a.t.Context(), shared.Path("tokens.db"))
	if err != nil {
		a.t.Fatal(err)
	}
	defer store.Close()
	token, _ := store.Find(a.t.Context(), tokenstore.Hash, fmt.Sprintf("%x", sha256.Sum256([]byte(grant.field("access_token")))))
	token.RenewBy = time.Now().Add(left)
	if err := store.Replace(a.t.Context(), token.Hash, token); err != nil {
		a.t.Fatal(err)
	}
}

func (a app) granted() answer {
	a.t.Helper()
	return a.trade(200, fields{"code": a.ask("tokens_approve", nil).Get("code")})
}

func TestDiscoveryNamesTheTunnel(t *testing.T) {
	d, through := open(t, gateway.Options{PublicURL: public}), headers{"Host": "tunnel.example"}
	resource := d.expect(200, "GET /.well-known/oauth-protected-resource/mcp", "", through)
	server := d.expect(200, "GET /.well-known/oauth-authorization-server", "", through, headers{"Architect-Issuer": "https://other.example"})
	if resource.field("resource") != public+"/mcp" || server.field("issuer") != public || server.field("token_endpoint") != public+"/oauth/token" {
		t.Fatal(resource.body, server.body)
	}
}

func TestAFaultyRequestNeverReachesThePerson(t *testing.T) {
	a := register(t, "Faulty")
	for _, address := range []string{"javascript:alert(1)", "http://app.example/", "https://app.example/#part", ""} {
		a.expect(400, "POST /oauth/register", encode(P{"redirect_uris": []string{address}}))
	}
	a.authorize(400, fields{"redirect_uri": callback + "/other"})
	a.authorize(400, fields{"client_id": "unknown"})
	for _, changes := range []fields{{"code_challenge": ""}, {"code_challenge_method": "plain"}, {"response_type": "token"}, {"resource": "https://other.example/mcp"}} {
		// It is no open redirect: the way back is a link.
		if got := a.authorize(400, changes); got.header.Get("Location") != "" || !strings.Contains(got.body, `href="`+callback+"?error=") || strings.Contains(got.body, "code=") {
			t.Errorf("%v gave %v", changes, got)
		}
	}
	a.person.Do("tokens_pending", nil).Has("No app")
	if got := a.ask("tokens_deny", nil); got.Get("error") != "access_denied" || got.Has("code") {
		t.Fatal(got)
	}
}

func TestACodeWorksOnceAndOnlyForItsApp(t *testing.T) {
	a := register(t, "<i>Once</i>")
	got := a.ask("tokens_approve", P{"read_only": true})
	code := got.Get("code")
	if got.Get("state") != "a b&c" || got.Get("iss") != public {
		t.Fatal(got)
	}
	for _, wrong := range []fields{{"code_verifier": verifier + "x"}, {"client_id": register(t, "Other").id}, {"redirect_uri": callback + "x"}, {"resource": "https://other.example"}, {"code": ""}} {
		changes := fields{"code": code}
		maps.Copy(changes, wrong)
		a.trade(400, changes)
	}
	access := a.trade(200, fields{"code": code}).field("access_token")
	a.connect(access).use("create_doc", P{"name": "note", "content": "x"}, "read-only")
	open(t, gateway.Options{}).expect(401, "POST /mcp", initialize, bearer(access))
	a.trade(400, fields{"code": code})
	a.expect(401, "POST /mcp", initialize, bearer(access))
}

func TestRenewingReplacesBothTokens(t *testing.T) {
	a, site := register(t, "Renewer"), kit.NewSite(t, map[string]string{"/": "<h1>Kept</h1>"})
	first := a.trade(200, fields{"code": a.ask("tokens_approve", nil).Get("code")})
	a.connect(first.field("access_token")).use("navigate", P{"url": site.URL}, "Kept")
	second := a.trade(200, renewal(first))
	a.trade(400, renewal(first))
	for _, unfit := range []string{first.field("access_token"), second.field("refresh_token")} {
		a.expect(401, "POST /mcp", initialize, bearer(unfit))
	}
	// A connector opens a new MCP session for each call, and must find its tab again.
	a.connect(second.field("access_token")).use("read_page", nil, "Kept")
	a.person.Do("tokens_revoke", P{"id": a.person.Do("tokens_list", nil).Find(`(\w+)  Renewer`)})
	a.trade(400, renewal(second))
	a.expect(401, "POST /mcp", initialize, bearer(second.field("access_token")))
}

func TestAReplayedRefreshTokenEndsItsGrant(t *testing.T) {
	a := register(t, "Robbed")
	first := a.granted()
	latest := a.trade(200, renewal(a.trade(200, renewal(first))))
	a.age(latest, 30*time.Minute)
	id := a.person.Do("tokens_list", nil).Find(`(\w+)  Robbed`)
	a.trade(400, fields{"grant_type": "refresh_token", "refresh_token": "atr_" + id + "_made.up"})
	a.connect(latest.field("access_token"))
	a.trade(400, renewal(first))
	a.expect(401, "POST /mcp", initialize, bearer(latest.field("access_token")))
	a.trade(400, renewal(latest))
}

func TestAStreamEndsWithItsAccessToken(t *testing.T) {
	a := register(t, "Listener")
	grant, ended := a.granted(), make(chan struct{}, 1)
	// On a busy machine the token may lapse before the stream is open.
	for left := time.Second; ; left *= 2 {
		a.age(grant, left)
		stream := a.begin("GET /events", "", bearer(grant.field("access_token")), headers{"Accept": "text/event-stream"}) //nolint:bodyclose // Its reader does.
		if stream.StatusCode != 401 {
			go func() {
				defer stream.Body.Close()
				_, _ = io.Copy(io.Discard, stream.Body)
				ended <- struct{}{}
			}()
			break
		}
		stream.Body.Close()
	}
	kit.Eventually(t, "the stream end", func() bool { return len(ended) == 1 })
	a.expect(401, "GET /events", "", bearer(grant.field("access_token")))
	a.connect(a.trade(200, renewal(grant)).field("access_token"))
}

func TestAnAppRenewsFromAnAddressThatIsPastTheLimit(t *testing.T) {
	a := register(t, "Neighbour")
	grant := a.granted()
	a.age(grant, -time.Second)
	kit.Eventually(t, "the limit", func() bool { return a.try("POST /mcp", initialize, bearer("guess")).status == 429 })
	for range 3 {
		a.expect(401, "POST /mcp", initialize, bearer(grant.field("access_token")))
	}
	a.connect(a.trade(200, renewal(grant)).field("access_token"))
}

func TestAStrangerCannotFillTheQueue(t *testing.T) {
	a, stranger := register(t, "Queuer"), headers{"X-Forwarded-For": "192.0.2.7"}
	for range 10 {
		a.authorize(200, nil, stranger)
	}
	page := a.authorize(200, nil, headers{"X-Forwarded-For": "192.0.2.8"})
	a.authorize(429, nil, stranger, headers{"Architect-Peer": "192.0.2.9"})
	waiting, shown := strings.Split(a.person.Do("tokens_pending", nil).Text, "\n"), false
	for _, line := range waiting {
		code := strings.Fields(line)[0]
		shown = shown || strings.Contains(page.body, code)
		a.person.Do("tokens_deny", P{"code": code})
	}
	if len(waiting) != 10 || !shown {
		t.Fatal(waiting)
	}
}
