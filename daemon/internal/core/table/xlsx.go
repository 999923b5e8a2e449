package table

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A workbook of one sheet is a few parts of XML. A library for it would slow every start of the program.

const (
	sheetPart = "xl/worksheets/sheet1.xml"
	// longestCell is what a spreadsheet keeps, and widestColumn what is shown of it.
	longestCell, widestColumn = 32767, 60
	// largestPart bounds what is unpacked of a workbook that is added to.
	largestPart = 200 << 20

	mainSpace     = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
	packageSpace  = "http://schemas.openxmlformats.org/package/2006/"
	relationSpace = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	partType      = "application/vnd.openxmlformats-officedocument.spreadsheetml."
)

// The styles that each workbook has. Those of its number formats follow.
const plainStyle, headingStyle, firstFormatStyle = 0, 1, 2

var escapeLike = regexp.MustCompile(`_(x[0-9A-Fa-f]{4}_)`)

func escaped(text string) string {
	var out strings.Builder
	_ = xml.EscapeText(&out, []byte(text)) // A builder takes all.
	return out.String()
}

func columnName(column int) string {
	if column < 26 {
		return string(rune('A' + column))
	}
	return columnName(column/26-1) + columnName(column%26)
}

// format shows a value as its page did. It is "" for text.
func (v value) format() string {
	switch _, decimals, _ := strings.Cut(v.number, "."); {
	case v.date != nil && v.date.Clock != "":
		return "yyyy-mm-dd hh:mm"
	case v.date != nil:
		return "yyyy-mm-dd"
	case v.currency != "":
		return strings.TrimSuffix(`"`+v.currency+`"#,##0.`+strings.Repeat("0", len(decimals)), ".")
	case v.number != "":
		return strings.TrimSuffix("0."+strings.Repeat("0", len(decimals)), ".")
	}
	return ""
}

// serial is the number that a spreadsheet keeps, or "" for text.
func (v value) serial() string {
	if v.date == nil {
		return v.number
	}
	var hour, minute, second int
	_, _ = fmt.Sscanf(v.date.Clock, "%d:%d:%d", &hour, &minute, &second) // What is missing is 0.
	at := time.Date(v.date.Year, time.Month(v.date.Month), v.date.Day, hour, minute, second, 0, time.UTC)
	const daysBefore1970, secondsADay = 25569, 86400
	return strconv.FormatFloat(daysBefore1970+float64(at.Unix())/secondsADay, 'f', -1, 64)
}

// rowXML writes text inline, where it is never taken for a formula.
// cellXML is "" for an empty value.
func cellXML(row, column, style int, one value) string {
	start := fmt.Sprintf(`<c r="%s%d" s="%d"`, columnName(column), row, style)
	switch {
	case one.serial() != "":
		return start + "><v>" + one.serial() + "</v></c>"
	case one.text != "":
		text := escapeLike.ReplaceAllString(fmt.Sprintf("%.*s", longestCell, one.text), "_x005F_$1")
		return start + ` t="inlineStr"><is><t xml:space="preserve">` + escaped(text) + "</t></is></c>"
	}
	return ""
}

func rowXML(number int, row []value, styleOf func(column int, v value) int) string {
	var out strings.Builder
	for column, one := range row {
		out.WriteString(cellXML(number, column, styleOf(column, one), one))
	}
	return fmt.Sprintf(`<row r="%d">%s</row>`, number, out.String())
}

func (t *Table) columnsXML() string {
	columns := ""
	for column, heading := range t.Headings {
		width := len([]rune(heading))
		for _, row := range t.Rows {
			width = max(width, len([]rune(row[column])))
		}
		columns += fmt.Sprintf(`<col min="%d" max="%[1]d" width="%d" customWidth="1"/>`, column+1, min(max(width, 10)+3, widestColumn))
	}
	if columns == "" {
		return ""
	}
	return "<cols>" + columns + "</cols>"
}

func (t *Table) workbook() []byte {
	var formats []string
	styleOf := func(_ int, v value) int {
		if v.format() == "" {
			return plainStyle
		}
		if !slices.Contains(formats, v.format()) {
			formats = append(formats, v.format())
		}
		return firstFormatStyle + slices.Index(formats, v.format())
	}
	rows := []string{rowXML(1, headingRow(t.Headings), func(int, value) int { return headingStyle })}
	for i, row := range t.values() {
		rows = append(rows, rowXML(i+2, row, styleOf))
	}
	relation := func(id int, kind, target string) string {
		return fmt.Sprintf(`<Relationship Id="rId%d" Type="%s/%s" Target="%s"/>`, id, relationSpace, kind, target)
	}
	const relations = `<Relationships xmlns="` + packageSpace + `relationships">`
	const frozen = `<sheetViews><sheetView workbookViewId="0"><pane ySplit="1" topLeftCell="A2" state="frozen"/></sheetView></sheetViews>`
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, part := range [][2]string{
		{"[Content_Types].xml", `<Types xmlns="` + packageSpace + `content-types">` +
			`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>` +
			`<Override PartName="/xl/workbook.xml" ContentType="` + partType + `sheet.main+xml"/>` +
			`<Override PartName="/xl/styles.xml" ContentType="` + partType + `styles+xml"/>` +
			`<Override PartName="/` + sheetPart + `" ContentType="` + partType + `worksheet+xml"/></Types>`},
		{"_rels/.rels", relations + relation(1, "officeDocument", "xl/workbook.xml") + "</Relationships>"},
		{"xl/_rels/workbook.xml.rels",
			relations + relation(1, "worksheet", "worksheets/sheet1.xml") + relation(2, "styles", "styles.xml") + "</Relationships>"},
		{"xl/workbook.xml", `<workbook xmlns="` + mainSpace + `" xmlns:r="` + relationSpace + `">` +
			`<sheets><sheet name="Results" sheetId="1" r:id="rId1"/></sheets></workbook>`},
		{"xl/styles.xml", stylesXML(formats)},
		{sheetPart, `<worksheet xmlns="` + mainSpace + `">` + frozen + t.columnsXML() +
			"<sheetData>" + strings.Join(rows, "") + "</sheetData></worksheet>"},
	} {
		file, _ := archive.Create(part[0]) // A buffer takes all.
		_, _ = io.WriteString(file, xml.Header+part[1])
	}
	_ = archive.Close()
	return out.Bytes()
}

func stylesXML(formats []string) string {
	const firstOwnFormat = 164
	codes, styles := "", `<xf numFmtId="0" fontId="0"/><xf numFmtId="0" fontId="1" applyFont="1"/>`
	for i, format := range formats {
		codes += fmt.Sprintf(`<numFmt numFmtId="%d" formatCode="%s"/>`, firstOwnFormat+i, escaped(format))
		styles += fmt.Sprintf(`<xf numFmtId="%d" fontId="0" applyNumberFormat="1"/>`, firstOwnFormat+i)
	}
	if codes != "" {
		codes = "<numFmts>" + codes + "</numFmts>"
	}
	const font = `<sz val="11"/><name val="Calibri"/></font>`
	return `<styleSheet xmlns="` + mainSpace + `">` + codes + `<fonts><font>` + font + `<font><b/>` + font + `</fonts>` +
		`<fills><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>` +
		`<borders><border/></borders><cellStyleXfs><xf/></cellStyleXfs><cellXfs>` + styles + `</cellXfs></styleSheet>`
}
