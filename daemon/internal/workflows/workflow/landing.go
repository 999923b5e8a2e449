package workflow

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// A list may have an older row with a run's value, so the value proves a write only against the list as it was before.

// Landing is a list to which a write led, on another page than its form.
type Landing struct {
	List string `json:"list"`
	Form string `json:"form" doc:"What differs from this in a run's address differs in that of its list too."`
}

var addressPart = regexp.MustCompile(`[^/?&=#]+`)

// LandingAt is the list at an address, or nil if that is a new record's own page. seen are the addresses before it, the form's last.
func (d Data) LandingAt(address string, seen []string) *Landing {
	known := addressPart.FindAllString(strings.Join(seen, "/"), -1)
	hasNewData := func(text string) bool {
		return slices.ContainsFunc(Without(addressPart.FindAllString(text, -1), known), d.isIn)
	}
	list, err := url.Parse(address)
	if err != nil || hasNewData(list.Path+"#"+list.Fragment) {
		return nil
	}
	list.RawQuery = strings.Join(slices.DeleteFunc(strings.Split(list.RawQuery, "&"), hasNewData), "&")
	return &Landing{List: list.String(), Form: seen[len(seen)-1]}
}

// ListFor is the address of the list that belongs to the form at another address, such as another project's.
// What the shown list's address had in common with its form's comes from that.
func (l Landing) ListFor(form string) string {
	list, errList := url.Parse(l.List)
	shown, errShown := url.Parse(l.Form)
	now, errNow := url.Parse(form)
	if cmp.Or(errList, errShown, errNow) != nil || list.Host != shown.Host {
		return l.List
	}
	list.Scheme, list.Host = now.Scheme, now.Host
	list.Path, list.Fragment = moved(list.Path, shown.Path, now.Path), moved(list.Fragment, shown.Fragment, now.Fragment)
	query := list.Query()
	for key := range shown.Query() {
		was, is := shown.Query().Get(key), now.Query().Get(key)
		if was == is || was == "" || is == "" {
			continue
		}
		if list.Path = strings.Replace(list.Path, "/"+was+"/", "/"+is+"/", 1); query.Get(key) == was {
			query.Set(key, is)
			list.RawQuery = query.Encode()
		}
	}
	return list.String()
}

// moved is a path whose start, as far as it is that of one path, has become that of another.
func moved(path, from, to string) string {
	parts, was, is := strings.Split(path, "/"), strings.Split(from, "/"), strings.Split(to, "/")
	for i := 0; len(was) == len(is) && i < min(len(parts), len(was)) && parts[i] == was[i]; i++ {
		parts[i] = is[i]
	}
	return strings.Join(parts, "/")
}

// IsViewOf reports whether a page that was seen at one address is the one at another, to which a site may have added a parameter.
func IsViewOf(seen, address string) bool {
	one, errOne := url.Parse(seen)
	other, errOther := url.Parse(address)
	if errOne != nil || errOther != nil || !IsSamePage(seen, address) {
		return false
	}
	isRoute := func(fragment string) bool { return strings.Contains(fragment, "/") }
	if (isRoute(one.Fragment) || isRoute(other.Fragment)) && one.Fragment != other.Fragment {
		return false
	}
	return one.RawQuery == "" || len(Without(strings.Split(one.RawQuery, "&"), strings.Split(other.RawQuery, "&"))) == 0
}
