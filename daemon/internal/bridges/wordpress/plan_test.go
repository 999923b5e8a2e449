package wordpress

import (
	"encoding/json"
	"fmt"
	"html"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

// hardText is made of what could end a comment, a tag or a string, or begin a shortcode.
var hardText = rapid.Custom(func(t *rapid.T) string {
	pieces := []string{"-->", "<!--", "-", `"`, "'", `\`, `\\"`, "<b>", "&amp;", "&", "[gallery]", "}", " /-->", "東京", "مرحبا", "🎉", " ", "\n", "word"}
	return "a" + strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 12).Draw(t, "pieces"), "") + "z"
})

func fieldsFrom(acf any, boxes ...boxed) []*field {
	return gather(snapshot{Post: post{ACF: encode(acf)}, Boxed: boxes}, nil)
}

func mustMap(t interface{ Fatal(...any) }, text string) mapping {
	m, err := parseMapping([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestATextStaysTextInACoreBlock(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := hardText.Draw(t, "text")
		fields := fieldsFrom(object{"title": text}, boxed{Shape: shape{Name: "title", Type: "text"}})
		content, _ := organise("", fields, nil, nil).blocks[0].Attributes["content"].(string)
		content = strings.ReplaceAll(content, "<br>", "\n")
		if strings.ContainsAny(content, "<>[") || html.UnescapeString(content) != text {
			t.Fatalf("%q became %q", text, content)
		}
	})
}

func TestAnACFBlockHoldsAnyTextInOneComment(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := hardText.Draw(t, "text")
		fields := fieldsFrom(object{"rows": []object{{layoutKey: "hero", "list": []object{{"line": text}}}}})
		markup := organise("", fields, mustMap(t, `{"hero": "acf/hero"}`), nil).blocks[0].Markup
		inside := strings.TrimSuffix(strings.TrimPrefix(markup, "<!-- wp:acf/hero "), " /-->")
		var attributes struct{ Data object }
		if err := json.Unmarshal([]byte(inside), &attributes); err != nil || strings.Contains(inside, "--") || strings.ContainsAny(inside, "<>&") {
			t.Fatalf("%s: %v", markup, err)
		}
		if want := (object{"list": 1.0, "list_0_line": text}); !reflect.DeepEqual(attributes.Data, want) {
			t.Fatalf("got %v, want %v", attributes.Data, want)
		}
	})
}

// anyFields are values of every form that ACF gives, nested.
func anyFields(t *rapid.T, depth int) object {
	fields := object{}
	for i := range rapid.IntRange(1, 4).Draw(t, "count") {
		plain := []any{"words", "", nil, 0, 7, true, "#aabbcc", "https://example.com/", "<p>Rich</p>", []string{"a", "b"}, object{"url": "javascript:x()", "target": ""}}
		name := fmt.Sprint(rapid.SampledFrom([]string{"title", "image", "quote", "password", "other"}).Draw(t, "name"), "_", i)
		switch kind := rapid.IntRange(0, min(depth, 1)*3).Draw(t, "kind"); kind {
		case 0:
			fields[name] = rapid.SampledFrom(plain).Draw(t, "value")
		case 1:
			fields[name] = anyFields(t, depth-1)
		case 2:
			fields[name] = []object{anyFields(t, depth-1), anyFields(t, depth-1)}
		case 3:
			row := anyFields(t, depth-1)
			row[layoutKey] = rapid.SampledFrom([]string{"hero", "aside", "plain"}).Draw(t, "layout")
			fields[name] = []object{row}
		}
	}
	return fields
}

func TestEveryValueIsPlacedOrReported(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		fields := fieldsFrom(anyFields(t, 3))
		p := organise("", fields, mustMap(t, `{"hero": "acf/hero", "aside": "skip"}`), library{{"media", 7}: {url: "https://example.com/7.png", isImage: true}})
		for _, f := range leaves(fields...) {
			isTold := slices.ContainsFunc(p.Homes, func(h Home) bool { return h.Field == f.path && (h.Block != "" || h.Reason != "") })
			if f.hasValue() && !isTold {
				t.Fatalf("%s (%s) = %s was dropped", f.path, f.Type, f.value)
			}
		}
	})
}

func TestALayoutWithoutValuesIsReported(t *testing.T) {
	p := organise("", fieldsFrom(object{"rows": []object{{layoutKey: "latest_news"}}}), nil, nil)
	if got := p.homeless(); len(got) != 1 || got[0].Field != "rows[1]" || got[0].Value != "latest_news" {
		t.Errorf("no home: %+v", got)
	}
}

func TestAMappingFileInAnyEncoding(t *testing.T) {
	const text = "{\r\n// Ours.\r\n\"version\": 1, \"layouts\": {\"héro\": {\"block\": \"acf/hero\"},}}"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	for _, file := range []string{text, "\uFEFF" + text, wide} {
		if got := mustMap(t, file).ruleFor(&field{pattern: "sections.héro"}).Block; got != "acf/hero" {
			t.Errorf("%q maps to %q", file, got)
		}
	}
}

func TestABadMappingFileSaysWhy(t *testing.T) {
	for text, want := range map[string]string{
		`[]`:                          "not a JSON object",
		`{"version": 2}`:              "its version is 2",
		`{"hero": "acf/hero /--><b"}`: "not a block's name",
		`{"hero": {"blok": "acf/a"}}`: `unknown field "blok"`,
		`{"a": {"block": "core/heading", "level": 7}}`: "1 to 6",
		strings.Repeat(" ", mostMapBytes+1):            "larger than 1 MB",
	} {
		if _, err := parseMapping([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: got %v, want %q", text, err, want)
		}
	}
}

func FuzzParseMapping(f *testing.F) {
	for _, seed := range []string{"", "null", `{"fields": {"a": null}}`, `{"a": {"block": "acf/a", "fields": {"b": {"key": 1}}}}`, "\xff\xfe{\x00"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		m, _ := parseMapping(data)
		for name, r := range m {
			if r.Block != skip && !blockPattern.MatchString(r.Block) {
				t.Fatalf("%q has the block %q", name, r.Block)
			}
		}
	})
}
