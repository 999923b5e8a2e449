package wordpress

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"architect-tool/action"
)

const mostFields = 5000

var migrating = job{stages: []stage{
	{"Gather the fields", (*migration).gather},
	{"Organise them into blocks", (*migration).organise},
	{"Evaluate the layouts", (*migration).evaluate},
	{"Resolve the images", (*migration).resolveImages},
	{"Write the preview", (*migration).writePreview},
	{"Verify the preview", (*migration).verify},
}}

const showInREST = `In the field group's settings, under Group Settings, switch on "Show in REST API".`

func (m *migration) gather(ctx context.Context) error {
	source, screen, err := m.snapshot(ctx, m.route, m.id)
	if err != nil {
		return err
	}
	if err := m.refuseTwice(source.Post); err != nil {
		return err
	}
	for _, one := range source.Boxed {
		if one.Partial && source.Post.ACF.at(one.Shape.Name) == nil {
			return action.Errorf(action.BadRequest, "The edit screen shows only the first page of the repeater %.60q, and the REST API does not have it. Nothing was changed.", one.Shape.Name).WithHint(showInREST)
		}
	}
	schema, err := m.schemaOf(ctx, m.route, m.id)
	m.source, m.fields, m.screen = source, gather(source, schema), screen
	switch count := len(leaves(m.fields...)); {
	case err != nil:
		return err
	case len(m.fields) == 0:
		return action.Errorf(action.NotFound, "Post %d has no ACF fields in the REST API or on its edit screen. Nothing was changed.", m.id).
			WithHint("Check that ACF is active, and that a field group applies to the post. %s", showInREST)
	case count > mostFields:
		return action.Errorf(action.BadRequest, "Post %d has %d fields, and at most %d are migrated. Nothing was changed.", m.id, count, mostFields).WithHint("Divide the post.")
	}
	return nil
}

// refuseTwice keeps a second migration from doubling the content, and from replacing the way back.
func (m *migration) refuseTwice(now post) error {
	if m.isLive(now) && now.Content.Raw != m.Before.Post.Content.Raw {
		return action.Errorf(action.BadRequest, "Post %d has been migrated and published already. Nothing was changed.", m.id).WithHint("To do it again, use migrate rollback first.")
	}
	return m.refuseUnknown(now)
}

// organise makes a first plan, without the media library.
func (m *migration) organise(context.Context) error {
	m.draft = organise(m.source.Post.Content.Raw, m.fields, m.mapping, nil)
	return nil
}

// evaluate ends a migration that would move nothing, before anything is written.
func (m *migration) evaluate(context.Context) error {
	homeless := m.draft.homeless()
	if len(homeless) < len(m.draft.Homes) {
		return nil
	}
	if len(homeless) == 0 {
		return action.Errorf(action.NotFound, "The ACF fields of post %d are all empty. Nothing was changed.", m.id).WithHint("Check the post's id.")
	}
	m.report = report{Post: m.id, Site: m.home, Summary: "No field has a home.", Homeless: homeless}
	m.progress.Finish(m.report.outcome())
	return action.Errorf(action.ValueRejected, "No field of post %d has a home among the core blocks. Nothing was changed.", m.id).WithHint("Give them blocks with a mapping file.")
}

func (m *migration) resolveImages(ctx context.Context) error {
	found, err := m.resolve(ctx, m.fields)
	if err != nil {
		return err
	}
	m.draft = organise(m.source.Post.Content.Raw, m.fields, m.mapping, found)
	m.draft.Notes = m.caveats()
	return m.evaluate(ctx)
}

