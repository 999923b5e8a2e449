package bulk

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/policy"
	"architect-tool/daemon/internal/core/run"
	"architect-tool/daemon/internal/core/table"
	"architect-tool/daemon/internal/workflows/sheet"
	"architect-tool/daemon/internal/workflows/workflow"
)

const maxScripts = 500

// item is one use of a script.
type item struct {
	Script string          `json:"s"`
	URL    string          `json:"u,omitempty"`
	Vars   workflow.Values `json:"v,omitempty"`
	Line   int             `json:"l,omitempty"`
	// Withheld are the variables whose values are secret, and so are in memory only.
	Withheld []string `json:"w,omitempty"`
	// Secrets is a keyed digest of those among them that are the item's own.
	Secrets int64 `json:"k,omitempty"`
}

// loader checks items as they are read, and keeps each as a line of JSON, which is a tenth of its size as maps.
type loader struct {
	*Bulk
	call *action.Call
	in   dispatchInput
	plan plan

	lines [][]byte
	count int
	steps int
	// size is that of all items' values, in bytes.
	size int
	// secrets are the values that are not to be saved, by item.
	secrets map[int]workflow.Values
	// sites are those that will get input, with the least rights under which they do.
	sites   map[string]action.Caller
	checked map[string]bool
	stored  func(string) string
	// sent are the rows that each workflow has sent before, and repeats how many of the items are among them.
	sent    map[string]sentRows
	repeats run.Repeats
	// notations are those of the columns, by their headings, and unclear the parameter that would settle a cell.
	notations map[string]table.Notation
	unclear   string
	// columns caches, for the header in hand, where each script's variables are.
	header  []string
	columns map[string][]int
}

func (s *Bulk) newLoader(call *action.Call, in dispatchInput) *loader {
	stored := map[string]string{}
	return &loader{
		Bulk: s, call: call, in: in, secrets: map[int]workflow.Values{}, sites: map[string]action.Caller{}, checked: map[string]bool{},
		sent: map[string]sentRows{}, notations: map[string]table.Notation{},
		plan: plan{
			Flows: map[string]*workflow.Workflow{}, Skipped: map[int]string{},
			Caller: call.Caller, Timeout: cmp.Or(call.Timeout, action.DefaultTimeout),
		},
		stored: func(name string) string {
			if _, known := stored[name]; !known {
				stored[name] = s.Vault.Stored(name)
			}
			return stored[name]
		},
	}
}

func (k *loader) script(name string) (*workflow.Workflow, error) {
	if flow := k.plan.Flows[name]; flow != nil {
		return flow, nil
	}
	if name == "" {
		return nil, action.Errorf(action.BadRequest, "It names no script.").WithHint("Give script once for all, or in each item.")
	}
	flow, err := k.Library.Load(name)
	if err != nil {
		return nil, err
	}
	return flow, k.know(name, flow)
}

func (k *loader) know(name string, flow *workflow.Workflow) error {
	if len(k.plan.Flows) >= maxScripts {
		return action.Errorf(action.TooLarge, "One run has at most %d different scripts.", maxScripts).WithHint("Split it.")
	}
	for i, step := range flow.Steps {
		if step.ForEach != nil || step.Calls() {
			const refusal = "Step %d of %s is a loop or runs another workflow, which cannot be among many items. Nothing was run."
			return action.Errorf(action.BadRequest, refusal, i+1, flow.Name).WithHint("Use run_workflow for each item.")
		}
		spec, err := action.Lookup(k.Dispatcher.Specs(), step.Action)
		if err == nil && leavesItem(spec, step) {
			const refusal = "Step %d of %s is %s or names a tab, which cannot be among many items. Nothing was run."
			return action.Errorf(action.BadRequest, refusal, i+1, flow.Name, spec.Name).
				WithHint("Write each action as a step of its own, in the item's tab.")
		}
	}
	k.plan.Flows[name] = flow
	if k.in.Origin != "" {
		return flow.MoveTo(policy.Complete(k.in.Origin))
	}
	return nil
}

