package action

import (
	"slices"
	"strings"
)

// Covers reports whether a host name is among some sites or their subdomains. No sites means any.
func Covers(sites []string, domain string) bool {
	return len(sites) == 0 || slices.ContainsFunc(sites, func(site string) bool { return domain == site || strings.HasSuffix(domain, "."+site) })
}

// IsLimited reports whether the caller may do less than its role allows.
func (c Caller) IsLimited() bool { return c.ReadOnly || len(c.Sites) > 0 }

// Includes reports whether the caller's limits allow all that another's do.
func (c Caller) Includes(other Caller) bool {
	if c.ReadOnly && !other.ReadOnly || len(c.Sites) > 0 && len(other.Sites) == 0 {
		return false
	}
	return !slices.ContainsFunc(other.Sites, func(site string) bool { return !Covers(c.Sites, site) })
}
