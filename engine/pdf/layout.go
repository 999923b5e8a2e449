package pdf

import (
	"slices"
	"strings"
)

// A PDF has no tables, only text in places. Read in its order alone, an amount under Debit cannot be told from one under Credit.

// piece is a word, or several, in one place, in points from the page's lower left corner.
type piece struct {
	text                     string
	left, right, top, bottom float64
}

func (p piece) height() float64         { return p.top - p.bottom }
func (p piece) isOver(other piece) bool { return p.left < other.right && other.left < p.right }

func (p piece) isFollowedBy(next piece) bool {
	middle := (next.top + next.bottom) / 2
	return p.bottom < middle && middle < p.top && next.left > p.left
}

func (p piece) with(other piece, between string) piece {
	return piece{
		p.text + between + other.text, min(p.left, other.left), max(p.right, other.right), max(p.top, other.top), min(p.bottom, other.bottom),
	}
}

// widestSpace is a share of the height of a line.
const widestSpace = 0.7

// line is the cells of one line, which are apart by more than a space.
type line []piece

// linesOf keeps the document's order, in which the columns of an article follow each other.
func linesOf(pieces []piece) (lines []line) {
	for _, next := range pieces {
		if len(lines) == 0 || !lastOf(lastOf(lines)).isFollowedBy(next) {
			lines = append(lines, line{next})
			continue
		}
		cells := lastOf(lines)
		last := &cells[len(cells)-1]
		if next.left-last.right > widestSpace*max(last.height(), next.height()) {
			lines[len(lines)-1] = append(cells, next)
		} else {
			*last = last.with(next, " ")
		}
	}
	return lines
}

func lastOf[T any](all []T) T { return all[len(all)-1] }

// table is lines whose cells stand over each other.
type table struct {
	lines   []line
	columns []piece
}

// takes reports whether a line goes on with the table: it is near, and keeps to its columns.
func (t *table) takes(next line) bool {
	above := lastOf(t.lines)[0]
	if above.bottom-next[0].top > 3*max(above.height(), next[0].height()) {
		return false
	}
	keepsApart := func(some, others []piece) bool {
		return !slices.ContainsFunc(some, func(one piece) bool {
			first := slices.IndexFunc(others, one.isOver)
			return first >= 0 && slices.ContainsFunc(others[first+1:], one.isOver)
		})
	}
	return keepsApart(next, t.columns) && keepsApart(t.columns, next)
}

func (t *table) add(cells line) {
	t.lines = append(t.lines, cells)
	for _, cell := range cells {
		at := slices.IndexFunc(t.columns, func(column piece) bool { return column.right > cell.left })
		switch {
		case at < 0:
			t.columns = append(t.columns, cell)
		case t.columns[at].isOver(cell):
			t.columns[at] = t.columns[at].with(cell, "")
		default:
			t.columns = slices.Insert(t.columns, at, cell)
		}
	}
}

// joinHeadings gives values their heading where the two are aligned to other sides of their column.
func (t *table) joinHeadings() {
	isIn := func(column piece, lines ...line) bool {
		return slices.ContainsFunc(slices.Concat(lines...), column.isOver)
	}
	arePaired := func(heading, values piece) bool { return !isIn(heading, t.lines[1:]...) && !isIn(values, t.lines[0]) }
	for i := 0; i+1 < len(t.columns); i++ {
		if one, next := t.columns[i], t.columns[i+1]; arePaired(one, next) || arePaired(next, one) {
			t.columns = slices.Replace(t.columns, i, i+2, one.with(next, ""))
		}
	}
}

func (t *table) rows() (rows []string) {
	t.joinHeadings()
	for _, cells := range t.lines {
		places := make([]string, len(t.columns))
		for _, cell := range cells {
			places[slices.IndexFunc(t.columns, cell.isOver)] += cell.text
		}
		rows = append(rows, strings.Join(strings.Fields(strings.Join(places, " | ")), " "))
	}
	return rows
}

// withTables is a page's text with | between the cells of its tables, empty ones too. It is false if the page has no table.
func withTables(pieces []piece) (text string, hasTable bool) {
	var rows []string
	for lines := linesOf(pieces); len(lines) > 0; {
		t := &table{}
		t.add(lines[0])
		for _, next := range lines[1:] {
			if len(t.columns) == 1 || !t.takes(next) {
				break
			}
			t.add(next)
		}
		hasTable = hasTable || len(t.lines) > 1
		rows, lines = append(rows, t.rows()...), lines[len(t.lines):]
	}
	return strings.Join(rows, "\n"), hasTable
}
