package cli

import (
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"architect-tool/action"
)

func wholeRoot() *cobra.Command {
	p := &program{}
	root := p.root()
	p.addActions(root)
	return root
}

func TestTheHelpDescribesEveryGroupAndCommand(t *testing.T) {
	for _, spec := range action.Catalogue() {
		if !slices.ContainsFunc(groups, func(group cobra.Group) bool { return group.ID == spec.Group }) {
			t.Errorf("the group %s has no title", spec.Group)
		}
	}
	for _, command := range wholeRoot().Commands() {
		if command.Short == "" {
			t.Errorf("%s has no summary", command.Name())
		}
	}
}

func TestStopIsNotTakenForItsOpposite(t *testing.T) {
	hint := action.AsError(noSuchCommand(wholeRoot(), []string{"stop"})).Hint
	if !strings.Contains(hint, " emergency-stop") || strings.Contains(hint, "clear") {
		t.Errorf("the hint is %q", hint)
	}
}
