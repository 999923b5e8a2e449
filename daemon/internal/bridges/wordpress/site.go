package wordpress

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/policy"
	"architect-tool/daemon/internal/core/session"
	"architect-tool/engine"
)

// site is a WordPress site, reached through a tab of the migration's own. The person's tabs are left as they are.
type site struct {
	*WordPress
	// call is that of the stretch in hand.
	call *action.Call
	tab  string
	// base is the folder of wp-admin, and home the site's public address. Neither ends in a slash.
	base, home string
	// nonce goes with the login's cookies. It is never stored.
	nonce string
}

type arrival struct {
	URL, API string
	Status   int
}

type object = map[string]any

var (
	insideSite   = regexp.MustCompile(`(/wp-(admin|content|includes|json)([/?#]|$)|/wp-login\.php|/index\.php|[?#]).*`)
	noncePattern = regexp.MustCompile(`(?:^|\s|\x{FEFF})([0-9a-f]{10})\s*$`)
)

// outside drops the part of an address that could do something when it is opened again.
func outside(address string) string { return insideSite.ReplaceAllString(address, "") }

// connect finds the site at an address, and the login there.
func (s *site) connect(ctx context.Context, address string, isGiven bool) error {
	var at arrival
	err := s.visit(ctx, outside(address))
	if err == nil {
		err = s.script(ctx, "arrival", nil, &at)
	}
	if err != nil {
		return err
	}
	notWordPress := action.Errorf(action.BadRequest, "%.200s is not a WordPress site, or its REST API is switched off. Nothing was changed.", outside(address)).
		WithHint("Give the site's address as site, with its folder if it has one.")
	// A mistyped folder would otherwise lead to the site above it.
	if isGiven && at.Status == http.StatusNotFound {
		return notWordPress
	}
	s.base = strings.TrimSuffix(outside(cmp.Or(sameOrigin(at.API, at.URL), at.URL)), "/")
	var index struct {
		URL, Home  string
		Namespaces []string
	}
	ask := func() (answer, error) {
		return s.fetch(ctx, http.MethodGet, s.base+"/?rest_route=/&_fields=url,home,namespaces", nil)
	}
	got, err := ask()
	if err == nil && got.isRefusal() && got.fault().Code != "" { // Some sites keep the whole API for those who are signed in.
		if err = s.signIn(ctx); err == nil {
			got, err = ask()
		}
	}
	if err != nil {
		return err
	}
	if got.decode(&index) != nil || index.URL == "" || len(index.Namespaces) == 0 {
		return notWordPress
	}
	s.base, s.home = strings.TrimSuffix(index.URL, "/"), strings.TrimSuffix(cmp.Or(index.Home, index.URL), "/")
	return s.signIn(ctx)
}

// sameOrigin is an address if it has another's origin, or else "".
func sameOrigin(address, other string) string {
	a, errA := url.Parse(address)
	b, errB := url.Parse(other)
	if errA != nil || errB != nil || a.Scheme != b.Scheme || a.Host != b.Host {
		return ""
	}
	return address
}

// signIn takes up the login that the browser has.
func (s *site) signIn(ctx context.Context) error {
	s.nonce = ""
	got, err := s.fetch(ctx, http.MethodGet, s.base+"/wp-admin/admin-ajax.php?action=rest-nonce", nil)
	if err != nil {
		return err
	}
	if found := noncePattern.FindStringSubmatch(got.Body); found != nil && got.Status == http.StatusOK {
		s.nonce = found[1]
		return nil
	}
	if got.Status == 0 || got.Status >= http.StatusInternalServerError {
		return got.failure("confirm the login")
	}
	return action.Errorf(action.NeedsHuman, "The browser is not signed in to %s, or the login has expired.", cmp.Or(s.home, s.base)).
		WithHint("Nothing was changed. Sign in at %s in this browser (Sites in Studio, or `architect-tool navigate --visible`), then repeat this.", s.loginURL())
}

func (s *site) loginURL() string { return s.base + "/wp-login.php" }

func (s *site) editURL(id int) string {
	return fmt.Sprintf("%s/wp-admin/post.php?post=%d&action=edit", s.base, id)
}

// blankURL is the editor of a new post, which WordPress lists nowhere until it is saved.
func (s *site) blankURL(postType string) string {
	return s.base + "/wp-admin/post-new.php?post_type=" + url.QueryEscape(postType)
}

