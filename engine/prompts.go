package engine

import (
	"strings"
	"time"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/page"

	"architect-tool/engine/outline"
)

// What the browser itself asks the person: to print, to allow something, or to sign in. No page shows it,
// and no agent can answer it.

const (
	// printQuestion is what the tracker asks before it lets a page print. Its last character cannot be seen.
	printQuestion = "Print this page?\u2063"
	// printAfterAction is how long after an action a page's printing still counts as that action's.
	printAfterAction = 5 * time.Second

	loginHint = "ask_human lets the person type them. If they are stored secrets, give them to navigate as username and password."
)

// pageSchemes are those that the browser opens itself.
var pageSchemes = []string{"http", "https", "about", "blob", "data", "file", "javascript", "chrome", "chrome-extension", "chrome-error", ""}

var permissions = map[string]string{
	"geolocation": "know where they are", "notifications": "show notifications", "camera": "use the camera",
	"microphone": "use the microphone", "display-capture": "see their screen", "clipboard-read": "read the clipboard",
	"passkey": "use a passkey", "device": "use a device", "file-system": "use a file or a folder",
}

func (t *Tab) tellPrompt(role, text string) {
	t.tell(happening{Consequence: Consequence{Type: outline.DialogShown, Role: role, Text: text}})
}

// onPrintAsked lets a page print only for the person. The print dialog stops the page until someone answers it.
func (s source) onPrintAsked() {
	isRecent := func(t *Tab) bool { return t != nil && (t.acting || time.Since(t.actedAt) < printAfterAction) }
	s.printing = !s.browser.options.Headless && !isRecent(s.Tab) && !isRecent(s.opener)
	send(s.session, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: s.printing})
	if !s.printing {
		s.tellPrompt("print", "the page asked to print; no dialog was opened, and pdf saves it as it would be printed")
	}
}

func errPrinting() *Error {
	return fail(NeedsHuman, "ask_human lets the person answer it; reload closes it.", "The page is waiting on the print dialog.")
}

// onTrackerSignal takes in what the tracker has seen the page ask of the browser.
func (s source) onTrackerSignal(signal string) {
	if wish, known := permissions[signal]; known {
		s.tellPrompt("permission", "the browser is asking the person whether this site may "+wish+"; ask_human lets them answer")
	} else if signal == "printed" {
		s.printing = false
	}
}

// isChallenge reports whether a response asks for a login that the browser, and not the page, would put to the person.
func isChallenge(status int, headers map[string]string) bool {
	for name, value := range headers {
		scheme, _, _ := strings.Cut(strings.ToLower(value), " ")
		isPrompted := scheme == "basic" || scheme == "digest" || scheme == "ntlm" || scheme == "negotiate"
		if isPrompted && (status == 401 || status == 407) && strings.HasSuffix(strings.ToLower(name), "-authenticate") {
			return true
		}
	}
	return false
}

// wantsLogin reports whether the request has failed at a challenge.
func (r *Request) wantsLogin() bool {
	return strings.Contains(r.Error, "INVALID_AUTH_CREDENTIALS") || isChallenge(r.Status, r.ResponseHeaders)
}

func errLogin(url string) *Error {
	return fail(NeedsHuman, loginHint, "%s wants a user name and a password, in the browser's own prompt.", clip(withoutQuery(url), mostURL))
}

// Login answers the challenge of one origin.
type Login struct {
	Username, Password string

	origin string
	tried  map[fetch.RequestID]bool
}

func (s source) onAuthRequired(e fetch.EventAuthRequired) {
	answer := &fetch.AuthChallengeResponse{Response: fetch.AuthChallengeResponseResponseDefault}
	switch login := s.login; {
	case login == nil || e.AuthChallenge.Origin != login.origin || e.AuthChallenge.Source == fetch.AuthChallengeSourceProxy:
	case login.tried[e.RequestID]:
		answer.Response = fetch.AuthChallengeResponseResponseCancelAuth
	default:
		login.tried[e.RequestID] = true
		answer.Response, answer.Username, answer.Password = fetch.AuthChallengeResponseResponseProvideCredentials, login.Username, login.Password
	}
	send(s.session, fetch.ContinueWithAuth, fetch.ContinueWithAuthParams{RequestID: e.RequestID, AuthChallengeResponse: answer})
}

// offerLogin has the tab answer challenges until withdraw is called. The browser then remembers a login that was right.
func (t *Tab) offerLogin(login *Login) (withdraw func()) {
	set := func(login *Login) {
		t.browser.update(func() {
			t.login = login
			t.openGate(t.session)
		})
	}
	set(login)
	return func() { set(nil) }
}
