// Package csvsafe makes text safe to write in a file that a spreadsheet opens.
package csvsafe

import "strings"

// Cell keeps a spreadsheet from running a cell as a formula.
func Cell(text string) string {
	if strings.IndexAny(strings.TrimLeft(text, " \n"), "=+-@\t\r") == 0 {
		return "'" + text
	}
	return text
}

// Bare is a cell without the mark that [Cell] gave it.
func Bare(cell string) string {
	if bare := strings.TrimPrefix(cell, "'"); Cell(bare) == cell {
		return bare
	}
	return cell
}
