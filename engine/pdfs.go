package engine

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"

	"architect-tool/engine/cdp"
	"architect-tool/engine/outline"
	"architect-tool/engine/pdf"
)

// The browser shows a PDF in a viewer of its own, whose page has none of its text.

const (
	viewerOrigin = "chrome-extension://mhjfbmdgcfjbbpaeojofohoefgiehjai"
	viewerWait   = 8 * time.Second

	// fromViewer gives the file as it came, whatever request that took. It gives null until the viewer has it.
	fromViewer = `async () => {
		const viewer = document.querySelector('pdf-viewer'), blocks = [];
		if (viewer?.loadProgress_ !== 100) return null;
		for (let got = 0, all = 1; got < all && all <= %[1]d; ) {
			const block = await viewer.pluginController_.getSaveDataBlock('ORIGINAL', got, got && Math.min(all - got, 16e6));
			all = block.totalFileSize;
			got += block.dataToSave.byteLength || all;
			blocks.push(all > %[1]d ? new Uint8Array(%[1]d + 1) : block.dataToSave);
		}
		return new Blob(blocks);
	}`
	fromCache = `async () => (await (await fetch(location.href, {cache: 'force-cache'})).blob()).slice(0, %d + 1)`
	asBase64  = `async () => {
		const blob = await (%s)(), reader = new FileReader();
		if (!blob) return '';
		await new Promise((resolve) => { reader.onloadend = resolve; reader.readAsDataURL(blob) });
		return reader.result.slice(reader.result.lastIndexOf(',') + 1);
	}`
)

func (f *frame) isPDF() bool { return f.mimeType == "application/pdf" && !f.failed }

// The browser takes a tab from an extension when the viewer opens there. So a PDF that an action opens is downloaded instead.

var documentAnswers = []*fetch.RequestPattern{
	{URLPattern: "*", ResourceType: network.ResourceTypeDocument, RequestStage: fetch.RequestStageResponse},
}

func (s source) wouldLoseTab(e pausedRequest) bool {
	return s.browser.options.Relayed && s.acting && e.Type == "Document" && e.Frame == s.main.id && e.Status == http.StatusOK &&
		e.answerHas("Content-Type", "application/pdf")
}

// download keeps the name that the site has given the file.
func (s source) download(e pausedRequest) {
	disposition := &fetch.HeaderEntry{Name: "Content-Disposition", Value: "attachment"}
	headers := []*fetch.HeaderEntry{disposition}
	for _, header := range e.Headers {
		if !strings.EqualFold(header.Name, disposition.Name) {
			headers = append(headers, header)
		} else if name := strings.Index(strings.ToLower(header.Value), "filename"); name >= 0 {
			disposition.Value += "; " + header.Value[name:]
		}
	}
	answer := fetch.ContinueResponseParams{RequestID: e.ID, ResponseCode: http.StatusOK, ResponseHeaders: headers}
	send(s.session, fetch.ContinueResponse, answer)
}

func (f *frame) viewer() *frame {
	for _, child := range f.children {
		if strings.HasPrefix(child.url, viewerOrigin) && child.context != "" {
			return child
		}
	}
	return nil
}

// pdfFile is the file that a frame shows.
func (p *Page) pdfFile(ctx context.Context, f *frame) ([]byte, error) {
	var data []byte
	var err error
	// An extension may not look into the viewer.
	for until := within(ctx, viewerWait); !p.browser.options.Relayed && data == nil && err == nil && time.Now().Before(until); {
		if viewer := locked(p.Tab, f.viewer); viewer != nil {
			bounded, cancel := context.WithDeadline(ctx, until)
			document := locked(p.Tab, func() world { return world{frame: viewer, session: viewer.session, unique: viewer.context} })
			data, err = document.file(bounded, fromViewer)
			cancel()
		}
		if data == nil && err == nil {
			err = pause(ctx, 25*time.Millisecond)
		}
	}
	if !pdf.Is(data) && len(data) <= pdf.MostBytes && !locked(p.Tab, func() bool { return p.request(string(f.loader)).Method == "POST" }) {
		var w *world
		if w, err = p.worldOf(ctx, f); err == nil {
			data, err = w.file(ctx, fromCache)
		}
	}
	switch {
	case len(data) > pdf.MostBytes:
		return nil, pdf.ErrTooLarge
	case pdf.Is(data):
		return data, nil
	case ctx.Err() != nil || errors.Is(err, errReplaced):
		return nil, errors.Join(ctx.Err(), err)
	}
	return nil, fail(NotFound, "screenshot shows it.", "The browser would not give up this PDF, and it cannot be fetched again.")
}

func (w *world) file(ctx context.Context, script string) ([]byte, error) {
	function := fmt.Sprintf(asBase64, fmt.Sprintf(script, pdf.MostBytes))
	answer, err := w.run(ctx, runtime.CallFunctionOnParams{FunctionDeclaration: function})
	if err != nil {
		return nil, err
	}
	encoded, err := cdp.Decode[string](answer.Value)
	if err != nil || encoded == "" {
		return nil, err
	}
	return base64.StdEncoding.DecodeString(encoded)
}

// textOf is the text of a frame's page, unless it shows a PDF.
func (p *Page) textOf(ctx context.Context, f *frame, page string) (string, error) {
	if !locked(p.Tab, f.isPDF) {
		return page, nil
	}
	return p.pdfText(ctx, f)
}

// pdfText is the text of the PDF that a frame shows. If that cannot be had, it says why.
func (p *Page) pdfText(ctx context.Context, f *frame) (string, error) {
	text, loader := locked(p.Tab, func() string { return f.pdfText }), locked(p.Tab, func() string { return string(f.loader) })
	if text != "" {
		return text, nil
	}
	data, err := p.pdfFile(ctx, f)
	if err == nil {
		text, err = p.browser.options.PDFs.Text(ctx, data)
	}
	if failure, ok := errors.AsType[*Error](err); ok && !errors.Is(err, errReplaced) {
		return "(" + failure.Message + " " + failure.Hint + ")", nil
	}
	p.browser.update(func() {
		if string(f.loader) == loader {
			f.pdfText = text
		}
	})
	return text, err
}

// pdfBody stands for the outline of a PDF.
func (p *Page) pdfBody(ctx context.Context, w *world) (*outline.Body, error) {
	text, err := p.pdfText(ctx, w.frame)
	if err != nil {
		return nil, err
	}
	body := &outline.Body{Entries: outline.Split(text), Fenced: true}
	if w.frame == p.main {
		p.head(body, "PDF")
		body.Heading += " (pdf saves the file)"
	}
	return body, nil
}
