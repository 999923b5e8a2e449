package trigger

import (
	"context"

	"architect-tool/action"
	"architect-tool/daemon/internal/workflows/workflow"
)

type repairsInput struct {
	workflow.Named
	Allowed *bool `json:"allowed,omitempty" doc:"true by default."`
}

func (t *Triggers) allowRepairs(_ context.Context, call *action.Call, in repairsInput) (*Settings, error) {
	w, err := t.Library.Load(in.Name)
	if err != nil {
		return nil, err
	}
	allowed := in.Allowed == nil || *in.Allowed
	if call.Target = w.Name; allowed && !t.Replays.Model.Ready() {
		return nil, action.Errorf(action.BadRequest, "No model is set up.").WithHint("Set one up on the Assistant screen first.")
	}
	return t.edit(w.Name, func(s *Settings) { s.Repairs = allowed })
}

// MayAskModel reports whether the person lets their model repair a workflow.
func (t *Triggers) MayAskModel(name string) bool { return t.settingsOf(name).Repairs }
