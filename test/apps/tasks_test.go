//go:build soak && unix

package apps

import (
	"strings"
	"testing"
	"time"

	"architect-tool/test/kit"
)

// TestTasks does an everyday task in each app as an agent would, and then asks the app. APPS chooses some.
// The calls are the natural ones: where one fails, the product is to be mended and not the task.
func TestTasks(t *testing.T) {
	tasks := map[string]func(agent){
		"wordpress": publishPost, "roundcube": sendMail, "phpmyadmin": changePrices, "redmine": fileIssue, "dokuwiki": writePage,
		"tryton": addParty, "jupyterlab": editCode, "verdaccio": findVersion, "mailpit": tagMail, "miniflux": renameFeed,
	}
	for _, app := range chosenApps() {
		t.Run(app.Name, func(t *testing.T) {
			site, c := app.Start(t), newCaller(t)
			site.SignIn(c)
			tasks[app.Name](agent{c, site})
		})
	}
}

type agent struct {
	kit.Caller
	site Site
}

func (a agent) open(path string) kit.Reply {
	a.T.Helper()
	return a.Go(a.site.URL + path)
}

// fill takes selectors, each followed by its value.
func (a agent) fill(pairs ...string) {
	a.T.Helper()
	var fields []P
	for i := 0; i < len(pairs); i += 2 {
		fields = append(fields, P{"selector": pairs[i], "value": pairs[i+1]})
	}
	a.Do("fill_form", P{"fields": fields})
}

func (a agent) enter(selector, text string) kit.Reply {
	a.T.Helper()
	return a.Do("type", P{"selector": selector, "text": text, "submit": true})
}

// judge wants each part in the app's answer, and allows it a moment to save.
func (a agent) judge(query string, parts ...string) {
	a.T.Helper()
	until := time.Now().Add(5 * time.Second)
	for _, part := range parts {
		for answer := a.site.Ask(query); !strings.Contains(answer, part); answer = a.site.Ask(query) {
			if time.Now().After(until) {
				a.T.Fatalf("%s: no %q in:\n%.1000s", query, part, answer)
			}
			time.Sleep(100 * time.Millisecond)
		}
	}
}

func publishPost(a agent) {
	a.open("/wp-admin/post-new.php")
	a.Click(`role=button[name="Close dialog"]`)
	a.Type("label=Add title", "Harvest supper")
	a.Click(`role=button[name="Tags"]`)
	a.enter("label=Add New Tag", "events")
	a.Click("label=Add default block")
	a.Type(`role=document[name="Empty block" i]`, "Bring a dish & a chair.")
	panel := a.Click(`role=button[name="Publish"]`)
	a.Click(panel.Find(`\+ (@e\d+) button "Publish"`))
	a.judge(`SELECT post_status, post_content, name FROM wp_posts JOIN wp_term_relationships ON object_id = ID
		JOIN wp_terms ON term_id = term_taxonomy_id WHERE post_title = 'Harvest supper'`,
		"publish", "<p>Bring a dish &amp; a chair.</p>", "events")
}

func sendMail(a agent) {
	form := a.Click(`role=button[name="Compose"]`)
	a.Type(form.Ref(`combobox "(?:To)?" `), "Pri")
	a.Click(`role=option[name="Priya Nair" i]`)
	a.Type("label=Subject", "Budget agreed")
	a.Type(form.Find(`"Rich Text Area.*\n\s*(@e\d+) textbox`), "Dear Priya,\nThe budget is agreed.")
	a.Click(`role=button[name="Send"]`)
	a.judge("/api/v1/message/latest", `"Address":"priya@example.com"`, `"Subject":"Budget agreed"`, "Dear Priya,", "The budget is agreed.")
}

func changePrices(a agent) {
	a.open("/index.php?route=/sql&db=shop&table=products")
	cell := a.Do("double_click", P{"selector": "text=24.50"})
	a.enter(cell.Ref("textbox"), "26.75")
	a.judge("SELECT price FROM products WHERE name = 'Kettle'", "26.75")

	editor := a.open("/index.php?route=/database/sql&db=shop")
	box := editor.Ref(`(?:textbox|clickable) .*\n\s*@e\d+ button "Clear"`)
	a.Type(box, "UPDATE products\n  SET notes = CONCAT('Sale: ', name)\n  WHERE aisle IN ('garden');")
	a.Click(`role=button[name="Go"]`)
	a.judge("SELECT GROUP_CONCAT(notes ORDER BY id) FROM products", "Sale: Trowel,Sale: Hose,Sale: Rake,Sale: Twine")
}

