package sites

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/pages/browse"
	"architect-tool/engine"
	"architect-tool/internal/sitedata"
)

const (
	usualItems, mostItems = 50, 500
	// busyWait is how long a page that is still at work is given, when no wait was asked for.
	busyWait     = 3 * time.Second
	mostWait     = time.Minute
	poll         = 150 * time.Millisecond
	generic      = "generic"
	best         = "*"
	redesignHint = "The page may be empty, or the site may have changed. read_page shows what is there."
)

type extracting struct {
	Limit int     `json:"limit,omitempty" doc:"How many items: 50 by default, and at most 500."`
	Wait  float64 `json:"wait,omitempty" doc:"Seconds to wait for a match; at most 60."`
	browse.OnPage
}

func (e extracting) Waits() time.Duration {
	return time.Duration(max(min(e.Wait, mostWait.Seconds()), 0) * float64(time.Second))
}

func (e extracting) limit() int { return min(cmp.Or(max(e.Limit, 0), usualItems), mostItems) }

type namedInput struct {
	Adapter string `json:"adapter" doc:"Its id, or * for the best." alias:"id,name,adapter_id" is:"positional"`
	extracting
}

type extraction struct {
	*engine.Report
	Adapter string `json:"adapter" doc:"Its id, or generic."`
	engine.Adapted
	Summary *engine.Summary `json:"summary,omitempty" doc:"What the generic one found."`
	Failed  []failure       `json:"failed,omitempty" doc:"The adapters that were tried before it."`
}

type failure struct {
	Adapter string `json:"adapter"`
	Reason  string `json:"reason"`
}

type adapterList struct {
	Adapters []entry `json:"adapters"`

	text string
}

func (a *adapterList) Text() string { return a.text }

func hasAdapter(d *sitedata.Definition) bool { return d.Adapter != nil }

func (s *Sites) adapterActions() []action.Action {
	list := reads("list_adapters", "The sites that can be read as data, and whether each was checked live.")
	list.WhileStopped = true
	extract := browse.Declare(s.Browse, reads("extract_with_adapter", "Read the page as data with one adapter. If nothing matches, it fails."), s.extract)
	return []action.Action{
		action.New(list, s.listAdapters),
		extract,
		extract.Preset(action.Preset{
			Name: "extract_with_best_adapter", Set: map[string]any{"adapter": best},
			Summary: "Read the page as data: with the most specific adapter that works, or else as a summary with its tables, lists and JSON-LD.",
		}),
		action.New(reads("get_adapter_health", "How the adapters have fared, and whether those for the current page match it."), s.health),
	}
}

func (s *Sites) listAdapters(context.Context, *action.Call, action.None) (*adapterList, error) {
	entries, text := listed(s.Library.Now().Those(hasAdapter), func(d *sitedata.Definition) string {
		var names []string
		for _, field := range slices.Concat(d.Adapter.Fields, d.Adapter.ItemFields) {
			names = append(names, field.Name)
		}
		return strings.Join(names, ", ")
	})
	return &adapterList{entries, lines(text)}, nil
}

// adaptersAt are those for a page, the most specific first.
func (s *Sites) adaptersAt(address string) []*sitedata.Definition {
	return slices.DeleteFunc(s.Library.Now().At(address), func(d *sitedata.Definition) bool { return !hasAdapter(d) })
}

func (s *Sites) extract(ctx context.Context, call *action.Call, page *engine.Page, in namedInput) (*extraction, error) {
	if in.Adapter == best {
		return s.extractBest(ctx, call, page, in.extracting)
	}
	d, err := sitedata.Named(s.Library.Now().Those(hasAdapter), "adapter", in.Adapter)
	if err != nil {
		return nil, err
	}
	page.Target = d.ID
	data, err := s.adapt(ctx, page, d, in.limit(), in.Waits())
	if !d.Covers(page.Info().URL) {
		call.Note("This page is not on %s, for which the adapter is meant.", strings.Join(d.Domains, " or "))
	}
	if err != nil {
		return nil, err
	}
	return extracted(page, d, data, nil), nil
}

func (s *Sites) extractBest(ctx context.Context, call *action.Call, page *engine.Page, in extracting) (*extraction, error) {
	var failed []failure
	wait := in.Waits()
	for _, d := range s.adaptersAt(page.Info().URL) {
		data, err := s.adapt(ctx, page, d, in.limit(), wait)
		if page.Target, wait = d.ID, 0; err == nil {
			return extracted(page, d, data, failed), nil
		}
		if code := codeOf(err); code != action.NotFound && code != action.BadRequest {
			return nil, err
		}
		failed = append(failed, failure{d.ID, reasonOf(err)})
	}
	page.Target = generic
	summary, err := page.Summarise(ctx)
	if err != nil {
		return nil, err
	}
	text := summaryLines(summary)
	if len(text) == 0 {
		return nil, action.Errorf(action.NotFound, "%s", strings.TrimSpace(failures(failed)+"The page has nothing to read.")).WithHint("Open a page first, or look with screenshot.")
	}
	if wall := wallOn(ctx, page); wall != nil {
		call.Note("%s", reasonOf(wall))
	}
	heading := fmt.Sprintf("%sGeneric summary of %.150q:", failures(failed), page.Info().Title)
	return &extraction{Report: page.Tell(heading, lines(text), true), Adapter: generic, Summary: &summary, Failed: failed}, nil
}

