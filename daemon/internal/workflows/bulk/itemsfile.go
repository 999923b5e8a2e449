package bulk

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"architect-tool/action"
	"architect-tool/daemon/internal/workflows/sheet"
	"architect-tool/internal/charset"
	"architect-tool/internal/config"
)

const (
	previewRows = 5
	previewCell = 200
)

// encoding is the one for a file that is not Unicode: the call's, or else the setting.
func (k *loader) encoding() (string, error) {
	if k.in.Encoding == "" {
		settings, _ := config.Load(k.Home) // With a broken config, such a file is refused.
		return settings.Encoding, nil
	}
	if _, err := charset.Lookup(k.in.Encoding); err != nil {
		return "", action.Errorf(action.BadRequest, "The file cannot be read: %v. Nothing was run.", err).WithHint("Correct encoding.")
	}
	return k.in.Encoding, nil
}

func (k *loader) readFile(each func(sheet.Row) error) error {
	path, err := k.Policy.File(k.call.Caller, k.in.File)
	if err != nil {
		return err
	}
	headings, err := k.headings()
	if err != nil {
		return err
	}
	encoding, err := k.encoding()
	if err != nil {
		return err
	}
	options := sheet.Options{Headings: headings, Typed: k.typedHeadings(), Sheet: k.in.Sheet, Encoding: encoding}
	return fileFault(path, sheet.Read(path, options, k.asItems(each)))
}

// noteEncoding shows how a file was read by the setting, which may have been chosen for another file.
func (k *loader) noteEncoding() {
	encoding, _ := k.encoding()
	path, err := k.Policy.File(k.call.Caller, k.in.File)
	if err == nil && k.in.Encoding == "" && encoding != "" && sheet.Readings(path, encoding) != nil {
		k.call.Note("The file is not UTF-8, and was read as %s, which is the setting. If it was saved otherwise, give encoding.", encoding)
	}
}

// undecodable is the refusal of a file whose encoding has to be named.
type undecodable struct{ error }

func (u undecodable) Unwrap() error { return u.error }

func fileFault(path string, err error) error {
	if _, isOurs := errors.AsType[*action.Error](err); err == nil || isOurs {
		return err
	}
	refusal := func(code action.Code, cause string) *action.Error {
		return action.Errorf(code, "%s cannot be used: %s. Nothing was run.", filepath.Base(path), cause)
	}
	switch {
	case errors.Is(err, sheet.ErrTooLarge):
		return refusal(action.TooLarge, err.Error()).WithHint("Split it.")
	case errors.Is(err, fs.ErrNotExist):
		return action.Errorf(action.NotFound, "There is no file at %s.", path).WithHint("Check the path.")
	case errors.As(err, new(*charset.Error)):
		return undecodable{refusal(action.BadRequest, err.Error()+", and its bytes mean different letters in different encodings").WithHint(
			"Save it as CSV UTF-8, or name its encoding with the parameter or the setting encoding, " +
				"such as windows-1252 (Western European), windows-1250 (Central European) or macintosh.")}
	}
	return refusal(action.BadRequest, err.Error()).WithHint("Correct the file, then try again.")
}

type preview struct {
	Columns  []string          `json:"columns"`
	Rows     [][]string        `json:"rows" doc:"The first few."`
	Count    int               `json:"count"`
	Matches  map[string]string `json:"matches" doc:"For each variable that has one, its column."`
	Readings []charset.Reading `json:"readings,omitempty" doc:"For a file that is not Unicode, a row in each likely encoding."`
	Encoding string            `json:"encoding,omitempty" doc:"The one in which such a file was read. With none, it has no rows yet."`
}

func (s *Bulk) preview(_ context.Context, call *action.Call, in source) (*preview, error) {
	k, seen := s.newLoader(call, dispatchInput{source: in}), &preview{Matches: map[string]string{}}
	flow, err := k.script(in.Script)
	if err != nil {
		return nil, err
	}
	path, err := k.Policy.File(call.Caller, in.File)
	if err != nil {
		return nil, err
	}
	encoding, err := k.encoding()
	if err != nil {
		return nil, err
	}
	seen.Readings = sheet.Readings(path, encoding)
	err = k.readFile(seen.take)
	if errors.As(err, new(undecodable)) && seen.Readings != nil {
		return seen, nil
	} else if err != nil {
		return nil, err
	}
	if seen.Readings != nil {
		seen.Encoding = encoding
	}
	for _, variable := range flow.Variables {
		if at, err := columnOf(seen.Columns, variable, nil); err == nil && at >= 0 {
			seen.Matches[variable.Name] = seen.Columns[at]
			if variable.Secret {
				seen.hide(at)
			}
		}
	}
	return seen, nil
}

func (p *preview) take(row sheet.Row) error {
	p.Count++
	if p.Count == 1 {
		p.Columns = row.Header
	}
	if p.Count > previewRows || !slices.Equal(row.Header, p.Columns) {
		return nil
	}
	cells := make([]string, len(row.Cells))
	for i, cell := range row.Cells {
		cells[i] = fmt.Sprintf("%.*s", previewCell, cell)
	}
	p.Rows = append(p.Rows, cells)
	return nil
}

func (p *preview) hide(column int) {
	for _, row := range p.Rows {
		if column < len(row) {
			row[column] = "[hidden]"
		}
	}
}
