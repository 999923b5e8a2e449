package engine

import (
	"context"
	"slices"
)

// ListLook is a list as it was when one of its rows was shown. It finds the list again whatever rows that has.
type ListLook struct {
	// Path is the tags down to a row, Class one that all rows have, and Holder the id or class of what is around them.
	Path     string   `json:"path"`
	Class    string   `json:"class,omitempty"`
	Holder   string   `json:"holder,omitempty"`
	Headings []string `json:"headings,omitempty"`
	Caption  string   `json:"caption,omitempty"`
	// Sole says that the page had no other list like it.
	Sole bool `json:"sole,omitempty"`
}

// Shown is what a cell shows, with the address and the words of its first link.
type Shown struct {
	Text  string `json:"text"`
	Link  string `json:"link,omitempty"`
	Label string `json:"label,omitempty"`
}

// ShownRow is the row in which a demonstration used an element.
type ShownRow struct {
	List     ListLook `json:"list"`
	Headings []string `json:"headings,omitempty"`
	Cells    []Shown  `json:"cells,omitempty"`
	IDs      []string `json:"ids,omitempty"`
	// Column is that of the element, from 1. IsItself says that the element is the whole row.
	Column   int  `json:"column,omitempty"`
	IsItself bool `json:"is_itself,omitempty"`
	// HasTwin says that another row has a control with the element's wording.
	HasTwin bool `json:"has_twin,omitempty"`
	// Variety is how many different texts each cell's column had, in this row and those around it.
	Variety []int `json:"variety,omitempty"`
	// NotNext are the names of the list's other controls, if it had a pager.
	NotNext []string `json:"not_next,omitempty"`
}

// Row is a row of a table, a card or a result.
type Row struct {
	Cells []Shown
	// IDs are the numbers in its addresses and attributes, each as kind=value.
	IDs []string
}

// List is the rows that a page has of a list at one time.
type List struct {
	// Found says that the list is there, though it may be empty.
	Found bool
	// Confined says that it is a part of another list's row.
	Confined bool
	Headings []string
	Rows     []Row
	// Look finds a list again that was named by a ref.
	Look *ListLook
	// DecimalMark is that of the page's language, or "".
	DecimalMark string
	// URL is the tab's, and Document names what it has loaded.
	URL, Document string
}

// ListSource says which list is meant: by a selector of it or of its rows, or else by its look.
type ListSource struct {
	Selector *Selector `json:"selector,omitempty"`
	Look     *ListLook `json:"look,omitempty"`
	// Whole says that a lone match is the list, and not its only row.
	Whole bool `json:"whole,omitempty"`
	// Within is a row of the list that was last read, from 1. If such lists are in rows, it is the one in that row.
	Within int `json:"within,omitempty"`
}

// List reads a list, in whichever frame it is.
func (p *Page) List(ctx context.Context, source ListSource) (List, error) {
	if err := p.catchUp(ctx, "refresh"); err != nil {
		return List{}, p.explain(err)
	}
	found, err := p.askForList(ctx, source)
	filled := slices.DeleteFunc(slices.Clone(found), func(one answered[List]) bool { return len(one.value.Rows) == 0 })
	if len(filled) > 1 {
		return List{}, fail(Ambiguous, "Use the ref of the one that you mean.", "%d frames of the page have such a list.", len(filled))
	}
	var list List
	if at := slices.IndexFunc(append(filled, found...), func(one answered[List]) bool { return one.value.Found }); at >= 0 {
		one := append(filled, found...)[at]
		list, p.listed = one.value, one.world
	}
	list.URL, list.Document = p.Info().URL, locked(p.Tab, func() string { return string(p.main.loader) })
	return list, p.explain(err)
}

func (p *Page) askForList(ctx context.Context, source ListSource) (found []answered[List], err error) {
	if source.Selector != nil && source.Selector.IsRef() {
		err = p.withElement(ctx, *source.Selector, func(holder element) error {
			list, err := ask[List](ctx, p, holder.world, "list", arguments{"id": holder.id})
			found = []answered[List]{{holder.world, list}}
			return err
		})
		return found, err
	}
	outer := p.listed
	return askEach[List](ctx, p, "list", func(w *world) arguments {
		argument := arguments{"selector": source.Selector, "look": source.Look, "whole": source.Whole}
		if w == outer {
			argument["within"] = source.Within
		}
		return argument
	})
}

// The methods below are about the list that this Page has last read.

// Pager is the way to more of a list, in one direction.
type Pager struct {
	// Way is the ref of the control that leads there. With no such control, Last is that of the last row.
	// One that is switched off gives neither.
	Way, Last string
	// Says is the page's own words, if they tell of more rows in that direction.
	Says string
	// Doubts are the controls that may lead on, where none is known to.
	Doubts []Doubt
}

// Doubt is such a control. It may have no name.
type Doubt struct{ Ref, Role, Name string }

// Pager finds the way on by a selector, or by itself if there is none. With scrolls, it looks for no control.
// pageSize is the most rows that a page of the list has had.
func (p *Page) Pager(ctx context.Context, selector *Selector, scrolls bool, pageSize int) (Pager, error) {
	if selector != nil && selector.IsRef() {
		return Pager{Way: selector.String()}, nil
	}
	return p.pager(ctx, "pager", arguments{"selector": selector, "scrolls": scrolls, "pageSize": pageSize})
}

// PagerBack finds the way towards the first page.
func (p *Page) PagerBack(ctx context.Context) (Pager, error) { return p.pager(ctx, "pagerBack", nil) }

func (p *Page) pager(ctx context.Context, method string, given arguments) (Pager, error) {
	if p.listed == nil {
		return Pager{}, nil
	}
	found, err := ask[struct {
		Way, Last int
		Says      string
		Doubts    []struct {
			ID int
			Doubt
		}
	}](ctx, p, p.listed, method, given)
	pager := Pager{Way: p.listed.Ref(found.Way), Last: p.listed.Ref(found.Last), Says: found.Says}
	for _, one := range found.Doubts {
		pager.Doubts = append(pager.Doubts, Doubt{p.listed.Ref(one.ID), one.Role, one.Name})
	}
	return pager, p.explain(err)
}

// MatchInRow is the ref of what a selector means in a row, from 1. It is "" if the selector means nothing in any row.
func (p *Page) MatchInRow(ctx context.Context, selector Selector, row int) (string, error) {
	id, err := ask[int](ctx, p, p.listed, "matchInRow", arguments{"selector": selector, "row": row})
	return p.listed.Ref(id), p.explain(err)
}

// MarkList frames some rows, from 1, and the pager, until the page is left.
func (p *Page) MarkList(ctx context.Context, rows []int, pager *Selector) error {
	if p.listed == nil {
		return nil
	}
	_, err := ask[any](ctx, p, p.listed, "markList", arguments{"rows": append([]int{}, rows...), "selector": pager})
	return p.explain(err)
}
