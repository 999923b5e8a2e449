//go:build soak && unix

package apps

import (
	"cmp"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"architect-tool/action"
	"architect-tool/test/kit"
)

// round is a task that is shown on one row of a list, and then done for all.
type round struct {
	app, path string
	// add makes the rows with some numbers, which are called "Parcel" and their number.
	add  func(site Site, from, to int)
	show func(p person)
	// deeds gives the name of a row for each time that it has been done.
	deeds func(site Site) string
}

func sql(query string) func(Site) string { return func(site Site) string { return site.Ask(query) } }

// inserting runs a statement in which %[1]d and %[2]d are the first number and the last.
func inserting(statement string) func(Site, int, int) {
	return func(site Site, from, to int) { site.Ask(fmt.Sprintf(statement, from, to)) }
}

var rounds = []round{
	{
		app: "wordpress", path: "/wp-admin/edit.php?s=Parcel",
		add: inserting(`INSERT INTO wp_posts (post_author, post_date, post_date_gmt, post_title, post_content, post_excerpt, to_ping, pinged,
			post_content_filtered) SELECT 1, NOW() - INTERVAL seq DAY, NOW() - INTERVAL seq DAY, CONCAT('Parcel ', seq), '', '', '', '', ''
			FROM seq_%d_to_%d`),
		show: func(p person) {
			p.hover("#the-list tr:nth-child(2) .row-title")
			p.Click("#the-list tr:nth-child(2) .submitdelete")
		},
		deeds: sql("SELECT post_title FROM wp_posts JOIN wp_postmeta ON ID = post_id WHERE meta_key = '_wp_trash_meta_status'"),
	},
	{
		app: "redmine", path: "/projects/website/issues?set_filter=1&subject=~Parcel&sort=updated_on:desc",
		add: inserting(`WITH RECURSIVE n(i) AS (SELECT %d UNION ALL SELECT i + 1 FROM n WHERE i < %d)
			INSERT INTO issues (id, root_id, lft, rgt, tracker_id, project_id, subject, status_id, priority_id, author_id, created_on, updated_on)
			SELECT 1000 + i, 1000 + i, 1, 2, tracker_id, project_id, 'Parcel ' || i, 1, priority_id, author_id, '2026-01-01', '2026-01-01'
			FROM n, issues WHERE issues.id = 3`),
		show: func(p person) {
			p.Click("table.issues tbody tr:nth-child(2) td.subject a")
			p.Click("#content > .contextual:first-child a.icon-edit")
			p.write("#issue_notes", "Checked")
			p.Click("#issue-form input[name=commit]")
		},
		deeds: sql("SELECT subject FROM journals JOIN issues ON issues.id = journalized_id WHERE notes = 'Checked'"),
	},
	{
		app: "miniflux", path: "/unread",
		add: inserting(`UPDATE users SET entries_per_page = 25; DELETE FROM entries WHERE title NOT LIKE 'Parcel%%';
			INSERT INTO entries (user_id, feed_id, hash, published_at, changed_at, title, url, author, content)
			SELECT 1, 1, n, now() - n * interval '1 day', now(), 'Parcel ' || n, 'http://example.com/', '', '' FROM generate_series(%d, %d) n`),
		show:  func(p person) { p.Click("article:nth-of-type(2) .item-meta-icons-star button") },
		deeds: sql("SELECT title FROM entries WHERE starred"), // A second press would take the star away.
	},
	{
		app: "phpmyadmin", path: "/index.php?route=/sql&db=shop&table=parcels",
		add: inserting(`CREATE TABLE IF NOT EXISTS parcels (id INT PRIMARY KEY, name VARCHAR(20), note VARCHAR(20));
			CREATE TABLE IF NOT EXISTS edits (name VARCHAR(20));
			CREATE TRIGGER IF NOT EXISTS edited AFTER UPDATE ON parcels FOR EACH ROW INSERT INTO edits VALUES (NEW.name);
			INSERT INTO parcels SELECT seq, CONCAT('Parcel ', seq), '' FROM seq_%d_to_%d`),
		show: func(p person) {
			p.Click(".table_results tbody tr:nth-child(2) .edit_row_anchor a")
			p.write("#field_3_3", "Checked")
			p.Click("#buttonYes")
		},
		deeds: sql("SELECT name FROM edits"),
	},
	{
		app: "mailpit", path: "/search?q=Parcel",
		add: func(site Site, from, to int) {
			for n := from; n <= to; n++ {
				mail := fmt.Sprintf(`{"From": {"Email": "depot@example.com"}, "To": [{"Email": "a@example.com"}], "Subject": "Parcel %d"}`, n)
				if answer, err := http.Post(site.URL+"/api/v1/send", "application/json", strings.NewReader(mail)); err == nil {
					_ = answer.Body.Close()
				}
			}
		},
		show: func(p person) {
			p.Click("#message-page a.message:nth-child(2) .subject")
			p.Click(`button[title="Delete message"]`)
		},
	},
}

