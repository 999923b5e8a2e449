package e2e

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"architect-tool/action"
	"architect-tool/test/kit"
)

func TestCommandLine(t *testing.T) {
	t.Parallel()
	in, site := install(t), kit.NewSite(t, counter)
	in.Run(0, words("--version"), "0.")
	in.Run(0, words("completion bash"), "architect-tool")
	in.Run(2, words("clik"), "click")
	in.Run(2, words("click"), "selector is missing")
	in.Run(2, words("click --selecter x"), "--help")
	in.Run(2, words("navigate a b"), "more arguments")
	in.Run(2, words("tabs --visible --headless"))
	in.Run(2, words("schema --format nope"))
	for _, format := range words("openai anthropic gemini openapi") {
		if out := in.Run(0, words("schema --format "+format), "navigate"); !json.Valid([]byte(out)) {
			t.Errorf("%s is not JSON", format)
		}
	}
	in.Run(1, words("daemon status"))

	session := strings.Fields(in.Run(0, []string{"navigate", site.URL, "--keep-alive"}, "Session: "))[1]
	in.Run(0, words("click --ref button --json --session "+session), `"status":"ok"`, `"type":"changed"`)
	in.Run(0, words("--session "+session+" snapshot --maxTokens 500"), "Add+")
	in.Run(1, words("click nothing --timeout 1s --session "+session), "NOT_FOUND")
	in.Env = append(in.Env, "ARCHITECT_TOOL_SESSION="+session)
	in.Run(0, words("screenshot --output shot.png"), filepath.Join(in.User, "shot.png"))
	in.Run(0, words("screenshot"), in.Home.Path("media"))
	in.Run(0, []string{"batch", `[{"action":"click","params":{"selector":"button"}}]`}, "Add++")
	in.Run(0, words("set-policy --allowlist https://a.example/?x=1,d.example --allowlist b.example,c.example --read-only"), "allowlist: a.example, b.example, c.example\n", "read_only: true\n")
	in.Run(1, words("set-policy --allowlist ,"))
	in.Run(0, words("set-policy --allowlist= --read-only=false"), "allowlist: any site\n", "read_only: false\n")
	if _, stderr, status := in.Try("piped in\n", words("secret set PW --domain example.com")...); status != 0 {
		t.Fatal(stderr)
	}
	in.Run(0, words("secret list"), "PW")

	in.Run(0, words("init"), "Wrote")
	in.Run(0, words("doctor"), "warning  Screen", "warning  AI apps")
	in.Run(0, words("set-answer City Lyon"))
	in.Run(0, words("set-answer Password sesame"))
	in.Run(0, words("list-answers"), "City: Lyon", "Password: (hidden)")
	in.Run(0, words("get-model"), "No AI model is set up.")
	_ = os.WriteFile(in.Home.Path("answers.jsonc"), []byte("{\n  \"/(/\": 1\n}"), 0o600)
	_ = os.WriteFile(in.Home.Path("config.jsonc"), []byte(`{"storage": {"provider": "s3"}}`), 0o600)
	in.Run(0, words("doctor"), "answers.jsonc, line 2", "storage.bucket is not set")
	_ = os.WriteFile(in.Home.Path("config.jsonc"), []byte("{\n  // mine\n  \"profil\": 1\n}"), 0o600)
	in.Run(0, words("init"), "left as it is")
	in.Run(1, words("doctor"), "line 3", `"profile"`)
}

func TestJSONLinesOutliveBadInput(t *testing.T) {
	t.Parallel()
	in, site := install(t), kit.NewSite(t, counter)
	exchanges := [][2]string{
		{`{"action": `, "BAD_REQUEST"},
		{`{"id":7,"action":"navigat"}`, `"id":7,"status":"error"`},
		{`{"action":"navigate","params":{"ulr":"x"}}`, `nearest is \"url\"`},
		{`{"action":"type","params":{"text":"` + strings.Repeat("x", 9<<20) + `"}}`, "TOO_LARGE"},
		{`{"name":"browser_navigate","arguments":{"URL":"` + site.URL + `"},"id":"a"}`, `"id":"a","status":"ok"`},
		{`{"action":"click","params":{"ref":"button"}}`, "CONFIRMATION_REQUIRED"},
		{`{"action":"set_policy"}`, "FORBIDDEN"},
		{`{"action":"list-tabs"}`, `"title":"Counter"`},
	}
	var input strings.Builder
	for _, exchange := range exchanges {
		input.WriteString(exchange[0] + "\r\n\n")
	}
	stdout, stderr, status := in.Try(input.String(), "daemon")
	replies := strings.Split(strings.TrimSpace(stdout), "\n")
	if status != 0 || len(replies) != len(exchanges) {
		t.Fatalf("status %d:\n%s%s", status, stdout, stderr)
	}
	for i, exchange := range exchanges {
		if !strings.Contains(replies[i], exchange[1]) {
			t.Errorf("%.60s got %s", exchange[0], replies[i])
		}
	}
}

