//go:build desktop

package app

import (
	"context"
	"encoding/json"
	"net/http"
	goruntime "runtime"
	"sync/atomic"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/menu"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
	"github.com/wailsapp/wails/v2/pkg/options/linux"
	"github.com/wailsapp/wails/v2/pkg/options/mac"
	"github.com/wailsapp/wails/v2/pkg/runtime"

	"architect-tool/controlapi/client"
	"architect-tool/frontend"
	"architect-tool/internal/home"
	"architect-tool/internal/versioned"
)

const leastWidth, leastHeight = 720, 520

func init() { runWindow = window }

// size is what the window remembers.
type size struct {
	Version int `json:"version"`
	Width   int `json:"width"`
	Height  int `json:"height"`
}

func window(ctx context.Context, daemon *client.Client, o client.Options) error {
	if !hasWebView() {
		return errNoWebView
	}
	last, file := size{Version: 1, Width: 1180, Height: 780}, o.Home.Path("window.json")
	_ = versioned.Read(file, last.Version, &last) // A broken file gives the usual size.
	var live atomic.Pointer[context.Context]
	var quitting atomic.Bool
	quit := func() {
		if window := live.Load(); window != nil {
			runtime.Quit(*window)
		}
	}
	settings := &options.App{
		Title: "Architect Tool", Width: max(last.Width, leastWidth), Height: max(last.Height, leastHeight), MinWidth: leastWidth, MinHeight: leastHeight, StartHidden: true,
		AssetServer: &assetserver.Options{Assets: frontend.Studio(), Handler: withQuit(daemon.Proxy(), o.Home, &quitting, quit)},
		Linux:       &linux.Options{Icon: frontend.Icon(), ProgramName: "architect-tool", WebviewGpuPolicy: linux.WebviewGpuPolicyNever},
		Mac:         &mac.Options{About: &mac.AboutInfo{Title: "Architect Tool", Icon: frontend.Icon()}},
		OnStartup: func(window context.Context) {
			live.Store(&window)
			context.AfterFunc(ctx, quit)
		},
		OnDomReady: runtime.WindowShow,
		OnBeforeClose: func(window context.Context) bool {
			last.Width, last.Height = runtime.WindowGetSize(window)
			if saved, err := json.Marshal(last); err == nil && !runtime.WindowIsMaximised(window) {
				_ = home.WriteFile(file, saved) // Then it opens at its earlier size.
			}
			return false
		},
	}
	if goruntime.GOOS == "darwin" {
		// Without the Edit menu, macOS has no copy and paste.
		settings.Menu = menu.NewMenuFromItems(menu.AppMenu(), menu.EditMenu(), menu.WindowMenu())
		settings.Menu.AddSubmenu("Setup").AddText("Uninstall…", nil, func(*menu.CallbackData) {
			if uninstall(*live.Load(), o, func() { quitting.Store(true) }) {
				quit()
			} else {
				quitting.Store(false)
			}
		})
	}
	return wails.Run(settings)
}

// withQuit closes the window with the daemon. Until then the page must not start it again.
func withQuit(proxy http.Handler, dir home.Dir, quitting *atomic.Bool, quit func()) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case quitting.Load():
			w.WriteHeader(http.StatusServiceUnavailable)
		case r.Method == http.MethodPost && r.URL.Path == "/shutdown":
			quitting.Store(true)
			_ = client.Stop(context.Background(), dir) // One that is not running is as good.
			go quit()
		default:
			proxy.ServeHTTP(w, r)
		}
	})
}
