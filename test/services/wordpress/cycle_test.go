//go:build unix

package wordpress

import (
	"fmt"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"architect-tool/action"
)

// hardFields have nested repeaters, several scripts, quotes, the end of a comment, and a missing image.
const hardFields = `[
	'title_text' => 'He said "go" --> it\'s <b>not bold</b> &amp; [gallery] C:\\new :) 3x4...',
	'intro' => "First <strong>rich</strong> line with <a href=\"https://example.com/a?b=1&amp;c=2\">a link</a>.\n\n<h3>Привет</h3>\n<ul><li>一</li><li>二</li></ul>\n\n"
		. '[caption id="x" width="300"]<img src="' . wp_get_attachment_url(attachment('inline.png')) . '" alt="Inline"> Inline caption[/caption]'
		. "\n\n<div>Never <b>closed</div>\n\n[gallery ids=" . attachment('old.png') . ']',
	'sections' => [
		['acf_fc_layout' => 'hero', 'heading' => '東京へようこそ --> "ici" 🎉', 'text' => "مرحبا بالعالم\nsecond line\n\n<!-- /wp:group --> next",
			'picture' => attachment('hero.png', 'A "red" door', 'Taken in <em>Kyōto</em>'), 'tone' => 'dark',
			'action' => ['title' => 'Book & go', 'url' => 'https://example.com/book?x=1&y=é', 'target' => '_blank']],
		['acf_fc_layout' => 'faq', 'heading' => 'Questions and answers', 'items' => [
			['question' => 'Why?', 'answer' => 'Because.', 'sources' => [['source' => 'https://example.com/1'], ['source' => 'https://example.com/2']]],
			['question' => 'Γιατί;', 'answer' => '', 'sources' => []],
		]],
		['acf_fc_layout' => 'hero', 'heading' => 'The one without a picture', 'text' => '0', 'picture' => 99999, 'action' => '', 'tone' => 'light'],
	],
	'photos' => [attachment('one.png', 'One'), attachment('two.png', 'Two', 'Second')],
	'contact' => ['email' => 'desk@example.com', 'seats' => 0, 'leaflet' => attachment('leaflet.txt')],
	'related' => [2, 1],
	'video' => 'https://example.com/film',
	'on_sale' => 0,
	'offer' => 'Last year\'s offer',
]`

const simpleFields = `['sections' => [['acf_fc_layout' => 'hero', 'heading' => 'A simple heading', 'text' => 'Some simple words.', 'tone' => 'dark']]]`

func (s site) post(t *testing.T, row, fields string) string {
	t.Helper()
	return s.php(t, "return make_post(['post_title' => 'A post', %s], %s)", row, fields)
}

func hasHardBlocks(t *testing.T, content string) {
	t.Helper()
	inOrder(t, content,
		`He said "go" --&gt; it's &lt;b&gt;not bold&lt;/b&gt; &amp;amp; &#91;gallery] C:\new :) 3x4...`,
		"<strong>rich</strong>", `<!-- wp:heading {"level":3}`, "Привет", "<!-- wp:list", "二", "<!-- wp:image", `alt="Inline"`, "Inline caption", "Never <", "[gallery ids=",
		`<!-- wp:group {"className":"acf-hero"}`, "<h2", `東京へようこそ --&gt; "ici" 🎉`, "مرحبا بالعالم<br>second line</p>", "&lt;!-- /wp:group --&gt; next",
		"hero", `-1024x341.png" alt="A &quot;red&quot; door"`, "Taken in <em>Kyōto</em>", "<!-- wp:button ", `x=1&amp;y=é" target="_blank"`, "Book &amp; go",
		"Questions and answers", "<h3", "Why?", "Because.", `href="https://example.com/1"`, `href="https://example.com/2"`, "Γιατί;",
		"The one without a picture", "<p>0</p>", "<!-- wp:gallery", `alt="One"`, `alt="Two"`, "Second",
		"mailto:desk@example.com", "Seats: 0", "<!-- wp:file", "Sample Page", "Hello world!", "<!-- wp:embed")
	if strings.Contains(content, "Last year") {
		t.Error("a field that is switched off is in the blocks")
	}
}

