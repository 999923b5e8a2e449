package action

import "testing"

func TestTwoActionsCannotAnswerToOneName(t *testing.T) {
	for _, second := range []Spec{{Name: "Read-Page"}, {Name: "snapshot"}, {Name: "browser_snapshot"}, {Name: "look", Aliases: []string{"readpage"}}} {
		t.Run(second.Name, func(t *testing.T) {
			var d Dispatcher
			d.Register(Action{Spec: Spec{Name: "read_page", Aliases: []string{"snapshot"}}}, Action{Spec: Spec{Name: "read"}})
			defer func() {
				if recover() == nil {
					t.Error("it was registered")
				}
			}()
			d.Register(Action{Spec: second})
		})
	}
}
