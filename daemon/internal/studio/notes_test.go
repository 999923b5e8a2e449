package studio

import (
	"context"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"architect-tool/daemon/internal/studio/desktop"
)

func TestARequestShowsUntilItIsAnswered(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		events := make(chan string, 10)
		board := noteBoard{withdraw: map[desktop.Note]context.CancelFunc{}, show: func(ctx context.Context, note datedNote) {
			events <- "+" + note.Text
			if note.Waits {
				<-ctx.Done()
				events <- "-" + note.Text
			}
		}}
		note := func(text string, waits bool) datedNote {
			time.Sleep(time.Second)
			return datedNote{desktop.Note{Text: text, Waits: waits}, time.Now(), false}
		}
		expect := func(want string, notes ...datedNote) {
			t.Helper()
			board.update(t.Context(), notes)
			synctest.Wait()
			var got []string
			for len(events) > 0 {
				got = append(got, <-events)
			}
			if slices.Sort(got); strings.Join(got, " ") != want {
				t.Errorf("want %q, got %q", want, got)
			}
		}
		request, news := note("request", true), note("news", false)
		other := note("other", true)
		expect("+news +other +request", request, other, news)
		expect("-other", request, news)
		later := note("later", false)
		expect("+later", request, later)
		expect("-request", later)
	})
}
