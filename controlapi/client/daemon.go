package client

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"architect-tool/action"
	"architect-tool/internal/home"
	"architect-tool/internal/version"
)

const (
	// ExitRunning is how `serve` ends when another daemon has the home.
	ExitRunning = 3

	startWait = 30 * time.Second
	stopWait  = 20 * time.Second
)

var (
	// ErrNotRunning means that no daemon answers for the home.
	ErrNotRunning = errors.New("the daemon is not running")
	// ErrRunning means that another daemon has the home.
	ErrRunning = errors.New("a daemon is already running for this home")
)

// ServeOptions are what `serve` hands to the daemon. They are here so that the command line need
// not import it.
type ServeOptions struct {
	Home home.Dir
	// Browser is used by callers that name none.
	Browser action.BrowserChoice
	// Echo, if set, gets the log as well.
	Echo  io.Writer
	Debug bool
}

// The daemon is on this machine, so no proxy may see its tokens.
var transport = &http.Transport{Proxy: nil, MaxIdleConnsPerHost: 16, IdleConnTimeout: time.Minute}

func send(ctx context.Context, method, url, token string, body []byte) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, url, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	return transport.RoundTrip(request)
}

// fetch reads a route's JSON answer, or its refusal as an error.
func fetch(ctx context.Context, method, url, token string, into any) error {
	response, err := send(ctx, method, url, token, nil)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	return decode(response, into)
}

func decode(response *http.Response, into any) error {
	if response.StatusCode == http.StatusOK {
		return json.NewDecoder(response.Body).Decode(into)
	}
	var reply action.Reply
	if json.NewDecoder(response.Body).Decode(&reply) == nil && reply.Error != nil {
		return reply.Error
	}
	return action.Errorf(action.Internal, "The daemon answered %s.", response.Status)
}

// Find returns the home's daemon if it is running, and otherwise [ErrNotRunning].
func Find(ctx context.Context, dir home.Dir) (home.Daemon, error) {
	daemon, err := dir.ReadDaemon()
	if err != nil {
		return daemon, ErrNotRunning
	}
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	var health struct{ PID int }
	// After a crash, another program may have the port. It must not be sent a token.
	if fetch(ctx, http.MethodGet, daemon.URL+"/health", "", &health) != nil || health.PID != daemon.PID {
		return daemon, ErrNotRunning
	}
	return daemon, nil
}

// Stop ends the home's daemon, and returns when its browser has ended too.
func Stop(ctx context.Context, dir home.Dir) error {
	daemon, err := Find(ctx, dir)
	if err == nil {
		_, err = stop(ctx, dir, daemon, "")
	}
	return err
}

func stop(ctx context.Context, dir home.Dir, daemon home.Daemon, condition string) (stopped bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, stopWait)
	defer cancel()
	var answer struct{ Stopping bool }
	if err := fetch(ctx, http.MethodPost, daemon.URL+"/shutdown"+condition, daemon.OwnerToken, &answer); err != nil || !answer.Stopping {
		return false, err
	}
	// The lock is the last thing that it lets go of, unless the next daemon has it already.
	for lock := flock.New(dir.DaemonLock()); ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
		if free, _ := lock.TryLock(); free {
			return true, lock.Unlock()
		}
		if next, err := dir.ReadDaemon(); err == nil && next.PID != daemon.PID {
			return true, nil
		}
	}
	return false, action.Errorf(action.Timeout, "The daemon has not stopped yet.").WithHint("End process %d if it does not.", daemon.PID)
}

// Start returns the home's daemon. It starts one if there is none, or if the one there is idle and
// older than this program.
func Start(ctx context.Context, o Options) (home.Daemon, error) {
	daemon, err := Find(ctx, o.Home)
	if err == nil && o.Program != "" && version.Newer(version.String(), daemon.Version) {
		if stopped, failed := stop(ctx, o.Home, daemon, "?if_idle"); stopped || failed != nil {
			err = ErrNotRunning
		}
	}
	if err == nil {
		return daemon, nil
	}
	// A front end can outlive an uninstall, and must not bring the home back then.
	if o.Program, err = exec.LookPath(cmp.Or(o.Program, "architect-tool")); err != nil {
		return daemon, action.Errorf(action.Internal, "The daemon could not be started: %v.", err).WithHint("Install Architect Tool again, or restart this app if it has moved.")
	}
	if err := o.Home.Ensure(); err != nil {
		return daemon, errStart(err.Error())
	}
	ctx, cancel := context.WithTimeout(ctx, startWait)
	defer cancel()
	var exited <-chan error
	began := time.Now()
	for again := began; ctx.Err() == nil; {
		if exited == nil && !time.Now().Before(again) {
			if exited, err = spawn(o); err != nil {
				return daemon, errStart(err.Error())
			}
		}
		select {
		case err := <-exited:
			if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() != ExitRunning && exit.Exited() {
				return daemon, errStart(cmp.Or(lastWords(o.Home), err.Error()))
			}
			// Another daemon has the home. It is on its way up, or on its way out.
			exited, again = nil, time.Now().Add(300*time.Millisecond)
		case <-time.After(pollPause(time.Since(began))):
		}
		if daemon, err = Find(ctx, o.Home); err == nil {
			return daemon, nil
		}
	}
	return daemon, errStart("it does not answer")
}

// pollPause grows with the wait. On Windows the daemon cannot replace its file while anyone is reading it.
func pollPause(waited time.Duration) time.Duration {
	return min(max(3*time.Millisecond, waited/20), 200*time.Millisecond)
}

func errStart(cause string) error {
	return action.Errorf(action.Internal, "The daemon could not be started: %s", cause).WithHint("`architect-tool doctor` checks what it needs.")
}

func crashLog(dir home.Dir) string { return dir.Path("logs", "stderr.log") }

func spawn(o Options) (<-chan error, error) {
	mode := os.O_CREATE | os.O_WRONLY | os.O_APPEND
	if info, err := os.Stat(crashLog(o.Home)); err == nil && info.Size() > 1<<20 {
		mode |= os.O_TRUNC
	}
	log, err := os.OpenFile(crashLog(o.Home), mode, 0o600)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	// It must inherit neither our streams nor our folder, both of which it would outlive.
	cmd, err := startDetached(func() *exec.Cmd {
		cmd := exec.Command(o.Program, append([]string{"serve", "--background"}, o.ServeArgs...)...)
		cmd.Dir, cmd.Stderr, cmd.Env = string(o.Home), log, append(os.Environ(), home.Variable+"="+string(o.Home))
		return cmd
	})
	if err != nil {
		return nil, err
	}
	exited := make(chan error, 1)
	go func() { exited <- cmd.Wait() }()
	return exited, nil
}

func lastWords(dir home.Dir) string {
	file, err := os.Open(crashLog(dir))
	if err != nil {
		return ""
	}
	defer file.Close()
	_, _ = file.Seek(-2000, io.SeekEnd) // A shorter file is read from its start.
	tail, _ := io.ReadAll(file)
	text := strings.TrimSpace(string(tail))
	return text[strings.LastIndexByte(text, '\n')+1:]
}
