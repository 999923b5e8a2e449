package workflow

import (
	"net/url"
	"slices"
	"strings"

	"architect-tool/internal/sensitive"
)

// WithoutCredentials takes from an address what would let its reader sign in.
func WithoutCredentials(address string) string {
	if parsed, err := url.Parse(address); err == nil && parsed.User != nil {
		parsed.User = nil
		address = parsed.String()
	}
	clean := func(part string) string {
		path, query, hasQuery := strings.Cut(part, "?")
		if !hasQuery && strings.Contains(path, "=") && !strings.Contains(path, "://") {
			path, query = "", path
		}
		kept := slices.DeleteFunc(strings.Split(query, "&"), func(pair string) bool {
			name, value, isPair := strings.Cut(pair, "=")
			return pair == "" || isPair && sensitive.IsCredential(sensitive.Unescaped(name), value, strings.Split(query, "&")...)
		})
		if hasQuery && len(kept) > 0 {
			path += "?"
		}
		return path + strings.Join(kept, "&")
	}
	page, fragment, hasFragment := strings.Cut(address, "#")
	if hasFragment {
		return clean(page) + "#" + clean(fragment)
	}
	return clean(page)
}
