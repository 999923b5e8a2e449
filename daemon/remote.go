package daemon

import (
	"context"
	"slices"
	"time"

	"architect-tool/action"
	"architect-tool/controlapi/events"
	"architect-tool/daemon/internal/core/journal"
	"architect-tool/daemon/internal/remote/oauth"
	"architect-tool/daemon/internal/remote/tokens"
	"architect-tool/daemon/internal/studio"
	"architect-tool/internal/home"
)

// remote are the features that let in agents from elsewhere. None opens or listens on anything by itself.
type remote struct {
	tokens tokens.Tokens
	oauth  oauth.Server
}

func (f *features) openRemote(dir home.Dir, hub *events.Hub) {
	r := &f.remote
	r.tokens.Home, r.tokens.Events, r.tokens.Ended = dir, hub, f.clearAway
	r.oauth.Tokens, r.oauth.Events = &r.tokens, hub
	f.policy.HoldToken, f.setup.Connecting = r.tokens.Hold, r.connecting
}

// clearAway ends what needs no connection to go on: an ended token's paused runs, its requests to
// the person, and its tabs with whatever it set going in them.
func (f *features) clearAway(ctx context.Context, token string) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	holder := action.Caller{Token: token}
	f.runner.StopAllOf(ctx, holder, "Its token has been revoked, or has expired.")
	f.sessions.CloseAllOf(holder)
}

func (r *remote) actions() []action.Action {
	return slices.Concat(r.tokens.Actions(), r.oauth.Actions())
}

func (d *daemon) Refused(peer, route string, failure action.Error) {
	d.journal.Record(journal.Entry{
		Time: time.Now(), Client: "remote", Action: "refused_connection", Target: peer + " " + route,
		Status: action.StatusError, Code: failure.Code, Message: failure.Message,
	})
}

// sessionFor is the session that a caller means by a name. A token that names another's is left
// with that name, for the dispatcher to refuse, and is not quietly given one of its own.
func (d *daemon) sessionFor(caller action.Caller, name string) string {
	own := caller.Own(name)
	if name == "" || d.sessions.Exists(name) && !d.sessions.Exists(own) {
		return name
	}
	return own
}

// connecting are the apps that wait for the person's consent, as Studio knows them.
func (r *remote) connecting() []studio.Connection {
	waiting := []studio.Connection{}
	for _, request := range r.oauth.Waiting() {
		waiting = append(waiting, studio.Connection(request))
	}
	return waiting
}
