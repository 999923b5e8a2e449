package wordpress

import (
	"context"
	"slices"
	"strings"

	"architect-tool/action"
)

// editors are the screens that may have the block editor, the most like the post's own first.
// That one is never opened, since its scripts could save.
func (m *migration) editors(postType string) []string {
	all := []string{m.editor, m.blankURL(postType), m.blankURL("post"), m.blankURL("page"), m.base + "/wp-admin/site-editor.php", m.base + "/wp-admin/widgets.php"}
	var once []string
	for _, address := range all {
		if address != "" && !slices.Contains(once, address) {
			once = append(once, address)
		}
	}
	return once
}

func (m *migration) isInEditor(ctx context.Context) (is bool) {
	return strings.HasPrefix(m.whereabouts(ctx), m.base+"/wp-admin/") && m.script(ctx, "hasEditor", nil, &is) == nil && is
}

// openEditor brings the tab to a screen with the block editor.
func (m *migration) openEditor(ctx context.Context, postType string) error {
	if m.isInEditor(ctx) {
		return nil
	}
	for _, address := range m.editors(postType) {
		if err := m.visit(ctx, address); err != nil {
			return err
		}
		if m.isInEditor(ctx) {
			m.editor = address
			return nil
		}
		// A login page would otherwise pass for a screen without the editor.
		if err := m.signIn(ctx); err != nil {
			return err
		}
	}
	return action.Errorf(action.BadRequest, "No screen of this site opens the block editor for this account, so no blocks can be made or checked.").
		WithHint("Switch it on for posts or pages: the Classic Editor plugin (Settings, Writing) or the theme may have it off.")
}

// inEditor calls the script with a block editor open.
func (m *migration) inEditor(ctx context.Context, postType, method string, argument, result any) error {
	if err := m.openEditor(ctx, postType); err != nil {
		return err
	}
	return m.script(ctx, method, argument, result)
}
