package browse

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"

	"architect-tool/action"
	"architect-tool/engine"
	"architect-tool/internal/home"
)

type screenshotInput struct {
	Selector string `json:"selector,omitempty" alias:"ref"`
	FullPage bool   `json:"full_page,omitempty"`
	Refs     bool   `json:"refs,omitempty" doc:"Draw refs on it." alias:"annotate"`
	Output   string `json:"output,omitempty" doc:"Save it to this file, at full size, instead of returning it." alias:"path" is:"path,positional,rare"`
	onPage
}

type screenshotResult struct {
	*engine.Report
	Width  int     `json:"width"`
	Height int     `json:"height"`
	Scale  float64 `json:"scale" doc:"Image pixels for each CSS pixel."`
	Path   string  `json:"path,omitempty"`

	images []action.Image
}

func (r *screenshotResult) Images() []action.Image { return r.images }

type pdfInput struct {
	Output    string `json:"output,omitempty" doc:"By default a new file in media." alias:"path" is:"path,positional"`
	Landscape bool   `json:"landscape,omitempty"`
	Selector  string `json:"selector,omitempty" doc:"A frame that shows a PDF." alias:"ref"`
	onPage
}

type pdfResult struct {
	Path  string `json:"path"`
	Bytes int    `json:"bytes"`
}

func (r *pdfResult) Text() string { return "Saved to " + r.Path }

func (b *Browse) capturing() []action.Action {
	return []action.Action{
		page(b, action.Spec{
			Name: "screenshot", Effect: action.Reads, Listed: true, Aliases: []string{"take_screenshot"},
			Summary: "A picture of the viewport, the page or an element.",
			Detail:  "One that is returned is scaled to under 2,000 pixels a side, and says by how much.",
		}, screenshot),
		page(b, action.Spec{Name: "pdf", Group: "inspect", Effect: action.Reads, Summary: "Save the page as a PDF, or the PDF that it is."},
			func(ctx context.Context, v *visit, in pdfInput) (*pdfResult, error) {
				if in.Output == "" {
					in.Output = "page-" + time.Now().Format("20060102-150405.000") + ".pdf"
				}
				selector, err := scoped{in.Selector}.parse()
				if err != nil {
					return nil, err
				}
				data, err := v.PDF(ctx, selector, in.Landscape)
				if err != nil {
					return nil, err
				}
				path, err := v.save(in.Output, data)
				if err != nil {
					return nil, err
				}
				return &pdfResult{path, len(data)}, nil
			}),
	}
}

func screenshot(ctx context.Context, v *visit, in screenshotInput) (*screenshotResult, error) {
	selector, err := scoped{in.Selector}.parse()
	if err != nil {
		return nil, err
	}
	extension := strings.ToLower(filepath.Ext(in.Output))
	shot := engine.Shot{Selector: selector, FullPage: in.FullPage, Refs: in.Refs, Large: in.Output != "", JPEG: extension == ".jpg" || extension == ".jpeg"}
	report, picture, err := v.Screenshot(ctx, shot)
	if err != nil {
		return nil, err
	}
	result := &screenshotResult{Report: report, Width: picture.Width, Height: picture.Height, Scale: picture.Scale}
	report.Say("Screenshot: %dx%d, at scale %.3g.", picture.Width, picture.Height, picture.Scale)
	if in.Output == "" {
		result.images = []action.Image{{MIMEType: picture.MIMEType, Data: picture.Data}}
		return result, nil
	}
	if result.Path, err = v.save(in.Output, picture.Data); err != nil {
		return nil, err
	}
	report.Say("Saved to %s", result.Path)
	return result, nil
}

func (v *visit) save(given string, data []byte) (string, error) {
	return v.browse.save(v.call, given, data)
}

func (b *Browse) save(call *action.Call, given string, data []byte) (string, error) {
	path, err := b.Policy.FileToWrite(call.Caller, given)
	if err != nil {
		return "", err
	}
	if err = os.MkdirAll(filepath.Dir(path), 0o700); err == nil {
		err = home.WriteFile(path, data)
	}
	if err != nil {
		return "", action.Errorf(action.BadRequest, "%s could not be written: %v.", path, err).WithHint("Check the folder and the free space, or give another path.")
	}
	return path, nil
}
