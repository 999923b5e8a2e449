package sheet

import (
	"archive/zip"
	"bufio"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"
)

// A workbook is compressed and shares its texts, so a small file can stand for any amount of them.
const (
	mostUnpacked = 500 << 20
	// mostDescribing bounds each part that lists sheets or styles, which is decoded whole.
	mostDescribing = 20 << 20
	// mostText bounds the text of the cells, with a shared text counted each time that it is used.
	mostText   = 200 << 20
	mostShared = 5_000_000
	// longestFormat is Excel's own limit of 255 characters, in bytes.
	longestFormat = 4 * 255
)

var (
	errNoWorkbook  = errors.New("it is not an Excel workbook that can be read; save it as .xlsx or CSV")
	errUnpacked    = fmt.Errorf("%w: it unpacks to over %d MB", ErrTooLarge, mostUnpacked>>20)
	errTooMuchText = fmt.Errorf("%w: its cells hold over %d MB of text", ErrTooLarge, mostText>>20)
)

// workbook is what is needed to show a sheet's cells.
type workbook struct {
	// typed are the columns that [Options.Typed] names.
	typed map[int]bool
	// parts are by their names in lower case.
	parts  map[string]*zip.File
	sheets []worksheet
	texts  []string
	// formats are by the number of a cell's style.
	formats  []string
	from1904 bool
	// merged are the ranges, such as A2:A5, of the sheet that was last read to its end.
	merged []string
	// unpacked and text are the bytes that have been read so far.
	unpacked, text int
}

type worksheet struct {
	Name  string `xml:"name,attr"`
	State string `xml:"state,attr"`
	ID    string `xml:"id,attr"`
	part  string
}

// metered counts what is unpacked, since many sheets can name one part.
type metered struct {
	io.Reader
	total *int
}

func (m metered) Read(into []byte) (int, error) {
	if *m.total > mostUnpacked {
		return 0, errUnpacked
	}
	n, err := m.Reader.Read(into)
	*m.total += n
	return n, err
}

// with opens a part of at most so many bytes. One that is missing is empty.
func (w *workbook) with(part string, most uint64, use func(io.Reader) error) error {
	packed := w.parts[strings.ToLower(part)]
	if packed == nil {
		return nil
	}
	if packed.UncompressedSize64 > most {
		return fmt.Errorf("%w: a part of it unpacks to over %d MB", ErrTooLarge, most>>20)
	}
	file, err := packed.Open()
	if err != nil {
		return errNoWorkbook
	}
	defer file.Close()
	return use(metered{file, &w.unpacked})
}

// unreadable words a failure to read a part.
func unreadable(err error) error {
	if err == nil || errors.Is(err, ErrTooLarge) {
		return err
	}
	return errNoWorkbook
}

type numberFormat struct {
	ID   int    `xml:"numFmtId,attr"`
	Code string `xml:"formatCode,attr"`
}

// description is what the workbook, its relationships and its styles say.
type description struct {
	Sheets  []worksheet `xml:"sheets>sheet"`
	Options struct {
		From1904 bool `xml:"date1904,attr"`
	} `xml:"workbookPr"`
	Parts []struct {
		ID     string `xml:"Id,attr"`
		Target string `xml:"Target,attr"`
	} `xml:"Relationship"`
	Own    []numberFormat `xml:"numFmts>numFmt"`
	Styles []numberFormat `xml:"cellXfs>xf"`
}

func openWorkbook(data []byte) (*workbook, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, errNoWorkbook
	}
	w := &workbook{parts: map[string]*zip.File{}}
	for _, file := range archive.File {
		w.parts[strings.ToLower(file.Name)] = file
	}
	var about description
	for _, part := range []string{"xl/workbook.xml", "xl/_rels/workbook.xml.rels", "xl/styles.xml"} {
		if err := w.with(part, mostDescribing, func(in io.Reader) error { return xml.NewDecoder(in).Decode(&about) }); err != nil {
			return nil, unreadable(err)
		}
	}
	if len(about.Sheets) == 0 {
		return nil, errNoWorkbook
	}
	w.sheets, w.from1904 = about.sheets(), about.Options.From1904
	if w.formats, err = about.formats(); err != nil {
		return nil, err
	}
	return w, unreadable(w.with("xl/sharedStrings.xml", mostText, w.readTexts))
}

func (d description) sheets() []worksheet {
	parts := map[string]string{}
	for _, part := range d.Parts {
		parts[part.ID] = path.Join("xl", part.Target)
		if path.IsAbs(part.Target) {
			parts[part.ID] = part.Target[1:]
		}
	}
	for i, sheet := range d.Sheets {
		d.Sheets[i].part = parts[sheet.ID]
	}
	return d.Sheets
}

func (d description) formats() (formats []string, err error) {
	codes := map[int]string{}
	for _, own := range d.Own {
		if len(own.Code) > longestFormat {
			return nil, errNoWorkbook
		}
		codes[own.ID] = own.Code
	}
	for _, style := range d.Styles {
		if _, known := codes[style.ID]; !known {
			codes[style.ID] = builtInFormat(style.ID)
		}
		formats = append(formats, codes[style.ID])
	}
	return formats, nil
}

func (w *workbook) readTexts(in io.Reader) error {
	s, phonetic := &scanner{in: bufio.NewReader(in)}, false
	var text []byte
	for s.next() {
		switch {
		case s.name == "rPh" || s.name == "/rPh":
			phonetic = s.name == "rPh" && !s.isEmpty()
		case s.name == "/t" && !phonetic:
			text = append(text, s.value()...)
		case len(w.texts) > mostShared:
			return fmt.Errorf("%w: it has more than %d different texts", ErrTooLarge, mostShared)
		case s.name == "/si" || s.name == "si" && s.isEmpty():
			w.texts, text = append(w.texts, string(text)), text[:0]
		}
	}
	return s.failure()
}
