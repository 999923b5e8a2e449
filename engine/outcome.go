package engine

import (
	"context"
	"net/http"
	"slices"
	"strings"
)

// What tells one outcome of a write from another, in any language.

// Data is the part of a page's text that differs from day to day.
type Data struct {
	// Records is the text of its lists' rows, with a form feed between two. Dates are the names of months and days in all of it.
	Records string   `json:"records,omitempty"`
	Dates   []string `json:"dates,omitempty"`
	// Sizes say how many of the records, in their order, make each list. The rest are dropdowns.
	Sizes []int `json:"sizes,omitempty"`
	// Lone are the items that are alone in their lists. They are not among the records, since they may be messages.
	Lone []string `json:"lone,omitempty"`
	// Filled are the values of its fields, but for the sensitive ones. Of a box it is [Ticked].
	Filled []string `json:"filled,omitempty"`
	// Signs are the names of its pictures, its lone symbols, and the step that it marks as the current one.
	Signs []string `json:"signs,omitempty"`
	// Notices is the text that it marks as its messages.
	Notices string `json:"notices,omitempty"`
	// frames are the parts of a whole page's.
	frames []Data
}

// Data looks through the page's visible frames.
func (p *Page) Data(ctx context.Context) (all Data, err error) {
	found, err := askShown[Data](ctx, p, "data", nil)
	for _, one := range found {
		all.Records, all.Dates = all.Records+one.value.Records+"\n\f", append(all.Dates, one.value.Dates...)
		all.Notices, all.Filled = all.Notices+one.value.Notices+"\n", append(all.Filled, one.value.Filled...)
		all.Signs, all.frames = append(all.Signs, one.value.Signs...), append(all.frames, one.value)
	}
	return all, p.explain(err)
}

// Lists are the rows of each list. Those beyond its records are empty.
func (d Data) Lists() (lists [][]string) {
	for _, frame := range d.frames {
		lists = append(lists, frame.Lists()...)
	}
	for _, item := range d.Lone {
		lists = append(lists, []string{item})
	}
	rows := strings.Split(d.Records, "\f")
	for _, size := range d.Sizes {
		if size <= 0 || len(rows) == 0 || size > len(d.Records) {
			break
		}
		rows = append(rows, make([]string, max(size-len(rows), 0))...)
		lists, rows = append(lists, rows[:size]), rows[size:]
	}
	return lists
}

// Ticked is what a box holds.
func Ticked(name string, isChecked bool) string {
	if isChecked {
		return "☑ " + name
	}
	return "☐ " + name
}

// IsBox reports whether what a field holds is a box's state.
func IsBox(held string) bool {
	return strings.HasPrefix(held, Ticked("", true)) || strings.HasPrefix(held, Ticked("", false))
}

// IsPaged reports whether the page's main list goes on on another page.
func (p *Page) IsPaged(ctx context.Context) (bool, error) {
	found, err := askShown[bool](ctx, p, "isPaged", nil)
	return slices.ContainsFunc(found, func(one answered[bool]) bool { return one.value }), p.explain(err)
}

// IsPosted reports whether the request is meant to change something. A beacon only reports.
func (r *Request) IsPosted() bool {
	return r.Type != "ping" && !slices.Contains([]string{http.MethodGet, http.MethodHead, http.MethodOptions}, r.Method)
}
