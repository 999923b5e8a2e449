package gateway_test

import (
	"crypto/sha256"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"architect-tool/action"
	"architect-tool/gateway"
	"architect-tool/internal/config"
	"architect-tool/internal/extension"
	"architect-tool/test/kit"
)

var guardedRoutes = []string{"POST /mcp", "GET /mcp", "DELETE /mcp", "POST /mcp/", "POST /execute", "GET /events", "GET /extension"}

func TestEveryRouteRefusesWhatIsNotAGoodToken(t *testing.T) {
	first := open(t, gateway.Options{})
	good, revoked, expired := first.issue("good", P{"allow_browser": true}), first.issue("revoked", nil), first.issue("expired", P{"expires": "10ms"})
	first.connect(revoked)
	first.person.Do("tokens_revoke", P{"id": "revoked"})
	kit.Eventually(t, "the token expire", func() bool {
		return strings.Contains(string(first.person.Do("tokens_list", nil).Result), `"expired":true`)
	})
	own, _ := shared.ReadDaemon()
	bad := []headers{nil, bearer(""), bearer(good + "x"), bearer(revoked), bearer(expired), {"Authorization": "Basic " + good}}
	foreign := []headers{{"Host": "rebound.example"}, {"Origin": "https://other.example"}, {"Origin": "null"}, {"Origin": "http://127.0.0.1:1"}, {"Origin": "chrome-extension://other"}}

	for _, route := range guardedRoutes {
		d := open(t, gateway.Options{}) // One that has counted no failures.
		for _, given := range append(bad, bearer(own.OwnerToken), bearer(own.AgentToken), headers{"Sec-WebSocket-Protocol": "architect.1, bearer." + revoked}) {
			if challenge := d.expect(401, route, initialize, given).header.Get("WWW-Authenticate"); !strings.Contains(challenge, d.url+"/.well-known/oauth-protected-resource") {
				t.Errorf("%s challenges with %q", route, challenge)
			}
		}
		for _, given := range foreign {
			d.expect(403, route, initialize, bearer(good), given)
		}
	}
	first.expect(403, "POST /mcp", initialize, bearer(good), headers{"Origin": "chrome-extension://" + extension.ID()})
	first.expect(403, "GET /extension", "", bearer(first.issue("agent", nil)))

	// The daemon's own port takes issued tokens too, and gives them nothing of the owner's.
	owners := []string{"POST /join", "POST /refusals", "POST /studio/code", "POST /shutdown", "GET /public/oauth/wait"}
	for i, route := range append(owners, "POST /execute", "GET /events", "GET /tools", "GET /identity", "GET /extension") {
		route = strings.Replace(route, " ", " "+own.URL, 1)
		for _, given := range bad {
			first.expect(401, route, "{}", given)
		}
		for _, given := range foreign {
			first.expect(403, route, "{}", bearer(good), given)
		}
		if i < len(owners) {
			first.expect(403, route, "{}", bearer(good))
		}
	}
}

func TestNothingOfTheOwnersIsServed(t *testing.T) {
	d := open(t, gateway.Options{})
	token := d.issue("curious", nil)
	own, _ := shared.ReadDaemon()
	for _, route := range []string{"GET /", "GET /studio/", "POST /studio/code", "POST /studio/token", "POST /join", "POST /shutdown", "GET /identity", "GET /oauth/..%2f..%2fstudio/"} {
		d.expect(404, route, "{}", bearer(token))
		d.expect(404, route, "{}", bearer(own.OwnerToken))
	}
	for _, name := range []string{"tokens_list", "tokens_pending", "studio_state", "clear_emergency_stop"} {
		d.expect(403, "POST /execute", encode(P{"action": name}), bearer(token))
		d.connect(token).use(name, nil, "FORBIDDEN")
	}
}

