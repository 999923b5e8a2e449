package sheet

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// builtInFormat is the code of a format that a workbook only numbers. Where that stands for "the short
// date" of whoever opens it, this gives the one that cannot be misread.
func builtInFormat(id int) string {
	if id == 14 || id >= 27 && id <= 31 || id == 36 || id >= 50 && id <= 58 {
		return "yyyy-mm-dd"
	}
	return map[int]string{
		1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 9: "0%", 10: "0.00%", 11: "0.00E+00", 15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy", 18: "h:mm AM/PM",
		19: "h:mm:ss AM/PM", 20: "h:mm", 21: "h:mm:ss", 22: "yyyy-mm-dd hh:mm", 37: "#,##0;(#,##0)", 38: "#,##0;(#,##0)", 39: "#,##0.00;(#,##0.00)",
		40: "#,##0.00;(#,##0.00)", 45: "mm:ss", 46: "[h]:mm:ss", 47: "mm:ss",
		5: "#,##0", 6: "#,##0", 7: "#,##0.00", 8: "#,##0.00", 32: "h:mm", 33: "h:mm:ss", 34: "h:mm", 35: "h:mm:ss", 41: "#,##0", 42: "#,##0", 43: "#,##0.00", 44: "#,##0.00",
	}[id]
}

// general has the 15 digits that a spreadsheet keeps, and no exponent, since a long number is most often an id.
func general(number float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(number, 'g', 15, 64), 64)
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}

// part is a piece of a format: a code such as yyyy or 0, or else text to show.
type part struct {
	code, text string
	// condition says which values its section is for, such as <=999.
	condition string
}

// sectionsOf splits a format into those for positive, negative and zero values.
func sectionsOf(format string) [][]part {
	sections, runes := [][]part{nil}, []rune(format)
	for i := 0; i < len(runes); i++ {
		upTo := func(end rune) string {
			inside, _, _ := strings.Cut(string(runes[i+1:]), string(end))
			i += len([]rune(inside)) + 1
			return inside
		}
		var next part
		switch r, rest := unicode.ToLower(runes[i]), strings.ToLower(string(runes[i:min(i+7, len(runes))])); {
		case r == ';':
			sections = append(sections, nil)
			continue
		case r == '"':
			next.text = upTo('"')
		case r == '\\' && i+1 < len(runes):
			i, next.text = i+1, string(runes[i+1])
		case r == '_' || r == '*':
			i++ // These only pad.
		case r == '[':
			if inside := upTo(']'); strings.HasPrefix(inside, "$") {
				next.text, _, _ = strings.Cut(inside[1:], "-")
			} else if strings.IndexAny(inside, "<>=") == 0 {
				next.condition = inside
			} else if inside = strings.ToLower(inside); inside != "" && strings.Trim(inside, "hms") == "" {
				next.code = "[" + inside[:1]
			}
		case rest == "general":
			i, next.code = i+6, "@"
		case strings.HasPrefix(rest, "am/pm"):
			i, next.code = i+4, "am/pm"
		case strings.ContainsRune("ymdhs", r):
			for next.code = string(r); i+1 < len(runes) && unicode.ToLower(runes[i+1]) == r; i++ {
				next.code += string(r)
			}
		case strings.ContainsRune("0#?.,%@e", r):
			next.code = string(r)
		default:
			next.text = string(runes[i])
		}
		sections[len(sections)-1] = append(sections[len(sections)-1], next)
	}
	return sections
}

func has(parts []part, codes string) bool {
	return slices.ContainsFunc(parts, func(p part) bool { return p.code != "" && strings.Contains(codes, p.code[:1]) })
}

// admits reports whether a section's condition, if it has one, holds.
func admits(section []part, number float64) bool {
	return !slices.ContainsFunc(section, func(p part) bool {
		bound := strings.TrimLeft(p.condition, "<>=")
		limit, _ := strconv.ParseFloat(bound, 64)
		return p.condition != "" && !strings.Contains(strings.TrimSuffix(p.condition, bound), []string{"<", "=", ">"}[cmp.Compare(number, limit)+1])
	})
}

// formatNumber shows a number as a spreadsheet does, in English. A fraction is given as a decimal.
func formatNumber(number float64, format string, from1904 bool) string {
	if format == "" || math.IsInf(number, 0) || math.IsNaN(number) {
		return general(number)
	}
	sections, sign := sectionsOf(format), ""
	parts := sections[0]
	switch {
	case slices.ContainsFunc(parts, func(p part) bool { return p.condition != "" }):
		if parts = sections[max(slices.IndexFunc(sections, func(s []part) bool { return admits(s, number) }), 0)]; number < 0 && !slices.ContainsFunc(parts, func(p part) bool { return p.text == "-" }) {
			sign = "-"
		}
	case number < 0 && len(sections) > 1 && !has(sections[1], "@"):
		parts = sections[1]
	case number < 0:
		sign = "-"
	case number == 0 && len(sections) > 2:
		parts = sections[2]
	}
	switch {
	case has(parts, "ymdhs[") && number >= 0 && number < 3e6:
		return formatDate(number, parts, from1904)
	case has(parts, "ymdhs[") || strings.Contains(format, "?/"):
		return general(number)
	case has(parts, "e") && has(parts, "0"):
		return strconv.FormatFloat(number, 'E', max(strings.Index(strings.ToLower(format), "e")-strings.Index(format, ".")-1, 0), 64)
	}
	return sign + strings.TrimSpace(formatDigits(math.Abs(number), parts))
}

