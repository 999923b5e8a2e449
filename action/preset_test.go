package action

import (
	"context"
	"testing"
)

func TestAPresetIsItsActionWithParametersSet(t *testing.T) {
	type input struct {
		Name string `json:"name"`
		Loud bool   `json:"loud,omitempty"`
	}
	greet := New(Spec{Name: "greet", Effect: ChangesPage, Listed: true}, func(_ context.Context, _ *Call, in input) (*input, error) { return &in, nil })
	shout := greet.Preset(Preset{Name: "shout", Set: map[string]any{"loud": true}})
	if shout.Usage() != "shout {name}" || greet.Usage() != "greet {name, loud?}" || shout.Effect != ChangesPage || shout.Listed || shout.Base() != "greet" {
		t.Errorf("%+v", shout.Spec)
	}
	if _, err := shout.Check(map[string]any{"name": "Ada", "loud": false}); err == nil {
		t.Error("a parameter that the preset sets was taken")
	}
	if bound, _, err := shout.bind(map[string]any{"name": "Ada"}); bound != (input{"Ada", true}) || err != nil {
		t.Errorf("%+v (%v)", bound, err)
	}
}