// codeOf and reasonOf read the engine's errors and the actions' alike.
func codeOf(err error) action.Code {
	return cmp.Or(action.Code(engine.KindOf(err)), action.AsError(err).Code)
}

func reasonOf(err error) string { return action.AsError(err).Message }

func failures(failed []failure) (text string) {
	for _, one := range failed {
		text += fmt.Sprintf("Tried %s: %s\n", one.Adapter, one.Reason)
	}
	return text
}

// adapt reads the page, and notes how that went. It waits as long as it was asked to, and a
// little for a page that is at work.
func (s *Sites) adapt(ctx context.Context, page *engine.Page, d *sitedata.Definition, limit int, wait time.Duration) (data engine.Adapted, err error) {
	defer func() { s.outcomes.note(d, page.Info().URL, err) }()
	for started := time.Now(); ; time.Sleep(poll) {
		if data, err = page.Adapt(ctx, d.Adapter, limit); err != nil {
			return data, err
		}
		lack := lackOf(d.Adapter, data)
		if lack == "" {
			return data, nil
		}
		now, err := page.Survey(ctx, nil)
		if err = cmp.Or(err, wallError(now.Wall)); err != nil {
			return data, err
		}
		if waited := time.Since(started); waited >= wait && (!now.Busy || waited >= busyWait) {
			return data, action.Errorf(action.NotFound, "The adapter %s found %s.", d.ID, lack).WithHint(redesignHint)
		}
	}
}

// lackOf says what is missing for a reading to count as a match, or is "".
func lackOf(adapter *sitedata.Adapter, data engine.Adapted) string {
	for _, field := range adapter.Fields {
		if field.Required && data.Fields[field.Name] == nil {
			return "no " + field.Name
		}
	}
	switch {
	case len(adapter.Items) > 0 && len(data.Items) == 0:
		return "no items"
	case len(data.Items)+len(data.Fields) == 0:
		return "none of its fields"
	}
	return ""
}

func wallOn(ctx context.Context, page *engine.Page) error {
	now, _ := page.Survey(ctx, nil) // A page that cannot be read shows no wall.
	return wallError(now.Wall)
}

func wallError(kind string) error {
	if kind == "" {
		return nil
	}
	return action.Errorf(action.NeedsHuman, "The site shows a %s, which is the person's to deal with.", kind).WithHint("Call ask_human, then try again.")
}

// extracted words the data: the names of the item fields once, and then a line for each item.
func extracted(page *engine.Page, d *sitedata.Definition, data engine.Adapted, failed []failure) *extraction {
	var text, columns []string
	for _, field := range d.Adapter.Fields {
		if value := data.Fields[field.Name]; value != nil && field.As == "markdown" && !field.All {
			text = append(text, fmt.Sprintf("%s:\n%s", field.Name, value))
		} else if value != nil {
			text = append(text, field.Name+": "+compact(value))
		}
	}
	for _, field := range d.Adapter.ItemFields {
		if slices.ContainsFunc(data.Items, func(item map[string]any) bool { return item[field.Name] != nil }) {
			columns = append(columns, field.Name)
		}
	}
	for _, item := range data.Items {
		cells := make([]any, len(columns))
		for i, name := range columns {
			cells[i] = item[name]
		}
		text = append(text, compact(cells))
	}
	heading := failures(failed) + "Adapter " + d.ID
	if len(data.Items) > 0 {
		heading += fmt.Sprintf(", %s of [%s]", action.Count(len(data.Items), "item"), strings.Join(columns, ", "))
	}
	if data.More {
		heading += " (the page has more; raise limit)"
	}
	return &extraction{Report: page.Tell(heading+":", lines(text), true), Adapter: d.ID, Adapted: data, Failed: failed}
}

func summaryLines(summary engine.Summary) (text []string) {
	if summary.Description != "" {
		text = append(text, "description: "+compact(summary.Description))
	}
	if len(summary.Headings) > 0 {
		text = append(text, "headings: "+compact(summary.Headings))
	}
	if summary.Text != "" {
		text = append(text, "text: "+compact(summary.Text))
	}
	for _, table := range summary.Tables {
		text = append(text, fmt.Sprintf("table, %d of %d rows:", len(table.First), table.Count))
		for _, row := range table.First {
			text = append(text, compact(row))
		}
	}
	for _, list := range summary.Lists {
		text = append(text, fmt.Sprintf("list, %d of %d: %s", len(list.First), list.Count, compact(list.First)))
	}
	for _, data := range summary.LinkedData {
		text = append(text, "json-ld: "+compact(data))
	}
	return text
}
