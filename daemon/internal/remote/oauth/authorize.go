package oauth

import (
	"crypto/rand"
	_ "embed"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"architect-tool/controlapi/client"
)

const (
	mostWaiting = 10
	// consentWait is how long the person has, and codeLife how long the app has after that.
	consentWait, codeLife = 10 * time.Minute, 2 * time.Minute
)

// authorize takes an app's request, and shows the page on which the browser waits for the answer.
func (s *Server) authorize(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	app, known := clientOf(query.Get("client_id"))
	redirect := query.Get("redirect_uri")
	if redirect == "" && len(app.Redirects) == 1 {
		redirect = app.Redirects[0]
	}
	if !known || !app.allows(redirect) {
		showEnd(w, http.StatusBadRequest, "This link is not valid", "The app is not registered for the address that it gave. Remove the connection in the app, and add it again.")
		return
	}
	asked := &request{
		client: query.Get("client_id"), redirect: redirect, state: query.Get("state"), challenge: query.Get("code_challenge"), issuer: issuerOf(r),
		peer: r.Header.Get(client.PeerHeader), ticket: rand.Text(), ends: time.Now().Add(consentWait), Pending: pendingOf(app.Name, redirect, query.Get("scope")),
	}
	if problem := checkQuery(query, asked.issuer); problem != nil {
		// Anyone can register an address, so without the person's click this link would lead wherever its maker liked.
		back := asked.returnAddress(url.Values{"error": {problem.Code}, "error_description": {problem.Description}})
		showEnd(w, http.StatusBadRequest, "This app's request is not valid", fmt.Sprintf(`%s <a href="%s">Go back to %s</a>`,
			html.EscapeString(problem.Description), html.EscapeString(back), html.EscapeString(asked.ReturnsTo)))
	} else if !s.add(asked) {
		showEnd(w, http.StatusTooManyRequests, "Too many apps are waiting", "Answer their requests in Architect Tool, or try again in ten minutes.")
	} else {
		asked.showWaiting(w)
	}
}

func checkQuery(query url.Values, issuer string) *fault {
	switch {
	case query.Get("response_type") != "code":
		return &fault{"unsupported_response_type", "response_type must be code."}
	case query.Get("code_challenge_method") != "S256" || len(query.Get("code_challenge")) != 43:
		return &fault{"invalid_request", "PKCE is required, with the method S256."}
	case len(query.Get("state")) > 4000:
		return &fault{"invalid_request", "state is too long."}
	}
	return checkResource(query, issuer)
}

func checkResource(values url.Values, issuer string) *fault {
	for _, resource := range values["resource"] {
		if resource = strings.TrimSuffix(resource, "/"); !strings.EqualFold(resource, issuer) && !strings.EqualFold(resource, issuer+"/mcp") {
			return &fault{"invalid_target", "The resource here is " + issuer + "/mcp."}
		}
	}
	return nil
}

func pendingOf(name, redirect, scope string) Pending {
	address, _ := url.Parse(redirect) // It has been checked.
	returnsTo := address.Hostname()
	if !strings.HasPrefix(address.Scheme, "http") {
		returnsTo = address.Scheme + ":"
	}
	scopes, code := strings.Fields(scope), rand.Text()
	return Pending{
		Code: code[:4] + "-" + code[4:8], App: name, ReturnsTo: fmt.Sprintf("%.253s", strings.Trim(fmt.Sprintf("%+q", returnsTo), `"`)), Time: time.Now(),
		ReadOnly: slices.Contains(scopes, scopeRead) && !slices.Contains(scopes, scopeAll),
	}
}

// wait is what the waiting page reloads. Only the browser that asked has its ticket.
func (s *Server) wait(w http.ResponseWriter, r *http.Request) {
	ticket := r.URL.Query().Get("ticket")
	var asked request
	found := s.edit(func(one *request) bool { return one.ticket == ticket && !one.used }, func(one *request) { asked = *one })
	switch {
	case !found:
		showEnd(w, http.StatusGone, "This request has ended", "Go back to the app. If it is not connected, connect it again.")
	case asked.refused:
		asked.answer(w, r, url.Values{"error": {"access_denied"}, "error_description": {"The person did not allow it."}})
	case asked.grantCode != "":
		asked.answer(w, r, url.Values{"code": {asked.grantCode}})
	default:
		asked.showWaiting(w)
	}
}

// answer sends the browser back to the app.
func (asked *request) answer(w http.ResponseWriter, r *http.Request, values url.Values) {
	http.Redirect(w, r, asked.returnAddress(values), http.StatusFound)
}

func (asked *request) returnAddress(values url.Values) string {
	if values.Set("iss", asked.issuer); asked.state != "" {
		values.Set("state", asked.state)
	}
	joint := "?"
	if strings.Contains(asked.redirect, "?") {
		joint = "&"
	}
	return asked.redirect + joint + values.Encode()
}

//go:embed page.html
var page string

func (asked *request) showWaiting(w http.ResponseWriter) {
	next := "/oauth/wait?ticket=" + asked.ticket
	w.Header().Set("Refresh", "2; url="+next)
	show(w, http.StatusOK, asked.App+" wants to use your browser", fmt.Sprintf(
		`<p>Open Architect Tool on your computer, and press <b>Allow</b> on the card that shows this code:</p><p class="code">%s</p>`+
			`<p>This page then <a href="%s">goes on</a> by itself.</p><p class="note">In a terminal: <code>architect-tool tokens approve %[1]s</code></p>`, asked.Code, next))
}

func showEnd(w http.ResponseWriter, status int, title, advice string) {
	show(w, status, title, "<p>"+advice+"</p>")
}

func show(w http.ResponseWriter, status int, title, markup string) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'; base-uri 'none'; form-action 'none'")
	w.Header().Set("X-Frame-Options", "DENY")
	w.Header().Set("Referrer-Policy", "no-referrer")
	w.WriteHeader(status)
	_, _ = strings.NewReplacer("{{title}}", html.EscapeString(title), "{{body}}", markup).WriteString(w, page) // The browser has gone.
}