func TestControlAPI(t *testing.T) {
	t.Parallel()
	in := install(t)
	in.Run(0, words("daemon start"))
	daemon := in.Daemon()
	send := func(route, body string, headers ...string) *http.Response {
		method, path, _ := strings.Cut(route, " ")
		request, _ := http.NewRequestWithContext(t.Context(), method, daemon.URL+path, strings.NewReader(body))
		for i := 0; i < len(headers); i += 2 {
			if request.Header.Set(headers[i], headers[i+1]); headers[i] == "Host" {
				request.Host = headers[i+1]
			}
		}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = response.Body.Close() })
		return response
	}
	expect := func(status int, part, route, body string, headers ...string) string {
		t.Helper()
		response := send(route, body, headers...)
		text, _ := io.ReadAll(response.Body)
		if response.StatusCode != status || !strings.Contains(string(text), part) {
			t.Errorf("%s %.40s %q: want %d %s, got %d %.200s", route, body, headers, status, part, response.StatusCode, text)
		}
		return string(text)
	}
	owner, agent := []string{"Authorization", "Bearer " + daemon.OwnerToken}, []string{"Authorization", "Bearer " + daemon.AgentToken}
	for _, route := range []string{"POST /execute", "GET /events", "POST /join", "POST /shutdown", "POST /studio/code"} {
		expect(401, "UNAUTHORIZED", route, "{}")
		expect(401, "UNAUTHORIZED", route, "{}", "Authorization", "Bearer wrong")
		for _, foreign := range [][]string{{"Host", "evil.example"}, {"Origin", "http://evil.example"}, {"Origin", "null"}, {"Origin", "http://127.0.0.1:1"}} {
			expect(403, "FORBIDDEN", route, "{}", append(foreign, owner...)...)
		}
	}
	for _, route := range []string{"POST /join", "POST /shutdown", "POST /studio/code"} {
		expect(403, "FORBIDDEN", route, "{}", agent...)
	}
	expect(200, `"status":"ok"`, "GET /health", "")
	expect(200, `"openapi"`, "GET /openapi.json", "")
	expect(400, "BAD_REQUEST", "POST /execute", "[", agent...)
	expect(404, "UNKNOWN_ACTION", "POST /execute", `{"action":"fly"}`, agent...)
	expect(413, "TOO_LARGE", "POST /execute", strings.Repeat(" ", action.MaxRequestBytes+1), agent...)
	expect(400, "BAD_REQUEST", "POST /execute", `{"action":"navigate","params":{"url":"x","chrome_path":"/bin/sh"}}`, agent...)

	stream := bufio.NewScanner(send("GET /events?after=-1", "", append(agent, "Accept", "text/event-stream")...).Body)
	stream.Scan()
	expect(200, `"status":"ok"`, "POST /execute", `{"action":"get_policy"}`, agent...)
	for stream.Scan() && !strings.Contains(stream.Text(), `"action":"get_policy"`) {
	}
	if !strings.HasPrefix(stream.Text(), "data: ") {
		t.Errorf("the stream ended with %q", stream.Text())
	}
	expect(200, `"action":"get_policy"`, "GET /events?after=0", "", agent...)

	var issued struct{ Code string }
	_ = json.Unmarshal([]byte(expect(200, "code", "POST /studio/code", "", owner...)), &issued)
	expect(401, "UNAUTHORIZED", "POST /execute", `{"action":"tabs"}`, "Authorization", "Bearer "+issued.Code)
	expect(200, "token", "POST /studio/token", fmt.Sprintf(`{"code":%q}`, issued.Code))
	expect(401, "has been used", "POST /studio/token", fmt.Sprintf(`{"code":%q}`, issued.Code))
	if policy := send("GET /studio/", "").Header.Get("Content-Security-Policy"); !strings.Contains(policy, "frame-ancestors 'none'") {
		t.Errorf("Studio can be framed: %q", policy)
	}
	if info, _ := os.Stat(in.Home.DaemonFile()); info.Mode().Perm() != 0o600 {
		t.Errorf("daemon.json is %v", info.Mode())
	}
}

func TestMCP(t *testing.T) {
	t.Parallel()
	node(install(t), "mcp.mjs")
}

func TestRolesAndNamesAgreeWithChrome(t *testing.T) {
	kit.Slow(t)
	t.Parallel()
	t.Log(node(install(t), "agreement.mjs"))
}

func TestStudioInABrowser(t *testing.T) {
	t.Parallel()
	in := install(t)
	in.Env = append(in.Env, kit.Display(t))
	node(in, "studio.mjs")
}

func TestStudioOpensInTheBrowsersAppWindow(t *testing.T) {
	t.Parallel()
	in, display := install(t), kit.Display(t)
	in.Run(0, nil, "no display", "/studio/#code=")
	in.Env = append(in.Env, display)
	kit.Background(t, in.Command(program))
	kit.Eventually(t, "Studio's window", func() bool { return kit.On(display, "xdotool", "search", "--name", "^Architect Tool$").Run() == nil })
	if browsers := kit.Browsers(in.Home.Path("studio")); len(browsers) != 1 || strings.Contains(browsers[0].Command, "remote-debugging") {
		t.Errorf("Studio runs in %v", browsers)
	}
}

func TestStudioInItsOwnWindow(t *testing.T) {
	t.Parallel()
	if err := kit.Build(program+"-studio", "-tags", "desktop,production,webkit2_41"); err != nil {
		t.Fatal(err)
	}
	in := install(t)
	in.Env = append(in.Env, kit.Display(t))
	node(in, "window.mjs")
}
