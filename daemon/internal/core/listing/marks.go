package listing

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"architect-tool/engine"
	"architect-tool/engine/control"
)

// What tells a row's record from others, whatever its place in the list.

// Mark is a digest of some of that.
type Mark int64

func digest(parts ...string) Mark {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return Mark(binary.BigEndian.Uint64(sum[:]) >> 12) // So that it is whole as a number in JSON.
}

// ScopeOf is a digest of what sets a list apart from others whose rows may look the same.
func ScopeOf(parts ...any) Mark { return digest(fmt.Sprintln(parts...)) }

// ID is a number or a code that a row has, such as an invoice's. It may be that of something else, such as the customer.
type ID struct {
	Kind  Mark `json:"kind"`
	Value Mark `json:"value"`
}

// Print is all that is kept of a record, to know it again. A mark that does not apply to it is 0.
type Print struct {
	IDs []ID `json:"ids,omitempty"`
	// Whole is all that it has, and how many rows above it have just the same.
	Whole Mark `json:"whole"`
	// Figures is its name with the cells that have digits, which stay when a status changes.
	Figures Mark `json:"figures,omitempty"`
	// Uncounted is its text without a leading number that may be only its place.
	Uncounted Mark `json:"uncounted,omitempty"`
}

// marks are those of its text. The first outlasts a change of place, which changes the whole of a counted row.
func (p Print) marks() []Mark { return []Mark{p.Uncounted, p.Whole, p.Figures} }

// Into adds the marks of its text to a set.
func (p Print) Into(set map[Mark]bool) {
	for _, mark := range p.marks() {
		set[mark] = true
	}
}

// Record is a row as it was read.
type Record struct {
	Print
	Cells []engine.Shown
	// Name is how a person would call it.
	Name string
	// Twin is the same for rows that are just the same, of which its page had Twins. Kin is as Figures, but never 0.
	Twin, Kin   Mark
	Twins, Kins int
	// Above and Below are the twin marks of its neighbours.
	Above, Below Mark
	// IsFirst says that its place in a count is 1, and HasAge that it shows one.
	IsFirst, HasAge bool
	// IsLinked says that its only id is in the link on its name, which may as well be a customer's.
	IsLinked bool
}

// Key outlasts a change of the row's text, where anything does.
func (r Record) Key() Mark {
	if len(r.IDs) > 0 {
		return digest(fmt.Sprint(r.IDs[0], r.Name))
	}
	return cmp.Or(r.Figures, r.Whole)
}

var (
	// age is an age or a countdown, which changes by itself.
	age = regexp.MustCompile(`(?i)((about|over|almost|less than) )?(\d+|an?|a few) ?\pL+ ago\b|\b(just now|today|yesterday|heute|gestern)\b|` +
		`\b(vor|il y a|hace) (\d+|\pL+) \pL+|^(in |about )?\d+ ?(s|m|h|d|w|(sec|min|hour|day|week|month|year)\pL*)$|` +
		`\d+ \pL+ назад|\d+ ?\pL{1,3}前`)
	integer = regexp.MustCompile(`^#?\d{1,9}\.?$`)
	// code is a long number, or one after a few letters or a year. A date, an amount and "Step 2" are none.
	code = regexp.MustCompile(`^(#?\d{5,}|#\d+|\pL[\pL\d]*[-_/#]?\d[\pL\d_/-]*|\pL+ #?\d{3,}|\d{2,}[-/]\d{3,})$`)
)

