package listing

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"architect-tool/engine"
)

// A row is known by its record, and not by its place. It has a mark for each way of telling that, and two rows that share
// one are the same record. A way that two rows of one page have in common tells nothing, and is given up for the whole list.

// Mark is a digest of what tells a record from others.
type Mark int64

func digest(parts ...string) Mark {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return Mark(binary.BigEndian.Uint64(sum[:]) >> 1)
}

// The ways of knowing a record.
const (
	// byCode is its own number or address, with its name. A status or an amount may change beside those.
	byCode = iota
	// byNumber is a number that may be only its place in the list, with its name.
	byNumber
	// byText is all that it shows but for such a number.
	byText
	// byAll is all that it has, and how many rows above it have just the same.
	byAll
	ways
)

// Record is a row with its marks. A way that does not apply to it has 0.
type Record struct {
	Cells []engine.Shown `json:"cells"`
	Marks [ways]Mark     `json:"marks"`
	// Codes is a digest of its own numbers, or 0 if it has none.
	Codes Mark `json:"codes,omitempty"`
	// Name is how a person would call it.
	Name string `json:"name"`
	// Twin is what its mark by all would be, were it the first of several that are just the same.
	Twin Mark `json:"twin"`
}

// Whole is the mark that changes with anything in the row.
func (r Record) Whole() Mark { return r.Marks[byAll] }

var (
	// passing is an age or a countdown, which changes by itself.
	passing = regexp.MustCompile(`(?i)\bago\b|^(just now|today|yesterday|heute|gestern|hier|ayer)\b|^(vor|il y a|hace|in) \d|` +
		`^(about )?\d+ ?(s|m|h|d|w|(sec|min|hour|day|week|month|year)\pL*)$|назад$|\d.{0,3}前$`)
	integer = regexp.MustCompile(`^#?\d{1,9}\.?$`)
	// code is one word with a digit and a letter, a long number or an email address. A date or an amount is none.
	code      = regexp.MustCompile(`^(#?\d{5,}|#\d+|\S+@\S+|\pL[\pL\d]*[-_/ #]?#?\d[\pL\d_/-]*)$`)
	linkedID  = regexp.MustCompile(`^(\d+|[0-9a-fA-F-]{24,36})(\.\w+)?$`)
	hasLetter = regexp.MustCompile(`\pL`)
	// unlasting are parameters that say where a link is, and not what it leads to.
	unlasting = regexp.MustCompile(`(?i)^_|page|pos$|offset|start|index|token|nonce|time|^(t|ts|p)$`)
)

func lastingTexts(row engine.Row) []string {
	texts := make([]string, len(row.Cells))
	for i, cell := range row.Cells {
		if !passing.MatchString(cell.Text) {
			texts[i] = cell.Text
		}
	}
	return texts
}

