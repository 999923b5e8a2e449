package engine

import (
	"context"
	"fmt"
	"time"

	"github.com/chromedp/cdproto/browser"

	"architect-tool/engine/outline"
)

// A browser on another machine shares no files and no desktop with this one, so no path or process
// id that it names is used here. Its connection can also die without closing.

const (
	// pulseEvery also keeps tunnels open, and an extension's worker awake.
	pulseEvery = 15 * time.Second
	pulseWait  = 30 * time.Second
)

// Answers reports whether the browser replies within a time. One that does not is disconnected.
func (b *Browser) Answers(limit time.Duration) bool {
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	if err := b.root.Call(ctx, browser.GetVersion.Method, nil, nil); err != nil && !isRefusal(err) {
		b.Disconnect()
		return false
	}
	return true
}

func (b *Browser) takePulse() {
	for {
		select {
		case <-b.Done():
			return
		case <-time.After(pulseEvery):
			b.Answers(pulseWait)
		}
	}
}

func downloadedElsewhere(file *download, bytes float64) Consequence {
	text := fmt.Sprintf("downloaded %s (%.0f bytes) on the browser's own machine, where it stays", quote(file.name), bytes)
	return Consequence{Type: outline.Downloaded, Name: file.name, URL: clip(file.url, mostURL), Text: text}
}

func errFilesElsewhere() error {
	return fail(Forbidden, "Attach files in a browser on this machine.", "The browser is on another machine, which does not have this one's files.")
}