func (s *site) visit(ctx context.Context, address string) (err error) {
	if s.whereabouts(ctx) == "" {
		if s.tab, err = session.Of(s.call).OpenBehind(ctx); err != nil {
			s.tab = ""
			return err
		}
	}
	return s.call.Step(ctx, "navigate", object{"url": address, "tab": s.tab, "max_tokens": 50}).Err()
}

func (s *site) closeTab(ctx context.Context) {
	s.Sessions.CloseTabs(context.WithoutCancel(ctx), s.call.Session, s.tab)
	s.tab = ""
}

func (s *site) script(ctx context.Context, method string, argument, result any) error {
	return s.Pages.Look(ctx, s.call, s.tab, func(ctx context.Context, page *engine.Page) error {
		return page.WordPress(ctx, method, argument, result)
	})
}

// whereabouts is the tab's address. One that was closed or does not answer is given up.
func (s *site) whereabouts(ctx context.Context) string {
	var at arrival
	if s.tab != "" && s.script(ctx, "arrival", nil, &at) != nil {
		s.closeTab(ctx)
	}
	return at.URL
}

// reach checks that an address may be asked, and brings the tab to its origin if it is elsewhere.
func (s *site) reach(ctx context.Context, address string) error {
	if _, err := s.Policy.Address(s.call.Caller, address); err != nil {
		return err
	}
	if sameOrigin(address, s.whereabouts(ctx)) != "" {
		return nil
	}
	return s.visit(ctx, s.base+"/wp-admin/")
}

func (s *site) fetch(ctx context.Context, method, address string, body any) (got answer, err error) {
	headers := object{}
	asked := object{"url": address, "method": method, "headers": headers}
	if s.nonce != "" {
		headers["X-WP-Nonce"] = s.nonce
	}
	if body != nil {
		asked["body"], headers["Content-Type"] = string(encode(body)), "application/json"
	}
	if err = s.reach(ctx, address); err == nil {
		err = s.script(ctx, "request", asked, &got)
	}
	return got, err
}

// rest asks the REST API, in the form that needs no pretty permalinks. A query follows the route after &.
func (s *site) rest(ctx context.Context, method, route string, body any) (answer, error) {
	address := s.base + "/index.php?rest_route=" + route
	got, err := s.fetch(ctx, method, address, body)
	if err != nil || got.Status != http.StatusUnauthorized && got.fault().Code != "rest_cookie_invalid_nonce" {
		return got, err
	}
	// It was refused unread, so even a write can go again.
	if err := s.signIn(ctx); err != nil {
		return got, err
	}
	return s.fetch(ctx, method, address, body)
}

// get decodes an answer that must be a good one. doing completes "WordPress would not …".
func (s *site) get(ctx context.Context, doing, route string, into any) error {
	got, err := s.rest(ctx, http.MethodGet, route, nil)
	if err == nil && (!got.isGood() || got.decode(into) != nil) {
		return got.failure(doing)
	}
	return err
}

// mayWrite applies what the person allows on the site: a write counts as input.
func (s *site) mayWrite() error {
	if err := s.Policy.MayChange(s.call.Caller); err != nil {
		return err
	}
	return s.Policy.Require(s.call.Caller, s.base, policy.Input)
}

// change runs a write as a step, so that it is checked at that moment and has its line in the journal.
func (s *site) change(ctx context.Context, target string, write func(context.Context) error) error {
	outer := s.call
	defer func() { s.call = outer }()
	spec := action.Spec{Name: "wordpress_write", Effect: action.ChangesPage, Steps: true}
	return outer.Perform(ctx, action.New(spec, func(ctx context.Context, call *action.Call, _ action.None) (*action.None, error) {
		s.call, call.URL, call.Target = call, s.base, target
		if err := s.mayWrite(); err != nil {
			return nil, err
		}
		return nil, write(ctx)
	}), nil).Err()
}

// write sends a change to the REST API.
func (s *site) write(ctx context.Context, target, method, route string, body any) error {
	return s.change(ctx, target, func(ctx context.Context) error {
		got, err := s.rest(ctx, method, route, body)
		if err == nil && !got.isGood() {
			return got.failure("save " + target)
		}
		return err
	})
}
