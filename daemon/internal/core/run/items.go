package run

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/policy"
	"architect-tool/daemon/internal/workflows/sheet"
	"architect-tool/daemon/internal/workflows/workflow"
)

const mostScripts = 500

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

// intake checks items as they are read, and keeps each as a line of JSON, which is a tenth of its size as maps.
type intake struct {
	*Runner
	call *action.Call
	in   dispatchInput
	plan bulkPlan

	lines bytes.Buffer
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
	repeats Repeats
	// columns caches, for the header in hand, where each script's variables are.
	header  []string
	columns map[string][]int
}

func (r *Runner) newIntake(call *action.Call, in dispatchInput) *intake {
	stored := map[string]string{}
	return &intake{
		Runner: r, call: call, in: in, secrets: map[int]workflow.Values{}, sites: map[string]action.Caller{}, checked: map[string]bool{},
		sent: map[string]sentRows{},
		plan: bulkPlan{
			Flows: map[string]*workflow.Workflow{}, Skipped: map[int]string{},
			Caller: call.Caller, Timeout: cmp.Or(call.Timeout, action.DefaultTimeout),
		},
		stored: func(name string) string {
			if _, known := stored[name]; !known {
				stored[name] = r.Vault.Stored(name)
			}
			return stored[name]
		},
	}
}

