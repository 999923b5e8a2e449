package policy

import (
	"cmp"
	"net/netip"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/net/idna"

	"architect-tool/action"
)

const blank = "about:blank"

var (
	schemePattern   = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9+.-]*:`)
	hostPortPattern = regexp.MustCompile(`^[^/:?#]+:\d+($|[/?#])`)
	domainPattern   = regexp.MustCompile(`^[a-z0-9_-]+(\.[a-z0-9_-]+)*$`)
	// A browser drops these from an address.
	asBrowsersRead = strings.NewReplacer("\t", "", "\n", "", "\r", "")
)

// Complete adds the scheme that a person would leave out.
func Complete(address string) string {
	address = asBrowsersRead.Replace(strings.TrimFunc(address, func(r rune) bool { return r <= ' ' }))
	if schemePattern.MatchString(address) && (!hostPortPattern.MatchString(address) || strings.HasPrefix(strings.ToLower(address), "javascript:")) {
		return address
	}
	address = strings.TrimPrefix(address, "//")
	host := Domain("http://" + address)
	if _, notIP := netip.ParseAddr(host); notIP == nil || host == "localhost" || strings.HasSuffix(host, ".localhost") {
		return "http://" + address
	}
	return "https://" + address
}

// authority parses no more of an address than its scheme, host and port. The rest may hold
// anything that a browser accepts.
func authority(address string) (*url.URL, error) {
	scheme, rest, _ := strings.Cut(strings.TrimPrefix(address, "blob:"), ":")
	if scheme = strings.ToLower(scheme); scheme != "http" && scheme != "https" {
		return &url.URL{Scheme: scheme}, nil
	}
	rest = strings.TrimLeft(rest, `/\`)
	if end := strings.IndexAny(rest, `/\?#`); end >= 0 {
		rest = rest[:end]
	}
	return url.Parse(scheme + "://" + rest[strings.LastIndex(rest, "@")+1:])
}

// Domain is the host name of an address, without its port, as the browser spells it. It is empty
// for an address that has none.
func Domain(address string) string {
	parsed, err := authority(address)
	if err != nil {
		return ""
	}
	host := strings.TrimSuffix(strings.ToLower(parsed.Hostname()), ".")
	if ascii, err := idna.Lookup.ToASCII(host); err == nil {
		return ascii
	}
	return host
}

// ParseDomain reads a domain as a person or an agent may write it: bare, with a port, or as an address.
func ParseDomain(text string) (string, error) {
	text = strings.TrimPrefix(strings.TrimSpace(text), "*.")
	if ip, err := netip.ParseAddr(text); err == nil {
		return ip.String(), nil
	}
	domain := Domain(Complete(text))
	if _, notIP := netip.ParseAddr(domain); notIP != nil && (!domainPattern.MatchString(domain) || len(domain) > 253) {
		return "", action.Errorf(action.BadRequest, "%.80q is not a site's name.", text).WithHint("Give one such as example.com.")
	}
	return domain, nil
}

// Address completes an address, and checks that the caller may open it.
func (p *Policy) Address(caller action.Caller, address string) (string, error) {
	if strings.TrimSpace(address) == "" {
		return "", action.Errorf(action.BadRequest, "The address is empty.").WithHint("Give one such as https://example.com.")
	}
	address = Complete(address)
	parsed, err := authority(address)
	isWeb := err != nil || parsed.Scheme == "http" || parsed.Scheme == "https"
	if err != nil || isWeb && parsed.Hostname() == "" {
		return "", action.Errorf(action.BadRequest, "That is not a valid address.").WithHint("Give one such as https://example.com.")
	}
	isBlank := address == blank || strings.HasPrefix(address, blank+"#")
	if !isWeb && !isBlank && (caller.Role != action.Owner || parsed.Scheme == "javascript") {
		return "", action.Errorf(action.Forbidden, "Agents open only http and https addresses, and about:blank.").WithHint("Give the page's web address.")
	}
	return address, cmp.Or(p.MayOpen(address), p.WithinSites(caller.Sites, address))
}

// AllowOwnPages lets tabs open the port that has no API, whatever the allowlist says.
func (p *Policy) AllowOwnPages(port int) { p.ownPages.Store("127.0.0.1:" + strconv.Itoa(port)) }

func (p *Policy) isOwnPage(address string) bool {
	parsed, err := authority(address)
	return err == nil && p.ownPages.Load() == parsed.Host
}

// MayOpen decides whether any driven tab may load a document, however it came to ask.
func (p *Policy) MayOpen(address string) error {
	parsed, err := authority(address)
	if err != nil {
		return action.Errorf(action.Forbidden, "Its address cannot be read.")
	}
	// Any name can be made to point at this machine, so the port decides.
	if strings.TrimLeft(parsed.Port(), "0") == p.controlPort {
		return action.Errorf(action.Forbidden, "That is architect-tool's own control address, which no tab may open.").WithHint("Use the actions instead.")
	}
	domain := Domain(address)
	if domain == "" || p.isOwnPage(address) || action.Covers(p.State().Allowlist, domain) {
		return nil
	}
	return action.Errorf(action.Forbidden, "%s is not among the sites that the person allows.", domain).WithHint("get_policy lists them. Only the person can add one, in Studio.")
}
