package browse

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/util"
)

// formatted is Markdown as HTML. Markup in it stays text.
func formatted(markdown string) string {
	without := func(parsers []util.PrioritizedValue, unwanted any) []util.PrioritizedValue {
		return slices.DeleteFunc(parsers, func(one util.PrioritizedValue) bool { return one.Value == unwanted })
	}
	reader := parser.NewParser(
		parser.WithBlockParsers(without(parser.DefaultBlockParsers(), parser.NewHTMLBlockParser())...),
		parser.WithInlineParsers(without(parser.DefaultInlineParsers(), parser.NewRawHTMLParser())...),
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
	)
	var html strings.Builder
	converter := goldmark.New(goldmark.WithParser(reader), goldmark.WithExtensions(extension.Table, extension.Strikethrough))
	_ = converter.Convert([]byte(markdown), &html) // A builder takes all that is written to it.
	return html.String()
}
