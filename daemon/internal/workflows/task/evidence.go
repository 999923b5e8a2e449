package task

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/workflows/match"
	"architect-tool/engine"
	"architect-tool/internal/home"
)

const (
	mostEvidence = 200
	mostPictures = 10
)

// Evidence is one thing that happened in a task. It has no typed text, secret or query.
type Evidence struct {
	Number      int       `json:"number"`
	Time        time.Time `json:"time"`
	What        string    `json:"what"`
	Outcome     string    `json:"outcome" doc:"ok, unchanged, passed, or an error's code."`
	Message     string    `json:"message,omitempty"`
	URL         string    `json:"url,omitempty"`
	Title       string    `json:"title,omitempty"`
	Fingerprint string    `json:"fingerprint,omitempty"`
	Screenshot  string    `json:"screenshot,omitempty" doc:"The path of a picture of the page, after a failure."`
}

// redact puts variables where a text shows their values, and hides secrets.
func (w *work) redact(text string) string {
	var values []match.Value
	for name, value := range w.values {
		values = append(values, match.Value{Name: name, Text: value})
	}
	return w.ts.Policy.Hide(match.Generalise(text, values))
}

func withoutQuery(address string) string {
	return address[:strings.IndexAny(address+"?", "?#")]
}

// A page with no title has its address for one, without the scheme.
var queryPattern = regexp.MustCompile(`(/[^\s?#]*)[?#][^\s”"]*`)

// note adds to the log how something ended, and on which page. A failure gets a picture.
func (w *work) note(ctx context.Context, what, outcome string, page engine.Survey, err error) {
	tidy := func(text string) string {
		return fmt.Sprintf("%.400s", w.redact(queryPattern.ReplaceAllString(text, "$1")))
	}
	e := Evidence{Number: 1, Time: time.Now(), What: tidy(what), Outcome: outcome, URL: tidy(withoutQuery(page.URL)), Title: tidy(page.Title), Fingerprint: fingerprint(page)}
	if len(w.Log) > 0 {
		e.Number = w.Log[len(w.Log)-1].Number + 1
	}
	if failure := action.AsError(err); failure != nil {
		message := failure.Logged(func(text string) bool { return text == w.run.ID })
		e.Outcome, e.Message, e.Screenshot = string(failure.Code), tidy(message), w.photograph(ctx, e.Number)
		w.reply.Screenshot = e.Screenshot
	}
	w.Log = append(w.Log, e)
	pictures := 0
	for i := len(w.Log) - 1; i >= 0; i-- {
		if old := &w.Log[i]; old.Screenshot != "" {
			if pictures++; pictures > mostPictures || i < len(w.Log)-mostEvidence {
				_, old.Screenshot = os.Remove(old.Screenshot), ""
			}
		}
	}
	w.Log = w.Log[max(0, len(w.Log)-mostEvidence):]
}

func (ts *Tasks) pictures(id string) string { return ts.Home.Path("media", "tasks", id) }

// photograph gives the path of a new picture, or "" where the page shows a secret or cannot be seen.
func (w *work) photograph(ctx context.Context, number int) string {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	path := filepath.Join(w.ts.pictures(w.run.ID), fmt.Sprintf("%d.jpg", number))
	if w.stepper.With(ctx, w.call, w.Tab, func(ctx context.Context, page *engine.Page) error {
		if now, err := page.Survey(ctx, nil); err != nil || now.Exposed || w.ts.Policy.Hide(now.Text) != now.Text {
			return os.ErrPermission
		}
		_, picture, err := page.Screenshot(ctx, engine.Shot{JPEG: true})
		if err == nil {
			err = os.MkdirAll(filepath.Dir(path), 0o700)
		}
		if err != nil {
			return err
		}
		return home.WriteFile(path, picture.Data)
	}) != nil {
		return ""
	}
	return path
}
