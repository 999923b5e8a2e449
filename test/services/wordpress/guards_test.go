//go:build unix

package wordpress

import (
	"os"
	"strings"
	"testing"

	"architect-tool/action"
	"architect-tool/test/kit"
)

func TestPlainErrorsChangeNothing(t *testing.T) {
	s := newSite(t, "errors", pretty)
	p := newPerson(t)
	id, empty, ledger := s.post(t, "", simpleFields), s.post(t, "", "[]"), s.post(t, "'post_type' => 'ledger'", simpleFields)
	authors := s.post(t, "'post_author' => 2", simpleFields)
	before, count := s.state(t, id), s.postCount(t)
	other := kit.NewSite(t, map[string]string{"/": "<h1>Not WordPress</h1>"})

	p.Fail(action.BadRequest, "migrate", P{"post": 1}).Has("No site is named")
	p.Fail(action.BadRequest, "migrate", P{"post": 1, "site": other.URL}).Has("not a WordPress site")
	p.Fail(action.BadRequest, "migrate", P{"post": id, "site": s.url + "/blgo"}).Has("not a WordPress site")
	p.Fail(action.NeedsHuman, "migrate", s.on(id)).Has("not signed in", "wp-login.php")
	for _, user := range []string{"subscriber", "author"} {
		p.signIn(s, user).Fail(action.Forbidden, "migrate", s.on(id)).Has("lacks the rights to edit post " + id)
	}
	// An author may not open the site editor either.
	unset := s.option(t, "classic_editor", "1")
	p.Fail(action.BadRequest, "migrate", s.on(authors)).Has("No screen of this site opens the block editor")
	unset()
	p.signIn(s, "admin")
	p.Fail(action.NeedsHuman, "migrate", root.on("1")).Has("not signed in to " + root.url + ",")
	p.Fail(action.NotFound, "migrate", s.on("987654")).Has("no post or page 987654")
	p.Fail(action.BadRequest, "migrate", s.on(ledger)).Has("Show in REST API")
	p.Fail(action.ValueRejected, "migrate", s.on(empty)).Has("on_sale (true_false)")
	for _, name := range []string{"migrate_verify", "migrate_publish", "migrate_rollback"} {
		p.Fail(action.NotFound, name, s.on(id))
	}
	p.Fail(action.ValueRejected, "migrate", s.on(id, "template", "gone.php")).Has("no such template")
	s.php(t, "wp_destroy_all_sessions()")
	p.Fail(action.NeedsHuman, "migrate", s.on(id)).Has("expired")
	s.option(t, "private_api", "1")
	p.Fail(action.NeedsHuman, "migrate", s.on(id)).Has("not signed in to " + s.url)

	same(t, "the post", s.state(t, id), before)
	same(t, "the number of posts", s.postCount(t), count)
}

func TestTheChecksCanFail(t *testing.T) {
	s := newSite(t, "checks", pretty)
	p := newPerson(t).signIn(s, "admin")
	id := s.post(t, "", `['sections' => [['acf_fc_layout' => 'hero', 'heading' => 'Test site', 'text' => "The first of the texts\n\nThe second of the texts",
		'picture' => attachment('checked.png', 'Alt'), 'action' => ['title' => 'Go', 'url' => 'https://example.com/go', 'target' => '']]],
		'video' => 'https://example.com/film', 'intro' => 'It says [sic] so.']`)
	before := s.state(t, id)
	draft := outputsOf(p.Do("migrate", s.on(id)).Has("The theme prints ACF fields")).PreviewID
	s.php(t, "update_option('good', get_post(%d)->post_content)", draft)
	spoil := func(replacements string) {
		s.php(t, "wp_update_post(wp_slash(['ID' => %d, 'post_content' => strtr(get_option('good'), %s)]))", draft, replacements)
	}

	// The site's name is in the theme's header too.
	spoil(`['Test site' => 'Other', 'first of' => 'second of', 'second of' => 'first of', '/go' => '/gone', 'alt="Alt"' => 'alt=""', '<p>' => '<p><span></p><p>']`)
	p.Fail(action.ValueRejected, "migrate_publish", s.on(id)).
		Has(`"Test site" is missing`, "missing from its place in the order", `link "https://example.com/go" is missing`, "lost its alt text", "does not accept block")
	spoil("['[sic]' => '']")
	p.Fail(action.ValueRejected, "migrate_verify", s.on(id)).Has(`"[sic]" is missing`)
	spoil("[]")
	unset := s.option(t, "template_omits_content", "1")
	p.Fail(action.ValueRejected, "migrate_verify", s.on(id)).Has("the_content()")
	unset()
	same(t, "the post", s.state(t, id), before)

	// Code changes a field without touching the post's time.
	s.php(t, "update_field('title_text', 'Added meanwhile', %s)", id)
	p.Fail(action.ValueRejected, "migrate_publish", s.on(id)).Has("has changed since")
	spoil("['Go' => 'Go on']")
	edited := s.content(t, draft)
	p.Do("migrate", s.on(id)).Has("had been edited and is left")
	same(t, "the edited preview", s.content(t, draft), edited)
	s.option(t, "template_always_prints", "1")
	p.Do("migrate_publish", s.on(id)).Has("shows some texts twice")
	inOrder(t, s.content(t, id), "Added meanwhile")
}

