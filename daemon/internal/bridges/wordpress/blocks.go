package wordpress

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
)

const aSetting = "it is a setting; map it to core/paragraph to show it, or its layout to an ACF block"

// reasons say why the fields of a type have no core block.
var reasons = map[string]string{
	"true_false": aSetting, "select": aSetting, "radio": aSetting, "checkbox": aSetting, "button_group": aSetting, "color_picker": aSetting,
	"password":  "a password is never put in a page",
	"reference": "without the edit screen, nothing says whether it points at posts, terms or users",
}

var (
	headingName   = regexp.MustCompile(`(?i)(^|[_-])(title|heading|headline|header|question|subheading|q)([_-]?\d+)?$`)
	notHeading    = regexp.MustCompile(`(?i)button|btn|link|job|sub[_-]title`)
	quoteName     = regexp.MustCompile(`(?i)(^|[_-])(quote|testimonial)$`)
	paragraphEnd  = regexp.MustCompile(`\n\s*\n`)
	unsafeAddress = regexp.MustCompile(`(?i)^(javascript|data|vbscript):`)
	// A bracket would begin a shortcode.
	asText = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "[", "&#91;", "\n", "<br>")
	asLink = strings.NewReplacer("&", "&amp;", "<", "%3C", ">", "%3E", `"`, "%22")
)

// placeValue makes the core blocks of a field that holds a value of its own.
func (p *plan) placeValue(f *field, r *rule, level int) (blocks []block) {
	text := strings.TrimSpace(strings.ReplaceAll(f.value.text(), "\r\n", "\n"))
	switch f.Type {
	case "text", "textarea":
		blocks = p.words(f, cmp.Or(r.Block, blockByName(f)), level, text)
	case "wysiwyg":
		p.expectMarkup(f.path, text)
		blocks = []block{{HTML: text}}
	case "number", "range", "date_picker", "date_time_picker", "time_picker":
		if day, err := time.Parse("20060102", text); err == nil && f.Type == "date_picker" {
			text = day.Format(time.DateOnly)
		}
		if r.Block == "" {
			text = f.label() + ": " + text // A bare number says nothing.
		}
		blocks = p.words(f, r.Block, level, text)
	case "email":
		blocks = []block{paragraph(p.anchor(f, "mailto:"+text, text))}
	case "url", "link", "oembed":
		blocks = p.address(f)
	case "image", "gallery", "file":
		blocks = p.media(f)
	case "post_object", "relationship", "page_link", "taxonomy":
		blocks = p.references(f)
	default:
		if r.Block == "" || f.Type == "password" {
			p.leaveOut(f, cmp.Or(reasons[f.Type], "no core block holds this type of field"))
			return nil
		}
		blocks = p.words(f, r.Block, level, f.chosen())
	}
	if len(blocks) > 0 {
		p.Homes = append(p.Homes, Home{Field: f.path, Type: f.Type, Block: cmp.Or(blocks[0].Name, "converted rich text")})
	}
	return blocks
}

func blockByName(f *field) string {
	switch {
	case quoteName.MatchString(f.Name):
		return "core/quote"
	case f.Type == "text" && headingName.MatchString(f.Name) && !notHeading.MatchString(f.Name):
		return "core/heading"
	}
	return "core/paragraph"
}

// chosen is a setting in words.
func (f *field) chosen() string {
	if f.Type == "true_false" {
		return f.label() + map[bool]string{true: ": no", false: ": yes"}[f.value.isEmpty()]
	}
	var labels []string
	for _, item := range f.value.items() {
		labels = append(labels, cmp.Or(f.Choices[item.text()], item.at("label").text(), item.at("address").text(), item.text()))
	}
	return strings.Join(labels, ", ")
}

func paragraph(content string) block {
	return block{Name: "core/paragraph", Attributes: object{"content": content}}
}

func (p *plan) words(f *field, name string, level int, text string) (blocks []block) {
	if name == "core/heading" {
		p.expectText(f.path, text)
		return []block{{Name: name, Attributes: object{"content": asText.Replace(text), "level": level}}}
	}
	for _, part := range paragraphEnd.Split(text, -1) {
		if addressPattern.MatchString(part) { // On its own, WordPress would replace it with an embed.
			blocks = append(blocks, paragraph(p.anchor(f, part, part)))
			continue
		}
		p.expectText(f.path, part)
		blocks = append(blocks, paragraph(asText.Replace(part)))
	}
	if name == "core/quote" {
		return []block{{Name: name, Inner: blocks}}
	}
	return blocks
}

