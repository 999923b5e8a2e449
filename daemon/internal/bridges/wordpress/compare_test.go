package wordpress

import (
	"strings"
	"testing"
)

func TestAPageIsComparedWithItsSource(t *testing.T) {
	const source = `<p>It's "3x4" -- wait... :)</p><a href="http://example.com/é">Go</a><img src="/a.png" alt="Door"><p>Last [button x=1] words</p>`
	const shown = `<p>It’s “3×4” &#8212; wait&#8230; <img class="emoji" alt="🙂"></p><a href="https://example.com/%C3%A9"><b>G</b>o</a>` +
		`<img data-src="https://cdn.example.com/a-300x200.png.webp?v=1" alt="Door"><p>Last <button>x</button> words</p>`
	var p plan
	p.expectMarkup("body", source)
	for name, c := range map[string]struct{ from, to, fault string }{
		"typography, sizes and shortcodes": {},
		"a lost word":                      {"wait", "", `wait..." is missing`},
		"another link":                     {"%C3%A9", "e", "the link"},
		"another image":                    {"/a-300", "/b-300", `the image "/a.png" is missing`},
		"a lost alt text":                  {"Door", "", "lost its alt text"},
		"a text only in a script":          {" words", "<script>words</script>", `"words" is missing`},
		"another order":                    {shown, "<p>Last words</p>" + strings.Split(shown, "<p>Last")[0], "from its place in the order"},
	} {
		got := strings.Join(render(strings.Replace(shown, c.from, c.to, 1)).faults(p.Expected), "\n")
		if !strings.Contains(got, c.fault) || c.fault == "" && got != "" {
			t.Errorf("%s: got %q, want %q", name, got, c.fault)
		}
	}
}

func TestWhatAPageReplacesIsCheckedInTheMarkup(t *testing.T) {
	const source = `<p>He wrote it [sic] so. [form id="7"]</p><p>https://example.com/film</p><iframe src="https://example.com/map"></iframe>` +
		`<video><source src="/a.mp4"></video><img src="/2023/photo.jpg"><img src="/shot-10.15.32.png">`
	var p plan
	p.expectMarkup("body", source)
	for name, c := range map[string]struct{ from, to, fault string }{
		"another size":                   {"photo.jpg", "photo-300x200.jpg", ""},
		"lost words in brackets":         {"[sic]", "", `"[sic]" is missing`},
		"another shortcode":              {`"7"`, `"8"`, "[form"},
		"a lost address on its line":     {"https://example.com/film", "", "/film"},
		"another frame":                  {"/map", "/advert", "/map"},
		"another video":                  {"a.mp4", "b.mp4", "a.mp4"},
		"an image of the same name":      {"2023", "2024", "2023/photo.jpg"},
		"an image with dots in its name": {"15.32", "15.40", "15.32"},
	} {
		got := strings.Join(written(strings.Replace(source, c.from, c.to, 1)).faults(p.Written), "\n")
		if !strings.Contains(got, c.fault) || c.fault == "" && got != "" {
			t.Errorf("%s: got %q, want %q", name, got, c.fault)
		}
	}
}

func TestAnAnswerIsReadPastWhatAPluginPrints(t *testing.T) {
	for _, noise := range []string{"", "\uFEFF", "<br />\n<b>Warning</b>: Undefined array key [0] in <b>x.php</b><br />\n", "debug: "} {
		if got := (answer{Body: noise + `{"code":"gone"}`}).fault().Code; got != "gone" {
			t.Errorf("after %q the code is %q", noise, got)
		}
	}
}
