package launch

import (
	"context"
	"errors"
	"os"
	"sync"
	"time"

	"architect-tool/engine/cdp"
)

const (
	trialWait = 20 * time.Second
	// failureLife is how long a failure is believed. Its cause, such as a missing library, is mended outside the program's file.
	failureLife = 30 * time.Second
)

// build is a browser's program as it is now.
type build struct {
	path    string
	changed int64
}

func buildAt(path string) build {
	if info, err := os.Stat(path); err == nil {
		return build{path, info.ModTime().UnixNano()}
	}
	return build{path: path}
}

type verdict struct {
	failure error
	at      time.Time
}

// holds keeps a program that may be no browser at all from being started and ended over and over.
func (v verdict) holds(path string) bool {
	_, isBrowser := brandOf(path)
	return v.failure == nil || !isBrowser || time.Since(v.at) < failureLife
}

// isNoBrowser reports whether a program of no known make has failed to answer.
func isNoBrowser(path string) bool {
	_, isBrowser := brandOf(path)
	last, known := verdicts.Load(buildAt(path))
	return !isBrowser && known && last.(verdict).failure != nil
}

var (
	// verdicts holds, by build, how its last start by this process went.
	verdicts sync.Map
	// trying keeps those who ask at once to one trial.
	trying = make(chan struct{}, 1)
)

// Chosen is the browser that [Start] would run for a profile. It changes nothing.
func Chosen(o Options) (string, error) { return readPin(o.UserDataDir, o.Env).chooseBrowser(o.Path) }

// Try reports whether a browser starts and answers. It runs one unseen, on a profile that is thrown away,
// unless this process has started that build before and afresh is false.
func Try(ctx context.Context, path string, afresh bool) error {
	select {
	case trying <- struct{}{}:
		defer func() { <-trying }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if last, known := verdicts.Load(buildAt(path)); known && !afresh && last.(verdict).holds(path) {
		return last.(verdict).failure
	}
	failure := trial(ctx, path)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	verdicts.Store(buildAt(path), verdict{failure, time.Now()})
	return failure
}

func trial(ctx context.Context, path string) error {
	ctx, cancel := context.WithTimeout(ctx, trialWait)
	defer cancel()
	process, end, err := StartSpare(ctx, Options{Path: path})
	if err != nil {
		return err
	}
	defer end()
	conn := cdp.NewConn(process.Transport, nil)
	err = conn.Session("").Call(ctx, "Browser.getVersion", nil, nil)
	if err == nil || errors.Is(ctx.Err(), context.Canceled) {
		return err
	}
	return process.explain()
}
