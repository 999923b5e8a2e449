package listing

import (
	"strings"
	"testing"

	"architect-tool/engine"
)

// rowsOf reads rows such as "INV-1|Acme|orders=1", where what has an equals sign is an id.
func rowsOf(rows string) []Record {
	var list engine.List
	for text := range strings.SplitSeq(rows, "; ") {
		var row engine.Row
		for cell := range strings.SplitSeq(text, "|") {
			if strings.Contains(cell, "=") {
				row.IDs = append(row.IDs, cell)
			} else {
				row.Cells = append(row.Cells, engine.Shown{Text: cell})
			}
		}
		list.Rows = append(list.Rows, row)
	}
	return RecordsOf(list)
}

func TestARowIsKnownByItsRecord(t *testing.T) {
	for name, c := range map[string]struct{ first, later, known string }{
		"its status has changed":           {"INV-1|Acme|Open; INV-2|Acme|Open", "INV-3|Acme|Open; INV-1|Acme|Paid", "ny"},
		"it has gained a link":             {"New|orders=7", "Billed|orders=7|bills=3; New|orders=8", "yn"},
		"a count has shifted":              {"1|Tea|3; 2|Jam|5", "1|Oil|2; 2|Tea|3; 3|Jam|5", "nyy"},
		"a namesake has taken its place":   {"1|Acme|INV-7", "1|Acme|INV-8", "n"},
		"numbers tell namesakes apart":     {"1|Tea; 2|Jam", "3|Tea; 4|Jam", "nn"},
		"a number beside a shared code":    {"17|C-9|Tea; 31|C-8|Jam", "45|C-9|Tea; 17|C-9|Tea", "ny"},
		"a link to something else":         {"Acme|4.00|c=7; Acme|5.00|c=7", "Acme|6.00|c=7", "n"},
		"an id that is only its place":     {"Tea|n=0; Jam|n=1", "Oil|n=0; Tea|n=1", "ny"},
		"the same address, another order":  {"a@b.c|4.00|Open", "a@b.c|5.00|Open; a@b.c|4.00|Paid", "ny"},
		"a badge has come to a neighbour":  {"Tea|green; Jam|red", "|Tea|green; New|Oil|pale; |Jam|red", "yny"},
		"it was alone on its page":         {"1042|Tea|Open", "1042|Tea|Paid; 1040|Tea|Open", "yn"},
		"a number that begins with a year": {"2026-0042|Acme|c=7", "2026-0051|Acme|c=7", "n"},
		"its age has changed":              {"Ann wrote 2 minutes ago", "Ann wrote 3 hours ago; Bo wrote 3 hours ago", "yn"},
		"only one of two twins came first": {"Tea|4.00", "Tea|4.00; Tea|4.00", "yn"},
	} {
		var knower Knower
		var done Set
		for _, record := range rowsOf(c.first) {
			done.Add(record.Print)
		}
		known, later := "", rowsOf(c.later)
		knower.Study(later, &done)
		for _, record := range later {
			known += map[bool]string{true: "y", false: "n"}[knower.IsIn(&done, record)]
		}
		if known != c.known {
			t.Errorf("%s: %s", name, known)
		}
	}
}

func TestARowThatMovesUpIsNotTheOneThatLeft(t *testing.T) {
	for now, want := range map[string]int{
		"Teas|4.50|done; Jam|5.00|new": 0, "Jam|5.00|new; Tea|4.00|done": 1, "Jam|5.00|new; Oil|4.00|old": -1, "Jam|5.00|new; Tea|6.00|new": -1,
	} {
		var knower Knower
		if at := knower.Find(rowsOf("Tea|4.00|new; Jam|5.00|new")[0], rowsOf(now)); at != want {
			t.Errorf("%s: %d", now, at)
		}
	}
}
