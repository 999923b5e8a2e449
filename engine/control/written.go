package control

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// Numbers and dates as people write them.

// The reasons for which a text is not read.
var (
	ErrUnreadable = errors.New("it is not written in a known way")
	ErrAmbiguous  = errors.New("it can be read in two ways")
)

type ambiguity string

func (a ambiguity) Error() string      { return string(a) }
func (ambiguity) Is(target error) bool { return target == ErrAmbiguous }

var (
	plainNumber = regexp.MustCompile(`^-?(\d+(\.\d+)?|\.\d+)([eE][+-]?\d{1,3})?$`)
	// Each has the whole part and the fraction. The first marks decimals with a point, and the second with a comma.
	notations = []*regexp.Regexp{
		regexp.MustCompile(`^(-?(?:\d+|[1-9]\d{0,2}(?:[,' ]\d{2,3})*[,' ]\d{3}))(?:\.(\d*))?$`),
		regexp.MustCompile(`^(-?(?:\d*|[1-9]\d{0,2}(?:[.' ]\d{3})+))(?:,(\d*))?$`),
	}
	numberSigns = strings.NewReplacer("−", "-", "\u00a0", " ", "\u202f", " ", "’", "'")
	ungrouped   = strings.NewReplacer(",", "", ".", "", "'", "", " ", "")
)

// ParseNumber gives a number with a decimal point and no groups. One that is written so already is taken as it stands.
func ParseNumber(text string) (string, error) {
	text = strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Sc, r) {
			return -1
		}
		return r
	}, numberSigns.Replace(text))
	text = strings.TrimPrefix(strings.TrimSpace(text), "+")
	var readings []string
	for _, notation := range notations {
		if found := notation.FindStringSubmatch(text); found != nil {
			readings = append(readings, strings.TrimSuffix(ungrouped.Replace(found[1])+"."+found[2], "."))
		}
	}
	if readings = slices.Compact(readings); plainNumber.MatchString(text) {
		readings = []string{text}
	}
	if len(readings) > 1 {
		return "", ambiguity("a comma before three digits may mark either thousands or decimals")
	}
	if len(readings) == 0 {
		return "", ErrUnreadable
	}
	if _, err := strconv.ParseFloat(readings[0], 64); err != nil {
		return "", ErrUnreadable
	}
	return readings[0], nil
}

// Moment is a date, a time of day, or both. Day is 0 for a whole month, and Year for a time alone.
type Moment struct {
	Year, Month, Day int
	// Clock is as 14:30 or 14:30:05, or empty.
	Clock string
}

var (
	clockPattern = regexp.MustCompile(`(?i)(?:^|[T ,]+(?:at )?)(\d{1,2})(?::(\d\d)(?::(\d\d))?\s*([ap]\.?m\.?)?|\s*([ap]\.?m\.?))$`)
	datePieces   = regexp.MustCompile(`\d+|\pL+`)
	dateShape    = regexp.MustCompile(`^[\pL\d ./,-]+$`)
	ordinal      = regexp.MustCompile(`(?i)(\d)(st|nd|rd|th|er)\b|\s(?:of|de)\s`)
)

// ParseMoment gives each way in which a text can be read: 04/03/2026 has two, the one with the day first leading.
// months are their names, beside the English ones.
func ParseMoment(text string, months [][]string) []Moment {
	date, clock, ok := cutClock(strings.TrimSpace(numberSigns.Replace(text)))
	if !ok || date == "" && clock == "" || date != "" && !dateShape.MatchString(date) {
		return nil
	}
	if date == "" {
		return []Moment{{Clock: clock}}
	}
	readings := slices.DeleteFunc(datesOf(datePieces.FindAllString(ordinal.ReplaceAllString(date, "$1 "), -1), months), func(m Moment) bool {
		made := time.Date(m.Year, time.Month(m.Month), max(m.Day, 1), 0, 0, 0, 0, time.UTC)
		return m.Year < 1000 || m.Year > 9999 || int(made.Month()) != m.Month || made.Year() != m.Year || m.Day < 0 || m.Day == 0 && clock != ""
	})
	for i := range readings {
		readings[i].Clock = clock
	}
	return slices.Compact(readings)
}

