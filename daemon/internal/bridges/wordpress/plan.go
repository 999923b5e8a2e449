package wordpress

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// block is one for the editor to make, or rich text for it to convert, or markup to keep as it is.
type block struct {
	Name       string  `json:"name,omitempty"`
	Attributes object  `json:"attributes,omitempty"`
	Inner      []block `json:"inner,omitempty"`
	HTML       string  `json:"html,omitempty"`
	Markup     string  `json:"markup,omitempty"`
}

// Home is where a field went. One without a Block has no home, for the Reason.
type Home struct {
	Field  string `json:"field"`
	Type   string `json:"type"`
	Block  string `json:"block,omitempty"`
	Reason string `json:"reason,omitempty"`
	Value  string `json:"value,omitempty"`
}

// Layout is how the rows of one layout, or of one repeater, fared.
type Layout struct {
	Name     string `json:"name"`
	Rows     int    `json:"rows"`
	Placed   int    `json:"placed"`
	Homeless int    `json:"no_home"`
}

// plan is what a post's fields become.
type plan struct {
	Homes   []Home   `json:"homes"`
	Layouts []Layout `json:"layouts"`
	Notes   []string `json:"notes,omitempty"`
	// Expected is what the page must then show, in order.
	Expected []expectation `json:"expected"`
	// Written is what the stored markup must hold, in order, since a page shows it in a form of its own.
	Written []expectation `json:"written,omitempty"`

	blocks  []block
	mapping mapping
	library library
}

// organise gives every field with a value a block, or a reason why it has none. The post's own content stays first.
func organise(content string, fields []*field, m mapping, l library) *plan {
	p := &plan{mapping: m, library: l}
	if strings.Contains(content, "<!-- wp:") {
		p.blocks = []block{{Markup: content}}
	} else if strings.TrimSpace(content) != "" {
		p.blocks = []block{{HTML: content}}
	}
	p.expectMarkup(contentName, content)
	for _, f := range fields {
		p.blocks = append(p.blocks, p.place(f, 2)...)
	}
	return p
}

func (p *plan) homeless() []Home {
	return slices.DeleteFunc(append([]Home{}, p.Homes...), func(h Home) bool { return h.Block != "" })
}

// placeAll places a row's or a group's fields. What follows a heading among them is a level below it.
func (p *plan) placeAll(fields []*field, level int) (blocks []block) {
	for _, f := range fields {
		isUnder := f.Type != "row" && slices.ContainsFunc(blocks, func(b block) bool { return b.Name == "core/heading" })
		if isUnder {
			blocks = append(blocks, p.place(f, min(level+1, 6))...)
		} else {
			blocks = append(blocks, p.place(f, level)...)
		}
	}
	return blocks
}

func (p *plan) place(f *field, level int) (blocks []block) {
	if f.Type == "row" {
		defer p.tally(f.pattern, len(p.Homes))
	}
	r := p.mapping.ruleFor(f)
	switch {
	case f.isOff:
		p.leaveOut(f, "the editor has it switched off, by conditional logic or as a disabled layout")
	case r.Block == skip:
		p.leaveOut(f, "the mapping file skips it")
	case r.Block != "" && !slices.Contains(textBlocks, r.Block):
		return p.placeMapped(f, r)
	case f.Type == "row" && f.Name != "" && !slices.ContainsFunc(leaves(f), (*field).hasValue):
		p.Homes = append(p.Homes, Home{Field: f.path, Type: "layout", Value: f.Name, Reason: "it holds no values; if it shows something by itself, map it to an ACF block"})
	case f.isContainer():
		blocks = p.placeAll(f.children, level)
		if len(blocks) > 1 && (f.Type == "row" || f.Type == "group") {
			return []block{{Name: "core/group", Attributes: classOf(f), Inner: blocks}}
		}
	case f.hasValue():
		return p.placeValue(f, r, cmp.Or(r.Level, level))
	}
	return blocks
}

// hasValue counts a switch that is off: that is a setting too.
func (f *field) hasValue() bool {
	isID := kindsOfReference[f.Type] != ""
	return f.Type == "true_false" && string(f.value) == "false" || !f.value.isEmpty() && (!isID || f.value.text() != "0") && (f.Type != "link" || f.linkURL() != "")
}

var notInClass = regexp.MustCompile(`[^a-zA-Z0-9]+`)

// classOf keeps a layout's name on its group, for the theme to style.
func classOf(f *field) object {
	if name := strings.Trim(notInClass.ReplaceAllString(f.Name, "-"), "-"); name != "" {
		return object{"className": "acf-" + name}
	}
	return nil
}

func (p *plan) placeMapped(f *field, r *rule) []block {
	fields := []*field{f}
	if f.Type == "row" || f.Type == "group" || f.Type == "clone" {
		fields = f.children
	}
	if !slices.ContainsFunc(leaves(f), (*field).hasValue) && f.Type != "row" {
		return nil
	}
	from, written := len(p.Expected), p.Written
	p.holdIn(r.Block, f)
	p.Written = written // It holds its values as data.
	// The block's own template decides the order within it.
	for i := range p.Expected[from:] {
		p.Expected[from+i].Within = f.path
	}
	return []block{{Markup: r.acfBlock(fields)}}
}

// holdIn notes the fields that a mapped block holds. Its template may use a setting without showing it.
func (p *plan) holdIn(name string, f *field) {
	for _, child := range f.children {
		from := len(p.Expected)
		if p.holdIn(name, child); child.isOff {
			p.Expected = p.Expected[:from]
		}
	}
	if f.isContainer() || !f.hasValue() {
		return
	}
	switch f.Type {
	case "password":
		p.leaveOut(f, reasons[f.Type])
		return
	case "text", "textarea":
		p.expectText(f.path, f.value.text())
	case "wysiwyg":
		p.expectMarkup(f.path, f.value.text())
	case "url", "link":
		p.expect(f.path, aLink, f.linkURL())
	case "image", "gallery", "file":
		found := p.lookUp(f)
		for _, one := range found {
			p.expect(f.path, map[bool]string{true: anImage, false: aLink}[one.isImage], one.url)
		}
		if len(found) == 0 {
			return
		}
	}
	p.Homes = append(p.Homes, Home{Field: f.path, Type: f.Type, Block: name})
}

func (p *plan) leaveOut(f *field, reason string) {
	for _, leaf := range leaves(f) {
		if !leaf.hasValue() {
			continue
		}
		home := Home{Field: leaf.path, Type: leaf.Type, Reason: reason}
		if leaf.Type != "password" {
			home.Value = fmt.Sprintf("%.200s", leaf.value.text())
		}
		p.Homes = append(p.Homes, home)
	}
}

// tally counts a row, whose fields are the homes from an index on.
func (p *plan) tally(name string, from int) {
	at := slices.IndexFunc(p.Layouts, func(l Layout) bool { return l.Name == name })
	if at < 0 {
		at, p.Layouts = len(p.Layouts), append(p.Layouts, Layout{Name: name})
	}
	p.Layouts[at].Rows++
	for _, home := range p.Homes[from:] {
		if home.Block == "" {
			p.Layouts[at].Homeless++
		} else {
			p.Layouts[at].Placed++
		}
	}
}
