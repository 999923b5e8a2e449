package listing

import (
	"context"
	"slices"

	"architect-tool/action"
	"architect-tool/engine"
)

// Gathered is a whole list.
type Gathered struct {
	Headings []string
	Rows     [][]engine.Shown
	Pages    int
	// More says that it was cut at the limit.
	More        bool
	DecimalMark string
}

// Gather reads a list to its end. source is the reader's, and is given the list's look if a ref named it.
func Gather(ctx context.Context, r Reader, source *engine.ListSource, limit int) (all Gathered, err error) {
	r.Paging = &Paging{}
	list, err := r.first(ctx, source)
	var last []Record
	pages, coded := map[Mark]bool{}, map[Mark]bool{}
	for page := (Turned{List: list}); err == nil && !page.IsEnd && !pages[Sign(page.List)]; page, err = r.Turn(ctx) {
		records := RecordsOf(page.List)
		for _, record := range page.Beyond(last, records) {
			// A row that the list has pushed on to the next page is there twice.
			if len(record.IDs) == 0 || !coded[record.Whole] {
				all.add(page.Headings, record.Cells)
			}
			coded[record.Whole] = true
		}
		last, pages[Sign(page.List)], all.Pages, all.DecimalMark = records, true, all.Pages+1, page.DecimalMark
		if all.More = len(all.Rows) > limit || r.Next != "" && (len(all.Rows) == limit || all.Pages == MostPages); all.More {
			all.Rows = all.Rows[:min(limit, len(all.Rows))]
			break
		}
	}
	return all, err
}

// first reads the list's start.
func (r Reader) first(ctx context.Context, source *engine.ListSource) (engine.List, error) {
	list, err := r.Arrive(ctx)
	switch {
	case err == nil && !list.Found:
		return list, action.Errorf(action.NotFound, "Nothing matches %s.", source.Selector).
			WithHint("Use find or read_page to see what is there.")
	case err != nil || r.Next == "":
		return list, err
	case list.Look != nil:
		*source = engine.ListSource{Look: list.Look}
	}
	if err := r.Rewind(ctx); err != nil {
		return list, err
	}
	return r.Arrive(ctx)
}

// Beyond are its records but for those with which the reading before ended. Two pages may meet in rows that only look the same.
func (t Turned) Beyond(before, now []Record) []Record {
	const chance = 2
	isSame := func(a, b Record) bool { return a.Twin == b.Twin }
	for n := min(len(before), len(now)); n > 0; n-- {
		if (t.Scrolled || n == len(before) || n > chance) && slices.EqualFunc(before[len(before)-n:], now[:n], isSame) {
			return now[n:]
		}
	}
	return now
}

// add puts cells under their headings, since cards on a later page may have other parts.
func (g *Gathered) add(headings []string, cells []engine.Shown) {
	if len(g.Rows) == 0 {
		g.Headings = slices.Clone(headings)
	}
	if slices.Equal(headings, g.Headings) || len(headings) != len(cells) || slices.Contains(headings, "") {
		g.Rows = append(g.Rows, cells)
		return
	}
	row := make([]engine.Shown, len(g.Headings))
	for i, heading := range headings {
		if at := slices.Index(g.Headings, heading); at >= 0 {
			row[at] = cells[i]
		} else {
			g.Headings, row = append(g.Headings, heading), append(row, cells[i])
		}
	}
	g.Rows = append(g.Rows, row)
}