func cutClock(text string) (date, clock string, ok bool) {
	found := clockPattern.FindStringSubmatch(text)
	if found == nil {
		return text, "", true
	}
	hour, _ := strconv.Atoi(found[1]) // The pattern has only digits here.
	minute, _ := strconv.Atoi(found[2])
	if period := strings.ToLower(found[4] + found[5]); period != "" && (hour < 1 || hour > 12) {
		return "", "", false
	} else if period != "" {
		hour = hour%12 + map[byte]int{'p': 12}[period[0]]
	}
	clock = strings.TrimSuffix(fmt.Sprintf("%02d:%02d:%s", hour, minute, found[3]), ":")
	return strings.TrimSuffix(text, found[0]), clock, hour < 24 && minute < 60 && found[3] < "60"
}

// datesOf reads numbers, of which the year has four digits, and at most one word that names a month.
func datesOf(pieces []string, months [][]string) []Moment {
	var year, named int
	var numbers []int
	for _, piece := range pieces {
		number, err := strconv.Atoi(piece)
		switch month := monthNamed(piece, months); {
		case err == nil && len(piece) == 4 && year == 0:
			year = number
		case err == nil && len(piece) <= 2 && number > 0:
			numbers = append(numbers, number)
		case month > 0 && named == 0:
			named = month
		case !strings.ContainsAny(piece, "年月日년월일"):
			return nil
		}
	}
	switch count := len(numbers); {
	case named > 0 && count <= 1:
		return []Moment{{Year: year, Month: named, Day: append(numbers, 0)[0]}}
	case named > 0 || count == 0 || count > 2:
		return nil
	case count == 1 || len(pieces[0]) == 4:
		return []Moment{{Year: year, Month: numbers[0], Day: append(numbers, 0)[1]}}
	}
	return []Moment{{Year: year, Month: numbers[1], Day: numbers[0]}, {Year: year, Month: numbers[0], Day: numbers[1]}}
}

func monthNamed(word string, months [][]string) int {
	for month := 1; month <= 12; month++ {
		english := strings.ToLower(time.Month(month).String())
		if len(word) >= 3 && strings.HasPrefix(english, strings.ToLower(word)) {
			return month
		}
		if month <= len(months) && slices.ContainsFunc(months[month-1], func(name string) bool { return strings.EqualFold(name, word) }) {
			return month
		}
	}
	return 0
}

// ISO is the moment as a date or time input takes it.
func (m Moment) ISO() string {
	switch date := fmt.Sprintf("%04d-%02d-%02d", m.Year, m.Month, m.Day); {
	case m.Year == 0:
		return m.Clock
	case m.Day == 0:
		return date[:7]
	case m.Clock != "":
		return date + "T" + m.Clock
	default:
		return date
	}
}

var patternPieces = regexp.MustCompile(`\pL+`)

// Format writes the date by a pattern such as DD/MM/YYYY, TT.MM.JJJJ or jj/mm/aaaa, and then the time.
func (m Moment) Format(pattern string, months [][]string) string {
	pattern = strings.ToLower(pattern)
	date := patternPieces.ReplaceAllStringFunc(pattern, func(piece string) string {
		isYear := strings.ContainsAny(piece, "ya") || piece[0] == 'j' && (len(piece) == 4 || strings.Contains(pattern, "tt"))
		switch {
		case isYear:
			return fmt.Sprintf("%04d", m.Year)[4-min(len(piece), 4):]
		case piece[0] != 'm':
			return fmt.Sprintf("%0*d", len(piece), m.Day)
		case len(piece) > 2 && len(months) == 12:
			names := months[m.Month-1]
			return names[map[int]int{3: len(names) / 2}[len(piece)]]
		}
		return fmt.Sprintf("%0*d", min(len(piece), 2), m.Month)
	})
	return strings.TrimSpace(date + " " + m.Clock)
}

// within reports whether another moment says all that this one does.
func (m Moment) within(other Moment) bool {
	isSameDay := m.Year == 0 || m.Year == other.Year && m.Month == other.Month && (m.Day == 0 || m.Day == other.Day)
	return isSameDay && (m.Clock == "" || (m.Clock + ":00")[:8] == (other.Clock + ":00     ")[:8])
}
