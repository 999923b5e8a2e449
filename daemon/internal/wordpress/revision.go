package wordpress

import (
	"context"
	"fmt"
	"net/http"
	"strings"
)

const revisionFields = "&context=edit&_fields=id,slug,title,excerpt,content"

// revised are the parts of a post that a revision holds.
func (p post) revised() map[string]string {
	parts := map[string]string{"title": p.Title.Raw, "excerpt": p.Excerpt.Raw}
	if p.Content != nil {
		parts["content"] = p.Content.Raw
	}
	return parts
}

// keepRevision notes the revision that has the post as it is. WordPress keeps only what a save leaves,
// so a post that was imported or written by code has none, and is saved once as it is to get one.
// Publishing does not depend on it: a site may keep no revisions, and the snapshot has the same text.
func (m *migration) keepRevision(ctx context.Context) {
	var hasRevisions bool
	if m.Revision, hasRevisions = m.findRevision(ctx); m.Revision != 0 || !hasRevisions {
		return
	}
	_ = m.write(ctx, "a revision of "+m.name(), http.MethodPost, m.routeOf(m.id), object{})
	m.Revision, _ = m.findRevision(ctx)
	// That save must not pass for someone's change, should the run pause before the next.
	if now, err := m.readPost(ctx, m.route, m.id); err == nil {
		m.Before.Post.Modified = now.Modified
		m.verifiedFrom = m.Before.fingerprint()
	}
}

// findRevision looks among the newest, where only autosaves can be ahead of the one that is wanted.
func (m *migration) findRevision(ctx context.Context) (id int, hasRevisions bool) {
	var revisions []post
	if m.get(ctx, "list its revisions", m.routeOf(m.id)+"/revisions&per_page=5"+revisionFields, &revisions) != nil {
		return 0, false
	}
	for _, revision := range revisions {
		if !strings.Contains(revision.Slug, "-autosave") && len(lostParts(m.Before.Post, revision)) == 0 {
			return revision.ID, true
		}
	}
	return 0, true
}

// lostParts are those revised parts of was that now does not have.
func lostParts(was, now post) object {
	changed, current := object{}, now.revised()
	for name, text := range was.revised() {
		if current[name] != text {
			changed[name] = text
		}
	}
	return changed
}

// restoreRevision goes through the REST API. WordPress's Restore button would make ACF copy whatever
// values the revision has over the post's, which may be stale, and some of which we could not put right.
func (m *migration) restoreRevision(ctx context.Context) error {
	revision, err := m.readRevision(ctx)
	if err != nil {
		return err
	}
	if m.report.Revision = revision.ID; revision.ID == 0 {
		revision = m.Before.Post
	}
	now, err := m.readPost(ctx, m.route, m.id)
	if err != nil || len(m.differences(revision, now)) == 0 {
		return err
	}
	return m.writeLive(ctx, m.differences(revision, now))
}

// readRevision gives one with no id if it has been pruned, or rewritten as by a search and replace.
func (m *migration) readRevision(ctx context.Context) (revision post, err error) {
	if m.Revision == 0 {
		return post{}, nil
	}
	got, err := m.rest(ctx, http.MethodGet, fmt.Sprintf("%s/revisions/%d%s", m.routeOf(m.id), m.Revision, revisionFields), nil)
	if err != nil || !got.isGood() || got.decode(&revision) != nil || len(lostParts(m.Before.Post, revision)) > 0 {
		return post{}, err
	}
	return revision, nil
}
