package forms

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"architect-tool/action"
	"architect-tool/engine/control"
	"architect-tool/internal/home"
)

// An answer's kind follows from its value, so the file stays as plain as a person would write it.

const (
	kindText    = "text"
	kindDate    = "date"
	kindList    = "list"
	kindFile    = "file"
	kindAddress = "address"

	mostFileMB = 100
)

var (
	fileName  = pattern(`(?i)^[^\n@]+\.(pdf|docx?|odt|rtf|txt|pages|png|jpe?g|gif|webp|heic|tiff?|csv|xlsx?|ods|pptx?|zip|mp[34]|mov)$`)
	wholePath = pattern(`^(/|~[/\\]|[A-Za-z]:[/\\]|\\\\).+\.\w{1,8}$`)
	webPlace  = pattern(`^(\w+://|www\.|[\w-]+(\.[\w-]+)+/)`)
	// dateLike is also true of what is no day, or has a year of two digits.
	dateLike = pattern(`^\d{1,4} ?[-/.] ?\d{1,2} ?[-/.] ?\d{2,4}$`)
)

func (a *answer) kind() string {
	switch {
	case len(a.Values) == 0:
		return kindText
	case !slices.ContainsFunc(a.Values, func(value string) bool { return !a.namesFile(value) }):
		return kindFile
	case len(a.Values) > 1:
		return kindList
	case len(daysOf(a.Values[0], a.Label)) > 0:
		return kindDate
	case strings.HasSuffix(a.wording.meaning, "street-address"), strings.HasSuffix(a.wording.meaning, "address-line1"):
		return kindAddress
	}
	return kindText
}

// namesFile leaves out a sentence that only ends in a file's name.
func (a *answer) namesFile(value string) bool {
	isName := fileName().MatchString(value) && !webPlace().MatchString(value)
	return wholePath().MatchString(value) || isName && (strings.Count(value, " ") < 3 || a.wording.meaning == "resume")
}

// daysOf gives each day that a text may mean: 10/12/1990 has two, unless its label says how it is written.
func daysOf(text, label string) (days []time.Time) {
	layouts := dateLayouts
	if hint := dateHint().FindString(label); hint != "" {
		layouts = append([]string{layoutOf(hint)}, layouts...)
	}
	if day, isDay := parseTime(text, layouts); isDay {
		return []time.Time{day}
	}
	if strings.Trim(text, "0123456789 ") == "" { // A telephone number, perhaps.
		return nil
	}
	for _, moment := range control.ParseMoment(text, nil) {
		if moment.Day > 0 && moment.Clock == "" {
			days = append(days, time.Date(moment.Year, time.Month(moment.Month), moment.Day, 0, 0, 0, 0, time.UTC))
		}
	}
	return days
}

func layoutOf(hint string) string { return dateLetters.Replace(strings.ToLower(hint)) }

func spelled(days []time.Time) (texts []string) {
	for _, day := range days {
		texts = append(texts, day.Format("2 January 2006"))
	}
	return texts
}

func linesOf(text string) (lines []string) {
	for line := range strings.Lines(text) {
		if line = strings.Trim(line, ", \t\r\n"); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// describe adds what an editor of answers needs.
func (f *Forms) describe(a *answer) {
	a.Kind = a.kind()
	if a.Kind == kindDate {
		a.Days = spelled(daysOf(a.Values[0], a.Label))
	}
	if a.Kind == kindFile {
		a.IsLost = slices.ContainsFunc(a.Values, func(path string) bool {
			_, err := f.Policy.ExistingFile(action.Caller{Role: action.Owner}, path)
			return err != nil
		})
	}
}

// asKind checks the values of an answer whose kind was named, and writes them as that kind is kept.
func (f *Forms) asKind(kind string, given *answer) (values []string, err error) {
	for _, value := range given.Values {
		switch {
		case kind == kindFile:
			value, err = f.attachable(value)
		case kind == kindDate:
			value, err = oneDay(value, given.Label)
		case kind == kindText && given.namesFile(value):
			err = action.Errorf(action.BadRequest, "%.80q is the name of a file.", value).WithHint("Make the answer a file, and choose it.")
		}
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, nil
}

func oneDay(text, label string) (string, error) {
	const hint = "Write it like 31 March 1990."
	switch days := daysOf(strings.TrimSpace(text), label); len(days) {
	case 0:
		return "", action.Errorf(action.BadRequest, "%.40q is not a date.", text).WithHint(hint)
	case 1:
		return days[0].Format(time.DateOnly), nil
	default:
		return "", action.Errorf(action.BadRequest, "%q could be %s.", text, strings.Join(spelled(days), " or ")).WithHint(hint)
	}
}

// attachable is the path of a file at which an AI app may take it. One that is out of their reach is copied.
func (f *Forms) attachable(named string) (string, error) {
	path, err := f.Policy.ExistingFile(action.Caller{Role: action.Owner}, strings.Trim(named, `"`))
	if err != nil {
		return "", err
	}
	if _, err := f.Policy.ExistingFile(action.Caller{Role: action.Agent}, path); err == nil {
		return path, nil
	}
	if info, err := os.Stat(path); err == nil && info.Size() > mostFileMB<<20 {
		return "", action.Errorf(action.TooLarge, "A file for forms is at most %d MB.", mostFileMB).WithHint("Choose a smaller one.")
	}
	data, err := os.ReadFile(path)
	copied := f.Home.Path("media", "attachments", fmt.Sprintf("%.6x", sha256.Sum256(data)), filepath.Base(path))
	if err == nil {
		err = cmp.Or(os.MkdirAll(filepath.Dir(copied), 0o700), home.WriteFile(copied, data))
	}
	if err != nil {
		return "", action.Errorf(action.BadRequest, "The file could not be copied: %v.", err).WithHint("Check the file and the free space.")
	}
	return copied, nil
}

// splitAddresses gives the later lines of an address to the form's "Address line 2", where that has no answer of its own.
func splitAddresses(decisions []*decision) {
	for i, second := range decisions[min(1, len(decisions)):] {
		first := decisions[i]
		isSecondLine := strings.HasSuffix(second.wording.meaning, "address-line2") || slices.Contains(second.declared(), "address-line2")
		isFirstLine := first.answer != nil && first.answer.kind() == kindAddress && first.form == second.form
		if !isFirstLine || !isSecondLine || !second.unmatched {
			continue
		}
		if lines := linesOf(first.answer.Values[0]); len(lines) > 1 {
			first.use(first.answer, lines[:1])
			second.use(first.answer, []string{strings.Join(lines[1:], "\n")})
			second.unmatched = false
		}
	}
}