func (p *plan) anchor(f *field, address, title string) string {
	p.expect(f.path, aLink, address)
	p.expectText(f.path, title)
	return fmt.Sprintf(`<a href="%s">%s</a>`, asLink.Replace(address), asText.Replace(title))
}

// linkURL is the address in a link field, or in one that is only an address.
func (f *field) linkURL() string {
	if f.value.isObject() {
		return strings.TrimSpace(f.value.at("url").text())
	}
	return strings.TrimSpace(f.value.text())
}

func (p *plan) address(f *field) []block {
	address := f.linkURL()
	switch {
	case unsafeAddress.MatchString(strings.Join(strings.Fields(address), "")):
		p.leaveOut(f, "its address is a script")
		return nil
	case f.Type == "url":
		return []block{paragraph(p.anchor(f, address, address))}
	case f.Type == "oembed":
		p.expect(f.path, anEmbed, address)
		p.expectWritten(f.path, aText, address)
		return []block{{Name: "core/embed", Attributes: object{"url": address}}}
	}
	title := cmp.Or(strings.TrimSpace(f.value.at("title").text()), address)
	p.expect(f.path, aLink, address)
	p.expectText(f.path, title)
	button := object{"url": address, "text": asText.Replace(title)}
	if f.value.at("target").text() == "_blank" {
		button["linkTarget"], button["rel"] = "_blank", "noreferrer noopener"
	}
	return []block{{Name: "core/buttons", Inner: []block{{Name: "core/button", Attributes: button}}}}
}

type located struct {
	entry
	id int
}

// lookUp gives what a field points at, and reports each thing that is missing.
func (p *plan) lookUp(f *field) (found []located) {
	for _, item := range f.value.items() {
		if one := p.library.of(f, item); one.lack != "" {
			p.Homes = append(p.Homes, Home{Field: f.path, Type: f.Type, Reason: one.lack, Value: fmt.Sprintf("%.200s", item.text())})
		} else {
			found = append(found, located{one, item.id()})
		}
	}
	return found
}

func (p *plan) media(f *field) (blocks []block) {
	found := p.lookUp(f)
	for _, one := range found {
		made := block{Name: "core/image", Attributes: object{"url": one.url, "alt": one.alt, "caption": one.caption, "linkDestination": "none"}}
		if one.isImage {
			p.Expected = append(p.Expected, expectation{Field: f.path, Kind: anImage, Value: one.url, Alt: one.alt})
			p.expectWritten(f.path, anImage, one.url)
			p.expectMarkup(f.path, one.caption)
		} else {
			p.expect(f.path, aLink, one.url)
			p.expectText(f.path, one.title)
			made = block{Name: "core/file", Attributes: object{"href": one.url, "textLinkHref": one.url, "fileName": asText.Replace(cmp.Or(one.title, one.url)), "showDownloadButton": false}}
		}
		if one.id != 0 {
			made.Attributes["id"], made.Attributes["sizeSlug"] = one.id, one.size
		}
		blocks = append(blocks, made)
	}
	if f.Type == "gallery" && len(found) > 0 && !slices.ContainsFunc(found, func(one located) bool { return !one.isImage }) {
		return []block{{Name: "core/gallery", Attributes: object{"linkTo": "none"}, Inner: blocks}}
	}
	return blocks
}

// references are links to the posts or terms.
func (p *plan) references(f *field) []block {
	var links []string
	for _, one := range p.lookUp(f) {
		links = append(links, p.anchor(f, one.url, cmp.Or(one.title, one.url)))
	}
	switch len(links) {
	case 0:
		return nil
	case 1:
		return []block{paragraph(links[0])}
	}
	list := block{Name: "core/list"}
	for _, link := range links {
		list.Inner = append(list.Inner, block{Name: "core/list-item", Attributes: object{"content": link}})
	}
	return []block{list}
}