// TestLoops does ROWS rows, 200 by default, through three kills, and then three rows that have come since.
func TestLoops(t *testing.T) {
	rows, _ := strconv.Atoi(cmp.Or(os.Getenv("ROWS"), "200"))
	for _, app := range chosenApps() {
		for _, one := range rounds {
			if one.app == app.Name {
				t.Run(app.Name, func(t *testing.T) {
					t.Parallel()
					one.try(t, app.Start(t), rows)
				})
			}
		}
	}
}

type loopRun struct {
	ID     string `json:"run_id"`
	Status string
	Code   action.Code
	Sent   bool
	Rows   struct{ Done int }
}

var parcel = regexp.MustCompile(`Parcel \d+`)

// done are the rows of so many that have been done, each as often as it was. With no record of deeds, they are those that have gone.
func (one round) done(site Site, rows int) (names []string) {
	if one.deeds != nil {
		return parcel.FindAllString(one.deeds(site), -1)
	}
	left := site.Ask("/api/v1/messages?limit=5000")
	for n := 1; n <= rows; n++ {
		if name := fmt.Sprint("Parcel ", n); !strings.Contains(left, `"`+name+`"`) {
			names = append(names, name)
		}
	}
	return names
}

func (one round) expectEachOnce(t *testing.T, site Site, rows int) {
	t.Helper()
	times := map[string]int{}
	for _, name := range one.done(site, rows) {
		if times[name]++; times[name] > 1 {
			t.Errorf("%s was done twice", name)
		}
	}
	if len(times) != rows {
		t.Fatalf("%d of %d rows were done", len(times), rows)
	}
}

func (one round) try(t *testing.T, site Site, rows int) {
	in := kit.NewInstall(t, program)
	c := in.Caller(action.Owner, "cli")
	one.add(site, 1, rows+1)
	site.SignIn(c)
	visit(c, site.URL+one.path)
	c.Do("observe_start", P{"task": "round", "start": true})
	one.show(person{c})
	time.Sleep(time.Second) // A person looks at the result before they press Done.
	saved := c.Do("observe_stop", nil)
	step, _ := strconv.Atoi(saved.Find(`(\d+)\. .*make_loop`))
	t.Log(c.Do("make_loop", P{"name": "round", "step": step}).Text)
	start := P{"name": "round", "vars": P{}, "only_new": true, "wait": 0}
	for _, variable := range kit.Result[taught](saved).Variables {
		start["vars"].(P)[variable.Name] = variable.Example
	}

	began := time.Now()
	reply := c.Do("run_workflow", start)
	for run, kills := kit.Result[loopRun](reply), 0; run.Status != "done"; run = kit.Result[loopRun](reply) {
		switch {
		case run.Status == "running" && kills < 3 && run.Rows.Done >= (kills+1)*rows/4:
			time.Sleep(time.Duration(kills) * 170 * time.Millisecond)
			kit.Kill(in.Daemon().PID)
			kit.Eventually(t, "the next daemon", func() bool { return c.Try("list_runs", nil).Error == nil })
			site.SignIn(in.Caller(action.Owner, "other"))
			run, kills = kit.Result[loopRun](c.Try("run_status", P{"run_id": run.ID})), kills+1
			// The person looks on the site, and says whether the step that was sent took effect.
			tookEffect := len(one.done(site, rows+1)) > run.Rows.Done+1
			t.Logf("killed after %d rows: %s, sent %t, took effect %t", run.Rows.Done, run.Code, run.Sent, tookEffect)
			reply = c.Try("resume_run", P{"run_id": run.ID, "skip": run.Sent && tookEffect, "retry": run.Sent && !tookEffect, "wait": 0})
		case run.Status == "running":
			reply = c.Try("run_status", P{"run_id": run.ID, "wait": 0.3})
		default:
			t.Fatalf("%.1500s", reply.Text)
		}
	}
	t.Logf("%s: %.600s", time.Since(began).Round(time.Second), reply.Text)
	one.expectEachOnce(t, site, rows+1)

	one.add(site, rows+2, rows+4)
	start["wait"] = 200
	if again := c.Do("run_workflow", start); kit.Result[loopRun](again).Rows.Done != 3 {
		t.Errorf("%.600s", again.Text)
	}
	one.expectEachOnce(t, site, rows+4)
}
