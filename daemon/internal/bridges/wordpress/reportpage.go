package wordpress

import (
	_ "embed"
	"fmt"
	"html"
	"strings"
)

//go:embed report.css
var reportStyle string

// reportHTML is the one type that tag does not escape. The page is not made with html/template, whose use
// of reflection has the linker keep every method of the whole program, and so every process grow.
type reportHTML string

// tag is an element. open is its name and attributes.
func tag(open string, children ...any) reportHTML {
	var inner strings.Builder
	for _, child := range children {
		if made, ok := child.(reportHTML); ok {
			inner.WriteString(string(made))
		} else {
			inner.WriteString(html.EscapeString(fmt.Sprint(child)))
		}
	}
	name, _, _ := strings.Cut(open, " ")
	return reportHTML("<" + open + ">" + inner.String() + "</" + name + ">")
}

// webLink is plain text if the site gave an address that is not of the web.
func webLink(address, text string) reportHTML {
	if !strings.HasPrefix(address, "http://") && !strings.HasPrefix(address, "https://") {
		return tag("span", text)
	}
	return tag(`a href="`+html.EscapeString(address)+`"`, text)
}

func bulletSection(heading string, items []string) reportHTML {
	if len(items) == 0 {
		return ""
	}
	var bullets []any
	for _, item := range items {
		bullets = append(bullets, tag("li", item))
	}
	return tag("h2", heading) + tag("ul", bullets...)
}

// tableSection leaves out the items for which cells gives nothing.
func tableSection[T any](heading reportHTML, columns []any, items []T, cells func(T) []any) reportHTML {
	row := func(open string, values []any) reportHTML {
		for i, value := range values {
			values[i] = tag(open, value)
		}
		return tag("tr", values...)
	}
	rows := []any{row("th", columns)}
	for _, item := range items {
		if values := cells(item); values != nil {
			rows = append(rows, row(`td dir="auto"`, values))
		}
	}
	if len(rows) == 1 {
		return ""
	}
	return heading + tag("table", rows...)
}

func (r report) page(title string, homes []Home) []byte {
	verdict, links, before := `p class="verdict"`, reportHTML(""), reportHTML("")
	if r.Verified {
		verdict = `p class="verdict good"`
	}
	if r.PreviewURL != "" {
		links = webLink(r.PreviewURL, "Open the preview") + " or " + webLink(r.EditURL, "edit its blocks") + ". "
	}
	if r.Before != "" {
		before = `<a href="before.png"><img src="before.png" alt="The post before"></a>`
	}
	const after reportHTML = `<a href="after.png"><img src="after.png" alt="The post in blocks"></a>`
	return []byte("<!doctype html>" + tag(`html lang="en"`,
		reportHTML(`<meta charset="utf-8"><meta name="viewport" content="width=device-width">`),
		tag("title", "Migration of ", title), tag("style", reportHTML(reportStyle)),
		tag("h1", "Migration of ", tag("bdi", title)),
		tag(verdict, r.Summary),
		tag("p", fmt.Sprintf("Post %d on %s. ", r.Post, r.Site), links, r.counts()),
		bulletSection("Failed", r.Faults), bulletSection("Notes", r.Notes),
		tableSection(tag("h2", "Fields with no home")+tag("p", "These are not in the blocks. Their values stay in the post's ACF fields."),
			[]any{"Field", "Type", "Value", "Why"}, r.Homeless, func(h Home) []any { return []any{h.Field, h.Type, h.Value, h.Reason} }),
		tag("h2", "Before and after"),
		tag(`div class="pictures"`, tag("figure", tag("figcaption", "Before"), before), tag("figure", tag("figcaption", "After"), after)),
		tableSection(tag("h2", "Layouts and repeaters"),
			[]any{"Name", "Rows", "Fields placed", "With no home"}, r.Layouts, func(l Layout) []any { return []any{l.Name, l.Rows, l.Placed, l.Homeless} }),
		tableSection(tag("h2", "Where each field went"), []any{"Field", "Type", "Block"}, homes, func(h Home) []any {
			if h.Block == "" {
				return nil
			}
			return []any{h.Field, h.Type, h.Block}
		}),
	))
}
