package oauth

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"testing/synctest"
	"time"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"

	"architect-tool/action"
	"architect-tool/controlapi/events"
)

func TestWhereACodeMayBeSent(t *testing.T) {
	for address, isSafe := range map[string]bool{
		"https://app.example/back": true, "http://127.0.0.1:8123/back": true, "http://[::1]/back": true, "editor://auth": true,
		"http://app.example/back": false, "http://localhost.example/": false, "https://me@app.example/": false, "https://app.example/#x": false,
		"JavaScript:alert(1)": false, "data:text/html,x": false, "/back": false, "https:///back": false,
	} {
		if isSafeRedirect(address) != isSafe {
			t.Errorf("%s: want safe to be %v", address, isSafe)
		}
	}
	app := registration{Redirects: []string{"http://127.0.0.1:1000/back", "https://app.example/back"}}
	for address, allowed := range map[string]bool{
		"http://127.0.0.1:2000/back": true, "http://127.0.0.1:1000/other": false,
		"https://app.example:8443/back": false, "https://app.example/back/more": false,
	} {
		if app.allows(address) != allowed {
			t.Errorf("%s: want allowed to be %v", address, allowed)
		}
	}
}

func TestAnyNameIsSafeToShowAndSurvivesItsID(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		name := plainName(rapid.String().Draw(t, "name"))
		if name == "" || utf8.RuneCountInString(name) > 40 || strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsPrint(r) }) {
			t.Fatalf("%q", name)
		}
		if back, ok := clientOf(registration{Name: name, Redirects: []string{"https://app.example/"}}.id()); !ok || back.Name != name {
			t.Fatalf("%q came back as %q", name, back.Name)
		}
	})
}

func get(s *Server, address string) *httptest.ResponseRecorder {
	answer := httptest.NewRecorder()
	s.Handler().ServeHTTP(answer, httptest.NewRequest(http.MethodGet, address, nil))
	return answer
}

// ask begins a request, and gives the address at which its browser waits.
func ask(t *testing.T, s *Server, name string) (page, waitAt string) {
	const back = "https://app.example/back"
	answer := get(s, "/oauth/authorize?"+url.Values{
		"client_id": {registration{Name: name, Redirects: []string{back}}.id()}, "redirect_uri": {back}, "state": {"s1"},
		"response_type": {"code"}, "code_challenge_method": {"S256"}, "code_challenge": {strings.Repeat("a", 43)},
	}.Encode())
	_, waitAt, isWaiting := strings.Cut(answer.Header().Get("Refresh"), "url=")
	if !isWaiting {
		t.Fatal(answer.Body)
	}
	return answer.Body.String(), waitAt
}

func TestAnUnansweredRequestLapses(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &Server{Events: events.NewHub()}
		page, waitAt := ask(t, s, "<b>App</b>")
		if strings.Contains(page, "<b>App") {
			t.Error("the app's name became markup")
		}
		time.Sleep(consentWait)
		code := s.Waiting()[0].Code
		time.Sleep(time.Second)
		if _, err := s.decide(&action.Call{}, code, "Allowed", func(*request) {}); err == nil || get(s, waitAt).Code != http.StatusGone {
			t.Error("it can still be answered")
		}
	})
}

func TestARefusalGoesBackToTheAppAndIsFinal(t *testing.T) {
	s := &Server{Events: events.NewHub()}
	_, waitAt := ask(t, s, "App")
	typed := strings.NewReplacer("-", " ", "o", "0", "i", "1").Replace(strings.ToLower(s.Waiting()[0].Code))
	if _, err := s.decide(&action.Call{}, typed, "Refused", func(r *request) { r.refused = true }); err != nil {
		t.Fatal(err)
	}
	if _, err := s.decide(&action.Call{}, typed, "Allowed", func(r *request) { r.grantCode = "code" }); err == nil {
		t.Error("it was answered twice")
	}
	back, _ := url.Parse(get(s, waitAt).Header().Get("Location"))
	if query := back.Query(); back.Host != "app.example" || query.Get("error") != "access_denied" || query.Get("state") != "s1" {
		t.Error(back)
	}
}