// values are a post's fields as the plugin's own function gives them.
func (s site) values(t *testing.T, id string) string {
	t.Helper()
	return s.php(t, `$plain = function ($v) use (&$plain) { return is_array($v) ? array_filter(array_map($plain, $v)) : ($v->ID ?? (string) $v); };
		return $plain(array_map(fn($name) => get_field($name, %s), ['title_text', 'intro', 'sections', 'photos', 'contact', 'related', 'on_sale', 'footnote']))`, id)
}

const edits = `update_field('title_text', 'Edited', %[1]s); update_field('related', [1], %[1]s); update_field('on_sale', 1, %[1]s);
	update_field('sections', [['acf_fc_layout' => 'faq', 'heading' => 'Only', 'items' => [['question' => 'New?', 'answer' => 'New.'], ['question' => 'b', 'answer' => 'c']]]], %[1]s)`

func TestTheWholeCycleFromTheCommandLine(t *testing.T) {
	t.Parallel()
	p := newPerson(t).signIn(root, "admin")
	const original = "Old content.\n\nIts second paragraph."
	id := root.post(t, `'post_type' => 'page', 'post_content' => "`+original+`"`, hardFields+` + ['footnote' => 'Not in the REST API', 'door_code' => 'hunter2-secret']`)
	revision := root.php(t, "return wp_save_post_revision(%s)", id)
	root.php(t, `_wp_put_post_revision(['ID' => %s, 'post_type' => 'page', 'post_content' => 'Unsaved work'], true)`, id)
	before, values := root.state(t, id), root.values(t, id)
	run := func(status int, command string, wanted ...string) string {
		t.Helper()
		return p.Run(status, strings.Fields(command+" --post "+id), wanted...)
	}

	run(0, "migrate", "passes every check", "sections[1].tone (select)", "sections[3].picture (image): attachment 99999 is missing", "offer (text)", "door_code (password)")
	same(t, "the post after migrate", root.state(t, id), before)
	out := outputsOf(p.Do("migrate_verify", root.on(id)).Lacks("hunter2"))
	blocks := root.content(t, out.PreviewID)
	hasHardBlocks(t, blocks)
	inOrder(t, blocks, "<p>Old content.</p>", "<p>Its second paragraph.</p>", "He said", "<!-- wp:embed", "Not in the REST API")
	if !out.Verified || out.Published || out.Checked["image"] != 4 || len(out.NoHome) != 6 {
		t.Fatalf("outputs: %+v", out)
	}
	checkReport(t, out)
	p.Do("tabs", nil).Has("profile.php").Lacks("post.php", "page_id")

	run(0, "migrate publish", "has its blocks, and passes every check")
	same(t, "the published content", root.content(t, id), blocks)
	same(t, "the fields after publishing", root.values(t, id), values)
	same(t, "the preview", root.php(t, "return get_post_status(%d)", out.PreviewID), `"trash"`)
	run(0, "migrate verify", "has its blocks")
	run(1, "migrate", "already")
	run(1, "migrate publish", "already")

	root.php(t, edits+"; update_field('footnote', 'Edited too', %[1]s)", id)
	out = outputsOf(p.Do("migrate_rollback", root.on(id)).Has("as it was", "from revision "+revision+",", "footnote", "sections"))
	same(t, "the content after the rollback", root.content(t, id), original)
	same(t, "the newest revision", root.php(t, "return current(wp_get_post_revisions(%s))->post_content", id), `"`+strings.ReplaceAll(original, "\n", `\n`)+`"`)
	same(t, "the fields after the rollback", root.values(t, id), values)
	replaced, _ := os.ReadFile(out.Replaced)
	inOrder(t, string(replaced), "Edited too")
	run(1, "migrate rollback", "nothing to roll back")
}

