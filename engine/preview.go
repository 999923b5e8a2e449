package engine

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"strings"

	stream "github.com/chromedp/cdproto/io"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"architect-tool/engine/cdp"
)

const mostIconBytes = 200_000

const aboutPage = `({
	description: (document.querySelector('meta[name="description" i], meta[property="og:description"]')?.content ?? '').slice(0, 300),
	icon: document.querySelector('link[rel~="icon" i]')?.href ?? (location.origin + '/favicon.ico'),
})`

// Preview is how a page presents itself. Its pictures are data: addresses, so showing them loads nothing.
type Preview struct {
	Description string `json:"description,omitempty"`
	Icon        string `json:"icon,omitempty"`
	Picture     string `json:"picture,omitempty"`
}

// Preview gathers what it can. It takes no turn and changes nothing. mayLoad decides on the icon's address.
func (t *Tab) Preview(ctx context.Context, mayLoad func(url string) error) (preview Preview) {
	picture, err := t.Glimpse(ctx)
	if err != nil {
		return preview
	}
	if w, err := t.isolate(ctx, t.main, t.browser.channel+"-preview"); err == nil {
		about, err := call(ctx, t, w.session, runtime.Evaluate, runtime.EvaluateParams{Expression: aboutPage, UniqueContextID: w.unique, ReturnByValue: new(true)})
		if err == nil && about.Result != nil {
			_ = json.Unmarshal(about.Result.Value, &preview) // A page that tells nothing has no description.
		}
	}
	switch address := preview.Icon; {
	case strings.HasPrefix(address, "data:image/") && len(address) < mostIconBytes:
	case strings.HasPrefix(address, "http") && mayLoad(address) == nil:
		preview.Icon = imageAddress(t.load(ctx, address))
	default:
		preview.Icon = ""
	}
	preview.Picture = imageAddress(picture)
	return preview
}

// BringToFront shows the person a tab that is not in use.
func (b *Browser) BringToFront(ctx context.Context, other TargetInfo) error {
	b.yieldFront()
	_, err := cdp.Call(ctx, b.root, target.ActivateTarget, target.ActivateTargetParams{TargetID: target.ID(other.Target)})
	return err
}

// load has the browser fetch a small file, unseen by the page and without its cookies.
func (t *Tab) load(ctx context.Context, url string) (content []byte) {
	loaded, err := call(ctx, t, t.session, network.LoadNetworkResource, network.LoadNetworkResourceParams{FrameID: t.main.id, URL: url, Options: &network.LoadNetworkResourceOptions{}})
	if err != nil || loaded.Resource == nil || loaded.Resource.Stream == "" {
		return nil
	}
	defer send(t.session, stream.Close, stream.CloseParams{Handle: loaded.Resource.Stream})
	for len(content) < mostIconBytes {
		var piece struct {
			Data    string `json:"data"`
			Encoded bool   `json:"base64Encoded"`
			EOF     bool   `json:"eof"`
		}
		if t.await(ctx, send(t.session, stream.Read, stream.ReadParams{Handle: loaded.Resource.Stream, Size: mostIconBytes}), &piece) != nil {
			return nil
		}
		data := []byte(piece.Data)
		if piece.Encoded {
			data, _ = base64.StdEncoding.DecodeString(piece.Data) // The browser wrote it.
		}
		if content = append(content, data...); piece.EOF {
			return content
		}
	}
	return nil
}

func imageAddress(content []byte) string {
	kind := http.DetectContentType(content)
	if strings.HasPrefix(kind, "text/") && kind != "text/html; charset=utf-8" && strings.Contains(string(content), "<svg") {
		kind = "image/svg+xml"
	}
	if !strings.HasPrefix(kind, "image/") {
		return ""
	}
	return "data:" + kind + ";base64," + base64.StdEncoding.EncodeToString(content)
}
