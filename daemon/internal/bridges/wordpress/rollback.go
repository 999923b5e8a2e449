package wordpress

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"architect-tool/action"
)

var rollingBack = job{admit: (*migration).admitRollback, restarts: true, stages: []stage{
	{"Keep what was edited since", (*migration).keepEdits},
	{"Restore the fields", (*migration).restoreFields},
	{"Restore the revision", (*migration).restoreRevision},
	{"Read the post back", (*migration).confirmRollback},
}}

func (m *migration) admitRollback(ctx context.Context) error {
	_, err := m.current(ctx)
	return err
}

// current is the post that is to be put back, if the caller may.
func (m *migration) current(ctx context.Context) (snapshot, error) {
	now, screen, err := m.snapshot(ctx, m.route, m.id)
	if err != nil {
		return now, err
	}
	m.screen = screen
	if m.State != published && (m.State != writing || now.fingerprint() == m.Before.fingerprint()) {
		return now, action.Errorf(action.NotFound, "No migration of post %d on %s is published, so there is nothing to roll back. Nothing was changed.", m.id, m.home).
			WithHint("A preview is only a draft, which can be deleted in WordPress.")
	}
	question := fmt.Sprintf("May your AI app put “%.80s” (post %d) on %s back as it was before its migration?", now.Post.Title.Raw, m.id, m.home)
	if m.wasEdited(now) {
		question += " It has been edited since, and those edits would be undone too."
	}
	return now, m.needsApproval(deed{"Roll back", question, digest([]string{"rollback", now.fingerprint()})})
}

// wasEdited reports whether a rollback would replace more than the migration wrote. A write outdates an autosave too.
func (m *migration) wasEdited(now snapshot) bool {
	differences := m.differences(m.Before.Post, now.Post)
	if now.Post.Content.Raw == m.Blocks {
		delete(differences, "content")
	}
	if now.Post.Template == m.Template {
		delete(differences, "template")
	}
	return len(differences) > 0 || len(m.changedFields(now)) > 0 || len(m.screen.unsaved) > 0
}

// changedFields are the top fields that differ from the snapshot's. One that no longer exists cannot be put back.
func (m *migration) changedFields(now snapshot) (names []string) {
	before, values := m.Before.values(), now.values()
	for _, name := range slices.Sorted(maps.Keys(before)) {
		if is, exists := values[name]; exists && !is.isLike(before[name]) {
			names = append(names, name)
		}
	}
	return names
}

func (m *migration) keepEdits(ctx context.Context) error {
	now, err := m.current(ctx)
	if err != nil {
		return err
	}
	r := &m.report
	r.Post, r.Site, r.Restored = m.id, m.home, slices.Compact(slices.Sorted(slices.Values(append(r.Restored, m.changedFields(now)...))))
	if m.wasEdited(now) {
		if r.Replaced != "" {
			r.Notes = append(r.Notes, "What had been edited before the pause is saved in "+r.Replaced)
		}
		p := now.Post
		copied := object{"version": formatVersion, "title": p.Title.Raw, "excerpt": p.Excerpt.Raw, "content": p.Content.Raw, "template": p.Template, "acf": now.values()}
		for i, autosave := range m.screen.unsaved {
			copied[fmt.Sprint("autosave_", i+1)] = autosave.revised()
		}
		r.Replaced, err = m.keep("replaced-"+time.Now().Format("20060102-150405.000")+".json", encode(copied))
	}
	return err
}

// restoreFields tries the REST API, and then the edit screen's form for what that ignores or refuses.
func (m *migration) restoreFields(ctx context.Context) error {
	for _, restore := range []func(context.Context, snapshot, []string) error{m.restoreByREST, m.restoreBackslashes, m.restoreByForm} {
		now, _, err := m.snapshot(ctx, m.route, m.id)
		if err != nil || len(m.changedFields(now)) == 0 {
			return err
		}
		if err := restore(ctx, now, m.changedFields(now)); err != nil && action.AsError(err).Code != action.ValueRejected {
			return err
		}
	}
	return nil
}

func (m *migration) restoreByREST(ctx context.Context, now snapshot, names []string) error {
	return m.writeFields(ctx, now, names, func(v value) value { return v })
}

// restoreBackslashes doubles them, since ACF strips one round of them from what comes by the REST API.
func (m *migration) restoreBackslashes(ctx context.Context, now snapshot, names []string) error {
	const backslash = `\\` // As JSON has it.
	before := m.Before.values()
	names = slices.DeleteFunc(names, func(name string) bool { return !strings.Contains(string(before[name]), backslash) })
	return m.writeFields(ctx, now, names, func(v value) value { return value(strings.ReplaceAll(string(v), backslash, backslash+backslash)) })
}