func checkReport(t *testing.T, out outputs) {
	t.Helper()
	page, _ := os.ReadFile(out.Report)
	inOrder(t, string(page), "passes every check", "sections[3].picture", `src="before.png"`, `src="after.png"`, "sections.faq.items.sources", "core/gallery")
	checkPictures(t, out)
}

func checkPictures(t *testing.T, out outputs) {
	t.Helper()
	var heights []int
	for _, path := range []string{out.Before, out.After} {
		file, _ := os.Open(path)
		size, err := png.DecodeConfig(file)
		if _ = file.Close(); err != nil {
			t.Fatal(path, err)
		}
		heights = append(heights, size.Height)
	}
	if heights[1] <= heights[0] {
		t.Errorf("the page with all the fields should be the taller: %v", heights)
	}
	if folder := os.Getenv("SCREENSHOTS"); folder != "" {
		if err := command("cp", "-rT", filepath.Dir(out.Report), folder); err != nil {
			t.Error(err)
		}
	}
}

func TestPostsWithoutTheBlockEditor(t *testing.T) {
	s := newSite(t, "classic", pretty)
	p := newPerson(t).signIn(s, "admin")

	t.Run("a page with a password, on a site that hides the pages' editor", func(t *testing.T) {
		p.Caller.T = t
		s.option(t, "pages_hide_editor", "1")
		id := s.post(t, "'post_type' => 'page', 'post_password' => 'sesame'", simpleFields)
		p.Do("migrate", s.on(id)).Has("passes every check", "opens in the classic editor")
		p.Do("migrate_publish", s.on(id)).Has("passes every check", "has a password")
		inOrder(t, s.content(t, id), "<!-- wp:heading", "A simple heading")
	})

	t.Run("a site with the classic editor for every type, and no field in the REST API", func(t *testing.T) {
		p.Caller.T = t
		s.option(t, "classic_editor", "1")
		id := s.post(t, "'post_type' => 'book', 'post_date' => '2020-01-01 00:00:00'", hardFields)
		s.php(t, `_wp_put_post_revision(['post_modified' => current_time('mysql'), 'post_modified_gmt' => current_time('mysql', true)] + get_post(%s, ARRAY_A), true)`, id)
		before, values := s.state(t, id), s.values(t, id)
		p.Fail(action.BadRequest, "migrate", s.on(id)).Has("would make WordPress delete it")
		same(t, "the post and its autosave", s.state(t, id), before)

		s.php(t, "wp_update_post(['ID' => wp_get_post_autosave(%s)->ID, 'post_content' => 'Unsaved work'])", id)
		before = s.state(t, id)
		hasHardBlocks(t, s.content(t, outputsOf(p.Do("migrate", s.on(id)).Has("classic editor", "autosave with unsaved work")).PreviewID))
		same(t, "the post and its autosave", s.state(t, id), before)
		p.Do("migrate_publish", s.on(id)).Has("autosave with unsaved work")
		s.php(t, edits, id)
		p.Do("migrate_rollback", s.on(id))
		same(t, "the fields", s.values(t, id), strings.Replace(values, `"picture":"99999",`, "", 1))
		same(t, "the row", s.php(t, "$p = get_post(%s); return [$p->post_title, $p->post_content, $p->post_status, $p->post_date]", id), `["A post","","publish","2020-01-01 00:00:00"]`)
	})

	t.Run("the same with a theme that has no site editor", func(t *testing.T) {
		p.Caller.T = t
		s.option(t, "classic_editor", "1")
		s.php(t, "switch_theme('classic')")
		id := s.post(t, "", hardFields)
		hasHardBlocks(t, s.content(t, outputsOf(p.Do("migrate", s.on(id))).PreviewID))
	})
}

