package bulk

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"architect-tool/action"
	"architect-tool/engine"
)

// scope is where the tabs of a run may go.
type scope struct {
	locked  bool
	origins []string
	// pages are the queries of the items' addresses, by origin and path.
	pages   map[string][]url.Values
	release func()
}

func (b *batch) scope() *scope {
	s := &scope{locked: b.Options.ScopeLock, origins: b.Origins, pages: map[string][]url.Values{}, release: func() {}}
	if !s.locked {
		return s
	}
	for index := range b.items {
		if address := b.item(index).URL; address != "" {
			page, query := pageOf(address)
			s.pages[page] = append(s.pages[page], query)
		}
	}
	s.release = b.Sessions.GuardPopups()
	return s
}

func pageOf(address string) (string, url.Values) {
	parsed, err := url.Parse(address)
	if err != nil {
		return address, nil
	}
	return originOf(address) + cmp.Or(strings.TrimSuffix(parsed.Path, "/"), "/"), parsed.Query()
}

// covers reports whether a document may be loaded. A page may add to an item's query, and frame its own site.
func (s *scope) covers(address string, framed bool) bool {
	if !strings.HasPrefix(address, "http") {
		return true
	}
	if len(s.pages) == 0 || framed {
		return slices.Contains(s.origins, originOf(address))
	}
	page, query := pageOf(address)
	return slices.ContainsFunc(s.pages[page], func(wanted url.Values) bool {
		for name, values := range wanted {
			if !slices.Equal(query[name], values) {
				return false
			}
		}
		return true
	})
}

// confine keeps a page within the scope. strayed is told of an address outside it that the tab itself was to go to.
func (s *scope) confine(page *engine.Page, strayed func(*action.Error)) {
	if !s.locked {
		return
	}
	page.Confine(func(address string, framed bool) error {
		if s.covers(address, framed) {
			return nil
		}
		refusal := action.Errorf(action.Forbidden, "%.200s is outside the scope lock.", strings.SplitN(address, "?", 2)[0]).
			WithHint("Leave scope_lock out if the script must go there.")
		if !framed {
			strayed(refusal)
		}
		return refusal
	})
}
