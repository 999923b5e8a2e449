package listing

import (
	"strings"
	"testing"

	"architect-tool/engine"
)

// listOf reads rows such as "INV-1|Acme|/invoice/1", where what begins with a slash is a link.
func listOf(rows string) (list engine.List) {
	for text := range strings.SplitSeq(rows, "; ") {
		var row engine.Row
		for cell := range strings.SplitSeq(text, "|") {
			if strings.HasPrefix(cell, "/") {
				row.Links = append(row.Links, cell)
			} else {
				row.Cells = append(row.Cells, engine.Shown{Text: cell})
			}
		}
		list.Rows = append(list.Rows, row)
	}
	return list
}

func TestARowIsKnownByItsRecord(t *testing.T) {
	for name, c := range map[string]struct{ first, later, known string }{
		"its status has changed":           {"INV-1|Acme|Open; INV-2|Acme|Open", "INV-3|Acme|Open; INV-1|Acme|Paid", "ny"},
		"a command has gone":               {"Acme|/o/7|/o/7/pay?page=1", "Acme|/o/7; Acme|/o/8", "yn"},
		"a count has shifted":              {"1|Tea|3; 2|Jam|5", "1|Oil|2; 2|Tea|3; 3|Jam|5", "nyy"},
		"numbers tell namesakes apart":     {"1|Tea; 2|Tea", "3|Tea; 4|Tea", "nn"},
		"a number beside a shared code":    {"17|C-9|Tea; 31|C-8|Jam", "45|C-9|Tea; 17|C-9|Tea", "ny"},
		"a link to something else":         {"Acme|4.00|/c/7; Acme|5.00|/c/7", "Acme|6.00|/c/7; Acme|4.00|/c/7", "ny"},
		"its age has changed":              {"Tea|2 minutes ago", "Tea|3 hours ago; Jam|3 hours ago", "yn"},
		"only one of two twins came first": {"Tea|4.00", "Tea|4.00; Tea|4.00", "yn"},
	} {
		var knower Knower
		done, known := Set{}, ""
		for _, record := range knower.Records(listOf(c.first)) {
			done.Add(record)
		}
		for _, record := range knower.Records(listOf(c.later)) {
			known += map[bool]string{true: "y", false: "n"}[knower.IsIn(done, record)]
		}
		if known != c.known {
			t.Errorf("%s: %s", name, known)
		}
	}
}

func TestARowThatMovesUpIsNotTheOneThatLeft(t *testing.T) {
	for now, want := range map[string]int{
		"Tea|4.00|done; Jam|5.00|new": 0, "Jam|5.00|new; Tea|4.00|done": 1, "Jam|5.00|new; Oil|4.00|old": -1, "Jam|5.00|new; Tea|6.00|old": -1,
	} {
		var knower Knower
		before := knower.Records(listOf("Tea|4.00|new; Jam|5.00|new"))
		if at := knower.Find(before[0], before, knower.Records(listOf(now))); at != want {
			t.Errorf("%s: %d", now, at)
		}
	}
}