func TestOtherKindsOfPostThroughTheExtension(t *testing.T) {
	blog := newSite(t, "blog", plain)
	p := newPerson(t).inOwnBrowser().signIn(blog, "admin")

	t.Run("a draft of a custom type, with no field in the REST API, in a folder with plain permalinks", func(t *testing.T) {
		p.Caller.T = t
		id := blog.post(t, `'post_type' => 'book', 'post_status' => 'draft', 'comment_status' => 'open'`, hardFields)
		before, values := blog.state(t, id), blog.values(t, id)
		p.Go(blog.url + "/?p=1")
		first := outputsOf(p.Do("migrate", P{"post": id, "wait": 300}).Has("shows both alike: sections[3].picture"))
		hasHardBlocks(t, blog.content(t, first.PreviewID))
		checkPictures(t, first)
		same(t, "the draft", blog.state(t, id), before)

		p.Do("migrate_publish", blog.on(id)).Has(`still "draft"`)
		blog.php(t, edits, id)
		p.Do("migrate_rollback", blog.on(id))
		// The edit screen does not show the id of a missing image, so from there it cannot be put back.
		same(t, "the fields", blog.values(t, id), strings.Replace(values, `"picture":"99999",`, "", 1))
		same(t, "the row", blog.php(t, "$p = get_post(%s); return [$p->post_content, $p->post_status, $p->comment_status]", id), `["","draft","open"]`)
	})

	t.Run("a post whose fields are only in a REST API that is kept private", func(t *testing.T) {
		p.Caller.T = t
		blog.option(t, "no_boxes", "1")
		blog.option(t, "private_api", "1")
		id := blog.post(t, `'post_content' => '<!-- wp:paragraph --><p>Kept  as it is</p><!-- /wp:paragraph -->'`, hardFields)
		values := blog.values(t, id)
		out := outputsOf(p.Do("migrate", blog.on(id)).Has("related (reference)", "99999 is missing", "shows no ACF boxes"))
		inOrder(t, blog.content(t, out.PreviewID), "<!-- wp:paragraph --><p>Kept  as it is</p><!-- /wp:paragraph -->",
			"He said", "<strong>rich</strong>", "東京", "Kyōto", "<!-- wp:button ", "example.com/2", "<!-- wp:gallery", "mailto:", "<!-- wp:file")
		blog.php(t, "wp_save_post_revision(%s)", id)
		p.Do("migrate_publish", blog.on(id))
		blog.php(t, edits+"; array_map('wp_delete_post_revision', wp_get_post_revisions(%[1]s))", id)
		p.Do("migrate_rollback", blog.on(id)).Has("No revision from then")
		same(t, "the content", blog.content(t, id), "<!-- wp:paragraph --><p>Kept  as it is</p><!-- /wp:paragraph -->")
		same(t, "the fields", blog.values(t, id), values)
	})

	t.Run("a mapping file", func(t *testing.T) {
		p.Caller.T = t
		id, path := blog.post(t, "", hardFields), filepath.Join(t.TempDir(), "map.json")
		write := func(block string) {
			text := fmt.Sprintf("\uFEFF{\r\n// ours\r\n"+`"layouts": {"hero": {"block": %q, "fields": {"heading": {"name": "title", "key": "field_title"}}}},
				"fields": {"video": "skip", "on_sale": "core/paragraph", "typo": "skip"}}`, block)
			if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		write("acf/unknown")
		first := outputsOf(p.Fail(action.ValueRejected, "migrate", blog.on(id, "map", path)).Has("acf/unknown, is not registered"))
		write("acf/hero")
		out := outputsOf(p.Do("migrate", blog.on(id, "map", path)).Has("video (oembed): the mapping file skips it", "fit nothing in this post: typo", "99999 is missing").Lacks("tone (select)"))
		inOrder(t, blog.content(t, out.PreviewID),
			`<!-- wp:acf/hero {"name":"acf/hero","data":{"title":"東京へようこそ \u002d\u002d\u003e \u0022ici\u0022 🎉","_title":"field_title","text":`, `"_text":"field_`, "Questions", "wp:acf/hero", ": no")
		if out.PreviewID != first.PreviewID {
			t.Errorf("a second run made draft %d beside %d", out.PreviewID, first.PreviewID)
		}
		write("core/table")
		p.Fail(action.BadRequest, "migrate", blog.on(id, "map", path)).Has("core/paragraph")
	})
}
