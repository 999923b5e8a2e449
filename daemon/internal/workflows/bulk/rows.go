package bulk

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/policy"
	"architect-tool/daemon/internal/workflows/sheet"
	"architect-tool/daemon/internal/workflows/workflow"
)

// headings are the names by which a file's header is known.
func (k *loader) headings() (headings []string, err error) {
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

// namesOf are the headings that a variable's column may have, the likeliest first.
func namesOf(variable workflow.Variable, chosen map[string]any) []string {
	for name, column := range chosen {
		if action.Fold(name) == action.Fold(variable.Name) {
			return []string{fmt.Sprint(column)}
		}
	}
	return []string{varsPrefix + variable.Name, variable.Name, variable.Label}
}

// columnOf is where a header has a variable, or -1.
func columnOf(header []string, variable workflow.Variable, chosen map[string]any) (int, error) {
	for _, name := range namesOf(variable, chosen) {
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
func (k *loader) layout(row sheet.Row, name string, variables []workflow.Variable) (columns []int, err error) {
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
	isOwn := func(heading string) bool { return own != "" && sheet.Key(heading) == own }
	k.columns[name] = append(columns, slices.IndexFunc(row.Header, isOwn))
	return k.columns[name], nil
}

// takeRow adds the item of a row. A fault says which row it is in.
func (k *loader) takeRow(row sheet.Row) error {
	err := k.addRow(row)
	if failure := action.AsError(err); failure != nil && failure.Question == nil {
		place := fmt.Sprintf("Row %d of %s", row.Line, filepath.Base(k.in.File))
		if k.in.File == "" || row.IsObject {
			place = fmt.Sprint("Item ", k.count+1)
		}
		cause := strings.NewReplacer(" Nothing was run.", "", " Nothing was run or saved.", "").Replace(failure.Message)
		return action.Errorf(failure.Code, "%s: %s Nothing was run.", place, cause).WithHint("%s", failure.Hint)
	}
	return err
}

func cellOf(row sheet.Row, at int) string {
	if at < 0 || at >= len(row.Cells) {
		return ""
	}
	return row.Cells[at]
}

func (k *loader) addRow(row sheet.Row) error {
	named, _ := k.layout(row, "", nil)
	it := item{Script: cmp.Or(strings.TrimSpace(cellOf(row, named[0])), k.in.Script), Line: row.Line}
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
	given := k.sharedValues(it.Script, flow)
	if err := k.readValues(row, flow, columns, given); err != nil {
		return err
	}
	if it.URL, err = k.addressOf(row, flow, columns); err != nil {
		return err
	}
	return k.add(it, flow, given)
}

// sharedValues are those that were given for all items.
func (k *loader) sharedValues(script string, flow *workflow.Workflow) map[string]any {
	given := map[string]any{}
	for name, value := range k.in.Vars {
		if variable := flow.Variable(name); variable != nil {
			given[variable.Name] = value
		} else if script == k.in.Script {
			given[name] = value
		}
	}
	return given
}

// readValues adds a row's own values to those given.
func (k *loader) readValues(row sheet.Row, flow *workflow.Workflow, columns []int, given map[string]any) error {
	for i, variable := range flow.Variables {
		_, shared := given[variable.Name]
		optional := shared || variable.Default != nil || variable.Secret && k.stored(variable.Name) != ""
		switch at := columns[i]; {
		case at < 0 && !optional && !row.IsObject:
			header := strings.Join(row.Header, ", ")
			return action.Errorf(action.BadRequest, "There is no column for %s. The header has: %.300s.", variable.Name, header).
				WithHint(`Name a column %[1]s, or say which one with columns {%[1]q: "…"}.`, variable.Name)
		case at >= len(row.Cells) && !optional:
			return action.Errorf(action.BadRequest, "It ends before the column %q.", row.Header[at]).WithHint("Complete the row, or delete it.")
		case at >= 0:
			if err := k.readCell(row, at, variable, optional, given); err != nil {
				return err
			}
		}
	}
	isUnknown := func(key string) bool { return isVarsKey(key) && flow.Variable(key[len(varsPrefix):]) == nil }
	if at := slices.IndexFunc(row.Header, isUnknown); row.IsObject && at >= 0 {
		given[row.Header[at][len(varsPrefix):]] = "" // Resolve says what is wrong with it.
	}
	return nil
}

// readCell leaves the spaces around a secret, and around a value that a caller gave itself.
func (k *loader) readCell(row sheet.Row, at int, variable workflow.Variable, optional bool, given map[string]any) (err error) {
	cell, heading := cellOf(row, at), strings.TrimPrefix(row.Header[at], varsPrefix)
	if k.in.File != "" && !variable.Secret {
		cell = strings.TrimSpace(cell)
	}
	switch {
	case cell == "" && optional:
	case cell == "" && (k.in.File != "" || slices.Contains(row.Nulls, at)):
		return action.Errorf(action.BadRequest, "It has nothing under %.80q.", heading).
			WithHint("Fill that cell. If it may stay empty, let the workflow's runs leave that value out.")
	default:
		if given[variable.Name], err = typed(variable, heading, cell, k.notationOf(row.Header[at])); err != nil {
			if asked, asks := errors.AsType[unclear](err); asks {
				k.unclear = asked.parameter
			}
		}
	}
	return err
}

// varsPrefix begins the headings that an item's vars are flattened to.
const varsPrefix = "vars."

func isVarsKey(heading string) bool { return strings.HasPrefix(heading, varsPrefix) }

// addressOf is where a row's tab goes first, or "". Only an item with vars beside it is sure to mean its url so. A column may be data.
func (k *loader) addressOf(row sheet.Row, flow *workflow.Workflow, columns []int) (string, error) {
	column, start := columns[len(columns)-1], flow.Start()
	address := strings.TrimSpace(cellOf(row, column))
	if address == "" || start == "" || strings.Contains(start, "{{") {
		return address, nil
	}
	variable := slices.IndexFunc(flow.Variables, func(v workflow.Variable) bool { return action.Fold(v.Name) == "url" })
	if variable >= 0 && columns[variable] == column {
		return "", nil
	}
	isMeant := slices.ContainsFunc(row.Header, isVarsKey) || k.in.File == "" || k.in.Columns["url"] != nil
	if !isMeant && policy.Domain(address) != policy.Domain(start) {
		const refusal = "Its url is on another site than %s starts on, so it is unclear whether the tab should go there."
		return "", action.Errorf(action.BadRequest, refusal, flow.Name).
			WithHint(`If it should, say so with columns {"url": %q}. Otherwise rename that column.`, row.Header[column])
	}
	return address, nil
}
