package studio

import (
	"context"
	"fmt"
	"net"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	"architect-tool/action"
	"architect-tool/engine"
	"architect-tool/internal/extension"
	"architect-tool/onboarding"
)

type address struct {
	URL string `json:"url,omitempty" is:"positional"`
}

type sites struct {
	Sites []string `json:"sites"`
}

func (s *Setup) browserActions() []action.Action {
	open := func(name, summary string, do func(context.Context, action.Caller, string) error) action.Action {
		return action.New(owners(name, summary, false), func(ctx context.Context, call *action.Call, in address) (*action.Done, error) {
			if in.URL != "" && !strings.Contains(in.URL, "://") {
				in.URL = "https://" + in.URL
			}
			if err := do(ctx, call.Caller, in.URL); err != nil {
				return nil, err
			}
			return &action.Done{Message: "The browser is open."}, nil
		})
	}
	return []action.Action{
		open("open_browser", "Show the browser to the person, in a tab of their own. It ends a plain sign-in.",
			func(ctx context.Context, caller action.Caller, url string) error {
				return s.Sessions.ShowBrowser(ctx, caller, url)
			}),
		open("sign_in", "Reopen the profile with no debugging, for a site that refuses a driven browser. Close it to go on.",
			func(ctx context.Context, caller action.Caller, url string) error {
				return s.Sessions.SignInPlainly(ctx, caller, url)
			}),
		action.New(owners("signed_in_sites", "The sites whose cookies look like a login.", true), s.signedIn),
		action.New(owners("install_extension", "Unpack the browser extension, and register it with each browser found.", false), s.installExtension),
	}
}

func (s *Setup) installExtension(context.Context, *action.Call, action.None) (*extension.Installation, error) {
	program, err := onboarding.Program()
	if err != nil {
		return nil, err
	}
	return extension.Install(s.Home, program, "")
}

var (
	loginCookie   = regexp.MustCompile(`(?i)sess|auth|token|login|logged|user|account|sid$|^li_at$|^xs$|^at-`)
	visitorCookie = regexp.MustCompile(`(?i)csrf|xsrf|anon|guest|visitor|consent|^__cf|^(php|j|asp\.net_)sess|^_gh_sess$`)
)

// signedInSites guesses from the names of the cookies that scripts cannot read.
func signedInSites(cookies []engine.Cookie) []string {
	found := []string{}
	for _, cookie := range cookies {
		if !cookie.HTTPOnly || !loginCookie.MatchString(cookie.Name) || visitorCookie.MatchString(cookie.Name) || slices.Contains([]string{"", "no", "false", "0"}, cookie.Value) {
			continue
		}
		host := strings.TrimPrefix(cookie.Domain, ".")
		if site, err := publicsuffix.EffectiveTLDPlusOne(host); err == nil && net.ParseIP(host) == nil {
			host = site
		}
		found = append(found, host)
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func (s *Setup) signedIn(ctx context.Context, call *action.Call, _ action.None) (*sites, error) {
	var cookies []engine.Cookie
	if browser := s.Sessions.Running(call.Caller); browser != nil {
		cookies, _ = browser.Cookies(ctx) // A browser that is closing has none to show.
	}
	return &sites{signedInSites(cookies)}, nil
}

// practiceURL has a host name of its own, so that allowing it allows nothing else on this machine.
func (s *Setup) practiceURL() string {
	if port := s.PagesPort(); port != 0 {
		return fmt.Sprintf("http://practice.localhost:%d/", port)
	}
	return ""
}