// caveats are what the person should know that no check would show.
func (m *migration) caveats() (notes []string) {
	if unused := m.mapping.unused(); len(unused) > 0 {
		notes = append(notes, fmt.Sprintf("These rules of the mapping file fit nothing in this post: %.300s.", strings.Join(unused, ", ")))
	}
	if m.screen.Classic {
		notes = append(notes, "The post opens in the classic editor, so the blocks were made and checked in another screen's block editor. Switch that on for the post before you edit them.")
	}
	if len(m.source.Boxed) == 0 {
		notes = append(notes, "The edit screen shows no ACF boxes. The fields' types were worked out from the REST API, and a group that it leaves out was not seen.")
	}
	var blank []string
	for _, top := range m.fields {
		for _, f := range leaves(top) {
			if kindsOfReference[f.Type] == "media" && !f.hasValue() && m.source.Post.ACF.at(top.Name) == nil {
				blank = append(blank, f.path)
			}
		}
	}
	if len(blank) > 0 {
		notes = append(notes, fmt.Sprintf("These are empty, or their files are missing from the media library; the edit screen shows both alike: %.300s.", strings.Join(blank, ", ")))
	}
	return notes
}

// writePreview uses a draft of its own. An autosave would replace the person's, and would overwrite a post that is a draft.
func (m *migration) writePreview(ctx context.Context) error {
	now, err := m.readPost(ctx, m.route, m.id)
	if err == nil {
		err = m.refuseTwice(now)
	}
	if err != nil {
		return err
	}
	var markup string
	if err := m.inEditor(ctx, now.Type, "serialize", object{"planned": m.draft.blocks}, &markup); err != nil {
		return err
	}
	m.record = record{Before: m.source, Plan: m.draft, Template: m.source.Post.Template, Preview: m.Preview}
	if m.template != "" {
		m.Template = m.template
	}
	if m.Template == "default" {
		m.Template = ""
	}
	if err := m.openPreview(ctx); err != nil {
		return err
	}
	body := m.likeSource()
	body["content"] = markup
	if err := m.write(ctx, "the preview of "+m.name(), http.MethodPost, m.routeOf(m.Preview.ID), body); err != nil {
		return err
	}
	written, err := m.readPost(ctx, m.route, m.Preview.ID)
	if err != nil {
		return err
	}
	m.Preview.Written = digest(written.Content.Raw)
	return m.save(previewed)
}

// likeSource is what makes the preview look like the post. It gets no ACF values, which a theme
// could show in place of blocks that are missing.
func (m *migration) likeSource() object {
	p := m.source.Post
	return object{"title": p.Title.Raw + " (migration preview)", "template": m.Template, "featured_media": p.Picture, "parent": p.Parent}
}

// openPreview takes the draft of an earlier run, unless someone has edited it, or else makes one.
func (m *migration) openPreview(ctx context.Context) error {
	earlier, err := m.findPreview(ctx)
	if err != nil {
		return err
	}
	if earlier != nil && (m.Preview.Written == "" || digest(earlier.Content.Raw) == m.Preview.Written) {
		m.Preview.ID, m.Preview.Written = earlier.ID, ""
		return m.save(previewing)
	}
	if earlier != nil {
		m.Plan.Notes = append(m.Plan.Notes, fmt.Sprintf("The earlier preview, draft %d, had been edited and is left as it is.", earlier.ID))
	}
	m.Preview = preview{Slug: fmt.Sprintf("migration-preview-%d-%s", m.id, strings.ToLower(rand.Text()[:8]))}
	if err := m.save(previewing); err != nil {
		return err
	}
	body := m.likeSource()
	body["status"], body["slug"] = "draft", m.Preview.Slug
	if err := m.write(ctx, "a draft as the preview of "+m.name(), http.MethodPost, m.route, body); err != nil {
		return err
	}
	made, err := m.findPreview(ctx)
	if err != nil {
		return err
	} else if made == nil {
		return action.Errorf(action.ValueRejected, "WordPress took the preview, but does not list it among the drafts.").WithHint("Look for it there by its title; a plugin may have changed its slug or status.")
	}
	m.Preview.ID = made.ID
	return m.save(previewing)
}

func (m *migration) findPreview(ctx context.Context) (*post, error) {
	if m.Preview.Slug == "" {
		return nil, nil
	}
	var drafts []post
	err := m.get(ctx, "list its drafts", m.route+"&context=edit&status=draft&_fields=id,slug,content&slug="+m.Preview.Slug, &drafts)
	if at := slices.IndexFunc(drafts, func(p post) bool { return p.Slug == m.Preview.Slug && p.Content != nil }); at >= 0 {
		return &drafts[at], nil
	}
	return nil, err
}
