package wordpress

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"

	"architect-tool/action"
)

var publishing = job{admit: (*migration).admitPublishing, stages: []stage{
	{"Verify the preview", (*migration).verify},
	{"Publish the blocks", (*migration).publish},
	{"Verify the post", (*migration).verifyPublished},
}}

func (m *migration) admitPublishing(ctx context.Context) error {
	if err := m.needsPreview(ctx); err != nil {
		return err
	}
	now, screen, err := m.snapshot(ctx, m.route, m.id)
	if err != nil {
		return err
	}
	if m.screen = screen; m.isLive(now.Post) {
		return action.Errorf(action.BadRequest, "Post %d has been published with its blocks already. Nothing was changed.", m.id).WithHint("migrate verify checks it, and migrate rollback puts it back.")
	}
	if err := m.refuseChanged(now); err != nil {
		return err
	}
	draft, err := m.readPreview(ctx)
	if err != nil {
		return err
	}
	return m.needsApproval(m.deedOfPublishing(draft.Content.Raw))
}

func (m *migration) refuseChanged(now snapshot) error {
	if now.fingerprint() == m.Before.fingerprint() {
		return nil
	}
	if err := m.refuseUnknown(now.Post); err != nil {
		return err
	}
	return action.Errorf(action.ValueRejected, "Post %d has changed since its preview was made, so nothing was published.", m.id).WithHint("Run migrate again, and look at the new preview.")
}

// refuseUnknown keeps the way back where the write of the blocks got no answer, and the post has been edited since.
func (m *migration) refuseUnknown(now post) error {
	if m.State != writing || now.Content.Raw == m.Before.Post.Content.Raw {
		return nil
	}
	return action.Errorf(action.ValueRejected, "The blocks were sent to post %d with no answer, and its content has changed since, so it may have them.", m.id).
		WithHint("Look at the post. migrate rollback puts it back, and saves what it has now to a file.")
}

func (m *migration) deedOfPublishing(blocks string) deed {
	text := fmt.Sprintf("May your AI app put the new blocks into “%.80s” (post %d) on %s? They are in the draft of that name that ends in “(migration preview)”.", m.Before.Post.Title.Raw, m.id, m.home)
	if count := len(m.Plan.homeless()); count > 0 {
		text += fmt.Sprintf(" Fields that are not in them: %d.", count)
	}
	if m.Template != m.Before.Post.Template {
		text += fmt.Sprintf(" Its template becomes “%.80s”.", cmp.Or(m.Template, "default"))
	}
	if len(m.screen.unsaved) > 0 {
		text += " " + unsavedWork
	}
	return deed{"Publish", text, digest([]string{"publish", m.Before.fingerprint(), m.Template, blocks})}
}

// publish writes what was verified, and nothing else of the preview. After a pause it looks before it writes.
func (m *migration) publish(ctx context.Context) error {
	revision := m.findRevision(ctx) // First, so that no request lies between the last look and the write.
	now, _, err := m.snapshot(ctx, m.route, m.id)
	if err != nil {
		return err
	}
	if !m.isLive(now.Post) {
		m.Revision = revision
		if err := m.send(ctx, now); err != nil {
			return err
		}
	}
	if err := m.save(published); err != nil {
		return err
	}
	return m.progress.Sent(false)
}

func (m *migration) send(ctx context.Context, now snapshot) error {
	if err := cmp.Or(m.needsPreview(ctx), m.refuseChanged(now)); err != nil {
		return err
	}
	if m.Before.fingerprint() != m.verifiedFrom {
		return action.Errorf(action.ValueRejected, "Post %d was migrated anew during the pause, so nothing was published.", m.id).WithHint("Repeat migrate publish.")
	}
	if err := m.needsApproval(m.deedOfPublishing(m.verified)); err != nil {
		return err
	}
	m.Blocks = m.verified
	if err := m.save(writing); err != nil {
		return err
	}
	body := object{"content": m.Blocks}
	if m.Template != now.Post.Template {
		body["template"] = m.Template
	}
	err := m.writeLive(ctx, body)
	if !isRefused(err) {
		return err
	}
	// A plugin can refuse after the content is stored, so only the post itself shows that there is nothing to roll back.
	if after, unread := m.readPost(ctx, m.route, m.id); unread == nil && after.Content.Raw == now.Post.Content.Raw {
		return cmp.Or(m.save(previewed), err)
	}
	return err
}

// isRefused reports whether an error shows that a write did not happen.
func isRefused(err error) bool {
	return err != nil && slices.Contains([]action.Code{action.Forbidden, action.ValueRejected, action.NeedsHuman}, action.AsError(err).Code)
}

// writeLive changes the post itself.
func (m *migration) writeLive(ctx context.Context, body object) error {
	if err := m.progress.Sent(true); err != nil {
		return err
	}
	err := m.write(ctx, m.name(), http.MethodPost, m.routeOf(m.id), body)
	if isRefused(err) {
		_ = m.progress.Sent(false)
	}
	return err
}

func (m *migration) verifyPublished(ctx context.Context) error {
	m.spendApproval()
	live, err := m.readPost(ctx, m.route, m.id)
	if err != nil {
		return err
	}
	m.beginReport()
	m.report.Published = true
	if live.Status != "publish" {
		m.report.Notes = append(m.report.Notes, fmt.Sprintf("The post's status is still %q.", live.Status))
	}
	if live.Content.Raw != m.Blocks {
		m.report.Notes = append(m.report.Notes, "WordPress or a plugin altered the markup as it was saved.")
	}
	if err := m.check(ctx, live); err != nil {
		return err
	}
	if m.write(ctx, "the preview of "+m.name()+" to the trash", http.MethodDelete, m.routeOf(m.Preview.ID), nil) != nil {
		m.report.Notes = append(m.report.Notes, fmt.Sprintf("The preview, draft %d, could not be moved to the trash. It is no longer needed.", m.Preview.ID))
	}
	return m.conclude()
}
