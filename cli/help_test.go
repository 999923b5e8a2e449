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
	for _, spec := range action.Public(action.Catalogue()) {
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

func TestTheHelpOpensWithRealCommandsAndLeavesStudiosOut(t *testing.T) {
	root, help := wholeRoot(), &strings.Builder{}
	root.SetOut(help)
	if err := root.Help(); err != nil {
		t.Fatal(err)
	}
	for _, first := range firstCommands {
		path, _, _ := strings.Cut(first.usage, " <")
		if command, _, _ := root.Find(strings.Fields(path)); command.CommandPath() != "architect-tool "+path {
			t.Errorf("there is no command %s", path)
		}
	}
	named := strings.Fields(help.String())
	for _, spec := range action.Catalogue() {
		if isNamed := slices.Contains(named, pathOf(spec)[0]); isNamed == (spec.Group == action.StudioGroup) {
			t.Errorf("%s, of the group %s, is in the help: %v", spec.Name, spec.Group, isNamed)
		}
	}
}

func TestStopIsNotTakenForItsOpposite(t *testing.T) {
	hint := action.AsError(noSuchCommand(wholeRoot(), []string{"stop"})).Hint
	if !strings.Contains(hint, " emergency-stop") || strings.Contains(hint, "clear") {
		t.Errorf("the hint is %q", hint)
	}
}
