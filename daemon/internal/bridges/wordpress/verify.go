package wordpress

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	"architect-tool/action"
	"architect-tool/engine"
)

var verifying = job{admit: (*migration).needsPreview, stages: []stage{{"Verify the blocks", (*migration).verify}}}

func (m *migration) needsPreview(context.Context) error {
	if m.State == previewed || m.State == writing || m.State == published {
		return nil
	}
	return action.Errorf(action.NotFound, "Post %d on %s has no finished preview. Nothing was changed.", m.id, m.home).WithHint("Run migrate for it first.")
}

// page is one as it was seen in the tab.
type page struct {
	arrival
	HTML string
	// Broken are the images that did not load.
	Broken  []string
	picture []byte
}

func (s *site) see(ctx context.Context, address string) (seen page, err error) {
	if err = s.visit(ctx, address); err == nil {
		err = s.script(ctx, "shown", nil, &seen)
	}
	if err != nil {
		return seen, err
	}
	return seen, s.Pages.Look(ctx, s.call, s.tab, func(ctx context.Context, tab *engine.Page) error {
		_, picture, err := tab.Screenshot(ctx, engine.Shot{FullPage: true, Large: true})
		seen.picture = picture.Data
		return err
	})
}

func (m *migration) readPreview(ctx context.Context) (post, error) {
	draft, err := m.readPost(ctx, m.route, m.Preview.ID)
	if failure := action.AsError(err); failure != nil && failure.Code == action.NotFound {
		err = action.Errorf(action.NotFound, "The preview of post %d, draft %d, has been deleted. Nothing was changed.", m.id, m.Preview.ID).WithHint("Run migrate again.")
	}
	return draft, err
}

// verify checks the preview, or the post once it has the blocks, and leaves the report.
func (m *migration) verify(ctx context.Context) error {
	if err := m.needsPreview(ctx); err != nil {
		return err
	}
	now, screen, err := m.snapshot(ctx, m.route, m.id)
	if err != nil {
		return err
	}
	m.screen = screen
	m.beginReport()
	subject := now.Post
	if m.report.Published = m.isLive(now.Post); m.report.Published {
		subject, err = m.readPost(ctx, m.route, m.id)
	} else {
		subject, err = m.readPreview(ctx)
		m.report.PreviewID, m.report.PreviewURL, m.report.EditURL = subject.ID, subject.Link, m.editURL(subject.ID)
		if now.fingerprint() != m.Before.fingerprint() {
			m.report.Faults = append(m.report.Faults, "the post has changed since its fields were gathered; run migrate again")
		}
	}
	if err == nil {
		err = m.check(ctx, subject)
	}
	if err != nil {
		return err
	}
	m.verified, m.verifiedFrom = subject.Content.Raw, m.Before.fingerprint()
	return m.conclude()
}

func (m *migration) check(ctx context.Context, subject post) error {
	r, expected := &m.report, m.Plan.Expected
	if err := m.checkBlocks(ctx, subject); err != nil {
		return err
	}
	after, err := m.see(ctx, subject.Link)
	if err != nil {
		return err
	}
	// The content is checked by itself too, or the theme's menu could stand in for a text that was lost.
	content, shown := render(subject.Content.Rendered), render(after.HTML)
	lost, unseen := content.faults(expected), shown.faults(expected)
	for _, fault := range written(subject.Content.Raw).faults(m.Plan.Written) {
		if !slices.Contains(lost, fault) {
			lost = append(lost, fault)
		}
	}
	switch {
	case len(lost) > 0:
		r.Faults = append(r.Faults, lost...)
	case subject.Content.Protected:
		r.Notes = append(r.Notes, "The post has a password, so its content was checked, but not its page.")
	case after.Status >= http.StatusBadRequest:
		r.Faults = append(r.Faults, fmt.Sprintf("the blocks are right, but the page %.200s answers with the error %d", subject.Link, after.Status))
	case len(unseen) > len(expected)/2:
		r.Faults = append(r.Faults, "the blocks are right, but the page does not show them: its template must call the_content(). Change it, or give migrate another template")
	default:
		r.Faults = append(r.Faults, unseen...)
	}
	for _, e := range expected {
		if e.Kind == anEmbed {
			r.Checked[aLink]++
		} else {
			r.Checked[e.Kind]++
		}
		isIt := func(address string) bool {
			return expectation{Kind: anImage, Value: address}.identity() == e.identity()
		}
		if e.Kind == anImage && slices.ContainsFunc(after.Broken, isIt) {
			r.Notes = append(r.Notes, fmt.Sprintf("The image of %s is in place, but its file does not load: %.200s", e.Field, e.Value))
		}
	}
	if r.After, err = m.keep("after.png", after.picture); err != nil {
		return err
	}
	return m.compareWithPost(ctx, shown)
}

