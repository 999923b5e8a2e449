package control

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

func TestNumbersAsPeopleWriteThem(t *testing.T) {
	for text, want := range map[string]string{
		"12,5": "12.5", "1.234,5": "1234.5", "1,234.5": "1234.5", "1 234,5": "1234.5", "1'234.5": "1234.5", "1,23,456.7": "123456.7",
		"1.234": "1.234", "0,125": "0.125", "1,234,567": "1234567", "1.234.567": "1234567", "€ 12,50": "12.50", "−3": "-3", "+4": "4",
		",5": ".5", "1e3": "1e3", "1\u00a0000": "1000", "007": "007",
	} {
		if got, err := ParseNumber(text); got != want || err != nil {
			t.Errorf("%q is %q (%v), want %q", text, got, err, want)
		}
	}
	for text, want := range map[string]error{
		"1,234": ErrAmbiguous, "12,345": ErrAmbiguous, "": ErrUnreadable, "-": ErrUnreadable, "many": ErrUnreadable, "1,2,3": ErrUnreadable,
		"12 5": ErrUnreadable, "1e999": ErrUnreadable, "NaN": ErrUnreadable, "5 kg": ErrUnreadable,
	} {
		if got, err := ParseNumber(text); !errors.Is(err, want) {
			t.Errorf("%q is %q (%v), want %v", text, got, err, want)
		}
	}
}

var german = [][]string{2: {"März", "Mär"}, 11: {"Dezember", "Dez"}}

func TestMomentsAsPeopleWriteThem(t *testing.T) {
	for text, want := range map[string]string{
		"31/01/2024": "2024-01-31", "31.01.2024": "2024-01-31", "1/31/2024": "2024-01-31", "31 Jan 2024": "2024-01-31",
		"January 31st, 2024": "2024-01-31", "2024/1/5": "2024-01-05", "3. März 2024": "2024-03-03", "2024年1月5日": "2024-01-05",
		"05/05/2024": "2024-05-05", "04/03/2026": "2026-03-04 2026-04-03", "March 2024": "2024-03", "2024-03": "2024-03",
		"2:30 pm": "14:30", "12 AM": "00:00", "9:05:07": "09:05:07", "2024-01-31T14:30": "2024-01-31T14:30",
		"31 Jan 2024 at 2:30 p.m.": "2024-01-31T14:30", "30/02/2024": "", "31/01/24": "", "2024": "",
		"25:00": "", "13 pm": "", "soon": "", "2026-W14": "", "Order 5 2024": "", "": "",
	} {
		var got []string
		for _, reading := range ParseMoment(text, german) {
			got = append(got, reading.ISO())
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q reads as %q, want %q", text, got, want)
		}
	}
}

func TestAWrittenDateReadsBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		day := time.Unix(random.Int64N(4e9), 0).UTC()
		want := Moment{Year: day.Year(), Month: int(day.Month()), Day: day.Day()}
		for pattern, layout := range map[string]string{
			"DD/MM/YYYY": "02/01/2006", "m/d/yyyy": "1/2/2006", "TT.MM.JJJJ": "02.01.2006", "jj/mm/aaaa": "02/01/2006", "YYYY-MM-DD": "2006-01-02",
		} {
			if written := want.Format(pattern, nil); written != day.Format(layout) || !slices.Contains(ParseMoment(written, nil), want) {
				t.Fatalf("%v as %s is %q, which reads as %v", want, pattern, written, ParseMoment(written, nil))
			}
		}
	}
}

func FuzzWhatPeopleWrite(f *testing.F) {
	for _, seed := range []string{"1.234,5", "31 Jan 2024 2:30 pm", "04/03/2026", "-,", "9999-12-31T23:59:59"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if plain, err := ParseNumber(text); err == nil {
			if _, err := strconv.ParseFloat(plain, 64); err != nil {
				t.Errorf("%q gave %q", text, plain)
			}
		}
		for _, reading := range ParseMoment(text, german) {
			if again := ParseMoment(reading.ISO(), nil); len(again) != 1 || again[0] != reading {
				t.Errorf("%q gave %v, which reads as %v", text, reading, again)
			}
		}
		if !Holds(text, text) {
			t.Errorf("%q is not itself", text)
		}
	})
}

func TestAValueIsDividedAmongItsBoxes(t *testing.T) {
	boxes := func(lengths ...int) (fields []Field) {
		for _, length := range lengths {
			fields = append(fields, Field{MaxLength: length})
		}
		return fields
	}
	for want, got := range map[string][]string{
		"[555 123 4567]": divide("(555) 123-4567", boxes(3, 3, 4)), "[12 34 56]": divide("123456", boxes(2, 2, 2)),
		"[4 8 1 5]": divide("48 15", boxes(0, 0, 0, 0)), "[10 0 0 1]": divide("10.0.0.1", boxes(3, 3, 3, 3)),
		"[1 2 ]": divide("12", boxes(1, 1, 1)), "[]": divide("1234", boxes(1, 1, 1)),
	} {
		if fmt.Sprint(got) != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}
