package engine

import (
	"cmp"
	"context"
	"fmt"
)

// spokenRoles are the everyday words for the roles that are not that already.
var spokenRoles = map[string]string{"textbox": "field", "searchbox": "search box", "combobox": "list", "listbox": "list", "radio": "option", "menuitem": "menu item", "spinbutton": "field"}

// Name is an element as a person would speak of it, with its row if it has rivals. It does not wait,
// and leaves the page's news for the next report.
func (p *Page) Name(ctx context.Context, selector Selector) (string, error) {
	found, err := p.locate(ctx, selector)
	if err != nil {
		return "", err
	}
	line, err := ask[Line](ctx, p, found.world, "line", arguments{"id": found.id})
	if err != nil {
		return "", err
	}
	role := cmp.Or(spokenRoles[line.Role], line.Role, "element")
	name := fmt.Sprintf("the %s “%s”", role, clip(line.Name, 80))
	if line.Name == "" {
		name = "an unnamed " + role
	}
	if line.Row != "" {
		name += " (" + bracketless.Replace(clip(line.Row, 80)) + ")"
	}
	return name, nil
}
