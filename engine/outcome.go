package engine

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"regexp"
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
		all.frames = append(all.frames, one.value)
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

func (r *Request) hasFlags() bool {
	return r.IsPosted() && r.feedsScripts() && strings.Contains(Header(r.ResponseHeaders, "Content-Type"), "json")
}

// IsJSON is the first flag of any answer that is.
const IsJSON = "{}"

// Flags are those of the answer to a request, if that is JSON.
func (t *Tab) Flags(ctx context.Context, request Request) []string {
	if !request.hasFlags() {
		return nil
	}
	body, _ := t.Body(ctx, request) // With no body there are none.
	return append([]string{IsJSON}, flagsOf(body)...)
}

const (
	// mostInEnvelope is how many keys an answer has that only says how it went. One with more is a record.
	mostInEnvelope = 6
	mostFlags      = 20
)

var (
	verdictKey  = regexp.MustCompile(`(?i)status|state|result|outcome|code|success|^err|^(ok|ret)$`)
	verdictWord = regexp.MustCompile(`^([A-Za-z_]{2,12}|0|200)$`)
	// codeWord is what a program would write, and a person's name is not.
	codeWord = regexp.MustCompile(`^([a-z_]{2,12}|[A-Z_]{2,12})$`)
)

// flagsOf are the keys of an answer that hold something, and for an envelope its verdicts too: ok=true, status=done.
func flagsOf(body string) (flags []string) {
	var answer map[string]any
	_ = json.Unmarshal([]byte(body), &answer) // Anything but an object has none.
	for _, key := range slices.Sorted(maps.Keys(answer)) {
		if answer[key] != nil && len(answer) <= mostInEnvelope && isVerdict(key, answer) {
			flags = append(flags, fmt.Sprintf("%.40s=%v", key, answer[key]))
		} else if !isEmpty(answer[key]) {
			flags = append(flags, fmt.Sprintf("%.40s", key))
		}
	}
	return flags[:min(len(flags), mostFlags)]
}

// isVerdict tells a word that says how it went from a field of a small record, such as its owner's name.
func isVerdict(key string, answer map[string]any) bool {
	word := fmt.Sprint(answer[key])
	if verdictKey.MatchString(key) {
		return verdictWord.MatchString(word)
	}
	_, isFlag := answer[key].(bool)
	isRecord := answer["id"] != nil && len(answer) > 2 && (!isFlag || len(answer) > 4)
	return !isRecord && codeWord.MatchString(word)
}

func isEmpty(value any) bool {
	switch value := value.(type) {
	case []any:
		return len(value) == 0
	case map[string]any:
		return !slices.ContainsFunc(slices.Collect(maps.Values(value)), func(inner any) bool { return !isEmpty(inner) })
	}
	return value == nil || value == ""
}

// witnessAnswer tells the recording the flags of a write's answer.
func (t *Tab) witnessAnswer(request Request) {
	if t.recording == nil || !request.hasFlags() {
		return
	}
	go func() {
		ctx, cancel := context.WithTimeout(context.Background(), frameWait)
		defer cancel()
		flags := t.Flags(ctx, request)
		t.browser.update(func() { t.witness(Observed{Type: "answer", Time: request.started, Flags: flags}) })
	}()
}