func (k *intake) script(name string) (*workflow.Workflow, error) {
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

func (k *intake) know(name string, flow *workflow.Workflow) error {
	if len(k.plan.Flows) >= mostScripts {
		return action.Errorf(action.TooLarge, "One run has at most %d different scripts.", mostScripts).WithHint("Split it.")
	}
	for i, step := range flow.Steps {
		// These would leave the item's tab, its scope lock and its budget, or wait for the person in each item.
		spec, err := action.Lookup(k.Dispatcher.Specs(), step.Action)
		if err == nil && (spec.Forwards || slices.Contains([]string{"batch", "tabs", "ask_human"}, spec.Name) || spec.Page && (step.Params["tab"] != nil || step.Params["tab_id"] != nil)) {
			return action.Errorf(action.BadRequest, "Step %d of %s is %s or names a tab, which cannot be among many items. Nothing was run.", i+1, flow.Name, spec.Name).
				WithHint("Write each action as a step of its own, in the item's tab.")
		}
	}
	k.plan.Flows[name] = flow
	if k.in.Origin != "" {
		return flow.MoveTo(policy.Complete(k.in.Origin))
	}
	return nil
}

// headings are the names by which a file's header is known.
func (k *intake) headings() (headings []string, err error) {
	headings = []string{"script", "url"}
	for _, column := range k.in.Columns {
		headings = append(headings, fmt.Sprint(column))
	}
	if k.in.Script == "" {
		return headings, nil
	}
	flow, err := k.script(k.in.Script)
	if err != nil {
		return nil, err
	}
	for _, variable := range flow.Variables {
		headings = append(headings, variable.Name, variable.Label)
	}
	return headings, nil
}

// columnOf is where a header has a variable, or -1.
func columnOf(header []string, variable workflow.Variable, chosen map[string]any) (int, error) {
	names := []string{"vars." + variable.Name, variable.Name, variable.Label}
	for name, column := range chosen {
		if action.Fold(name) == action.Fold(variable.Name) {
			names = []string{fmt.Sprint(column)}
		}
	}
	for _, name := range names {
		fits := func(heading string) bool { return sheet.Key(name) != "" && sheet.Key(heading) == sheet.Key(name) }
		at := slices.IndexFunc(header, fits)
		if at >= 0 && slices.ContainsFunc(header[at+1:], fits) {
			return 0, action.Errorf(action.BadRequest, "Two columns are called %q.", header[at]).WithHint("Rename one of them.")
		} else if at >= 0 {
			return at, nil
		}
	}
	return -1, nil
}

// layout is where a row has the variables of a script, and last its url. For no script it is where that is named.
func (k *intake) layout(row sheet.Row, name string, variables []workflow.Variable) (columns []int, err error) {
	if !slices.Equal(row.Header, k.header) || k.columns == nil {
		k.header, k.columns = row.Header, map[string][]int{}
	}
	if columns, known := k.columns[name]; known {
		return columns, nil
	}
	for _, variable := range variables {
		at, err := columnOf(row.Header, variable, k.in.Columns)
		if err != nil {
			return nil, err
		}
		columns = append(columns, at)
	}
	own := map[bool]string{true: "script", false: "url"}[name == ""]
	if chosen, isNamed := k.in.Columns[own]; isNamed {
		own = sheet.Key(fmt.Sprint(chosen))
	}
	k.columns[name] = append(columns, slices.IndexFunc(row.Header, func(heading string) bool { return own != "" && sheet.Key(heading) == own }))
	return k.columns[name], nil
}

// takeRow adds the item of a row. A fault says which row it is in.
func (k *intake) takeRow(row sheet.Row) error {
	err := k.addRow(row)
	if failure := action.AsError(err); failure != nil && failure.Question == nil {
		place := fmt.Sprintf("Row %d of %s", row.Line, filepath.Base(k.in.File))
		if k.in.File == "" || row.IsObject {
			place = fmt.Sprint("Item ", k.count+1)
		}
		return action.Errorf(failure.Code, "%s: %s Nothing was run.", place, strings.NewReplacer(" Nothing was run.", "", " Nothing was run or saved.", "").Replace(failure.Message)).WithHint("%s", failure.Hint)
	}
	return err
}

func (k *intake) addRow(row sheet.Row) error {
	cell := func(at int) string {
		if at < 0 || at >= len(row.Cells) {
			return ""
		}
		return row.Cells[at]
	}
	named, _ := k.layout(row, "", nil)
	it := item{Script: cmp.Or(strings.TrimSpace(cell(named[0])), k.in.Script), Line: row.Line}
	// A column called script may be a variable of the one script.
	if outer := k.plan.Flows[k.in.Script]; outer != nil && !row.IsObject && outer.Variable("script") != nil {
		it.Script = k.in.Script
	}
	flow, err := k.script(it.Script)
	if err != nil {
		return err
	}
	columns, err := k.layout(row, it.Script, flow.Variables)
	if err != nil {
		return err
	}
	given := map[string]any{}
	for name, value := range k.in.Vars {
		if variable := flow.Variable(name); variable != nil {
			given[variable.Name] = value
		} else if it.Script == k.in.Script {
			given[name] = value
		}
	}
	for i, variable := range flow.Variables {
		_, shared := given[variable.Name]
		optional := shared || variable.Default != nil || variable.Secret && k.stored(variable.Name) != ""
		switch at := columns[i]; {
		case at < 0 && !optional && !row.IsObject:
			return action.Errorf(action.BadRequest, "There is no column for %s. The header has: %.300s.", variable.Name, strings.Join(row.Header, ", ")).
				WithHint(`Name a column %[1]s, or say which one with columns {%[1]q: "…"}.`, variable.Name)
		case at >= len(row.Cells) && !optional:
			return action.Errorf(action.BadRequest, "It ends before the column %q.", row.Header[at]).WithHint("Complete the row, or delete it.")
		case at >= 0 && (cell(at) != "" || !optional):
			given[variable.Name] = cell(at)
		}
	}
	if at := slices.IndexFunc(row.Header, func(key string) bool { return strings.HasPrefix(key, "vars.") && flow.Variable(key[5:]) == nil }); row.IsObject && at >= 0 {
		given[row.Header[at][5:]] = "" // Resolve says what is wrong with it.
	}
	// Only an item with vars beside it is sure to mean its url as the place for its tab. A column may be data.
	it.URL = strings.TrimSpace(cell(columns[len(columns)-1]))
	start := flow.Start()
	isMeant := slices.ContainsFunc(row.Header, func(key string) bool { return strings.HasPrefix(key, "vars.") }) || start == "" || strings.Contains(start, "{{")
	switch variable := slices.IndexFunc(flow.Variables, func(v workflow.Variable) bool { return action.Fold(v.Name) == "url" }); {
	case it.URL == "":
	case variable >= 0 && columns[variable] == columns[len(columns)-1] && start != "" && !strings.Contains(start, "{{"):
		it.URL = ""
	case !isMeant && k.in.File != "" && k.in.Columns["url"] == nil && policy.Domain(it.URL) != policy.Domain(start):
		return action.Errorf(action.BadRequest, "Its url is on another site than %s starts on, so it is unclear whether the tab should go there.", flow.Name).
			WithHint(`If it should, say so with columns {"url": %q}. Otherwise rename that column.`, row.Header[columns[len(columns)-1]])
	}
	return k.add(it, flow, given)
}

func (k *intake) add(it item, flow *workflow.Workflow, given map[string]any) (err error) {
	if it.Vars, err = flow.Resolve(given, k.stored); err != nil {
		return err
	}
	if err := k.weigh(it); err != nil {
		return err
	}
	if it.URL != "" {
		if it.URL, err = k.Policy.Address(rightsFor(flow, k.call.Caller), it.URL); err != nil {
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
	return json.NewEncoder(&k.lines).Encode(it)
}

// withhold takes the secret values out of an item, and keeps them in memory.
func (k *intake) withhold(it *item, flow *workflow.Workflow) (err error) {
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

func (k *intake) isForAll(name, value string) bool {
	for given, shared := range k.in.Vars {
		if action.Fold(given) == action.Fold(name) {
			return fmt.Sprint(shared) == value
		}
	}
	return false
}

// weigh bounds what the items hold. One value can stand in them all, so a small file or request says nothing of that.
func (k *intake) weigh(it item) error {
	k.size += len(it.URL)
	for _, value := range it.Vars {
		k.size += len(value)
	}
	if k.size > sheet.MostBytes {
		return action.Errorf(action.TooLarge, "The values of the items up to this one come to over %d MB.", sheet.MostBytes>>20).WithHint("Split the run.")
	}
	return nil
}

// check makes the checks that need no browser. Those that cannot differ between items are made once.
func (k *intake) check(it item, flow *workflow.Workflow) error {
	once := func(key string) bool {
		defer func() { k.checked[key] = true }()
		return !k.checked[key]
	}
	caller := rightsFor(flow, k.call.Caller)
	if once("script " + it.Script) {
		if err := flow.CheckSteps(k.call, it.Vars); err != nil {
			return err
		}
		k.checked["changes "+it.Script] = k.changesPages(flow)
	}
	for _, step := range flow.Steps {
		if files, uploads := step.Params["files"]; uploads {
			for _, path := range listOf(files) {
				if path := it.Vars.Text(fmt.Sprint(path)); once("file " + path) {
					if _, err := k.Policy.ExistingFile(caller, path); err != nil {
						return err
					}
				}
			}
		}
		template, opens := step.Params["url"].(string)
		if !opens || action.Fold(step.Action) != "navigate" {
			continue
		}
		address := it.Vars.Address(template)
		if !once(it.Script + " at " + originOf(address)) {
			continue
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
func (k *intake) confirm(asking bool) (unconfirmed []string, first error) {
	if len(k.sites) > 0 {
		first = k.Policy.MayChange(k.call.Caller)
	}
	for _, address := range slices.Sorted(maps.Keys(k.sites)) {
		if mode := k.Policy.ModeFor(k.sites[address], address); mode != policy.Input && mode != policy.Scripts && !slices.Contains(unconfirmed, policy.Domain(address)) {
			if unconfirmed = append(unconfirmed, policy.Domain(address)); asking {
				first = cmp.Or(first, k.Policy.Require(k.sites[address], address, policy.Input))
			}
		}
	}
	if failure := action.AsError(first); failure != nil && len(unconfirmed) > 1 {
		failure.Message += " These sites need an answer: " + strings.Join(unconfirmed[:min(len(unconfirmed), 20)], ", ") + "."
	}
	return unconfirmed, first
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
	moved.Steps = append([]workflow.Step{{Action: "navigate", Params: map[string]any{"url": strings.ReplaceAll(url, "{{", "%7B%7B")}}}, rest...)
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
