package mcpproxy

import (
	"context"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
	"pgregory.net/rapid"

	"architect-tool/action"
	"architect-tool/controlapi/client"
)

func TestAnAppGetsItsOwnSessionBackAndIsNeverTheOwner(t *testing.T) {
	plain := regexp.MustCompile(`^[a-z0-9-]{7,47}$`)
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.String().Draw(t, "name")
		here := agent(client.Options{Role: action.Owner}, name, "/a")
		again, there := agent(client.Options{}, name, "/a"), agent(client.Options{}, name, "/b")
		if here.Role != action.Agent || !here.Bound || !plain.MatchString(here.Session) {
			t.Fatalf("%+v", here)
		}
		if here.Session != again.Session || here.Session == there.Session {
			t.Fatal(here.Session, again.Session, there.Session)
		}
	})
}

func TestTheListFollowsTheDaemonsTools(t *testing.T) {
	d := &dynamicTools{server: server.NewMCPServer("test", "1"), known: make(chan struct{}), groups: []string{" Files "}}
	expect := func(want string, specs ...action.Spec) {
		t.Helper()
		d.take(specs)
		if got := strings.Join(slices.Sorted(maps.Keys(d.server.ListTools())), " "); got != want {
			t.Errorf("want %q, got %q", want, got)
		}
	}
	order := action.Spec{Name: "order", Listed: true}
	read, send := action.Spec{Name: "read", Group: "files"}, action.Spec{Name: "send", Group: "mail"}
	expect("order read", order, read, send)
	order.Summary = "Orders parts."
	expect("order", order, send)
	if got := d.server.GetTool("order").Tool.Description; got != order.Summary {
		t.Errorf("its description is %q", got)
	}
}

func TestOnlyAChoiceThatWasOfferedAnswersAQuestion(t *testing.T) {
	refusal := action.Failure(nil, &action.Error{Code: action.ConfirmationRequired, Question: &action.Question{
		Text: "May it click?", Choices: []action.Choice{{Label: "Allow", Action: "set_mode"}},
	}})
	p := &proxy{}
	p.questions.Store("asked", refusal)
	var request mcp.CallToolRequest
	request.Params.RequestState = "asked"
	if reply := p.takeAnswer(t.Context(), request); reply == nil || reply.Error.Code != action.ConfirmationRequired {
		t.Errorf("with no answer the reply is %+v", reply)
	}
	if _, isKept := p.questions.Load("asked"); isKept {
		t.Error("the question can be answered again")
	}
}

func TestTheRelayAnswersEachRequestAndNoNotification(t *testing.T) {
	turn := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if asked, _ := io.ReadAll(r.Body); r.Header.Get("Authorization") == "Bearer good" {
			fmt.Fprintf(w, `{"echo":%s}`, asked)
		}
	}))
	defer turn.Close()
	for token, want := range map[string]string{"good": `{"echo":{"id":7}}`, "old": "is over"} {
		var out strings.Builder
		err := Relay(context.Background(), turn.URL, token, strings.NewReader(`{"method":"notifications/initialized"}`+"\n"+`{"id":7}`), &out)
		if got := out.String(); err != nil || strings.Count(got, "\n") != 1 || !strings.Contains(got, want) || !strings.Contains(got, `"id":7`) {
			t.Errorf("with the %s token: %q, %v", token, got, err)
		}
	}
}
