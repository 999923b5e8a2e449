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

// lostParts are those revised parts of was that now does not have.
func lostParts(was, now post) object {
	lost, current := object{}, now.revised()
	for name, text := range was.revised() {
		if current[name] != text {
			lost[name] = text
		}
	}
	return lost
}

// findRevision gives the revision that has the post as it was gathered, or 0. Only autosaves can be newer.
// An imported post has none. Saving it to get one would let WordPress filter its markup, so the snapshot stands in.
func (m *migration) findRevision(ctx context.Context) int {
	var revisions []post
	_ = m.get(ctx, "list its revisions", m.routeOf(m.id)+"/revisions&per_page=5"+revisionFields, &revisions) // Not every type has them.
	for _, revision := range revisions {
		if !strings.Contains(revision.Slug, "-autosave") && len(lostParts(m.Before.Post, revision)) == 0 {
			return revision.ID
		}
	}
	return 0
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
