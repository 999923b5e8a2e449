//go:build desktop && unix

package app

// hasWebView is true wherever this build starts, because the web view is linked into it.
func hasWebView() bool { return true }
