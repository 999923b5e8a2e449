package hub

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"architect-tool/action"
	"architect-tool/controlapi/events"
)

const (
	// Group is that of every bridge's actions.
	Group = "bridges"

	mostActivity = 500
)

// Hub knows the bridges, and what they have done since the daemon started.
type Hub struct {
	Events *events.Hub
	// Bridges lists them as they now are. Its error is about those that are missing.
	Bridges func() ([]*Bridge, error)

	mu       sync.Mutex
	activity []Activity
}

// Activity is one call of a bridge. What was sent and answered is never in it.
type Activity struct {
	Time     time.Time   `json:"time"`
	Bridge   string      `json:"bridge"`
	Action   string      `json:"action"`
	Session  string      `json:"session"`
	Status   string      `json:"status" enum:"started,ok,error"`
	Code     action.Code `json:"code,omitempty"`
	Duration int64       `json:"duration_ms"`
}

func (h *Hub) record(b *Bridge, call *action.Call, started time.Time, err error) {
	entry := Activity{started, b.Name, call.Spec.Name, call.Session, action.StatusOK, "", time.Since(started).Milliseconds()}
	if err != nil {
		entry.Status, entry.Code = action.StatusError, action.AsError(err).Code
	}
	h.mu.Lock()
	h.activity = append(h.activity[max(0, len(h.activity)+1-mostActivity):], entry)
	h.mu.Unlock()
	h.Events.Publish("bridge", call.Session, entry)
}

type named struct {
	Name string `json:"name" alias:"bridge" is:"positional"`
}

type maybeNamed struct {
	Name string `json:"name,omitempty" doc:"Only this bridge." alias:"bridge" is:"positional"`
}

type activityQuery struct {
	maybeNamed
	Limit int `json:"limit,omitempty" doc:"20 by default."`
}

type activityList struct {
	Activity []Activity `json:"activity" doc:"Latest first. A call that is still at work is started."`
}

func (a *activityList) Text() string {
	lines := make([]string, len(a.Activity))
	for i, one := range a.Activity {
		lines[i] = fmt.Sprintf("%s %s %s %s %d ms", one.Time.Format(time.TimeOnly), one.Bridge, one.Action, cmp.Or(string(one.Code), one.Status), one.Duration)
	}
	return cmp.Or(strings.Join(lines, "\n"), "No bridge has been used since the daemon started.")
}

// Actions list, follow and stop the bridges.
func (h *Hub) Actions() []action.Action {
	return []action.Action{
		action.New(action.Spec{
			Name: "list_bridges", Group: Group, Effect: action.Reads, Summary: "The bridges (memory, ChatGPT, WordPress, the person's MCP servers), with their health, rules and actions.",
			Detail: "It starts an MCP server whose tools are not yet known. With a name, it explains each action.",
		}, h.list),
		action.New(action.Spec{Name: "bridge_activity", Group: Group, Effect: action.Reads, WhileStopped: true, Summary: "The latest calls of the bridges."}, h.recent),
		action.New(action.Spec{
			Name: "stop_bridge", Group: Group, Effect: action.Manages, WhileStopped: true, Summary: "End a bridge's work in hand and its process, and empty its cache. Its next call starts it again.",
		}, h.stop),
	}
}

// matching are the bridges of a name, or all of them for "".
func (h *Hub) matching(call *action.Call, name string) ([]*Bridge, error) {
	all, missing := h.Bridges()
	if missing != nil {
		call.Note("The MCP servers cannot be read: %v", missing)
	}
	names := make([]string, len(all))
	for i, b := range all {
		if names[i] = b.Name; action.Fold(b.Name) == action.Fold(name) {
			return all[i : i+1], nil
		}
	}
	if name != "" {
		return nil, action.Errorf(action.NotFound, "There is no bridge %.40q.", name).WithHint("There are %s.", strings.Join(names, ", "))
	}
	return all, nil
}

func (h *Hub) recent(_ context.Context, call *action.Call, in activityQuery) (*activityList, error) {
	bridges, err := h.matching(call, in.Name)
	if err != nil {
		return nil, err
	}
	h.mu.Lock()
	all := append([]Activity{}, h.activity...)
	h.mu.Unlock()
	for _, b := range bridges {
		b.mu.Lock()
		for at := range b.flying {
			all = append(all, Activity{at.Started, b.Name, at.Spec.Name, at.Session, "started", "", time.Since(at.Started).Milliseconds()})
		}
		b.mu.Unlock()
	}
	all = slices.DeleteFunc(all, func(one Activity) bool {
		return !call.Caller.Reaches(one.Session) || in.Name != "" && one.Bridge != bridges[0].Name
	})
	slices.Reverse(all)
	return &activityList{all[:min(len(all), cmp.Or(max(in.Limit, 0), 20))]}, nil
}

func (h *Hub) stop(ctx context.Context, call *action.Call, in named) (*action.Done, error) {
	bridges, err := h.matching(call, cmp.Or(in.Name, " "))
	if err != nil {
		return nil, err
	}
	call.Target = bridges[0].Name
	ended, others := bridges[0].stop(ctx, call)
	if others > 0 {
		return &action.Done{Message: fmt.Sprintf("Calls of yours that were ended: %d. %s goes on, since another session is using it.", ended, call.Target)}, nil
	}
	return &action.Done{Message: fmt.Sprintf("%s is stopped, until its next call. Calls that were ended: %d.", call.Target, ended)}, nil
}
