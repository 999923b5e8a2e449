package studio

import (
	"context"
	"errors"
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/journal"
	"architect-tool/daemon/internal/core/store"
	"architect-tool/onboarding"
)

type app struct {
	onboarding.Status
	LastCall time.Time `json:"last_call,omitzero" doc:"When the app last really called."`
	LastUse  time.Time `json:"last_use,omitzero" doc:"When a call of its last worked on a page."`
	Failure  *failure  `json:"failure,omitempty" doc:"What has kept it from the browser, unless that has been mended."`
}

type failure struct {
	Code    action.Code `json:"code"`
	Message string      `json:"message"`
	Hint    string      `json:"hint,omitempty"`
}

type apps struct {
	Apps []app `json:"apps"`
}

func changedKey(id string) string { return "studio:app:" + id + ":" }

type appID struct {
	App string `json:"app" is:"positional"`
}

func (s *Setup) appActions() []action.Action {
	change := func(name, summary string, do func(onboarding.Machine, string) (onboarding.Status, error)) action.Action {
		return action.New(owners(name, summary, false), func(ctx context.Context, call *action.Call, in appID) (*app, error) {
			machine, err := onboarding.MachineOf(s.Home)
			if err != nil {
				return nil, err
			}
			status, err := do(machine, in.App)
			call.Target = status.Name
			s.cutOff(ctx)
			if failure, ok := errors.AsType[*onboarding.Error](err); ok {
				return nil, action.Errorf(action.BadRequest, "%s", failure.Message).WithHint("%s", failure.Hint)
			}
			if err == nil && status.Changed {
				_ = s.Store.Put(changedKey(status.ID), time.Now()) // Without it, an earlier call still counts.
			}
			return &app{Status: status}, err
		})
	}
	return []action.Action{
		action.New(owners("list_apps", "The AI apps, and whether each is set up and has called.", true), s.listApps),
		change("connect_app", "Add architect-tool to an AI app's settings, or repair its entry.", onboarding.Machine.Connect),
		change("disconnect_app", "Cut an AI app off at once, and remove architect-tool from its settings.", onboarding.Machine.SwitchOff),
		action.New(owners("cut_off_apps", "End the calls, runs and tabs of the AI apps that disconnect has switched off.", true),
			func(ctx context.Context, _ *action.Call, _ action.None) (*action.Done, error) {
				s.cutOff(ctx)
				return &action.Done{Message: "They are cut off."}, nil
			}),
	}
}

// cutOff ends all that the apps which are switched off have set going. The policy refuses their later calls.
func (s *Setup) cutOff(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
	defer cancel()
	s.Policy.CutOff()
	for _, session := range s.Sessions.OfClients(s.Policy.IsSwitchedOff) {
		app := action.Caller{Session: session, Bound: true}
		s.Runner.StopAllOf(ctx, app, "Its AI app has been switched off.")
		s.Sessions.CloseAllOf(app)
	}
}

func (s *Setup) listApps(context.Context, *action.Call, action.None) (*apps, error) {
	machine, err := onboarding.MachineOf(s.Home)
	if err != nil {
		return nil, err
	}
	all, contacts := &apps{}, s.Journal.Contacts()
	for _, status := range machine.Apps() {
		one := app{Status: status}
		// A call from before the entry was written says nothing about this one.
		changed, _ := store.All[time.Time](s.Store, changedKey(status.ID))
		for client, contact := range contacts {
			if id, _ := onboarding.AppOfClient(client); id == status.ID && contact.Called.After(one.LastCall) {
				s.describe(&one, contact, append(changed, time.Time{})[0])
			}
		}
		all.Apps = append(all.Apps, one)
	}
	return all, nil
}

// describe says what has come of an app's calls since a time.
func (s *Setup) describe(one *app, contact journal.Contact, since time.Time) {
	if contact.Called.Before(since) {
		return
	}
	one.LastCall, one.Failure = contact.Called, nil
	if contact.Used.After(since) {
		one.LastUse = contact.Used
	}
	if contact.Failure == nil {
		return
	}
	code := contact.Failure.Code
	// Once it has worked, a missed button is no news about the connection.
	isNews := one.LastUse.IsZero() || code == action.BrowserUnavailable
	isMended := contact.FailedAt.UnixNano() < s.unwellAt.Load() || code == action.Stopped && !s.Policy.State().Stopped
	if isNews && !isMended {
		one.Failure = &failure{code, contact.Failure.Message, contact.Failure.Hint}
	}
}
