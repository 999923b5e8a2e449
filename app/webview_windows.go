//go:build desktop

package app

import "github.com/wailsapp/go-webview2/webviewloader"

// leastWebView2 is the oldest that Wails accepts.
const leastWebView2 = "94.0.992.31"

// hasWebView is asked first, since Wails would offer a download and then give up.
func hasWebView() bool {
	installed, err := webviewloader.GetAvailableCoreWebView2BrowserVersionString("")
	if err != nil || installed == "" {
		return false
	}
	order, err := webviewloader.CompareBrowserVersions(installed, leastWebView2)
	return err == nil && order >= 0
}
