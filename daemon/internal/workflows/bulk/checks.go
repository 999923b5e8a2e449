package bulk

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/policy"
	"architect-tool/daemon/internal/workflows/workflow"
)

// check makes the checks that need no browser. Those that cannot differ between items are made once.
func (k *loader) check(it item, flow *workflow.Workflow) error {
	caller := flow.RightsFor(k.call.Caller)
	if k.once("script " + it.Script) {
		if err := flow.CheckSteps(k.call, it.Vars); err != nil {
			return err
		}
		k.checked["changes "+it.Script] = flow.ChangesPages(k.Dispatcher.Specs())
	}
	for _, step := range flow.Steps {
		if err := k.checkFiles(it, step, caller); err != nil {
			return err
		}
		if err := k.checkAddress(it, step, caller); err != nil {
			return err
		}
	}
	return nil
}

// once reports whether a check is due for the first time.
func (k *loader) once(key string) bool {
	isFirst := !k.checked[key]
	k.checked[key] = true
	return isFirst
}

func (k *loader) checkFiles(it item, step workflow.Step, caller action.Caller) error {
	files, uploads := step.Params["files"]
	if !uploads {
		return nil
	}
	for _, template := range listOf(files) {
		if path := it.Vars.Text(fmt.Sprint(template)); k.once("file " + path) {
			if _, err := k.Policy.ExistingFile(caller, path); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkAddress also notes the site that a step opens.
func (k *loader) checkAddress(it item, step workflow.Step, caller action.Caller) error {
	template, opens := step.Params["url"].(string)
	if !opens || action.Fold(step.Action) != "navigate" {
		return nil
	}
	address := it.Vars.Address(template)
	if !k.once(it.Script + " at " + originOf(address)) {
		return nil
	}
	address, err := k.Policy.Address(caller, address)
	if err != nil {
		return err
	}
	if origin := originOf(address); !slices.Contains(k.plan.Origins, origin) {
		k.plan.Origins = append(k.plan.Origins, origin)
	}
	if k.checked["changes "+it.Script] && k.sites[address].Role != action.Agent {
		k.sites[address] = caller
	}
	return nil
}

func listOf(value any) []any {
	if list, ok := value.([]any); ok {
		return list
	}
	return []any{value}
}

// confirm asks for every site that will get input, so that the person answers for all before the first item.
func (k *loader) confirm(asking bool) (unconfirmed []string, first error) {
	if len(k.sites) > 0 {
		first = k.Policy.MayChange(k.call.Caller)
	}
	for _, address := range slices.Sorted(maps.Keys(k.sites)) {
		mode := k.Policy.ModeFor(k.sites[address], address)
		if mode == policy.Input || mode == policy.Scripts || slices.Contains(unconfirmed, policy.Domain(address)) {
			continue
		}
		unconfirmed = append(unconfirmed, policy.Domain(address))
		if asking {
			first = cmp.Or(first, k.Policy.Require(k.sites[address], address, policy.Input))
		}
	}
	if failure := action.AsError(first); failure != nil && len(unconfirmed) > 1 {
		failure.Message += " These sites need an answer: " + strings.Join(unconfirmed[:min(len(unconfirmed), 20)], ", ") + "."
	}
	return unconfirmed, first
}
