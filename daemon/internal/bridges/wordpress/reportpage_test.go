package wordpress

import (
	"strings"
	"testing"
)

func TestTheSitesTextStaysTextInTheReport(t *testing.T) {
	const hostile = `"><script>x</script>`
	homes := []Home{{Field: hostile, Type: hostile, Value: hostile, Reason: hostile, Block: hostile}}
	page := string(report{
		Site: hostile, Summary: hostile, PreviewURL: "https://example.com/" + hostile, EditURL: "javascript:x",
		Faults: []string{hostile}, Notes: []string{hostile}, Homeless: homes, Layouts: []Layout{{Name: hostile}},
	}.page(hostile, homes))
	if strings.Contains(page, "<script") || strings.Contains(page, "javascript:") || strings.Count(page, "&#34;&gt;&lt;script&gt;") != 15 {
		t.Error(page)
	}
}
