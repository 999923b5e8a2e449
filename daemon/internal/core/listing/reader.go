// Package listing goes through the rows of a list, over its pages, and knows a record when it meets it again.
package listing

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/table"
	"architect-tool/engine"
	"architect-tool/engine/outline"
)

// The values of next that are no selector.
const (
	Auto   = "auto"
	Scroll = "scroll"
)

const (
	// MostRows and MostPages bound a list for which no limit was given.
	MostRows, MostPages = 10_000, 5_000
	// A page at rest is given this long to show more rows, after a press or a scroll.
	afterPress, afterScroll = 2500 * time.Millisecond, 700 * time.Millisecond
	pollEvery               = 30 * time.Millisecond
)

// Reader reads one list in one tab. What it presses and scrolls are steps of its call, under the caller's rules.
type Reader struct {
	Call *action.Call
	Tab  string
	// Read gives the list as it stands, and then lends its page to use, which may be nil.
	Read func(ctx context.Context, use func(*engine.Page, engine.List) error) (engine.List, error)
	// Next is a selector, [Auto], [Scroll], or "" for one page.
	Next string
	// NotNext are the names of the controls beside the list that are known not to lead on.
	NotNext []string
	Timeout time.Duration
	Paging  *Paging
}

// Paging is what has been learned of a list by turning its pages.
type Paging struct {
	// size is the most rows that a page has had, and hasPager says that a control has led to more. Scrolling may give way to one.
	size     int
	hasPager bool
}

// PagerSelector is what next selects, or nil.
func PagerSelector(next string) (*engine.Selector, error) {
	if next == "" || next == Auto || next == Scroll {
		return nil, nil
	}
	selector, err := engine.ParseSelector(next)
	if err != nil {
		return nil, action.Errorf(action.BadRequest, "next is not a valid selector: %v", err).WithHint(`Give a selector, "scroll" or "auto".`)
	}
	return &selector, nil
}

// Await reads the list until it is as wanted, or until the page has been at rest for a while.
func (r Reader) Await(ctx context.Context, still time.Duration, isWanted func(engine.List) bool) (engine.List, error) {
	for until, restingSince := time.Now().Add(r.Timeout), time.Now(); ; {
		var page engine.Survey
		list, err := r.Read(ctx, func(p *engine.Page, list engine.List) (err error) {
			if !isWanted(list) {
				page, err = p.Survey(ctx, nil)
			}
			return err
		})
		switch {
		case err != nil || isWanted(list):
			return list, err
		case page.Working && time.Now().After(until):
			return list, action.Errorf(action.Timeout, "The page is still at work, so there may be more rows.").WithHint("Allow a longer timeout.")
		case page.Working:
			restingSince = time.Now()
		case page.Wall != "" && len(list.Rows) == 0:
			return list, action.Errorf(action.NeedsHuman, "The site wants a sign-in, or to check that a person is there.")
		case time.Since(restingSince) > min(still, r.Timeout/3) && (!page.Busy || time.Since(restingSince) > 3*still):
			return list, nil
		}
		select {
		case <-ctx.Done():
			return list, ctx.Err()
		case <-time.After(pollEvery):
		}
	}
}

// Arrive waits for the list on a page that has just been opened. One that is there and empty may still be filling.
func (r Reader) Arrive(ctx context.Context) (engine.List, error) {
	list, err := r.Await(ctx, afterPress, func(list engine.List) bool { return list.Found })
	if err != nil || len(list.Rows) > 0 || !list.Found {
		return list, err
	}
	return r.Await(ctx, afterScroll, func(list engine.List) bool { return len(list.Rows) > 0 })
}

// Turned is what came of asking for more of a list.
type Turned struct {
	engine.List
	// IsEnd says that there is no more, and Scrolled that the rows may overlap the earlier ones.
	IsEnd, Scrolled bool
}

// Turn goes on to the next page, or brings up more rows. It fails at an end that the page gives reason to doubt.
func (r Reader) Turn(ctx context.Context) (Turned, error) {
	if r.Next == "" {
		return Turned{IsEnd: true}, nil
	}
	before, pager, err := r.readPager(ctx, r.onward)
	if err != nil {
		return Turned{}, err
	}
	r.Paging.size = max(r.Paging.size, len(before.Rows))
	turned, err := r.follow(ctx, pager, differsFrom(before))
	switch {
	case err != nil:
	case !turned.IsEnd:
		r.Paging.hasPager = r.Paging.hasPager || pager.Way != ""
	case pager.Says != "":
		err = action.Errorf(action.RunHalted, "The page says %q, and the way to the other rows was not found.", pager.Says).
			WithHint("Give the selector of what leads on as next.")
	case !r.Paging.hasPager:
		err = unended(pager.Doubts, r.NotNext)
	}
	return turned, err
}

func (r Reader) onward(ctx context.Context, page *engine.Page) (engine.Pager, error) {
	selector, err := PagerSelector(r.Next)
	if err != nil {
		return engine.Pager{}, err
	}
	return page.Pager(ctx, selector, r.Next == Scroll, r.Paging.size)
}

// readPager reads the list, and a way to more of it.
func (r Reader) readPager(ctx context.Context, find pagerFinder) (list engine.List, pager engine.Pager, err error) {
	list, err = r.Read(ctx, func(page *engine.Page, _ engine.List) (err error) {
		pager, err = find(ctx, page)
		return err
	})
	return list, pager, err
}

type pagerFinder func(context.Context, *engine.Page) (engine.Pager, error)

func backward(ctx context.Context, page *engine.Page) (engine.Pager, error) {
	return page.PagerBack(ctx)
}