func TestOnlyAHashIsKept(t *testing.T) {
	d := open(t, gateway.Options{})
	token := d.issue("hashed", nil)
	d.connect(token)
	d.expect(401, "POST /mcp?token="+token, initialize)
	d.person.Do("tokens_list", nil).Has("hashed").Lacks(token)
	d.person.Fail(action.BadRequest, "tokens_issue", P{"label": "hashed"})
	for _, limits := range []P{{"expires": "yesterday"}, {"expires": "-1h"}, {"sites": []string{" "}}, {"sites": []string{"a!b"}}} {
		limits["label"] = "faulty"
		d.person.Fail(action.BadRequest, "tokens_issue", limits)
	}
	var all []byte
	for _, pattern := range []string{"*.*", "logs/*"} {
		files, _ := filepath.Glob(shared.Path(pattern))
		for _, file := range files {
			content, _ := os.ReadFile(file)
			all = append(all, content...)
		}
	}
	if kept := string(all); strings.Contains(kept, token) || !strings.Contains(kept, fmt.Sprintf("%x", sha256.Sum256([]byte(token)))) {
		t.Fatal("the home should hold the token's hash, and not the token")
	}
}

func TestFailuresAreLimitedAndJournaled(t *testing.T) {
	d := open(t, gateway.Options{PublicURL: "https://tunnel.example"})
	token, stranger := d.issue("steady", nil), headers{"X-Forwarded-For": "192.0.2.7"}
	d.expect(200, "POST /mcp", initialize, bearer(token), stranger)
	tries := 0
	kit.Eventually(t, "the limit", func() bool {
		tries++
		got := d.try("POST /mcp", initialize, bearer("atk_guess"), stranger)
		return got.status == 429 && got.header.Get("Retry-After") != ""
	})
	if tries <= 20 {
		t.Errorf("it was limited after %d tries", tries)
	}
	d.expect(200, "POST /mcp", initialize, bearer(token), stranger)
	d.expect(401, "POST /mcp", initialize, bearer("atk_guess"), headers{"X-Forwarded-For": "192.0.2.8"})
	d.person.Do("get_action_log", P{"search": "192.0.2.7"}).Has("refused_connection", "UNAUTHORIZED", "TOO_MANY_ATTEMPTS").Lacks("atk_guess")
}

func TestEachClientHasASessionThatNoOtherReaches(t *testing.T) {
	d, site := open(t, gateway.Options{}), kit.NewSite(t, map[string]string{"/a": "<h1>Apples</h1>", "/b": "<h1>Beans</h1>", "/c": "<h1>Cider</h1>"})
	token, other := d.issue("twins", nil), d.issue("other", nil)
	a, b := d.connect(token), d.connect(token)
	a.use("navigate", P{"url": site.URL + "/a"}, "Apples")
	b.use("navigate", P{"url": site.URL + "/b"}, "Beans")
	a.use("read_page", nil, "Apples")
	d.person.Go(site.URL + "/c")

	d.expect(404, "POST /mcp", `{"jsonrpc":"2.0","id":2,"method":"ping"}`, a.headers, bearer(other))
	d.expect(404, "GET /mcp", "", a.headers, bearer(other))
	d.expect(403, "POST /execute", `{"action":"read_page","session":"person"}`, bearer(other))
	for _, route := range [][2]string{{"POST /execute", `{"action":"sessions"}`}, {"POST /execute", `{"action":"get_action_log"}`}, {"GET /events?after=0", ""}} {
		// The last call leaves an event of its own, so the poll does not wait.
		if seen := d.expect(200, route[0], route[1], bearer(other)).body; strings.Contains(seen, "navigate") || strings.Contains(seen, site.URL) {
			t.Errorf("%v shows the work of others: %s", route, seen)
		}
	}
	d.expect(200, "DELETE /mcp", "", a.headers)
	d.expect(404, "POST /mcp", `{"jsonrpc":"2.0","id":2,"method":"ping"}`, a.headers)
	b.use("read_page", nil, "Beans")
}

func TestATokensLimitsHold(t *testing.T) {
	d, site := open(t, gateway.Options{}), kit.NewSite(t, map[string]string{"/": `<button onclick="fetch('/bought')">Buy</button>`, "/away": "Away"})
	d.person.Do("confirm_interaction_mode", P{"domain": "127.0.0.1", "mode": "cdp_only"})
	reader, homebody := d.connect(d.issue("reader", P{"read_only": true})), d.connect(d.issue("homebody", P{"sites": []string{"127.0.0.1"}}))
	reader.use("navigate", P{"url": site.URL}, "Buy")
	reader.use("click", P{"selector": "button"}, "FORBIDDEN")
	reader.use("create_doc", P{"name": "note", "content": "x"}, "FORBIDDEN")
	homebody.use("navigate", P{"url": site.Other + "/away"}, "FORBIDDEN")
	homebody.use("navigate", P{"url": site.URL}, "Buy")
	homebody.use("click", P{"selector": "button"}, "/bought")
	if site.Hits("/bought") != 1 || site.Hits("/away") != 0 {
		t.Fatalf("%d purchases and %d visits", site.Hits("/bought"), site.Hits("/away"))
	}
}