// judgment is the block editor's of one block.
type judgment struct {
	Name         string
	Known, Valid bool
}

func (m *migration) checkBlocks(ctx context.Context, subject post) error {
	if markup := subject.Content.Raw; markup != m.judged {
		var judgments []judgment
		if err := m.inEditor(ctx, subject.Type, "judge", object{"markup": markup}, &judgments); err != nil {
			return err
		}
		m.judged, m.judgments = markup, judgments
	}
	m.report.Checked["block"] = len(m.judgments)
	for i, verdict := range m.judgments {
		if !verdict.Known {
			m.report.Faults = append(m.report.Faults, fmt.Sprintf("block %d, %s, is not registered in this site's block editor", i+1, verdict.Name))
		} else if !verdict.Valid {
			m.report.Faults = append(m.report.Faults, fmt.Sprintf("the block editor does not accept block %d, %s", i+1, verdict.Name))
		}
	}
	return nil
}

// compareWithPost takes the picture of the post as it was, and tells if the theme prints the fields by itself.
func (m *migration) compareWithPost(ctx context.Context, shown rendering) (err error) {
	const advice = "Have its template leave them out when has_blocks() is true."
	r, twice := &m.report, shown.repeats(textsOf(m.Plan.Expected), m.Plan.Expected)
	if r.Published {
		// One may be the post's title.
		if r.Before = m.kept("before.png"); twice > 1 {
			r.Notes = append(r.Notes, "The page shows some texts twice, so the theme seems to print the ACF fields too. "+advice)
		}
		return nil
	}
	before, err := m.see(ctx, m.Before.Post.Link)
	if err != nil {
		return err
	}
	// The post's own content, and whatever surrounds the preview too, are no fields.
	if render(before.HTML).repeats(render(m.Before.Post.Content.Raw), m.Plan.Expected) > twice && m.Template == m.Before.Post.Template {
		r.Notes = append(r.Notes, "The theme prints ACF fields by itself. Publishing keeps their values, so the page could show them twice. "+advice)
	}
	r.Before, err = m.keep("before.png", before.picture)
	return err
}

// conclude gives the run its report, and fails it if a check did.
func (m *migration) conclude() error {
	r := &m.report
	r.Verified = len(r.Faults) == 0
	switch {
	case r.Verified && r.Published:
		r.Summary = fmt.Sprintf("Post %d has its blocks, and passes every check. migrate rollback puts it back.", m.id)
	case r.Verified:
		r.Summary = fmt.Sprintf("The preview of post %d passes every check. The post is unchanged until migrate publish.", m.id)
	case r.Published:
		r.Summary = fmt.Sprintf("Post %d has its blocks, but fails the checks. migrate rollback puts it back.", m.id)
	default:
		r.Summary = fmt.Sprintf("The preview of post %d fails the checks. The post is unchanged.", m.id)
	}
	if err := m.finish(); err != nil || r.Verified {
		return err
	}
	return action.Errorf(action.ValueRejected, "Checks that failed: %d.", len(r.Faults)).WithHint("Mend the blocks in the editor and use migrate verify, or mend the cause and migrate again.")
}
