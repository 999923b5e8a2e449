package studio

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"architect-tool/daemon/internal/studio/desktop"
)

func TestARequestShowsUntilItIsAnswered(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		events := make(chan string, 10)
		board := noteBoard{show: func(ctx context.Context, note desktop.Note) {
			events <- "+" + note.Text
			if note.Waits {
				<-ctx.Done()
				events <- "-" + note.Text
			}
		}}
		note := func(text string, waits bool) datedNote {
			time.Sleep(time.Second)
			return datedNote{desktop.Note{Text: text, Waits: waits}, time.Now()}
		}
		expect := func(want string, notes ...datedNote) {
			t.Helper()
			board.update(t.Context(), notes)
			synctest.Wait()
			var got []string
			for len(events) > 0 {
				got = append(got, <-events)
			}
			if strings.Join(got, " ") != want {
				t.Errorf("want %q, got %q", want, got)
			}
		}
		request, news := note("request", true), note("news", false)
		expect("+request", request, news)
		expect("", request, news)
		later := note("later", false)
		expect("+later", request, later)
		expect("-request", later)
	})
}
