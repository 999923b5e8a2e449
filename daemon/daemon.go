// Package daemon wires the features together and runs them: one daemon for a home, under a lock.
package daemon

import (
	"cmp"
	"context"
	"io"
	"log/slog"
	"net"
	"net/http"
	"os"
	"runtime/debug"
	"strconv"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"gopkg.in/natefinch/lumberjack.v2"

	"architect-tool/action"
	"architect-tool/controlapi"
	"architect-tool/controlapi/client"
	"architect-tool/controlapi/events"
	"architect-tool/frontend"
	"architect-tool/internal/config"
	"architect-tool/internal/home"
	"architect-tool/internal/version"
)

// daemon implements [controlapi.Daemon].
type daemon struct {
	client.ServeOptions
	*features
	stop context.CancelFunc

	mu       sync.Mutex
	calls    int
	stopping bool
}

// Serve runs the daemon until ctx ends or it is told to stop.
func Serve(ctx context.Context, o client.ServeOptions) error {
	if err := o.Home.Ensure(); err != nil {
		return err
	}
	lock := flock.New(o.Home.DaemonLock())
	if mine, err := lock.TryLock(); err != nil {
		return o.Home.Unusable(err)
	} else if !mine {
		return client.ErrRunning
	}
	defer func() { _ = lock.Unlock() }()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	defer listener.Close()
	port := strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)

	d, hub, log := &daemon{ServeOptions: o}, events.NewHub(), loggerFor(o)
	ctx, d.stop = context.WithCancel(ctx)
	defer d.stop()
	if d.features, err = openFeatures(ctx, o.Home, hub, log, port); err != nil {
		return err
	}
	defer d.close()
	go d.remote.tokens.Sweep(ctx, d.sessions.Tokens)

	api := &controlapi.Server{
		Daemon: d, Events: hub, Studio: frontend.Studio(), Extension: d.sessions.ServeExtension, Port: port,
		Issued: &d.remote.tokens, OAuth: d.remote.oauth.Handler(), Paired: d.sessions.ServePaired,
	}
	d.setup.Link = api.StudioLink
	record := home.Daemon{
		URL: "http://127.0.0.1:" + port, PID: os.Getpid(), Version: version.String(),
		OwnerToken: api.Grant(action.Caller{Role: action.Owner, Client: "api", Session: "cli"}),
		AgentToken: api.Grant(action.Caller{Role: action.Agent, Client: "api", Session: "default"}),
	}
	if err := o.Home.WriteDaemon(record); err != nil {
		return o.Home.Unusable(err)
	}
	server := &http.Server{
		Handler: api.Handler(), ReadHeaderTimeout: 10 * time.Second, BaseContext: func(net.Listener) context.Context { return ctx },
		ErrorLog: slog.NewLogLogger(log.With("subsystem", "api").Handler(), slog.LevelWarn),
	}
	go func() {
		defer d.stop()
		_ = server.Serve(listener) // It returns when the server is shut down.
	}()
	go d.workflows.triggers.KeepSchedules(ctx, d.Execute)
	log.Info("started", "subsystem", "daemon", "version", record.Version, "url", record.URL)
	// Starting leaves megabytes of garbage, which an idle daemon would otherwise keep for minutes. It waits out the first call.
	defer time.AfterFunc(2*time.Second, debug.FreeOSMemory).Stop()

	<-ctx.Done()
	_ = o.Home.RemoveDaemon()
	grace, cancel := context.WithTimeout(context.Background(), 3*time.Second)
	defer cancel()
	_ = server.Shutdown(grace) // What is still running ends with the browser.
	log.Info("stopped", "subsystem", "daemon")
	return nil
}

func rotated(dir home.Dir, name string) io.Writer {
	return &lumberjack.Logger{Filename: dir.Path("logs", name), MaxSize: 5, MaxBackups: 2}
}

func loggerFor(o client.ServeOptions) *slog.Logger {
	settings, _ := config.Load(o.Home) // Whoever needs the browser is told of a broken file.
	if o.Debug {
		settings.LogLevel = slog.LevelDebug
	}
	out := rotated(o.Home, "daemon.log")
	if o.Echo != nil {
		out = io.MultiWriter(o.Echo, out)
	}
	return slog.New(slog.NewTextHandler(out, &slog.HandlerOptions{Level: settings.LogLevel}))
}

func (d *daemon) Specs() []action.Spec { return d.dispatcher.Specs() }

func (d *daemon) DynamicSpecs() []action.Spec {
	specs := []action.Spec{}
	for _, tool := range d.dispatcher.Dynamic() {
		specs = append(specs, tool.Spec)
	}
	return specs
}

func (d *daemon) Join(caller action.Caller, distinct bool) (string, func()) {
	return d.sessions.Join(caller, distinct)
}

func (d *daemon) Execute(ctx context.Context, caller action.Caller, request action.Request) action.Reply {
	d.mu.Lock()
	stopping := d.stopping
	d.calls++
	d.mu.Unlock()
	defer func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.calls--
	}()
	if stopping {
		// A client takes this as it takes an old token: it finds the next daemon, and sends again.
		return action.Failure(request.ID, action.Errorf(action.Unauthorized, "This daemon is stopping.").WithHint("Send it to the next one."))
	}
	if settings, _ := config.Load(d.Home); request.Timeout == "" && settings.Timeout != action.DefaultTimeout {
		request.Timeout = settings.Timeout.String()
	}
	caller.Browser, request.Session = d.withDefaults(caller.Browser), d.sessionFor(caller, request.Session)
	return d.dispatcher.Execute(ctx, caller, request)
}

func (d *daemon) withDefaults(c action.BrowserChoice) action.BrowserChoice {
	if own := d.Browser; c.Mode+c.Profile+c.UserDataDir+c.Address == "" {
		c.Mode, c.Profile, c.UserDataDir, c.Address = own.Mode, own.Profile, own.UserDataDir, own.Address
	}
	if c.Window == "" || c.Window == action.WindowPreferred {
		c.Window = cmp.Or(d.Browser.Window, c.Window)
	}
	c.ChromePath = cmp.Or(c.ChromePath, d.Browser.ChromePath)
	return c
}

func (d *daemon) Stop(onlyIfIdle bool) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	if onlyIfIdle && (d.calls > 0 || d.sessions.InUse()) {
		return false
	}
	d.stopping = true
	d.stop()
	return true
}