func (m *migration) writeFields(ctx context.Context, now snapshot, names []string, escape func(value) value) error {
	schema, err := m.schemaOf(ctx, m.route, m.id)
	if err != nil {
		return err
	}
	fields, before, isNeeded := object{}, m.Before.values(), false
	for _, is := range fieldMembers(now.Post.ACF) {
		described := schema.at("properties", is.name)
		if slices.Contains(names, is.name) {
			fields[is.name], isNeeded = writable(before[is.name], described), true
		} else if described.at("required").text() == "true" { // WordPress refuses a write without it.
			fields[is.name] = writable(is.value, described)
		}
	}
	if !isNeeded {
		return nil
	}
	return m.writeLive(ctx, object{"acf": escape(encode(fields))})
}

// writable is a value as the REST API takes it. ACF gives "", false and [] for nothing, but for most
// types takes only null. Rows stay whole, since a field that is left out keeps the value of the row that stood there.
func writable(v, schema value) any {
	types := string(schema.at("type"))
	isText := types == `["string","null"]` && schema.at("format") == nil && schema.at("enum") == nil
	switch {
	case v.isEmpty() && !strings.Contains(types, "boolean") && (!isText || string(v) != `""`):
		return nil
	case v.isList():
		var items []any
		for _, item := range v.items() {
			items = append(items, writable(item, rowSchema(schema, item)))
		}
		return items
	case v.isObject():
		members := fieldMembers(v)
		for i, m := range members {
			if described := propertiesOf(schema).at(m.name); described.at("type").isList() {
				members[i].value = encode(writable(m.value, described))
			}
		}
		if layout := v.at(layoutKey); layout != nil {
			members = append(members, member{layoutKey, layout})
		}
		return objectOf(members)
	}
	return v
}

func (m *migration) restoreByForm(ctx context.Context, now snapshot, names []string) error {
	var entries [][2]string
	for _, was := range m.Before.Boxed {
		if slices.Contains(names, was.Shape.Name) && !was.Partial {
			entries = append(entries, was.Entries...)
		}
	}
	if len(entries) == 0 {
		return nil
	}
	// WordPress resets what the form leaves out.
	p := now.Post
	entries = append(entries, [2]string{"comment_status", p.Comments}, [2]string{"ping_status", p.Pings})
	if p.Author != 0 {
		entries = append(entries, [2]string{"post_author", strconv.Itoa(p.Author)})
	}
	if p.Sticky {
		entries = append(entries, [2]string{"sticky", "sticky"})
	}
	return m.change(ctx, "the fields of "+m.name(), func(ctx context.Context) error {
		var status int // Reading back tells more than it does.
		return m.script(ctx, "saveEditScreen", object{"url": m.editURL(m.id), "entries": entries}, &status)
	})
}

// differences are the parts of a revision, and the template, that the post does not have now.
func (m *migration) differences(revision, now post) object {
	body := lostParts(revision, now)
	if was := m.Before.Post.Template; m.Template != was && now.Template != was {
		body["template"] = was
	}
	return body
}

func (m *migration) confirmRollback(ctx context.Context) error {
	now, _, err := m.snapshot(ctx, m.route, m.id)
	if err != nil {
		return err
	}
	_ = m.progress.Sent(false)
	m.spendApproval()
	if left := append(slices.Sorted(maps.Keys(m.differences(m.Before.Post, now.Post))), m.changedFields(now)...); len(left) > 0 {
		path, err := m.keep("snapshot.json", encode(object{"version": formatVersion, "content": m.Before.Post.Content.Raw, "acf": m.Before.values()}))
		if err != nil {
			return err
		}
		return action.Errorf(action.ValueRejected, "Post %d is put back only in part. WordPress did not take: %.300q.", m.id, strings.Join(left, ", ")).
			WithHint("Their earlier values are in %s. Enter them in the editor, or repeat this as an administrator.", path)
	}
	source := fmt.Sprintf("Its content is from revision %d, and its ACF values from the snapshot", m.report.Revision)
	if m.report.Revision == 0 {
		source = "No revision from then was found, so its content and its ACF values are from the snapshot"
	}
	m.report.Summary = fmt.Sprintf("Post %d is as it was before its migration. %s. Both were read back.", m.id, source)
	m.progress.Finish(m.report.outcome())
	return m.save(rolledBack)
}
