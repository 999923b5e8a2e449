// Package conformance runs MCP's own suite against `mcp --http`.
package conformance

import (
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"architect-tool/test/kit"
)

var program string

func TestMain(m *testing.M) { kit.WithProgram(m, &program) }

// The other scenarios call tools, resources and prompts that only the suite's sample server has, or
// need a capability that is not announced.
var scenarios = strings.Fields("server-initialize ping tools-list tools-call-error server-sse-multiple-streams dns-rebinding-protection")

func TestTheServerScenariosThatApply(t *testing.T) {
	in := kit.NewInstall(t, program)
	token := strings.TrimSpace(in.Run(0, strings.Fields("tokens issue --label suite")))
	server, _ := url.Parse(strings.TrimSuffix(in.ServeHTTP(), "/mcp"))
	// The suite can send no token. All else passes as it came, Host and Origin too.
	withToken := httptest.NewServer(&httputil.ReverseProxy{FlushInterval: -1, Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(server)
		r.Out.Host = r.In.Host
		r.Out.Header.Set("Authorization", "Bearer "+token)
	}})
	defer withToken.Close()
	suite := filepath.Join(kit.Root(), "test", "services", "conformance", "node_modules", ".bin", "conformance")
	for _, scenario := range scenarios {
		out, err := in.Command(kit.Tool("nodejs", "bin", "node"), suite, "server", "--url", withToken.URL+"/mcp", "--scenario", scenario).CombinedOutput()
		verdict := regexp.MustCompile(`Passed: [1-9]\d*/\d+, 0 failed, 0 warnings`).Find(out)
		if err != nil || verdict == nil {
			t.Errorf("%s: %v\n%s", scenario, err, out)
		}
		t.Logf("%s: %s", scenario, verdict)
	}
}