func (r Reader) follow(ctx context.Context, pager engine.Pager, hasChanged func(engine.List) bool) (Turned, error) {
	switch {
	case pager.Way != "":
		if _, err := r.Step(ctx, "click", map[string]any{"selector": pager.Way}); err != nil {
			return Turned{}, err
		}
		list, err := r.Await(ctx, afterPress, hasChanged)
		return Turned{List: list, IsEnd: !hasChanged(list)}, err
	case pager.Last != "" && (r.Next == Auto || r.Next == Scroll):
		return r.scrollOn(ctx, pager.Last, hasChanged)
	}
	return Turned{IsEnd: true}, nil
}

// scrollOn brings the last row into view, and then goes on by less than a screen, so that a virtual list skips none.
func (r Reader) scrollOn(ctx context.Context, last string, hasChanged func(engine.List) bool) (Turned, error) {
	for direction, hasMoved := "", false; ; direction = "down" {
		position, err := r.scroll(ctx, last, direction)
		if err != nil {
			return Turned{}, err
		}
		isAtEnd, still := direction != "" && position.Moved == 0, time.Duration(0)
		if hasMoved = hasMoved || position.Moved != 0; isAtEnd && (hasMoved || position.Of > 0) {
			still = afterScroll
		}
		list, err := r.Await(ctx, still, hasChanged)
		if err != nil || hasChanged(list) || isAtEnd {
			return Turned{List: list, IsEnd: !hasChanged(list), Scrolled: true}, err
		}
	}
}

// FirstPage turns back to it, since a site may open a list at the page where it was left.
func (r Reader) FirstPage(ctx context.Context) (engine.List, error) {
	for seen := map[Mark]bool{}; ; {
		list, pager, err := r.readPager(ctx, backward)
		switch hasWay := pager.Way != "" && !seen[Sign(list)]; {
		case err != nil || !hasWay && pager.Says == "":
			return list, err
		case !hasWay:
			return list, action.Errorf(action.RunHalted, "The list opens at %q, and the way to its first page was not found.", pager.Says).
				WithHint("Bring up its first page, and then go on.")
		}
		seen[Sign(list)] = true
		if _, err := r.follow(ctx, pager, differsFrom(list)); err != nil {
			return list, err
		}
	}
}

func differsFrom(before engine.List) func(engine.List) bool {
	return func(list engine.List) bool { return len(list.Rows) > 0 && Sign(list) != Sign(before) }
}

// Rewind scrolls to the list's start, if scrolling is how it goes on.
func (r Reader) Rewind(ctx context.Context) error {
	if r.Next != Scroll && r.Next != Auto {
		return nil
	}
	_, pager, err := r.readPager(ctx, r.onward)
	if err == nil && pager.Last != "" {
		_, err = r.scroll(ctx, pager.Last, "top")
	}
	return err
}

func (r Reader) scroll(ctx context.Context, ref, direction string) (engine.Position, error) {
	params := map[string]any{"selector": ref}
	if direction != "" {
		params["direction"] = direction
	}
	var result struct{ Position engine.Position }
	encoded, err := r.Step(ctx, "scroll", params)
	if err == nil {
		err = json.Unmarshal(encoded, &result)
	}
	return result.Position, err
}

// Step does an action in the tab. It fails if the site did, since rows that did not come would pass for the list's end.
func (r Reader) Step(ctx context.Context, name string, params map[string]any) (json.RawMessage, error) {
	params["tab"], params["max_tokens"] = r.Tab, 200
	reply := r.Call.Step(ctx, name, params)
	var report engine.Report
	if err := reply.Err(); err != nil || json.Unmarshal(reply.Result, &report) != nil {
		return nil, err
	}
	for _, caused := range report.Consequences {
		isOwn := strings.HasPrefix(caused.URL, originOf(report.URL)) && !strings.Contains(caused.Text, "ABORTED")
		if caused.Type == outline.Network && !caused.Earlier && isOwn && isFailure(caused) {
			return nil, action.Errorf(action.RunHalted, "The site did not give the rows: %s.", caused.Text).WithHint("Try again later.")
		}
	}
	return reply.Result, nil
}

// isFailure leaves out "not found", with which many a site answers for the page after its last.
func isFailure(request engine.Consequence) bool {
	return request.Status >= http.StatusBadRequest && request.Status != http.StatusNotFound || strings.Contains(request.Text, "failed")
}

func originOf(address string) string {
	return strings.Join(strings.SplitN(address+"///", "/", 4)[:3], "/")
}

// Sign is the same for two readings with the same rows.
func Sign(list engine.List) Mark {
	var texts []string
	for _, row := range list.Rows {
		texts = append(append(texts, row.IDs...), lastingTexts(row)...)
	}
	return digest(texts...)
}

// HeadingsOf has one for each column, and none twice.
func HeadingsOf(given []string, columns int) (headings []string) {
	for column := range max(columns, len(given)) {
		heading := ""
		if column < len(given) {
			heading = given[column]
		}
		headings = append(headings, table.Distinct(cmp.Or(heading, fmt.Sprint("Column ", column+1)), headings))
	}
	return headings
}

// FieldsOf are a row's texts and then its links, for a table. A column with no heading counts only where it has something.
func FieldsOf(given []string, cells []engine.Shown) []table.Field {
	var texts, links []table.Field
	for column, heading := range HeadingsOf(given, len(cells))[:len(cells)] {
		if cells[column].Text != "" || slices.Contains(given, heading) {
			texts = append(texts, table.Field{Heading: heading, Text: cells[column].Text})
		}
		if link := cells[column].Link; link != "" {
			links = append(links, table.Field{Heading: heading + " link", Text: link})
		}
	}
	return append(texts, links...)
}
