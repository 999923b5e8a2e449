package browse

import (
	"cmp"
	"context"
	"strings"

	"architect-tool/action"
	"architect-tool/engine"
)

const mostMatches = 500

type readInput struct {
	scoped
	Cursor string `json:"cursor,omitempty" doc:"From a reply that was cut."`
	onPage
}

// read goes on from a cursor, or else starts.
func (in readInput) read(ctx context.Context, v *visit, start func(context.Context, *engine.Selector) (*engine.Report, error)) (*engine.Report, error) {
	if in.Cursor != "" {
		return v.Continue(ctx, in.Cursor)
	}
	selector, err := in.parse()
	if err != nil {
		return nil, err
	}
	return start(ctx, selector)
}

type outlineInput struct {
	readInput
	Structure string `json:"structure,omitempty" enum:"tree,flat" doc:"flat has no groups, and a line for each control of a long list." is:"rare"`
}

type findInput struct {
	Query string `json:"query" is:"secret,positional"`
	Limit int    `json:"limit,omitempty" doc:"8 by default." is:"rare"`
	onPage
}

type queryInput struct {
	Selector string `json:"selector" alias:"ref,css,xpath" is:"positional"`
	Limit    int    `json:"limit,omitempty" doc:"20 by default, and at most 500."`
	onPage
}

type queryResult struct {
	*engine.Report
	Count   int            `json:"count"`
	Found   bool           `json:"found"`
	Visible bool           `json:"visible" doc:"One of those listed can be seen."`
	Matches []engine.Match `json:"matches"`
}

type inspectInput struct {
	Scope string `json:"scope,omitempty" enum:"page,focused,composer" is:"positional"`
	onPage
}

func (b *Browse) reading() []action.Action {
	matches := page(b, action.Spec{
		Name: "query", Group: "inspect", Effect: action.Reads, Summary: "All matches of a selector, hidden ones too, with their attributes.",
	}, query)
	return []action.Action{
		page(b, action.Spec{
			Name: "read_page", Effect: action.Reads, Listed: true, Aliases: []string{"snapshot", "get_page_info"},
			Summary: "The outline of the page or a part, viewport first. Not needed after an action, whose reply says what changed.",
		}, func(ctx context.Context, v *visit, in outlineInput) (*engine.Report, error) {
			return in.read(ctx, v, func(ctx context.Context, selector *engine.Selector) (*engine.Report, error) {
				return v.Read(ctx, selector, in.Structure == "flat")
			})
		}),
		page(b, action.Spec{
			Name: "find", Effect: action.Reads, Listed: true,
			Summary: `Find elements anywhere on the page by description, such as "the search box". Best first.`,
		}, func(ctx context.Context, v *visit, in findInput) (*engine.Report, error) {
			if strings.TrimSpace(in.Query) == "" || len(in.Query) > 500 {
				return nil, action.Errorf(action.BadRequest, "A query is from 1 to 500 bytes long.").WithHint("Describe the element in a few words.")
			}
			return v.Find(ctx, in.Query, searchTerms(in.Query), limited(in.Limit, 8))
		}),
		page(b, action.Spec{Name: "get_page_text", Effect: action.Reads, Listed: true, Summary: "The main content as Markdown."},
			func(ctx context.Context, v *visit, in readInput) (*engine.Report, error) {
				return in.read(ctx, v, v.Markdown)
			}),
		page(b, action.Spec{Name: "get_html", Group: "inspect", Effect: action.Reads, Summary: "The HTML of the page or an element."},
			func(ctx context.Context, v *visit, in readInput) (*engine.Report, error) {
				return in.read(ctx, v, v.HTML)
			}),
		matches,
		b.extraction(),
		matches.Preset(action.Preset{
			Name: "probe_selector", Summary: "How many elements a selector matches right now. It never waits.", Set: map[string]any{"limit": 5},
		}),
		page(b, action.Spec{
			Name: "inspect", Group: "inspect", Effect: action.Reads,
			Summary: "Controls with their bounds, unnamed ones too: of the page, around the focus, or around the message box.",
		}, func(ctx context.Context, v *visit, in inspectInput) (*engine.Report, error) {
			return v.Inspect(ctx, cmp.Or(in.Scope, "page"))
		}),
	}
}

func limited(asked, usual int) int { return min(cmp.Or(max(asked, 0), usual), mostMatches) }

func query(ctx context.Context, v *visit, in queryInput) (*queryResult, error) {
	result := &queryResult{}
	var err error
	if result.Report, err = on(in.Selector, func(selector engine.Selector) (r *engine.Report, err error) {
		r, result.Matches, result.Count, err = v.Query(ctx, selector, limited(in.Limit, 20))
		return r, err
	}); err != nil {
		return nil, err
	}
	for _, match := range result.Matches {
		result.Found, result.Visible = true, result.Visible || match.Visible
	}
	return result, nil
}
