package client

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httputil"
	"net/url"

	"architect-tool/action"
)

// What `mcp --http` needs of the daemon, to serve callers from elsewhere.

// IssuerHeader tells the daemon's OAuth routes under which address they were reached, and PeerHeader from where.
const IssuerHeader, PeerHeader = "Architect-Issuer", "Architect-Peer"

// Identify asks who holds an issued token. ended closes when the token no longer holds, or when the
// daemon or ctx ends.
func (c *Client) Identify(ctx context.Context, token string) (who action.Identity, ended <-chan struct{}, err error) {
	l, err := c.connected(ctx)
	if err != nil {
		return who, nil, err
	}
	response, err := send(ctx, http.MethodGet, l.url+"/identity", token, nil)
	if err != nil {
		return who, nil, err
	}
	if err := decode(response, &who); err != nil {
		_ = response.Body.Close()
		return who, nil, err
	}
	hungUp := make(chan struct{})
	go func() {
		defer close(hungUp)
		defer response.Body.Close()
		_, _ = io.Copy(io.Discard, response.Body)
	}()
	return who, hungUp, nil
}

// ReportRefusal journals an attempt that was turned away. Only the owner can.
func (c *Client) ReportRefusal(ctx context.Context, peer, route string, failure *action.Error) error {
	l, err := c.connected(ctx)
	if err != nil {
		return err
	}
	body, _ := json.Marshal(map[string]any{"peer": peer, "route": route, "error": failure}) // Text always encodes.
	response, err := send(ctx, http.MethodPost, l.url+"/refusals", l.token, body)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	return decode(response, &struct{}{})
}

// Pass hands a request to a route of the daemon, with a token. An empty one is this client's own.
// The daemon's answer may be looked at first.
func (c *Client) Pass(w http.ResponseWriter, r *http.Request, route, token string, look func(*http.Response) error) {
	l, err := c.connected(r.Context())
	var target *url.URL
	if err == nil {
		target, err = url.Parse(l.url)
	}
	if err != nil {
		w.WriteHeader(http.StatusServiceUnavailable)
		_ = json.NewEncoder(w).Encode(action.Failure(nil, err))
		return
	}
	if token == "" {
		token = l.token
	}
	proxy := &httputil.ReverseProxy{Transport: transport, ModifyResponse: look, Rewrite: func(p *httputil.ProxyRequest) {
		p.SetURL(target)
		p.Out.URL.Path, p.Out.URL.RawPath = route, ""
		p.Out.Header.Del("Origin")
		p.Out.Header.Set("Authorization", "Bearer "+token)
	}, ErrorHandler: func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) }}
	proxy.ServeHTTP(w, r)
}