// leavesItem reports whether a step would leave its item's tab, scope lock and budget, or wait for the person in each item.
func leavesItem(spec *action.Spec, step workflow.Step) bool {
	namesTab := spec.Page && (step.Params["tab"] != nil || step.Params["tab_id"] != nil)
	return namesTab || spec.Forwards || slices.Contains([]string{"batch", "tabs", "ask_human"}, spec.Name)
}

func (k *loader) add(it item, flow *workflow.Workflow, given map[string]any) (err error) {
	if it.Vars, err = flow.Resolve(given, k.stored); err != nil {
		return err
	}
	if err := k.weigh(it); err != nil {
		return err
	}
	if it.URL != "" {
		if it.URL, err = k.Policy.Address(flow.RightsFor(k.call.Caller), it.URL); err != nil {
			return err
		}
	}
	moved := startingAt(flow, it.URL)
	if err := k.check(it, moved); err != nil {
		return err
	}
	if err := k.withhold(&it, flow); err != nil {
		return err
	}
	isLeftOut, err := k.recall(flow, it)
	if err != nil {
		return err
	}
	if !isLeftOut {
		k.steps += len(moved.Steps)
	}
	k.count++
	line, err := json.Marshal(it)
	k.lines = append(k.lines, append(line, '\n'))
	return err
}

// withhold takes the secret values out of an item, and keeps them in memory.
func (k *loader) withhold(it *item, flow *workflow.Workflow) (err error) {
	var own []string
	for name, value := range it.Vars {
		isCardSized := len(value) >= 13 && len(value) <= 23
		if !flow.Variable(name).Secret && (!isCardSized || !k.Policy.IsSecret(value)) {
			continue
		}
		if k.secrets[k.count] == nil {
			k.secrets[k.count] = workflow.Values{}
		}
		k.secrets[k.count][name], it.Withheld = value, append(it.Withheld, name)
		delete(it.Vars, name)
		if k.count > 0 && k.secrets[k.count-1][name] != value && !slices.Contains(k.plan.Differing, name) {
			k.plan.Differing = append(k.plan.Differing, name)
		}
		// A password for all items may change, and they are still the same items.
		if !k.isForAll(name, value) {
			own = append(own, value)
		}
	}
	it.Secrets, err = k.secretsDigest(own)
	return err
}

func (k *loader) isForAll(name, value string) bool {
	for given, shared := range k.in.Vars {
		if action.Fold(given) == action.Fold(name) {
			return fmt.Sprint(shared) == value
		}
	}
	return false
}

// weigh bounds what the items hold. One value can stand in them all, so a small file or request says nothing of that.
func (k *loader) weigh(it item) error {
	k.size += len(it.URL)
	for _, value := range it.Vars {
		k.size += len(value)
	}
	if k.size > sheet.MostBytes {
		return action.Errorf(action.TooLarge, "The values of the items up to this one come to over %d MB.", sheet.MostBytes>>20).
			WithHint("Split the run.")
	}
	return nil
}

// startingAt is a script that begins at an item's address, unless it opens one from a variable itself.
func startingAt(flow *workflow.Workflow, url string) *workflow.Workflow {
	if url == "" || flow.Variable("url") != nil && strings.Contains(flow.Start(), "{{") {
		return flow
	}
	moved, rest := *flow, flow.Steps
	if action.Fold(rest[0].Action) == "navigate" {
		rest = rest[1:]
	}
	// The address is data, in which nothing is to be replaced.
	open := workflow.Step{Action: "navigate", Params: map[string]any{"url": strings.ReplaceAll(url, "{{", "%7B%7B")}}
	moved.Steps = append([]workflow.Step{open}, rest...)
	return &moved
}

// originOf is an address up to its path.
func originOf(address string) string {
	start := 0
	if at := strings.Index(address, "://"); at >= 0 {
		start = at + 3
	}
	if end := strings.IndexAny(address[start:], `/?#\`); end >= 0 {
		address = address[:start+end]
	}
	return strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(address), ":443"), ":80")
}
