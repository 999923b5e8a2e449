package wordpress

import (
	"cmp"
	"fmt"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/text/unicode/norm"
)

// The kinds of thing that a page shows.
const (
	aText   = "text"
	aLink   = "link"
	anImage = "image"
	anEmbed = "embed"
)

// contentName stands for the post's own content where a field's path would.
const contentName = "(content)"

// expectation is something of the source that the page must show.
type expectation struct {
	Field string `json:"field"`
	Kind  string `json:"kind"`
	Value string `json:"value"`
	Alt   string `json:"alt,omitempty"`
	// Within is the same for those that may come in any order among themselves.
	Within string `json:"within,omitempty"`
}

var (
	// WordPress replaces these when it shows a text: smilies, and (tm).
	replaced = regexp.MustCompile(`(?:^|\s)(?::[a-z!?]+:|[:;8]-?[()|DOPoxX?])|\(tm\)`)
	// It also replaces these in markup: shortcodes, with what some enclose, and an address on a line of its own.
	expanded  = regexp.MustCompile(`(?m)\[embed[^\]]*\].*?\[/embed\]|\[/?[a-zA-Z][\w-]*(\s[^\]]*)?\]|^\s*https?://\S+\s*$`)
	imageSize = regexp.MustCompile(`(?i)(-\d+x\d+|-scaled)*(\.(jpe?g|png|gif|webp|avif|heic))+$`)
	// The editor turns this shortcode into an image's caption.
	caption    = regexp.MustCompile(`^\[/?caption\b`)
	background = regexp.MustCompile(`url\(['"]?([^'")]+)`)
)

func (p *plan) expect(field, kind, value string) {
	p.Expected = append(p.Expected, expectation{Field: field, Kind: kind, Value: value})
}

func (p *plan) expectWritten(field, kind, value string) {
	p.Written = append(p.Written, expectation{Field: field, Kind: kind, Value: value})
}

func (p *plan) expectText(field, text string) {
	for _, piece := range replaced.Split(text, -1) {
		if fold(piece) != "" {
			p.expect(field, aText, strings.TrimSpace(piece))
		}
	}
}

func (p *plan) expectMarkup(field, markup string) {
	for _, one := range thingsIn(markup) {
		switch one.Field = field; one.Kind {
		case aText:
			for _, piece := range expanded.Split(one.Value, -1) {
				p.expectText(field, piece)
			}
			for _, code := range expanded.FindAllString(one.Value, -1) {
				if !caption.MatchString(code) {
					p.expectWritten(field, aText, strings.TrimSpace(code))
				}
			}
		case aLink:
			p.Expected = append(p.Expected, one)
		default:
			p.Expected = append(p.Expected, one)
			p.expectWritten(field, one.Kind, one.Value)
		}
	}
}

// thingsIn are the texts, links, images and embeds of some markup, in order.
func thingsIn(markup string) (things []expectation) {
	unseen := false
	for tokens := html.NewTokenizer(strings.NewReader(markup)); tokens.Next() != html.ErrorToken; {
		token := tokens.Token()
		attribute := func(name string) string {
			if at := slices.IndexFunc(token.Attr, func(a html.Attribute) bool { return a.Key == name }); at >= 0 {
				return token.Attr[at].Val
			}
			return ""
		}
		add := func(kind, value, alt string) {
			if value != "" {
				things = append(things, expectation{Kind: kind, Value: value, Alt: alt})
			}
		}
		isStart := token.Type == html.StartTagToken || token.Type == html.SelfClosingTagToken
		source := cmp.Or(attribute("data-src"), attribute("data-lazy-src"), attribute("src"))
		switch {
		case token.Type == html.TextToken && !unseen:
			add(aText, token.Data, "")
		case !isStart:
		case token.Data == "a":
			add(aLink, attribute("href"), "")
		case token.Data == "img" && strings.Contains(attribute("class"), "emoji"):
			add(aText, attribute("alt"), "")
		case token.Data == "img":
			add(anImage, source, attribute("alt"))
		case slices.Contains([]string{"iframe", "video", "audio", "source"}, token.Data):
			add(anEmbed, source, "")
		}
		if found := background.FindStringSubmatch(attribute("style")); found != nil {
			add(anImage, found[1], "")
		}
		unseen = isStart && slices.Contains([]string{"script", "style", "iframe", "noscript"}, token.Data)
	}
	return things
}