// lastingTexts leaves out empty cells too, since a card has one for each part that only its neighbours have.
func lastingTexts(row engine.Row) (texts []string) {
	for _, cell := range row.Cells {
		if text := strings.TrimSpace(WithoutAges(cell.Text)); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

func isNumbered(texts []string) bool { return len(texts) > 0 && integer.MatchString(texts[0]) }

// areCounted reports whether each row begins with the number after that of the row above.
func areCounted(rows [][]string) bool {
	last := 0
	for i, texts := range rows {
		if !isNumbered(texts) {
			return false
		}
		number, _ := strconv.Atoi(strings.Trim(texts[0], "#.")) // The pattern has only digits here.
		if i > 0 && number != last+1 {
			return false
		}
		last = number
	}
	return true
}

// placedKinds are those whose value is each row's place on the page, from 0.
func placedKinds(rows []engine.Row) (kinds []string) {
	for _, id := range rows[0].IDs {
		kind, isPlace := strings.CutSuffix(id, "=0")
		for i, row := range rows {
			isPlace = isPlace && slices.Contains(row.IDs, fmt.Sprint(kind, "=", i))
		}
		if isPlace {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

func has(class func(rune) bool) func(string) bool {
	return func(text string) bool { return strings.ContainsFunc(text, class) }
}

func isCode(text string) bool { return code.MatchString(text) && control.ParseMoment(text, nil) == nil }

func recordOf(row engine.Row, texts []string, isCounted bool) Record {
	record, ids, rest := Record{Cells: row.Cells}, slices.Clone(row.IDs), texts
	record.Twin = digest(slices.Concat(texts, ids)...)
	record.HasAge = slices.ContainsFunc(row.Cells, func(cell engine.Shown) bool { return age.MatchString(cell.Text) })
	if isNumbered(texts) {
		if record.Name, rest = texts[0], texts[1:]; isCounted {
			record.Uncounted, record.IsFirst = digest(slices.Concat(rest, ids)...), strings.Trim(texts[0], "#.") == "1"
		} else {
			ids = append(ids, "number="+texts[0])
		}
	}
	if at := slices.IndexFunc(rest, isCode); at >= 0 {
		ids = append(ids, "code="+rest[at])
	}
	for _, id := range ids {
		kind, value, _ := strings.Cut(id, "=")
		record.IDs = append(record.IDs, ID{digest(kind), digest(value)})
	}
	record.Name = cmp.Or(append(slices.DeleteFunc(slices.Clone(rest), func(text string) bool { return !has(unicode.IsLetter)(text) }),
		record.Name, strings.Join(rest, " "))...)
	record.IsLinked = len(ids) == 1 && len(row.IDs) == 1 && slices.ContainsFunc(row.Cells, func(cell engine.Shown) bool {
		_, value, _ := strings.Cut(ids[0], "=")
		return cell.Text == record.Name && strings.Contains(cell.Link, value)
	})
	figures := slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return !has(unicode.IsDigit)(text) })
	if record.Kin = digest(append(figures, record.Name)...); len(figures) > 0 {
		record.Figures = record.Kin
	}
	return record
}

// RecordsOf are the rows of one reading.
func RecordsOf(list engine.List) []Record {
	if len(list.Rows) == 0 {
		return nil
	}
	texts, placed := make([][]string, len(list.Rows)), placedKinds(list.Rows)
	for i, row := range list.Rows {
		texts[i] = lastingTexts(row)
	}
	records, twins, kins, isCounted := make([]Record, len(texts)), map[Mark]int{}, map[Mark]int{}, areCounted(texts)
	for i, row := range list.Rows {
		row.IDs = slices.DeleteFunc(slices.Clone(row.IDs), func(id string) bool { return slices.Contains(placed, strings.Split(id, "=")[0]) })
		record := recordOf(row, texts[i], isCounted)
		record.Whole = record.Twin + Mark(twins[record.Twin])
		records[i] = record
		twins[record.Twin]++
		kins[record.Kin]++
	}
	for i := range records {
		if records[i].Twins, records[i].Kins = twins[records[i].Twin], kins[records[i].Kin]; i > 0 {
			records[i].Above, records[i-1].Below = records[i-1].Twin, records[i].Twin
		}
	}
	return records
}

// IsAge reports whether a text tells how long ago something was.
func IsAge(text string) bool { return age.MatchString(text) || strings.HasSuffix(text, " ago") }

// WithoutAges is what stays the same of a text as time passes.
func WithoutAges(text string) string { return age.ReplaceAllString(text, "") }

// AgesIn are those parts of it.
func AgesIn(text string) []string { return age.FindAllString(text, -1) }
