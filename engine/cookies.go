package engine

import (
	"context"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/storage"

	"architect-tool/engine/cdp"
)

// Cookie is one of the browser's cookies.
type Cookie struct {
	Name     string  `json:"name"`
	Value    string  `json:"value,omitempty"`
	Domain   string  `json:"domain"`
	Path     string  `json:"path"`
	Expires  float64 `json:"expires,omitempty" doc:"Seconds since 1970; absent for one that has no end."`
	HTTPOnly bool    `json:"http_only,omitempty"`
	Secure   bool    `json:"secure,omitempty"`
}

func cookiesOf(all []*network.Cookie) []Cookie {
	cookies := make([]Cookie, len(all))
	for i, c := range all {
		cookies[i] = Cookie{c.Name, c.Value, c.Domain, c.Path, max(c.Expires, 0), c.HTTPOnly, c.Secure}
	}
	return cookies
}

// Cookies lists all of the profile's cookies.
func (b *Browser) Cookies(ctx context.Context) ([]Cookie, error) {
	found, err := cdp.Call(ctx, b.root, storage.GetCookies, storage.GetCookiesParams{})
	return cookiesOf(found.Cookies), err
}

// Cookies lists those that would be sent to an address.
func (t *Tab) Cookies(ctx context.Context, url string) ([]Cookie, error) {
	found, err := call(ctx, t, t.session, network.GetCookies, network.GetCookiesParams{URLs: []string{url}})
	return cookiesOf(found.Cookies), err
}

// SetCookie sets a cookie for the site of an address.
func (t *Tab) SetCookie(ctx context.Context, url string, c Cookie) error {
	_, err := call(ctx, t, t.session, network.SetCookie, network.SetCookieParams{
		URL: url, Name: c.Name, Value: c.Value, Path: c.Path, Expires: protocol.TimeSinceEpoch(c.Expires), HTTPOnly: &c.HTTPOnly,
	})
	if isRefusal(err) {
		return fail(BadRequest, "Check its name and value, and that the tab is on a site.", "The browser refused the cookie.")
	}
	return err
}

// DeleteCookie removes a cookie that [Tab.Cookies] listed.
func (t *Tab) DeleteCookie(ctx context.Context, c Cookie) error {
	_, err := call(ctx, t, t.session, network.DeleteCookies, network.DeleteCookiesParams{Name: c.Name, Domain: c.Domain, Path: c.Path})
	return err
}
