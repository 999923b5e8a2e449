package engine

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
)

// readTop asks the top document, once it has been caught up with.
func readTop[T any](ctx context.Context, p *Page, method string, argument arguments) (value T, err error) {
	if err = p.catchUp(ctx, "refresh"); err == nil {
		err = p.inTop(ctx, func(w *world) (err error) { value, err = ask[T](ctx, p, w, method, argument); return err })
	}
	return value, p.explain(err)
}

// Adapted is a page as an adapter reads it. Each value is a text or a list of texts.
type Adapted struct {
	Fields map[string]any   `json:"fields,omitempty"`
	Items  []map[string]any `json:"items,omitempty"`
	More   bool             `json:"more,omitempty" doc:"The page has further items."`
}

// Adapt reads the page as an adapter of the site data says, up to limit items.
func (p *Page) Adapt(ctx context.Context, adapter any, limit int) (Adapted, error) {
	return readTop[Adapted](ctx, p, "adapt", arguments{"adapter": adapter, "limit": limit})
}

// Summary is what can be said of any page.
type Summary struct {
	Description string   `json:"description,omitempty"`
	Headings    []string `json:"headings"`
	Text        string   `json:"text" doc:"The start of the main content."`
	Tables      []struct {
		Count int        `json:"count"`
		First [][]string `json:"first" doc:"Up to 50 rows."`
	} `json:"tables"`
	Lists []struct {
		Count int      `json:"count"`
		First []string `json:"first" doc:"Up to 50 entries."`
	} `json:"lists"`
	LinkedData []json.RawMessage `json:"json_ld"`
}

// Summarise reads a page for which there is no adapter.
func (p *Page) Summarise(ctx context.Context) (Summary, error) {
	return readTop[Summary](ctx, p, "summary", nil)
}

// Traits are the ways of working that a page offers.
type Traits struct {
	Forms []struct {
		Name        string   `json:"name"`
		Description string   `json:"description,omitempty"`
		Submits     bool     `json:"submits" doc:"Running it as a tool also submits it."`
		Fields      []string `json:"fields"`
	} `json:"forms" doc:"Forms that declare themselves as WebMCP tools."`
	Actions []struct {
		Type   string `json:"type"`
		Target string `json:"target,omitempty"`
	} `json:"actions" doc:"Those in its JSON-LD."`
	Patterns []Pattern `json:"patterns"`
}

// Pattern is a familiar kind of control.
type Pattern struct {
	Kind  string `json:"kind" enum:"search,login,tables,filters,dialogs,uploads,editors,maps"`
	Count int    `json:"count"`
	First string `json:"first" doc:"Its line in the outline."`
}

// Traits looks at the top document.
func (p *Page) Traits(ctx context.Context) (traits Traits, err error) {
	type answer struct {
		Traits
		Patterns []struct {
			Pattern
			Line Line
		} `json:"patterns"`
	}
	if err := p.catchUp(ctx, "refresh"); err != nil {
		return traits, p.explain(err)
	}
	err = p.inTop(ctx, func(w *world) error {
		found, err := ask[answer](ctx, p, w, "traits", nil)
		traits = found.Traits
		traits.Patterns = []Pattern{}
		for _, one := range found.Patterns {
			traits.Patterns = append(traits.Patterns, Pattern{one.Kind, one.Count, w.describe(one.Line)})
		}
		return err
	})
	return traits, p.explain(err)
}

// Chat is how a chat's page stands.
type Chat struct {
	// Layout is the index of the one in use, or -1 while no message box shows.
	Layout int
	// Draft is what the message box holds.
	Draft string
	// Prompt is the last that is on the page, and Answer the Markdown of what follows it.
	Prompt *Prompt
	Answer string
	// Writing says that Stop shows, and Finished that the mark of a whole answer does.
	Writing, Finished bool
	Alert             string
}

// Prompt is a message of the person's. Key is the site's own id for it, if it has one.
type Prompt struct {
	Text, Key string
	Element   int
}

// Chat reads the page by the first of the site data's layouts that fits.
func (p *Page) Chat(ctx context.Context, layouts any) (Chat, error) {
	return readTop[Chat](ctx, p, "chat", arguments{"layouts": layouts})
}

// Wall is a sign by which one site shows a login or a challenge. One of its parts is enough.
type Wall struct{ Kind, URL, Text, Selector string }

// knownWall is the kind of the first of the site's own walls that a page shows, or "".
func (p *Page) knownWall(ctx context.Context, page Survey) string {
	for _, wall := range p.rules.Walls(page.URL) {
		// Within a line or a query, the words may be what was searched for.
		starts := func(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), wall.Text) }
		if wall.URL != "" && strings.Contains(withoutQuery(page.URL), wall.URL) ||
			wall.Text != "" && (starts(page.Title) || slices.ContainsFunc(strings.Split(page.Text, "\n"), starts)) {
			return wall.Kind
		}
		if wall.Selector == "" {
			continue
		}
		if count, _ := p.CountVisible(ctx, "css="+wall.Selector); count > 0 { // One that is not valid shows nothing.
			return wall.Kind
		}
	}
	return ""
}

// OwnRequests are those of the tab's latest requests that its present page made.
func (t *Tab) OwnRequests() []Request {
	requests, loader := t.Requests(), locked(t, func() string { return string(t.main.loader) })
	// A page's own request has its loader's id. If that is no longer kept, all that are came after it.
	return requests[1+slices.IndexFunc(requests, func(r Request) bool { return r.id == loader }):]
}
