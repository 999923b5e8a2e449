package gateway

import (
	"cmp"
	"crypto/tls"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"strings"

	"architect-tool/action"
)

// front is how the gateway is reached: its address, and the names that it answers to.
type front struct {
	address, host string
	certificate   *tls.Certificate
	// public is the tunnel's or proxy's origin, or nil.
	public *url.URL
}

func frontOf(o Options) (f *front, err error) {
	f = &front{}
	if f.host, f.address, err = parseAddress(o.Address); err != nil {
		return nil, err
	}
	if o.PublicURL != "" {
		if f.public, err = parsePublic(o.PublicURL); err != nil {
			return nil, err
		}
	}
	if o.CertFile+o.KeyFile != "" {
		pair, err := tls.LoadX509KeyPair(o.CertFile, cmp.Or(o.KeyFile, o.CertFile))
		if err != nil {
			return nil, action.Errorf(action.BadRequest, "The certificate cannot be used: %v.", err).WithHint("Give both --tls-cert and --tls-key, as PEM files.")
		}
		f.certificate = &pair
	}
	if !isLoopback(f.host) && f.certificate == nil && (f.public == nil || f.public.Scheme != "https") {
		return nil, action.Errorf(action.BadRequest, "%s is beyond this machine's loopback, where tokens and pages would travel unencrypted.", f.host).
			WithHint("Add --tls-cert and --tls-key for TLS, or name the https proxy in front of it with --public-url.")
	}
	return f, nil
}

// parseAddress fills in what was left out. A port alone is on loopback: more must be said outright.
func parseAddress(text string) (host, address string, err error) {
	usualHost, usualPort, _ := net.SplitHostPort(DefaultAddress)
	text = strings.TrimSuffix(strings.TrimSuffix(strings.TrimPrefix(text, "http://"), "/"), "/mcp")
	host, port, noPort := net.SplitHostPort(text)
	if _, notNumber := strconv.Atoi(text); notNumber == nil {
		port = text
	} else if noPort != nil {
		host, port = strings.Trim(text, "[]"), usualPort
	}
	if _, err := strconv.ParseUint(port, 10, 16); err != nil || strings.ContainsAny(host, "/ ") {
		return "", "", action.Errorf(action.BadRequest, "%.80q is not an address to listen on.", text).WithHint("Give one such as %s, or a port alone.", DefaultAddress)
	}
	host = strings.ToLower(cmp.Or(host, usualHost))
	return host, net.JoinHostPort(host, port), nil
}

func parsePublic(text string) (*url.URL, error) {
	public, err := url.Parse(text)
	if err != nil || public.Hostname() == "" || public.Scheme != "https" && (public.Scheme != "http" || !isLoopback(public.Hostname())) {
		return nil, action.Errorf(action.BadRequest, "--public-url must be an https address.").WithHint("Give the tunnel's, such as https://browser.example.com.")
	}
	if path := strings.Trim(public.Path, "/"); path != "" && path != "mcp" || public.RawQuery != "" || public.User != nil {
		return nil, action.Errorf(action.BadRequest, "--public-url can have no path, since OAuth is discovered at the top of a site.").WithHint("Give it a host name of its own.")
	}
	usualPort := map[string]string{"https": ":443", "http": ":80"}[public.Scheme]
	return &url.URL{Scheme: public.Scheme, Host: strings.TrimSuffix(strings.ToLower(public.Host), usualPort)}, nil
}

func isLoopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && ip.Unmap().IsLoopback()
}

func (f *front) scheme() string {
	if f.certificate != nil {
		return "https"
	}
	return "http"
}

func (f *front) urls(bound net.Addr) (local, public string) {
	if f.public != nil {
		public = f.public.String() + "/mcp"
	}
	return f.scheme() + "://" + net.JoinHostPort(f.host, strconv.Itoa(bound.(*net.TCPAddr).Port)) + "/mcp", public
}

// answersTo reports whether a Host is one of ours, and not a stranger's name that was pointed here.
// The port is left aside, since a forwarded one differs.
func (f *front) answersTo(hostHeader string) bool {
	name := (&url.URL{Host: strings.ToLower(hostHeader)}).Hostname()
	return isLoopback(name) || name == f.host || f.public != nil && name == f.public.Hostname() ||
		f.certificate != nil && f.certificate.Leaf.VerifyHostname(name) == nil
}

// isOwnOrigin reports whether an origin is the gateway's, as this request reaches it.
func (f *front) isOwnOrigin(origin string, r *http.Request) bool {
	return strings.EqualFold(origin, f.scheme()+"://"+r.Host) || strings.EqualFold(origin, f.issuerFor(r))
}

// issuerFor is the address that OAuth's clients know the gateway by.
func (f *front) issuerFor(r *http.Request) string {
	if f.public != nil {
		return f.public.String()
	}
	return f.scheme() + "://" + strings.ToLower(r.Host)
}

// peerOf is who is calling. A stated proxy names them last in X-Forwarded-For. One IPv6 customer has
// a whole network, which counts as one.
func (f *front) peerOf(r *http.Request) string {
	direct, _ := netip.ParseAddrPort(r.RemoteAddr)
	peer := direct.Addr()
	if hops := strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ","); f.public != nil && f.certificate == nil {
		if named, err := netip.ParseAddr(strings.TrimSpace(hops[len(hops)-1])); err == nil {
			peer = named
		}
	}
	if peer = peer.Unmap(); peer.Is6() && !peer.IsLoopback() {
		network, _ := peer.Prefix(64)
		return network.String()
	}
	return peer.String()
}