func fileIssue(a agent) {
	a.open("/projects/website/issues/new")
	// Another tracker draws the form again.
	a.fill("label=Tracker", "Feature", "label=Subject", "Offer gift cards", "label=Description", "Two sizes:\n* small\n* large",
		"label=Assignee", "Priya Nair", "label=Start date", "2026-03-02", "label=Due date", "2026-03-14", "label=Tomas Berg", "true")
	a.Type("label=Parent task", "Redesign the bask")
	a.Click("text=Redesign the basket")
	a.Click(`role=button[name="Create"]`)
	a.judge(`SELECT t.name, u.login, i.due_date, p.subject, w.login, i.description FROM issues i JOIN trackers t ON t.id = i.tracker_id
		JOIN users u ON u.id = i.assigned_to_id JOIN issues p ON p.id = i.parent_id JOIN watchers ON watchable_id = i.id
		JOIN users w ON w.id = user_id WHERE i.subject = 'Offer gift cards'`,
		"Feature|priya|2026-03-14|Redesign the basket|tomas|Two sizes:")
}

func writePage(a agent) {
	const text = "====== Bicycles ======\n\n  * Racks are behind the kitchen\n  * See "
	a.open("/doku.php?id=office:bicycles")
	editor := a.Click(`role=link[name="Create this page" i]`)
	a.Type(editor.Ref(`textbox ""`), text)
	wizard := a.Click(`role=button[name="Internal Link" i]`)
	a.Type(wizard.Ref("textbox"), "park")
	a.Click(`role=link[name="office:parking"]`)
	a.Type("label=Edit summary", "Say where to park")
	a.Click(`role=button[name="Save"]`)
	a.judge("pages/office/bicycles.txt", text+"[[", "parking")
	a.judge("meta/office/bicycles.changes", "Say where to park")
}

func addParty(a agent) {
	a.open("/#office/model/party.party")
	form := a.Click(`role=button[name="New"]`)
	a.fill(form.Ref(`textbox "Name:"`), "Orchard Dairy", "label=Street:", "7 Mill Lane\nUnit 2",
		"label=City:", "Lund", "label=Country:", "Sweden")
	a.Click(`role=button[name="Save"]`)
	a.judge(`SELECT street, city, c.name FROM party_party p JOIN party_address ON party = p.id JOIN country_country c ON c.id = country
		WHERE p.name = 'Orchard Dairy'`, "7 Mill Lane\nUnit 2|Lund|Sweden")
}

func editCode(a agent) {
	const code = "def mean(readings):\n    if not readings:\n        return {\"mean\": None}\n    return sum(readings) / len(readings)\n"
	editor := a.Do("double_click", P{"selector": "text=totals.py"})
	a.Type(editor.Ref("textbox"), code)
	a.Do("press_key", P{"key": "Control+S"})
	a.judge("totals.py", code)

	a.Click(`role=button[name="New Launcher"]`)
	a.Click(`role=button[name="Terminal"]`)
	a.enter("label=Terminal input", `wc -l "data/rain-01.csv"`)
	a.judge("terminal.txt", "wc -l \"data/rain-01.csv\"\n")
}

// findVersion only reads, since Verdaccio's pages change nothing.
func findVersion(a agent) {
	a.open("/")
	a.Type(`role=combobox[name="Search Packages"]`, "money")
	a.Click(`role=option[name="money-parser" i]`)
	a.Click(`role=tab[name="Versions"]`)
	latest := a.Do("read_page", nil).Find(`(?s)latest.*?(\d+\.\d+\.\d+)`)
	a.judge("/-/package/money-parser/dist-tags", `"`+latest+`"`)
}

func tagMail(a agent) {
	a.open("/")
	a.enter(`role=textbox[name="Search" i]`, "umbrella")
	a.Click(`role=link[name="Lost umbrella" i]`)
	a.enter(`role=combobox[name="Type a value"]`, "Reception")
	a.judge("/api/v1/search?query=tag:Reception", `"Subject":"Lost umbrella"`)
}

func renameFeed(a agent) {
	a.open("/feed/2/edit")
	a.enter("label=Title", "Fruit news")
	a.judge("SELECT title FROM feeds WHERE id = 2", "Fruit news")
}
