// Package pdf reads the text of a PDF with PDFium, the engine that Chrome has. It runs as WebAssembly, with no
// access to files or the network, and only for as long as a document is read.
package pdf

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"regexp"
	"runtime/debug"
	"strings"
	"unicode/utf8"

	"github.com/klippa-app/go-pdfium"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"architect-tool/engine/fault"
)

// The limits of a document.
const (
	MostBytes = 50 << 20
	mostPages = 2000
	// mostMemory is in WebAssembly's pages of 64 KB.
	mostMemory = 8192
)

// Is reports whether a file is a PDF. Readers allow some other bytes before its mark.
func Is(data []byte) bool { return bytes.Contains(data[:min(len(data), 1024)], []byte("%PDF-")) }

// ErrTooLarge is the error for a document that is past [MostBytes].
var ErrTooLarge = fault.New(fault.BadRequest, "Split it, or read it with another program.", "The PDF is over %d MB.", MostBytes>>20)

// Reader keeps the engine in CacheDir once it has been compiled, which takes some seconds.
type Reader struct{ CacheDir string }

// turn lets one document be read at a time, since each takes much memory.
var turn = make(chan struct{}, 1)

// last is the latest document, which is often asked for again to read on. Whoever has the turn may use it.
var last struct {
	digest [sha256.Size]byte
	text   string
}

// Text is that of all pages. Where there are several, each starts with its number.
func (r Reader) Text(ctx context.Context, data []byte) (string, error) {
	if len(data) > MostBytes {
		return "", ErrTooLarge
	}
	select {
	case turn <- struct{}{}:
	case <-ctx.Done():
		return "", ctx.Err()
	}
	defer func() { <-turn }()
	if digest := sha256.Sum256(data); digest != last.digest {
		text, err := r.read(ctx, data)
		if err != nil {
			return "", err
		}
		last.digest, last.text = digest, text
	}
	return last.text, nil
}

func (r Reader) read(ctx context.Context, data []byte) (string, error) {
	defer debug.FreeOSMemory()
	config := wazero.NewRuntimeConfig().WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
		WithMemoryLimitPages(mostMemory).WithCloseOnContextDone(true)
	if cache, err := wazero.NewCompilationCacheWithDir(r.CacheDir); err == nil {
		defer cache.Close(ctx)
		config = config.WithCompilationCache(cache)
	}
	pool, err := webassembly.Init(webassembly.Config{
		Context: experimental.WithCompilationWorkers(ctx, 2), MaxTotal: 1,
		RuntimeConfig: config, FSConfig: wazero.NewFSConfig(), Stdout: io.Discard, Stderr: io.Discard,
	})
	if err != nil {
		return "", errors.Join(ctx.Err(), err)
	}
	defer pool.Close()
	engine, err := pool.GetInstanceWithContext(ctx)
	if err != nil {
		return "", errors.Join(ctx.Err(), err)
	}
	defer engine.Close()
	text, err := textOf(engine, data)
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	return text, err
}

func textOf(engine pdfium.Pdfium, data []byte) (string, error) {
	opened, err := engine.OpenDocument(&requests.OpenDocument{File: &data})
	if errors.Is(err, pdferrors.ErrPassword) {
		return "", fault.New(fault.NeedsHuman, "Ask the person for a copy without one.", "The PDF is protected by a password.")
	}
	damaged := fault.New(fault.BadRequest, "Get the file again.", "The PDF is damaged, and cannot be read.")
	if err != nil {
		return "", damaged
	}
	count, err := engine.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: opened.Document})
	if err != nil {
		return "", damaged
	}
	var pages []string
	for index := range min(count.PageCount, mostPages) {
		page := requests.Page{ByIndex: &requests.PageByIndex{Document: opened.Document, Index: index}}
		text := "(this page is damaged)"
		if read, err := engine.GetPageText(&requests.GetPageText{Page: page}); err == nil {
			text = pageText(laidOut(engine, page, read.Text))
		}
		if count.PageCount > 1 {
			text = fmt.Sprintf("[page %d of %d]\n%s", index+1, count.PageCount, text)
		}
		pages = append(pages, text)
	}
	if count.PageCount > mostPages {
		pages = append(pages, fmt.Sprintf("(only the first %d pages are read)", mostPages))
	}
	return strings.Join(pages, "\n\n"), nil
}

// PDFium marks a hyphen at the end of a line with a character of its own.
var plain = strings.NewReplacer("\r\n", "\n", "\x02", "-\n", "\ufffe", "-\n", "\x00", "")

func pageText(text string) string {
	if text = strings.TrimSpace(plain.Replace(text)); text == "" {
		return "(this page has no text; it may be a picture of some)"
	}
	return text
}

var wordPattern = regexp.MustCompile(`[^\s\x02\x{fffe}]+[\x02\x{fffe}]?`)

// laidOut is a page's text with its tables in columns, if it has any.
func laidOut(engine pdfium.Pdfium, page requests.Page, text string) string {
	loaded, err := engine.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: page})
	if err != nil {
		return text
	}
	defer func() { _, _ = engine.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: loaded.TextPage}) }()
	// A place in the text is a character's number only if each was given once.
	count, err := engine.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: loaded.TextPage})
	if err != nil || count.Count != utf8.RuneCountInString(text) {
		return text
	}
	placeOf := func(index int) piece {
		box, err := engine.FPDFText_GetLooseCharBox(&requests.FPDFText_GetLooseCharBox{TextPage: loaded.TextPage, Index: index})
		if err != nil {
			return piece{}
		}
		return piece{"", float64(box.Rect.Left), float64(box.Rect.Right), float64(box.Rect.Top), float64(box.Rect.Bottom)}
	}
	var words []piece
	index, from := 0, 0
	for _, at := range wordPattern.FindAllStringIndex(text, -1) {
		index, from = index+utf8.RuneCountInString(text[from:at[0]]), at[0]
		word := text[at[0]:at[1]]
		placed := placeOf(index).with(placeOf(index+utf8.RuneCountInString(word)-1), word)
		if placed.right <= placed.left || placed.height() <= 0 {
			return text
		}
		words = append(words, placed)
	}
	if placed, hasTable := withTables(words); hasTable {
		return strings.NewReplacer("\x02", "-", "\ufffe", "-").Replace(placed)
	}
	return text
}
