package engine

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"
	"github.com/rogpeppe/go-internal/robustio"

	"architect-tool/engine/control"
	"architect-tool/engine/fault"
	"architect-tool/engine/outline"
)

// SetFiles gives files to a file input, or to the picker that clicking the element opens.
func (p *Page) SetFiles(ctx context.Context, selector Selector, named []string) (*Report, error) {
	paths, err := p.reachable(named)
	if err != nil {
		return nil, err
	}
	return p.act(ctx, func() error {
		return p.withField(ctx, &selector, func(target element, f control.Field) error {
			if f.Kind == control.File {
				return p.fillFiles(ctx, target, f, paths)
			}
			err := p.pickFiles(ctx, target, paths)
			if p.sent {
				return fault.AsFinal(err)
			}
			return err
		})
	})
}

// reachable gives the paths at which the browser can read the files that the caller has named.
func (p *Page) reachable(named []string) ([]string, error) {
	paths, err := p.rules.Files(named)
	if err != nil {
		return nil, err
	}
	return p.browser.withinReach(paths)
}

// withinReach copies files to where a Snap or Flatpak browser can read them. The page may read
// them much later, so a copy stays for a day.
func (b *Browser) withinReach(paths []string) ([]string, error) {
	if b.options.Elsewhere && len(paths) > 0 {
		return nil, errFilesElsewhere()
	}
	if b.options.SharedDir == "" {
		return paths, nil
	}
	uploads := filepath.Join(b.options.SharedDir, "uploads")
	earlier, _ := os.ReadDir(uploads)
	for _, folder := range earlier {
		if info, err := folder.Info(); err == nil && time.Since(info.ModTime()) > 24*time.Hour {
			_ = os.RemoveAll(filepath.Join(uploads, folder.Name()))
		}
	}
	copies := make([]string, len(paths))
	for i, path := range paths {
		copies[i] = filepath.Join(uploads, rand.Text(), filepath.Base(path))
		if err := errors.Join(os.MkdirAll(filepath.Dir(copies[i]), 0o700), copyFile(path, copies[i])); err != nil {
			return nil, err
		}
	}
	return copies, nil
}

func errOneFile() error {
	return fail(ValueRejected, "Give one file.", "That field takes one file at a time.")
}

func (p *Page) fillFiles(ctx context.Context, target element, f control.Field, paths []string) error {
	if len(paths) > 1 && !f.Multiple {
		return errOneFile()
	}
	if f.Disabled {
		return fail(NotInteractable, "Something else on the page may have to be done first.", "%s is disabled.", p.subject)
	}
	w := target.world
	defer w.release()
	node, err := w.run(ctx, runtime.CallFunctionOnParams{FunctionDeclaration: fmt.Sprintf("() => architect.node(%d)", target.id)})
	if err != nil {
		return err
	}
	p.sent = true
	_, err = call(ctx, p.Tab, w.session, dom.SetFileInputFiles, dom.SetFileInputFilesParams{Files: paths, ObjectID: node.ObjectID})
	return refusedFiles(err)
}

func (p *Page) pickFiles(ctx context.Context, target element, paths []string) error {
	p.browser.update(func() { p.chooser = nil })
	if err := p.click(ctx, target, Click{}); err != nil {
		return err
	}
	if err := p.waitUntil(ctx, within(ctx, 2*time.Second), func() bool { return p.chooser != nil }); err != nil {
		return err
	}
	var picker *chooser
	p.browser.update(func() {
		picker, p.chooser = p.chooser, nil
		p.news = slices.DeleteFunc(p.news, func(news happening) bool { return news.Role == "file" })
	})
	switch {
	case picker == nil || picker.node == 0 || picker.frame == nil:
		return fail(NotInteractable, "Use the file input, or the button that opens the picker.", "%s was clicked, but asked for no file.", p.subject)
	case len(paths) > 1 && !picker.multiple:
		return errOneFile()
	}
	if err := p.permit(picker.frame); err != nil {
		return err
	}
	_, err := call(ctx, p.Tab, picker.session, dom.SetFileInputFiles, dom.SetFileInputFilesParams{Files: paths, BackendNodeID: picker.node})
	return refusedFiles(err)
}

func refusedFiles(err error) error {
	if isRefusal(err) {
		return fail(Forbidden, "Check that the browser is allowed to read local files.", "The browser refused the files: %v.", err)
	}
	return err
}

