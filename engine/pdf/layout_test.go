package pdf

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"architect-tool/engine/control"
)

// drawn makes a piece of each word, where it stands.
func drawn(page string) (pieces []piece) {
	for row, text := range strings.Split(page, "\n") {
		from := 0
		for word := range strings.FieldsSeq(text) {
			left := from + strings.Index(text[from:], word)
			from = left + len(word)
			pieces = append(pieces, piece{word, float64(6 * left), float64(6 * from), float64(-14 * row), float64(-14*row - 10)})
		}
	}
	return pieces
}

func TestTablesKeepTheirColumns(t *testing.T) {
	const want = "Your bill\nItem | Debit | Credit\nMay rent | 500 |\nRefund | | 70\nThank you for paying it all on time"
	for _, rows := range []string{
		"Item       Debit   Credit\nMay rent     500\nRefund                 70",
		"Item       Debit        Credit\nMay rent         500\nRefund                         70",
	} {
		if got, _ := withTables(drawn("Your bill\n" + rows + "\nThank you for paying it all on time")); got != want {
			t.Errorf("got\n%s", got)
		}
	}
	if _, hasTable := withTables(drawn("Dear reader,\nthis is prose.\nPage 1        May")); hasTable {
		t.Error("prose was taken for a table")
	}
}

func TestNoLayoutLosesText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		page := rapid.StringOf(rapid.RuneFrom([]rune("ab1    \n"))).Draw(t, "page")
		if got, _ := withTables(drawn(page)); control.Significant(got) != control.Significant(page) {
			t.Fatalf("got %q", got)
		}
	})
}
