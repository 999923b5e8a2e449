package trigger

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/run"
	"architect-tool/daemon/internal/workflows/replay"
	"architect-tool/daemon/internal/workflows/workflow"
)

const (
	maxPinned = 20
	// toolPrefix keeps workflows apart from the actions.
	toolPrefix = "workflow_"
)

type pinInput struct {
	workflow.Named
	Pinned *bool `json:"pinned,omitempty" doc:"true by default."`
}

func (t *Triggers) pin(_ context.Context, call *action.Call, in pinInput) (*Settings, error) {
	w, err := t.Library.Load(in.Name)
	if err != nil {
		return nil, err
	}
	pinned := in.Pinned == nil || *in.Pinned
	call.Target = w.Name
	if pinned && !t.settingsOf(w.Name).Pinned && len(t.Tools()) >= maxPinned {
		return nil, action.Errorf(action.TooLarge, "%d workflows are tools already, and AI apps do worse with more.", maxPinned).
			WithHint("Switch one off. The others still run through run_workflow.")
	}
	return t.edit(w.Name, func(s *Settings) { s.Pinned = pinned })
}

var unsafeInTool = regexp.MustCompile(`[^a-z0-9]+`)

// toolName is short enough for an app's prefixes. Where it loses a part of the name, a mark keeps it distinct.
func toolName(name string) string {
	plain := strings.NewReplacer(" ", "_", "-", "_").Replace(strings.ToLower(name))
	if slug := strings.Trim(unsafeInTool.ReplaceAllString(plain, "_"), "_"); slug != plain || len(slug) > 19 {
		plain = strings.TrimLeft(fmt.Sprintf("%.14s_%x", slug, sha256.Sum256([]byte(name)))[:min(len(slug), 14)+5], "_")
	}
	return toolPrefix + plain
}

// Tools are the pinned workflows as actions, each with its variables as parameters.
func (t *Triggers) Tools() (tools []action.Action) {
	for _, settings := range t.all() {
		if !settings.Pinned {
			continue
		}
		w, err := t.Library.Load(settings.Name)
		if err != nil {
			continue
		}
		isTaken := slices.ContainsFunc(tools, func(tool action.Action) bool { return action.Fold(tool.Name) == action.Fold(toolName(w.Name)) })
		if !isTaken {
			tools = append(tools, t.toolOf(w))
		}
	}
	return tools
}

func (t *Triggers) toolOf(w *workflow.Workflow) action.Action {
	spec := action.Spec{
		Name: toolName(w.Name), Group: "workflows", Effect: action.Manages, WhileReadOnly: true, Listed: true,
		Summary: strings.TrimSpace(fmt.Sprintf("Run the person's workflow %q. %.300s", w.Name, w.Description)),
	}
	tool := action.New(spec, func(ctx context.Context, call *action.Call, _ run.Waiting) (*run.Run, error) {
		in := replay.Request{Named: workflow.Named{Name: w.Name}, Vars: map[string]any{}}
		for i, variable := range w.Variables {
			in.Vars[variable.Name] = call.Params[parameterName(variable, i)]
		}
		return t.Replays.Start(ctx, call, in)
	})
	tool.Params = []action.Field{}
	for i, variable := range w.Variables {
		if variable.Secret && t.Vault.Stored(variable.Name) != "" {
			continue
		}
		about := cmp.Or(variable.Label, variable.Name)
		if variable.Example != "" {
			about += fmt.Sprintf(", such as %.60q", variable.Example)
		}
		tool.Params = append(tool.Params, action.Field{
			Name: parameterName(variable, i), Type: "string", Required: variable.Default == nil, Secret: true, Description: about,
		})
	}
	return tool
}

// parameterName is the variable's own, unless models' APIs would refuse it or a request has a use for it.
func parameterName(variable workflow.Variable, index int) string {
	if unsafeInTool.MatchString(action.Fold(variable.Name)) || action.Fold(variable.Name) == "wait" {
		return fmt.Sprint("value_", index+1)
	}
	return variable.Name
}
