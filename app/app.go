// Package app opens Studio: in a window of its own in the build with the desktop tag, and otherwise
// in the browser's app window.
package app

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/pkg/browser"

	"architect-tool/controlapi/client"
	"architect-tool/engine/launch"
	"architect-tool/installer"
	"architect-tool/internal/config"
)

// runWindow is set in the build that has a window of its own.
var runWindow func(context.Context, *client.Client, client.Options) error

// errNoWebView is how runWindow says that this system cannot show that window.
var errNoWebView = errors.New("there is no web view")

// Open shows Studio. With no display it prints a link instead.
func Open(ctx context.Context, o client.Options, out io.Writer) error {
	var err error
	if o.Program, err = installer.Settle(ctx, o); err != nil {
		fmt.Fprintln(out, err) // Studio works all the same, and says what to do when an AI app is switched on.
	}
	daemon, err := client.New(o)
	if err != nil {
		return err
	}
	defer daemon.Close()
	if launch.HasDisplay(nil) && runWindow != nil {
		if err := runWindow(ctx, daemon, o); !errors.Is(err, errNoWebView) {
			return err
		}
	}
	link, err := daemon.StudioLink(ctx)
	if err != nil {
		return err
	}
	reason := "There is no display."
	if launch.HasDisplay(nil) {
		if err = appWindow(ctx, o, link); err == nil {
			return nil
		}
		reason = err.Error()
	}
	_, err = fmt.Fprintf(out, "%s Open Studio in a browser on this machine, with this link. It works once, for five minutes:\n%s\n", reason, link)
	return err
}

// appWindow runs until the window is closed. Its profile is one that no agent can name.
func appWindow(ctx context.Context, o client.Options, link string) error {
	path := o.Browser.ChromePath
	if settings, _ := config.Load(o.Home); path == "" {
		path = settings.ChromePath
	}
	window, err := launch.AppWindow(ctx, launch.Options{Path: path, UserDataDir: o.Home.Path("studio")}, link)
	if err != nil {
		// Any browser can show Studio, and tell the person which to install for their agents.
		if browser.OpenURL(link) == nil {
			return nil
		}
		return err
	}
	select {
	case <-window.Exited():
	case <-ctx.Done():
		window.Stop(3 * time.Second)
	}
	return nil
}
