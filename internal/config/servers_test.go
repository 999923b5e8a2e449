package config

import (
	"fmt"
	"strings"
	"testing"
)

const someServers = `{"mcpServers": {
	"good": {"type": "stdio", "command": "run", "args": ["--key", "${KEY}", 8], "env": {"PORT": 80}}, // mine
	"typo": {"comand": "run"},
	"unset": {"command": "${NOT_SET_HERE}"},
	"two words": {"command": "run"},
	"off": {"disabled": true},
}, "profile": "work"}`

func TestAFaultyServerSpoilsNothingElse(t *testing.T) {
	dir := homeWith(t, someServers, "KEY=secret")
	servers, err := Servers(dir)
	if settings, _ := Load(dir); err != nil || len(servers) != 4 || settings.Profile != "work" {
		t.Fatalf("%+v (%v)", servers, err)
	}
	if got := fmt.Sprint(servers[0].Args, servers[0].Env, servers[0].Problem); got != "[--key secret 8] map[PORT:80] <nil>" {
		t.Error(got)
	}
	for i, want := range []string{`"command"`, "NOT_SET_HERE", "the name"} {
		if problem := fmt.Sprint(servers[i+1].Problem); !strings.Contains(problem, want) || !strings.Contains(problem, fmt.Sprint("line ", i+3)) {
			t.Error(problem)
		}
	}
}

func FuzzServers(f *testing.F) {
	f.Add(someServers)
	f.Add(`{"mcp_servers": {"a": [], "A": {"command": "x", "env": {"b": null}}}}`)
	f.Fuzz(func(t *testing.T, text string) {
		servers, _ := Servers(homeWith(t, text, ""))
		for _, server := range servers {
			if server.Problem == nil && !serverNamePattern.MatchString(server.Name) {
				t.Fatalf("%+v was taken", server)
			}
		}
	})
}