// fold drops what WordPress's typography changes: white space, quotes, dashes and case.
func fold(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r), unicode.In(r, unicode.Quotation_Mark, unicode.Pd, unicode.Cf, unicode.Cc, unicode.Variation_Selector), r == '′', r == '`':
			return -1
		case r == '×':
			return 'x'
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(text))
}

// identity is what stays of an address or a text when a site shows it. An image may come in another size, from another host.
func (e expectation) identity() string {
	address := strings.TrimSpace(e.Value)
	if plain, err := url.PathUnescape(address); err == nil {
		address = plain
	}
	switch e.Kind {
	case aText:
		return fold(e.Value)
	case anImage:
		file, _, _ := strings.Cut(address, "?")
		return imageSize.ReplaceAllString(path.Base(file), "")
	}
	return strings.TrimPrefix(strings.TrimPrefix(address, "https:"), "http:")
}

// rendering is what a page shows. Its texts are folded into one, since markup may divide them anywhere.
type rendering struct {
	text string
	// marks are the other things, by their places in the text.
	marks []mark
	// isWritten says that it is the stored markup, where no address has been replaced yet.
	isWritten bool
}

type mark struct {
	expectation
	at int
}

// place is how far a rendering has been read.
type place struct{ text, marks int }

func render(markup string) (r rendering) {
	var text strings.Builder
	for _, one := range thingsIn(markup) {
		if one.Kind == aText {
			text.WriteString(one.identity())
		} else {
			r.marks = append(r.marks, mark{one, text.Len()})
		}
	}
	r.text = text.String()
	return r
}

func written(markup string) rendering {
	r := render(markup)
	r.isWritten = true
	return r
}

// inFull is an address but for an image's size. Files in two folders can have one name.
func inFull(address string) string {
	return imageSize.ReplaceAllString(expectation{Value: address}.identity(), "")
}

// find looks for something from a place on, and gives the place after it.
func (r rendering) find(e expectation, from place) (place, bool) {
	wanted := e.identity()
	if e.Kind == aText {
		at := strings.Index(r.text[from.text:], wanted)
		return place{from.text + at + len(wanted), from.marks}, at >= 0
	}
	for i := from.marks; i < len(r.marks); i++ {
		m := r.marks[i]
		isSame := m.Kind == e.Kind && m.identity() == wanted && (e.Alt == "" || fold(m.Alt) == fold(e.Alt))
		if r.isWritten {
			isSame = isSame && inFull(m.Value) == inFull(e.Value)
		} else if e.Kind == anEmbed { // It has its provider's address, or is a link where the provider does not answer.
			isSame = m.Kind == anEmbed || m.identity() == wanted
		}
		if m.at >= from.text && isSame {
			return place{m.at, i + 1}, true
		}
	}
	if e.Kind == anEmbed {
		return r.find(expectation{Kind: aText, Value: e.Value}, from)
	}
	return from, false
}

// faults are the expectations that a rendering does not meet, in words.
func (r rendering) faults(expected []expectation) (faults []string) {
	var reached, start place
	for i, e := range expected {
		if e.Within == "" || i == 0 || expected[i-1].Within != e.Within {
			start = reached
		}
		if after, isThere := r.find(e, start); isThere {
			reached = place{max(reached.text, after.text), max(reached.marks, after.marks)}
			continue
		}
		how := "is missing"
		if _, isElsewhere := r.find(e, place{}); isElsewhere {
			how = "is missing from its place in the order"
		} else if _, lacksAlt := r.find(expectation{Kind: e.Kind, Value: e.Value}, start); lacksAlt {
			how = "has lost its alt text"
		}
		faults = append(faults, fmt.Sprintf("%s: the %s %.100q %s", e.Field, e.Kind, e.Value, how))
	}
	return faults
}

// textsOf is a page with the expected texts and nothing else.
func textsOf(expected []expectation) rendering {
	var text strings.Builder
	for _, e := range expected {
		if e.Kind == aText {
			text.WriteString(e.identity())
		}
	}
	return rendering{text: text.String()}
}

// repeats counts the fields' texts that a page shows more often than the content does. Short ones are chance.
func (r rendering) repeats(content rendering, expected []expectation) (count int) {
	for _, e := range expected {
		if text := e.identity(); e.Kind == aText && e.Field != contentName && len(text) >= 12 && strings.Count(r.text, text) > strings.Count(content.text, text) {
			count++
		}
	}
	return count
}