func formatDigits(number float64, parts []part) string {
	isDigit := func(p part) bool { return has([]part{p}, "0#?") }
	point := slices.IndexFunc(parts, func(p part) bool { return p.code == "." })
	if point < 0 {
		point = len(parts)
	}
	places, grouped := 0, false
	for i, p := range parts {
		switch {
		case p.code == "%":
			number *= 100
		case p.code == "," && slices.ContainsFunc(parts[i:max(i, point)], isDigit):
			grouped = true
		case p.code == ",":
			number /= 1000
		case i > point && isDigit(p):
			places++
		}
	}
	// Halves go up, as they are written and not as they are stored.
	scaled, _ := strconv.ParseFloat(general(number*math.Pow10(places)), 64)
	whole, decimals, _ := strings.Cut(strconv.FormatFloat(math.Round(scaled)/math.Pow10(places), 'f', places, 64), ".")
	whole = strings.TrimLeft(whole, "0")
	shown, first, written := make([]string, len(parts)), slices.IndexFunc(parts, isDigit), 0
	for i := point - 1; i >= 0; i-- {
		for more := isDigit(parts[i]) && (whole != "" || parts[i].code == "0"); more; more = i == first && whole != "" {
			if grouped && written > 0 && written%3 == 0 {
				shown[i] = "," + shown[i]
			}
			shown[i], whole, written = cmp.Or(whole[max(len(whole)-1, 0):], "0")+shown[i], whole[:max(len(whole)-1, 0)], written+1
		}
	}
	for i, p := range parts {
		switch {
		case i > point && isDigit(p):
			if p.code == "0" || strings.Trim(decimals, "0") != "" {
				shown[i] = decimals[:1]
			}
			decimals = decimals[1:]
		case p.code == "@":
			shown[i] = general(number)
		case i == point:
			shown[i] = whole + "."
		case p.code == "" || p.code == "%" || p.code == "e":
			shown[i] = p.text + p.code
		}
	}
	return strings.Join(shown, "")
}

var layouts = map[string]string{
	"y": "06", "yy": "06", "yyy": "2006", "yyyy": "2006", "m": "1", "mm": "01", "mmm": "Jan", "mmmm": "January", "d": "2", "dd": "02", "ddd": "Mon", "dddd": "Monday", "s": "5", "ss": "05", "am/pm": "PM",
}

func formatDate(days float64, parts []part, from1904 bool) string {
	epoch := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	if from1904 {
		epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	} else if days < 60 {
		epoch = epoch.AddDate(0, 0, 1) // Spreadsheets count a 29 February 1900.
	}
	seconds := int64(math.Round(days * 86400))
	at := time.Unix(epoch.Unix()+seconds, 0).UTC()
	units := slices.DeleteFunc(slices.Clone(parts), func(p part) bool { return !has([]part{p}, "ymdhs[") })
	shown, unit := "", -1
	for _, p := range parts {
		if has([]part{p}, "ymdhs[") {
			unit++
		}
		// An m is minutes after hours or before seconds, and otherwise the month.
		isMinutes := len(p.code) <= 2 && has([]part{p}, "m") && (has(units[max(unit-1, 0):unit], "h[") || has(units[unit+1:min(unit+2, len(units))], "s"))
		switch {
		case isMinutes:
			shown += fmt.Sprintf("%0*d", len(p.code), at.Minute())
		case has([]part{p}, "h") && has(parts, "a"):
			shown += fmt.Sprintf("%0*d", len(p.code), (at.Hour()+11)%12+1)
		case has([]part{p}, "h"):
			shown += fmt.Sprintf("%0*d", len(p.code), at.Hour())
		case has([]part{p}, "["):
			shown += fmt.Sprint(seconds / map[string]int64{"[h": 3600, "[m": 60, "[s": 1}[p.code])
		case layouts[p.code] != "":
			shown += at.Format(layouts[p.code])
		case p.code != "@":
			shown += p.text + p.code
		}
	}
	return shown
}

// plainFormat shows a date in the one way that cannot be misread, and a number with no groups.
func plainFormat(format string, number float64) string {
	if format == "" {
		return ""
	}
	switch parts := sectionsOf(format)[0]; {
	case has(parts, "d") && has(parts, "h") && number != math.Trunc(number):
		return "yyyy-mm-dd hh:mm"
	case has(parts, "d"):
		return "yyyy-mm-dd"
	}
	return strings.NewReplacer("#,##0", "0", "#,###", "#").Replace(format)
}
