package sitedata

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strings"
)

// split is the host and path of a web address. It parses no more than it must, since a browser
// shows addresses that are not valid, and a rule must hold there too.
func split(address string) (host, route string) {
	scheme, rest, _ := strings.Cut(strings.TrimPrefix(address, "blob:"), "://")
	if end := strings.IndexAny(rest, "?#"); end >= 0 {
		rest = rest[:end]
	}
	authority, route, _ := strings.Cut(rest, "/")
	parsed, err := url.Parse(scheme + "://" + authority)
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return "", ""
	}
	if decoded, err := url.PathUnescape(route); err == nil {
		route = decoded
	}
	return hostOf(parsed.Hostname()), route
}

// domainFit is the length of its longest domain that holds a host, or 0.
func (d *Definition) domainFit(host string) (fit int) {
	for _, domain := range d.Domains {
		if host == domain || strings.HasSuffix(host, "."+domain) {
			fit = max(fit, len(domain))
		}
	}
	return fit
}

var onlyStars = strings.NewReplacer(`\`, `\\`, "[", `\[`)

// pathFit grows with how much of a path its best pattern spells out. It is 0 if none fits.
func (d *Definition) pathFit(route string) (fit int) {
	if len(d.Paths) == 0 {
		return 1
	}
	segments := func(text string) []string { return strings.FieldsFunc(text, func(r rune) bool { return r == '/' }) }
	given := segments(route)
	for _, pattern := range d.Paths {
		wanted := segments(pattern)
		if len(wanted) <= len(given) && slices.EqualFunc(wanted, given[:len(wanted)], func(want, segment string) bool {
			fits, _ := path.Match(onlyStars.Replace(want), segment) // What could be malformed is escaped.
			return fits
		}) {
			fit = max(fit, 1+len(strings.ReplaceAll(pattern, "*", "")))
		}
	}
	return fit
}

// Covers reports whether an address is within its domains, whatever the path.
func (d *Definition) Covers(address string) bool {
	host, _ := split(address)
	return d.domainFit(host) > 0
}

// Where is its domains and paths, for reading.
func (d *Definition) Where() string {
	return strings.TrimSpace(strings.Join(d.Domains, ", ") + " " + strings.Join(d.Paths, " "))
}

// On lists the definitions of an address's site, whatever their paths.
func (c *Catalogue) On(address string) []*Definition {
	host, _ := split(address)
	return c.Those(func(d *Definition) bool { return d.domainFit(host) > 0 })
}

// At lists the definitions that apply to a page: the most specific first, and of equals the person's own.
func (c *Catalogue) At(address string) []*Definition {
	host, route := split(address)
	found := c.Those(func(d *Definition) bool { return d.domainFit(host) > 0 && d.pathFit(route) > 0 })
	slices.SortStableFunc(found, func(a, b *Definition) int {
		return cmp.Or(b.domainFit(host)-a.domainFit(host), b.pathFit(route)-a.pathFit(route), min(len(b.Source), 1)-min(len(a.Source), 1))
	})
	return found
}
