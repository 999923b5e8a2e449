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

func TestAnAnswerIsReadPastWhatAPluginPrints(t *testing.T) {
	for _, noise := range []string{"", "\uFEFF", "<br />\n<b>Warning</b>: Undefined array key [0] in <b>x.php</b><br />\n", "debug: "} {
		if got := (answer{Body: noise + `{"code":"gone"}`}).fault().Code; got != "gone" {
			t.Errorf("after %q the code is %q", noise, got)
		}
	}
}