// linkedIDs are the numbers in a row's addresses. They stay when one of its commands goes.
func linkedIDs(row engine.Row) (ids []string) {
	for _, link := range row.Links {
		address, err := url.Parse(link)
		if err != nil {
			continue
		}
		parts := strings.FieldsFunc(address.Path+"/"+address.Fragment, func(r rune) bool { return strings.ContainsRune("/?=&", r) })
		for name, values := range address.Query() {
			if !unlasting.MatchString(name) {
				parts = append(parts, values...)
			}
		}
		for _, part := range parts {
			if found := linkedID.FindStringSubmatch(part); found != nil {
				ids = append(ids, found[1])
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(ids)))
}

// numberOf is the place of a whole number that leads a row, or -1.
func numberOf(texts []string) int {
	if first := slices.IndexFunc(texts, func(text string) bool { return text != "" }); first >= 0 && integer.MatchString(texts[first]) {
		return first
	}
	return -1
}

// areCounted reports whether each row begins with the number after that of the row above.
func areCounted(rows [][]string) bool {
	last := 0
	for i, texts := range rows {
		if numberOf(texts) < 0 {
			return false
		}
		number, _ := strconv.Atoi(strings.Trim(texts[numberOf(texts)], "#.")) // The pattern has only digits here.
		if i > 0 && number != last+1 {
			return false
		}
		last = number
	}
	return true
}

func firstOf(texts []string, pattern *regexp.Regexp) string {
	if at := slices.IndexFunc(texts, pattern.MatchString); at >= 0 {
		return texts[at]
	}
	return ""
}

func recordOf(scope Mark, row engine.Row, texts []string, isCounted bool) Record {
	mark := func(way int, parts ...string) Mark {
		return digest(fmt.Sprint(scope, way), strings.Join(parts, "\x00"))
	}
	record, number, ids := Record{Cells: row.Cells}, "", linkedIDs(row)
	record.Twin = mark(byAll, slices.Concat(texts, ids, []string{row.ID})...)
	if at := numberOf(texts); at >= 0 {
		number, texts = texts[at], slices.Delete(slices.Clone(texts), at, at+1)
	}
	name, own := firstOf(texts, hasLetter), firstOf(texts, code)
	codes := strings.Join(append(ids, row.ID, own), "")
	if codes != "" {
		record.Codes = digest(append(ids, row.ID, own)...)
		record.Marks[byCode] = mark(byCode, fmt.Sprint(record.Codes), name)
	}
	if number != "" {
		record.Marks[byNumber] = mark(byNumber, number, name)
	}
	// Beside a number that is no count, a code may be that of something else, such as the customer.
	if number != "" && !isCounted && len(ids) == 0 && row.ID == "" {
		record.Marks[byCode], record.Codes = 0, digest(number)
	}
	if number != "" && isCounted && codes == "" {
		record.Marks[byText] = mark(byText, texts...)
	}
	if record.Name = name; name == "" {
		record.Name = strings.TrimSpace(number + " " + strings.Join(texts, " "))
	}
	return record
}

// Knower gives the rows of one list their marks.
type Knower struct {
	// Scope sets the list apart from others whose rows may look the same.
	Scope Mark
	// shared are the ways that have been given up.
	shared [ways]bool
}

// ScopeOf is a digest of what sets a list apart.
func ScopeOf(parts ...any) Mark { return digest(fmt.Sprintf("%q", fmt.Sprintln(parts...))) }

// Records are the rows of one reading.
func (k *Knower) Records(list engine.List) []Record {
	texts := make([][]string, len(list.Rows))
	for i, row := range list.Rows {
		texts[i] = lastingTexts(row)
	}
	records, times, isCounted := make([]Record, len(texts)), map[Mark]int{}, areCounted(texts)
	for i, row := range list.Rows {
		records[i] = recordOf(k.Scope, row, texts[i], isCounted)
		for way, mark := range records[i].Marks[:byAll] {
			k.shared[way] = k.shared[way] || mark != 0 && times[mark] > 0
			times[mark]++
		}
		records[i].Marks[byAll] = records[i].Twin + Mark(times[records[i].Twin])
		times[records[i].Twin]++
	}
	return records
}

// Set is some records, by their marks.
type Set map[Mark]bool

// Add takes a record in.
func (s Set) Add(record Record) {
	for _, mark := range record.Marks {
		s[mark] = true
	}
}

// IsIn reports whether a record is one of a set.
func (k *Knower) IsIn(set Set, record Record) bool {
	for way, mark := range record.Marks {
		if mark != 0 && !k.shared[way] && set[mark] {
			return true
		}
	}
	return false
}

// HasYielded reports whether a record's whole mark has passed to a row that looks just the same, since there are now fewer such.
func (r Record) HasYielded(before, now []Record) bool {
	twins := func(among []Record) (n int) {
		for _, other := range among {
			if other.Twin == r.Twin {
				n++
			}
		}
		return n
	}
	return twins(now) > 0 && twins(now) < twins(before)
}

// Find is the index of a record among those of a later reading, or -1. before is the reading that it came from, and may be nil.
func (k *Knower) Find(record Record, before, now []Record) int {
	own, earlier := Set{}, Set{}
	if own.Add(record); record.HasYielded(before, now) {
		delete(own, record.Whole())
	}
	for _, isIt := range []func(Record) bool{
		func(other Record) bool { return own[other.Whole()] }, func(other Record) bool { return k.IsIn(own, other) },
	} {
		if at := slices.IndexFunc(now, isIt); at >= 0 {
			return at
		}
	}
	for _, other := range before {
		earlier.Add(other)
	}
	found, place := -1, slices.IndexFunc(before, func(other Record) bool { return other.Whole() == record.Whole() })
	for at, other := range now {
		if place < 0 || k.IsIn(earlier, other) || other.Codes != record.Codes || !isChanged(place, before, at, now) {
			continue
		}
		if found >= 0 {
			return -1
		}
		found = at
	}
	return found
}

// isChanged reports whether a row that is new to a page is an earlier one, of which only the text can tell.
// One that has moved up from the next page stands last, and seldom differs from it in one cell only.
func isChanged(was int, before []Record, is int, now []Record) bool {
	old, fresh := before[was], now[is]
	isBetweenTheSame := was == is && was+1 < min(len(before), len(now)) && before[was+1].Twin == now[is+1].Twin
	if isBetweenTheSame || old.Codes != 0 {
		return true
	}
	differing, sharesItsOwn := 0, false
	for column, cell := range old.Cells[:min(len(old.Cells), len(fresh.Cells))] {
		hasIt := func(other Record) bool { return column < len(other.Cells) && other.Cells[column].Text == cell.Text }
		if !hasIt(fresh) {
			differing++
		} else if cell.Text != "" && !slices.ContainsFunc(before[:was], hasIt) && !slices.ContainsFunc(before[was+1:], hasIt) {
			sharesItsOwn = true
		}
	}
	isInItsPlace := was == is && len(before) == len(now) && old.Name == fresh.Name
	return sharesItsOwn && (differing <= 1 || isInItsPlace && differing <= 2)
}