func TestAPausedRunGoesOn(t *testing.T) {
	s := newSite(t, "paused", plain)
	p := newPerson(t).signIn(s, "author")
	id := s.post(t, "'post_author' => 2", hardFields)
	drafts := func() string {
		return s.php(t, `return count(get_posts(['author' => 2, 'post_status' => 'draft']))`)
	}
	onward := func(r kit.Reply) P {
		return P{"run_id": kit.Result[struct {
			ID string `json:"run_id"`
		}](r).ID, "wait": 300}
	}

	s.option(t, "trouble", "['^POST /wp/v2/posts$', 'lose']")
	run := onward(p.Fail(action.RunHalted, "migrate", s.on(id)).Has("step 5 of 6"))
	s.option(t, "trouble", `['^POST /wp/v2/posts/\d+$', 'sign_out']`)
	p.Fail(action.NeedsHuman, "resume_run", run)
	p.signIn(s, "author").Do("run_status", run).Has("passes every check")
	same(t, "the number of previews", drafts(), "1")

	s.option(t, "trouble", "['^POST /wp/v2/posts/"+id+"$', 'lose']")
	run = onward(p.Fail(action.OutcomeUnknown, "migrate_publish", s.on(id)))
	written := s.state(t, id)
	p.Do("resume_run", run).Has("has its blocks, and passes")
	same(t, "the post, which must not be written twice", s.state(t, id), written)

	p.Run(0, []string{"daemon", "stop"})
	p.Caller = p.Install.Caller(action.Owner, "cli")
	s.option(t, "trouble", "['^POST /wp/v2/posts/"+id+"$', 'lose']")
	run = onward(p.signIn(s, "author").Fail(action.OutcomeUnknown, "migrate_rollback", s.on(id)))
	s.php(t, "wp_update_post(['ID' => %s, 'post_content' => 'Written during the pause'])", id)
	replaced, _ := os.ReadFile(outputsOf(p.Do("resume_run", run)).Replaced)
	inOrder(t, string(replaced), "Written during the pause")
	same(t, "the content", s.content(t, id), "")
}

func TestAnEditAfterALostAnswerKeepsTheWayBack(t *testing.T) {
	s := newSite(t, "lost", plain)
	p := newPerson(t).signIn(s, "admin")
	id := s.post(t, "'post_content' => 'As it was'", simpleFields)
	p.Do("migrate", s.on(id))
	s.option(t, "trouble", "['^POST /wp/v2/posts/"+id+"$', 'lose']")
	p.Fail(action.OutcomeUnknown, "migrate_publish", s.on(id))
	s.php(t, `wp_update_post(wp_slash(['ID' => %[1]s, 'post_content' => get_post(%[1]s)->post_content . 'A later edit']));
		$autosave = _wp_put_post_revision(['ID' => %[1]s, 'post_type' => 'post', 'post_content' => 'Not yet saved'], true);
		$GLOBALS['wpdb']->update($GLOBALS['wpdb']->posts, ['post_modified_gmt' => gmdate('Y-m-d H:i:s', time() + 60)], ['ID' => $autosave])`, id)

	for _, name := range []string{"migrate_publish", "migrate"} {
		p.Fail(action.ValueRejected, name, s.on(id)).Has("may have them")
	}
	replaced, _ := os.ReadFile(outputsOf(p.Do("migrate_rollback", s.on(id))).Replaced)
	inOrder(t, string(replaced), "Not yet saved", "A later edit")
	same(t, "the content", s.content(t, id), "As it was")
}

