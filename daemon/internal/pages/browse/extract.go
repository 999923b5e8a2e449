package browse

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/listing"
	"architect-tool/daemon/internal/core/session"
	"architect-tool/daemon/internal/core/table"
	"architect-tool/engine"
	"architect-tool/engine/outline"
)

type extractInput struct {
	targeted
	List    bool     `json:"list,omitempty" doc:"Read it as rows of cells. The selector is the list's, or that of all its rows."`
	Next    string   `json:"next,omitempty" doc:"Go through its pages: the selector of Next or Load more, scroll, or auto."`
	NotNext []string `json:"not_next,omitempty" doc:"The names of the controls beside the list that do not lead to more rows." is:"rare"`
	Limit   int      `json:"limit,omitempty" doc:"The most rows; 10,000 by default."`
	Output  string   `json:"output,omitempty" doc:"Save the rows in this .csv, .xlsx or .json file." is:"path"`
	onPage
}

// Extracted is an element's text, or a list's rows of cells.
type Extracted struct {
	Words    string     `json:"text,omitempty"`
	Headings []string   `json:"headings,omitempty"`
	Rows     [][]string `json:"rows,omitempty"`
	Links    [][]string `json:"links,omitempty" doc:"The address in each cell, if any has one."`
	Pages    int        `json:"pages,omitempty" doc:"How many times it read the list."`
	More     bool       `json:"more,omitempty" doc:"It stopped at the limit, so there may be more."`
	Path     string     `json:"path,omitempty"`
	// DecimalMark lets a run read the numbers as the page meant them.
	DecimalMark string `json:"decimal_mark,omitempty" doc:"That of the page's language."`

	told string
}

// Text is what was read, within the reply's budget.
func (e *Extracted) Text() string { return e.told }

func (b *Browse) extraction() action.Action {
	declared := action.New(action.Spec{
		Name: "extract", Group: "inspect", Effect: action.Reads, Page: true, Steps: true,
		Summary: "The text of an element, or the rows of a list or table over all its pages, as data or as a file.",
		Detail:  "With next, timeout bounds each page. It stops at a page that repeats.",
	}, b.extract)
	declared.Params[0].Description = selectorDoc
	return declared
}

func (b *Browse) extract(ctx context.Context, call *action.Call, in extractInput) (*Extracted, error) {
	selector, err := engine.ParseSelector(in.Selector)
	if err != nil {
		return nil, coded(err)
	}
	tab := session.Of(call).Tab.ID
	if in.List || in.Next != "" || in.Output != "" {
		return b.extractList(ctx, call, tab, selector, in)
	}
	got := &Extracted{}
	return got, b.Look(ctx, call, tab, func(ctx context.Context, page *engine.Page) (err error) {
		if got.Words, err = page.Extract(ctx, selector); err == nil {
			page.SetBudget(in.MaxTokens)
			got.told, call.Target = cmp.Or(page.Tell("", got.Words, true).Text(), "It has no text."), page.Target
		}
		return err
	})
}

func (b *Browse) extractList(ctx context.Context, call *action.Call, tab string, of engine.Selector, in extractInput) (*Extracted, error) {
	got := &Extracted{}
	_, err := listing.PagerSelector(in.Next)
	if err == nil && in.Output != "" {
		got.Path, err = b.Policy.FileToWrite(call.Caller, in.Output)
		err = cmp.Or(table.CheckPath(in.Output), err)
	}
	if err != nil {
		return nil, err
	}
	source := engine.ListSource{Selector: &of, Whole: true}
	reader := listing.Reader{Call: call, Tab: tab, Next: in.Next, NotNext: in.NotNext, Timeout: cmp.Or(call.Timeout, action.DefaultTimeout)}
	reader.Read = func(ctx context.Context, use func(*engine.Page, engine.List) error) (list engine.List, err error) {
		err = b.Look(ctx, call, tab, func(ctx context.Context, page *engine.Page) (err error) {
			if list, err = page.List(ctx, source); err != nil || use == nil {
				return err
			}
			return use(page, list)
		})
		return list, err
	}
	all, err := listing.Gather(ctx, reader, &source, cmp.Or(max(in.Limit, 0), listing.MostRows))
	if err != nil {
		return nil, err
	}
	whole := got.take(all, b.Policy.Hide)
	if got.Path != "" {
		if err := whole.Write(got.Path); err != nil {
			return nil, action.Errorf(action.BadRequest, "%s cannot be written: %v.", got.Path, err).WithHint("Close it, or name another file.")
		}
	}
	return got, b.Look(ctx, call, tab, func(_ context.Context, page *engine.Page) error {
		page.SetBudget(in.MaxTokens)
		got.told = page.Tell(got.summary(in.Next), got.lines(whole), true).Text()
		return nil
	})
}

// take fills the result in, and gives it as a table with its links. A file does not pass the redactor, so hide is applied here.
func (e *Extracted) take(all listing.Gathered, hide func(string) string) *table.Table {
	e.Headings, e.Pages, e.More, e.DecimalMark = all.Headings, all.Pages, all.More, all.DecimalMark
	whole, hasLinks := &table.Table{DecimalMark: all.DecimalMark}, false
	for _, cells := range all.Rows {
		texts, links := make([]string, len(cells)), make([]string, len(cells))
		for i, cell := range cells {
			cells[i].Text, cells[i].Link = hide(cell.Text), hide(cell.Link)
			texts[i], links[i], hasLinks = cells[i].Text, cells[i].Link, hasLinks || cell.Link != ""
		}
		e.Rows, e.Links = append(e.Rows, texts), append(e.Links, links)
		whole.Add(listing.FieldsOf(all.Headings, cells))
	}
	if !hasLinks {
		e.Links = nil
	}
	return whole
}

func (e *Extracted) summary(next string) string {
	text := action.Count(len(e.Rows), "row")
	switch {
	case e.More:
		text += ", which is the limit"
	case next != "" && e.Pages == 1:
		text += ". It found no further page"
	}
	if e.Path != "" {
		text += fmt.Sprintf(". Saved as %s", e.Path)
	}
	return text + "."
}

// lines has only the first few rows of what is in a file.
func (e *Extracted) lines(whole *table.Table) string {
	rows := whole.Rows
	if e.Path != "" {
		rows = rows[:min(len(rows), 3)]
	}
	var lines []string
	for _, row := range slices.Insert(slices.Clone(rows), 0, whole.Headings) {
		lines = append(lines, outline.Clip(strings.Join(row, " | "), 2000))
	}
	return strings.Join(lines, "\n")
}
