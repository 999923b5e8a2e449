// Package launch finds a Chromium-based browser, starts it on a persistent
// profile, or reaches one that is already running. It drives none.
package launch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/robustio"

	"architect-tool/engine/cdp"
)

// Error is a failure that a person can mend.
type Error struct{ Message, Hint string }

func (e *Error) Error() string { return e.Message }

// Options say which browser to start, and on which profile.
type Options struct {
	// Path is the browser. Empty means the build that the profile is pinned to,
	// or else the best one installed.
	Path string
	// UserDataDir is the profile's folder. It is created if need be.
	UserDataDir string
	Headless    bool
	// Log receives what the browser prints.
	Log io.Writer
	// Args are more switches. Env holds NAME=value pairs that override this
	// process's environment.
	Args, Env []string
	// System is by default this one.
	System *System
}

// Start launches a browser that is driven over a pipe and shows one blank tab.
// It returns as soon as the process exists. ctx bounds only the start: the
// browser lives until it is stopped or this process ends.
func Start(ctx context.Context, o Options) (*Process, error) {
	if err := refuseEverydayChrome(o.UserDataDir); err != nil {
		return nil, err
	}
	p, err := claimProfile(ctx, o)
	if err != nil {
		return nil, err
	}
	browserIn, ourOut, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer func() { _ = browserIn.Close() }()
	ourIn, browserOut, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, ourOut.Close())
	}
	defer func() { _ = browserOut.Close() }()

	transport := cdp.NewPipe(ourIn, ourOut)
	cmd := p.command(o, drivenSwitches(p.system, o.Headless), "about:blank")
	if err := passPipes(cmd, browserIn, browserOut); err != nil {
		return nil, errors.Join(err, transport.Close())
	}
	process, err := spawn(cmd, p, o.Log)
	if err != nil {
		_ = transport.Close()
		return nil, err
	}
	process.Transport = transport
	return process, nil
}

// StartSpare launches an unseen browser with an empty profile, which needs no keyring. end removes both.
func StartSpare(ctx context.Context, o Options) (process *Process, end func(), err error) {
	dir, err := os.MkdirTemp("", "architect-spare-")
	if err != nil {
		return nil, nil, err
	}
	remove := func() {
		for _, folder := range append(ConfinedCopies(dir), dir) {
			removeWhenReleased(folder)
		}
	}
	o.UserDataDir, o.Headless = dir, true
	o.Args, o.Env = append(o.Args, "--use-mock-keychain"), append(o.Env, "XDG_CURRENT_DESKTOP=")
	if process, err = Start(ctx, o); err != nil {
		remove()
		return nil, nil, err
	}
	return process, func() { process.Stop(0); remove() }, nil
}

// removeWhenReleased waits a little for helpers that are still on their way out. The folder holds nothing of the person's.
func removeWhenReleased(folder string) {
	for tries := 5; robustio.RemoveAll(folder) != nil && tries > 0; tries-- {
		time.Sleep(20 * time.Millisecond)
	}
}

// StartPlain opens url on the same profile with no debugging switch, for
// sign-in pages that refuse a driven browser.
func StartPlain(ctx context.Context, o Options, url string) (*Process, error) {
	if url == "" {
		url = "about:blank"
	}
	if strings.HasPrefix(strings.TrimSpace(url), "-") {
		return nil, &Error{fmt.Sprintf("%q is not a web address.", url), "Give an address such as https://example.com."}
	}
	p, err := claimProfile(ctx, o)
	if err != nil {
		return nil, err
	}
	return p.startUndriven(o, nil, url)
}

// AppWindow shows url in a window without tabs or an address bar. If the
// profile is open already, that browser shows the window and the returned
// process ends at once.
func AppWindow(_ context.Context, o Options, url string) (*Process, error) {
	p, err := openProfile(o)
	if err != nil {
		return nil, err
	}
	if !profileIsOpen(p.dataDir) {
		p.blockSessionFiles()
	}
	return p.startUndriven(o, appSwitches, "--app="+url)
}

func (p *profile) startUndriven(o Options, mode []string, page string) (*Process, error) {
	if p.system.RunsAppsOnce() {
		// A process that is kept ready for the next page would pass for an open one.
		mode = slices.Concat(mode, []string{"--disable-features=SpareRendererForSitePerProcess"})
	}
	process, err := spawn(p.command(o, mode, page), p, o.Log)
	if err != nil {
		return nil, err
	}
	go process.pinOnceOpen()
	if p.system.RunsAppsOnce() {
		go process.quitWithLastWindow()
	}
	return process, nil
}

// claimProfile readies a profile that no other browser has open.
func claimProfile(ctx context.Context, o Options) (*profile, error) {
	p, err := openProfile(o)
	if err != nil {
		return nil, err
	}
	if err := p.awaitRelease(ctx); err != nil {
		return nil, err
	}
	p.blockSessionFiles()
	return p, nil
}

// refuseEverydayChrome fails before Chrome would: since version 136 it opens
// its default folder with the debugging switches ignored.
func refuseEverydayChrome(dir string) error {
	folder, err := os.Stat(dir)
	for _, everyday := range chrome.everydayDirs(ThisSystem()) {
		other, otherErr := os.Stat(everyday)
		if filepath.Clean(dir) == everyday || err == nil && otherErr == nil && os.SameFile(folder, other) {
			return errEverydayFolder
		}
	}
	return nil
}