func TestAnAgentIsHeldByThePolicyAndNeedsApproval(t *testing.T) {
	s := newSite(t, "agent", plain)
	p := newPerson(t).signIn(s, "admin")
	agent := p.Install.Caller(action.Agent, "agent")
	id := s.post(t, "", simpleFields)
	before, count := s.state(t, id), s.postCount(t)
	mode := func(mode string) { p.Do("confirm_interaction_mode", P{"domain": "127.0.0.1", "mode": mode}) }
	type card struct{ Question action.Question }
	cards := func() []card { return kit.Result[struct{ Cards []card }](p.Do("studio_state", nil)).Cards }

	agent.Fail(action.ConfirmationRequired, "migrate", s.on(id))
	mode("denied")
	agent.Fail(action.Forbidden, "migrate", s.on(id))
	mode("cdp_only")
	p.Do("set_policy", P{"read_only": true})
	agent.Fail(action.Forbidden, "migrate", s.on(id)).Has("read-only")
	p.Fail(action.Forbidden, "migrate", s.on(id)).Has("read-only")
	p.Do("set_policy", P{"read_only": false, "allowlist": []string{"localhost"}})
	agent.Fail(action.Forbidden, "migrate", s.on(id)).Has("not among the sites")
	p.Do("set_policy", P{"allowlist": []string{}})
	p.Do("emergency_stop", nil)
	agent.Fail(action.Stopped, "migrate", s.on(id))
	p.Do("clear_emergency_stop", nil)
	agent.Fail(action.Forbidden, "migrate", s.on(id, "map", p.Home.Path("policy.json")))
	same(t, "the number of posts", s.postCount(t), count)

	draft := outputsOf(agent.Do("migrate", s.on(id))).PreviewID
	mode("js_first")
	if refusal := agent.Fail(action.ConfirmationRequired, "migrate_publish", s.on(id)); refusal.Error.Question != nil {
		t.Error("the question went to the agent's app")
	}
	mode("cdp_only") // The answer about the site leaves the card.
	yes, no := cards()[0].Question.Choices[0], cards()[0].Question.Choices[1]
	agent.Fail(action.Forbidden, yes.Action, yes.Params)
	agent.Fail(action.Forbidden, "execute", P{"action": yes.Action, "params": yes.Params})
	p.Do(no.Action, no.Params)
	agent.Fail(action.Forbidden, "migrate_publish", s.on(id)).Has("said no")

	// A yes covers the blocks that were asked about, and no others.
	p.Do(yes.Action, yes.Params)
	s.php(t, `wp_update_post(wp_slash(['ID' => %[1]d, 'post_content' => get_post(%[1]d)->post_content . '<!-- wp:paragraph --><p>More</p><!-- /wp:paragraph -->']))`, draft)
	agent.Fail(action.ConfirmationRequired, "migrate_publish", s.on(id))
	p.Fail(action.NotFound, yes.Action, yes.Params)
	p.Run(0, strings.Fields("migrate approve --post "+id), "Approved")
	p.Do("set_policy", P{"read_only": true})
	agent.Fail(action.Forbidden, "migrate_publish", s.on(id))
	agent.Do("migrate_verify", s.on(id))
	p.Do("set_policy", P{"read_only": false})
	same(t, "the post", s.state(t, id), before)
	agent.Do("migrate_publish", s.on(id))
	inOrder(t, s.content(t, id), "A simple heading", "More")
	agent.Do("get_action_log", nil).Has("wordpress_write")

	agent.Fail(action.ConfirmationRequired, "migrate_rollback", s.on(id))
	p.Run(0, strings.Fields("migrate approve --post "+id), "Approved")
	s.php(t, "update_field('title_text', 'Later work', %s)", id)
	agent.Fail(action.ConfirmationRequired, "migrate_rollback", s.on(id))
	p.Run(0, strings.Fields("migrate approve --post "+id), "those edits would be undone")
	agent.Do("migrate_rollback", s.on(id))
	same(t, "the content", s.content(t, id), "")
	if left := cards(); len(left) != 0 {
		t.Errorf("cards are left: %v", left)
	}
}