func TestRevokingEndsStreamsAndCalls(t *testing.T) {
	d, site := open(t, gateway.Options{}), kit.NewSite(t, nil)
	arrived, release := site.Hold("/slow", "")
	defer release()
	token := d.issue("busy", nil)
	a, streaming := d.connect(token), headers{"Accept": "text/event-stream"}
	ended := make(chan string, 3)
	for _, route := range []string{"GET /mcp", "GET /events"} {
		stream := d.begin(route, "", a.headers, streaming) //nolint:bodyclose // Its reader does.
		if stream.StatusCode != 200 {
			t.Fatal(route, stream.Status)
		}
		go func() {
			defer stream.Body.Close()
			_, _ = io.Copy(io.Discard, stream.Body)
			ended <- route
		}()
	}
	go func() {
		<-arrived
		if len(ended) > 0 {
			t.Error("a stream ended before its time")
		}
		d.person.Try("tokens_revoke", P{"id": "busy"})
	}()
	if got := d.try("POST /execute", encode(P{"action": "navigate", "params": P{"url": site.URL + "/slow"}, "timeout": "5m"}), bearer(token)); !strings.Contains(got.body, "revoked") {
		t.Fatalf("the call ended with %+v", got)
	}
	kit.Eventually(t, "both streams end", func() bool { return len(ended) == 2 })
}

func TestRevokingStopsARun(t *testing.T) {
	d, site := open(t, gateway.Options{}), kit.NewSite(t, map[string]string{"/next": "Next"})
	arrived, release := site.Hold("/slow", "")
	defer release()
	visit := func(path string) P { return P{"action": "navigate", "params": P{"url": site.URL + path}} }
	started := d.expect(200, "POST /execute", encode(P{"action": "run_tasks", "params": P{"tasks": []P{visit("/slow"), visit("/next")}, "wait": 0}}), bearer(d.issue("runner", nil)))
	<-arrived
	d.person.Do("tokens_revoke", P{"id": "runner"})
	release()
	id := regexp.MustCompile(`"run_id":"(\w+)"`).FindStringSubmatch(started.body)[1]
	if d.person.Fail(action.Stopped, "run_status", P{"run_id": id}).Has("revoked"); site.Hits("/next") > 0 {
		t.Fatal("the run went on")
	}
}

func TestNobodyGetsInWithoutTheDatabase(t *testing.T) {
	d := open(t, gateway.Options{})
	token := d.issue("local", nil)
	// A server that is no database stands in for one that is down.
	down := strings.TrimPrefix(kit.NewSite(t, nil).URL, "http://")
	t.Cleanup(func() { _ = os.Remove(shared.Path(config.FileName)) })
	for _, auth := range []string{`{"database": "postgres://team:hunter22@` + down + `/tokens"}`, `{"database": "redis://` + down + `"}`, `{"server": "x"}`, `{"database": "${UNSET}"}`} {
		if err := os.WriteFile(shared.Path(config.FileName), []byte(`{"auth": `+auth+`}`), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := d.expect(503, "POST /mcp", initialize, bearer(token)); strings.Contains(got.body, down) {
			t.Error("a stranger is told of the team's server:", got.body)
		}
		d.person.Fail(action.Internal, "tokens_list", nil).Has("nobody gets in").Lacks("hunter22")
	}
}

func TestItServesTLS(t *testing.T) {
	lender := httptest.NewTLSServer(http.NotFoundHandler())
	defer lender.Close()
	key, _ := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	file := filepath.Join(t.TempDir(), "both.pem")
	_ = os.WriteFile(file, append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...), 0o600)
	d := open(t, gateway.Options{CertFile: file})
	if d.http = lender.Client(); !strings.HasPrefix(d.url, "https://") {
		t.Fatal(d.url)
	}
	token := d.issue("secure", nil)
	d.connect(token).use("get_policy", nil, "content")
	d.expect(200, "POST /mcp", initialize, bearer(token), headers{"Host": lender.Certificate().DNSNames[0]})
	d.expect(403, "POST /mcp", initialize, bearer(token), headers{"Host": "rebound.example"})
}