// download is a file on its way to a driven tab. The browser saves it where it saves the person's
// own, whose downloads must not change, and it is moved when it is complete.
type download struct {
	tab       *Tab
	epoch     int
	name, url string
	// ending is how it ended, once it has.
	ending *Consequence
}

// Downloads is how many the tab has begun.
func (t *Tab) Downloads() int { return locked(t, func() int { return t.downloads }) }

// AwaitDownload waits until the tab's latest download has ended, and says how. It is nil if that takes too long.
func (t *Tab) AwaitDownload(ctx context.Context, until time.Time) (*Consequence, error) {
	file := locked(t, func() *download { return t.lastDownload })
	err := t.waitUntil(ctx, until, func() bool { return file.ending != nil })
	return locked(t, func() *Consequence { return file.ending }), err
}

func (t *Tab) hasDownloaded() bool { return t.downloadEpoch == t.epoch }

func (b *Browser) onDownloadBegun(e browser.EventDownloadWillBegin) {
	f := b.frames[e.FrameID]
	if f == nil || f.tab.isPersonsNow() {
		return
	}
	t := f.tab
	if f.reach(loaded); t.opener != nil && isBlank(t.main.url) {
		popup := t
		t = t.opener
		t.news = slices.DeleteFunc(t.news, func(news happening) bool { return news.popup == popup })
		popup.opener = nil // The browser closes it, and that is no news.
	}
	t.popupDue = time.Time{}
	t.lastDownload = &download{tab: t, epoch: t.epoch, name: e.SuggestedFilename, url: withoutQuery(e.URL)}
	b.downloads[e.GUID], t.downloadEpoch, t.downloads = t.lastDownload, t.epoch, t.downloads+1
	t.witness(Observed{Type: "download"})
	t.notify()
}

func (b *Browser) onDownloadProgress(e browser.EventDownloadProgress) {
	file := b.downloads[e.GUID]
	if file == nil || e.State == browser.DownloadProgressStateInProgress {
		return
	}
	if e.State == browser.DownloadProgressStateCompleted {
		file.name = cmp.Or(file.name, filepath.Base(e.FilePath))
	}
	go func() {
		told := Consequence{Type: outline.Failed, Name: file.name, Text: "the download of " + quote(file.name) + " failed or was cancelled"}
		if completed := e.State == browser.DownloadProgressStateCompleted; completed && b.options.Elsewhere {
			told = downloadedElsewhere(file, e.ReceivedBytes)
		} else if completed {
			path, err := MoveInto(b.options.DownloadDir, e.FilePath, file.name)
			if err != nil {
				b.options.Log.Warn("a download stays where the browser put it", "error", err)
				path = e.FilePath
			} else {
				b.forgetDownload(e.GUID)
			}
			told = Consequence{Type: outline.Downloaded, Name: file.name, Path: path, URL: clip(file.url, mostURL), Text: fmt.Sprintf("downloaded %s (%.0f bytes) to %s", quote(file.name), e.ReceivedBytes, path)}
		}
		b.update(func() {
			delete(b.downloads, e.GUID)
			file.ending = &told
			file.tab.tell(happening{Consequence: told})
		})
	}()
}

// cleanName keeps a site's name for a file from leaving its folder or hiding in it.
func cleanName(name string) string {
	name = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Cf, r) || strings.ContainsRune(`/\:*?"<>|`, r) {
			return '_'
		}
		return r
	}, name)
	if name = strings.Trim(name, ". "); !filepath.IsLocal(name) {
		return "download"
	}
	return name
}

// MoveInto moves a file to a folder, under a name that is not taken.
func MoveInto(dir, from, name string) (string, error) {
	name = cleanName(name)
	extension := filepath.Ext(name)
	for n, path := 2, filepath.Join(dir, name); ; n++ {
		to, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if errors.Is(err, fs.ErrExist) {
			path = filepath.Join(dir, fmt.Sprintf("%s (%d)%s", strings.TrimSuffix(name, extension), n, extension))
			continue
		}
		if err != nil {
			return "", err
		}
		if err = to.Close(); err == nil && robustio.Rename(from, path) != nil {
			if err = copyFile(from, path); err == nil {
				_ = os.Remove(from) // The copy is whole, whatever becomes of the first.
			}
		}
		if err != nil {
			_ = os.Remove(path)
		}
		return path, err
	}
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	copied, err := os.Create(to)
	if err == nil {
		_, err = io.Copy(copied, source)
		err = errors.Join(err, copied.Close())
	}
	return errors.Join(err, source.Close())
}
