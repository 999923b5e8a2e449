//go:build soak && unix

package apps

import "fmt"

func (p person) findIssue(title string) {
	p.write("[name=q]", title)
	p.key("Enter")
	p.link(title)
}

func (p person) findArticle(title string) {
	p.write("#searchInput", title)
	p.key("Enter")
}

func (p person) findSupplier(name string) {
	p.write(".searchbar .cm-content", name)
	p.key("Enter")
	p.await("tbody tr.row-handle:only-child")
}

// laterChores are on the second three apps that were kept back.
var laterChores = []chore{
	{
		app: "gitea", name: "report", path: "/admin/office/issues",
		show: func(p person, v []string) {
			p.link("New Issue")
			p.write("#issue_title", v[0])
			p.write("textarea[name=content]", v[1])
			p.Click(`[data-update-url*=label] > .dropdown, .issue-sidebar-combo:has([name=label_ids]) > .dropdown`)
			p.Click(fmt.Sprintf(`//div[contains(@class, "menu")]//a[.//*[normalize-space() = %q]]`, v[2]))
			p.Click("#issue_title")
			p.press("Create Issue")
		},
		shown:  values("Mend the lift", "It sticks on three.", "Urgent"),
		others: [][]string{{"Book a coach", "For the spring outing.", "Travel"}, {"Chase the refund", "From the printers.", "Finance"}},
		proof: "SELECT i.name, content, l.name FROM issue i JOIN issue_label ON issue_id = i.id JOIN label l ON l.id = label_id " +
			"WHERE i.name = '%[1]s'",
	},
	{
		app: "gitea", name: "answer", path: "/admin/office/issues",
		show: func(p person, v []string) {
			p.findIssue(v[1])
			p.write("#comment-form textarea[name=content]", v[0])
			p.press("Comment")
		},
		shown:   values("Ordered on Monday.", "Replace the kettle"),
		others:  [][]string{{"The broker will ring.", "Insure the window"}, {"Done by the porter.", "Clean the printer"}},
		refused: values("Nobody knows.", "Paint the roof"),
		proof:   "SELECT c.content, name FROM comment c JOIN issue i ON i.id = issue_id WHERE c.content = '%[1]s'",
	},
	{
		app: "gitea", name: "close", path: "/admin/office/issues",
		show: func(p person, v []string) {
			p.findIssue(v[0])
			p.press("Close Issue")
		},
		shown:  values("Clean the kettle"),
		others: [][]string{{"Insure the carpet"}, {"Replace the window"}},
		proof:  "SELECT name FROM issue WHERE is_closed",
	},
	{
		app: "gitea", name: "milestone", path: "/admin/office/issues",
		show: func(p person, v []string) {
			p.Click(".list-header a[href$='/milestones']")
			p.link("New Milestone")
			p.write("[name=title]", v[0])
			p.Type("[name=deadline]", v[1])
			p.write("textarea[name=content]", v[2])
			p.press("Create Milestone")
		},
		shown:  values("Office move", "2027-03-15", "Into the new wing."),
		others: [][]string{{"Year end", "2027-12-20", "Close the books."}, {"Open day", "2027-06-05", "Invite the school."}},
		proof:  "SELECT name, date(deadline_unix, 'unixepoch'), content FROM milestone WHERE name = '%[1]s'",
	},
	{
		app: "gitea", name: "label", path: "/admin/office/labels",
		show: func(p person, v []string) {
			p.press("New Label")
			p.write(".modal.active [name=title]", v[0])
			p.write(".modal.active [name=description]", v[1])
			p.Type(".modal.active [name=color]", "#207de5")
			p.Click("#issue-label-edit-modal .primary")
		},
		shown:  values("Catering", "Food and drink"),
		others: [][]string{{"Security", "Doors and badges"}, {"Training", "Courses for staff"}},
		proof:  "SELECT name, description FROM label WHERE name = '%[1]s'",
	},
	{
		app: "gitea", name: "repository", path: "/",
		show: func(p person, v []string) {
			p.Click("#dashboard-repo-list a[href*='/repo/create']")
			p.write("#repo_name", v[0])
			p.write("#description", v[1])
			p.press("Create Repository")
		},
		shown:   values("handbook", "How we work."),
		others:  [][]string{{"contracts", "Signed copies."}, {"minutes", "Of each meeting."}},
		refused: values("office", "Once more."),
		proof:   "SELECT name, description FROM repository WHERE name = '%[1]s'",
	},
	{
		app: "mediawiki", name: "article", path: "/index.php?title=Accueil",
		show: func(p person, v []string) {
			p.findArticle(v[0])
			p.Click(".mw-search-createlink a")
			p.await(".wikiEditor-ui-toolbar .tool")
			p.write("#wpTextbox1", v[1])
			p.write("#wpSummary", v[2])
			p.Click("#wpSave")
		},
		shown:  values("Horaires", "Ouvert de huit heures à midi.", "Première version"),
		others: [][]string{{"Courrier", "Le facteur passe le matin.", "À relire"}, {"Salles", "Réserver la veille.", "Ébauche"}},
		proof:  revisions + "WHERE page_title = '%[1]s'",
	},
	{
		app: "mediawiki", name: "addition", path: "/index.php?title=Accueil",
		show: func(p person, v []string) {
			p.findArticle(v[0])
			p.Click("#ca-edit a")
			p.await(".wikiEditor-ui-toolbar .tool")
			p.Click("#wpTextbox1")
			p.key("Control+End")
			p.Do("insert_text", P{"text": v[1]})
			p.Click("#wpSave")
		},
		shown:  values("Cantine", "Fermée le vendredi."),
		others: [][]string{{"Parking", "Dix places de plus."}, {"Badges", "À rendre en partant."}},
		proof:  revisions + "WHERE page_title = '%[1]s' AND old_text LIKE '==%'",
	},
	{
		app: "mediawiki", name: "rename", path: "/index.php?title=Accueil",
		show: func(p person, v []string) {
			p.findArticle(v[1])
			p.Click("#p-cactions-checkbox")
			p.Click("#ca-move a")
			p.await("#wpNewTitleNs .oo-ui-dropdownWidget")
			p.write("[name=wpNewTitleMain]", v[0])
			p.Click("[name=wpMove]")
		},
		shown:   values("Missions", "Voyages"),
		others:  [][]string{{"Stages", "Formation"}, {"Invités", "Visiteurs"}},
		refused: values("Cantine", "Imprimantes"),
		proof:   "SELECT rd_title, page_title FROM redirect JOIN page ON page_id = rd_from WHERE rd_title = '%[1]s'",
	},
	{
		app: "mediawiki", name: "account", path: "/index.php?title=Special:CreateAccount",
		show: func(p person, v []string) {
			p.write("#wpName2", v[0])
			p.write("#wpPassword2", password)
			p.next(password)
			p.write("#wpRealName", v[1])
			p.Click("#wpCreateaccount")
		},
		shown:   values("Noor", "Noor Haddad"),
		others:  [][]string{{"Ivan", "Ivan Petit"}, {"Meiko", "Meiko Sato"}},
		refused: values("Ivan", "Ivan Autre"),
		proof:   "SELECT user_name, user_real_name FROM user WHERE user_name = '%[1]s'",
	},
	{
		app: "mediawiki", name: "watch", path: "/index.php?title=Accueil",
		show: func(p person, v []string) {
			p.findArticle(v[0])
			p.Click("#ca-watch a")
		},
		shown:  values("Congés"),
		others: [][]string{{"Imprimantes"}},
		proof:  "SELECT wl_title FROM watchlist",
	},
	{
		app: "pocketbase", name: "supplier", path: "/_/#/collections?collection=suppliers",
		show: func(p person, v []string) {
			p.Click(".page-header .btn-expanded")
			p.await(".record-panel .form-field")
			p.write(`role=textbox[name="name *"]`, v[0])
			p.next(v[1])
			p.Click(".record-panel .selected-container")
			p.Click(fmt.Sprintf(`//*[contains(@class, "option")][normalize-space() = %q][@role]`, v[2]))
			p.Click(".record-panel [type=number]")
			p.key("Control+A")
			p.Do("insert_text", P{"text": v[3]})
			p.press("Create")
		},
		shown:   values("Birch Farm", "York", "Monthly", "250"),
		others:  [][]string{{"Pine Garage", "Hull", "Yearly", "1200"}, {"Ash Tailors", "Bath", "Prepaid", "75"}},
		refused: values("Yew Bank", "Ely", "Monthly", "50000"),
		proof:   "SELECT name, town, terms, credit FROM suppliers WHERE name = '%[1]s'",
	},
	{
		app: "pocketbase", name: "move", path: "/_/#/collections?collection=suppliers",
		show: func(p person, v []string) {
			p.findSupplier(v[0])
			p.Click("td.col-field-name")
			p.await(".record-panel .form-field")
			p.write(`role=textbox[name="town"]`, v[1])
			p.press("Save changes")
		},
		shown:   values("Oak Mill", "Derby"),
		others:  [][]string{{"River Press", "Truro"}, {"Stone Works", "Perth"}},
		refused: values("Moon Cafe", "Wells"),
		proof:   "SELECT name, town FROM suppliers WHERE name = '%[1]s'",
	},
	{
		app: "pocketbase", name: "strike", path: "/_/#/collections?collection=suppliers",
		show: func(p person, v []string) {
			p.findSupplier(v[0])
			p.Click("td.bulk-select-col label")
			p.press("Delete selected")
			p.press("Yes")
		},
		shown:  values("Fern Florist"),
		others: [][]string{{"Lake Laundry"}, {"Elm Joinery"}},
		proof:  "SELECT '%[1]s' FROM suppliers WHERE name = 'Hill Bakery' AND '%[1]s' NOT IN (SELECT name FROM suppliers)",
	},
	{
		app: "pocketbase", name: "member", path: "/_/#/collections?collection=suppliers",
		show: func(p person, v []string) {
			p.link("users")
			p.await("th.col-field-email")
			p.Click(".page-header .btn-expanded")
			p.await(".record-panel .form-field")
			p.write(".record-panel [type=email]", v[0])
			p.write(`role=textbox[name="Password *"]`, password)
			p.write(`role=textbox[name="Password confirm *"]`, password)
			p.write(`role=textbox[name="name"]`, v[1])
			p.press("Create")
		},
		shown:   values("noor@example.com", "Noor Haddad"),
		others:  [][]string{{"ivan@example.com", "Ivan Petit"}, {"meiko@example.com", "Meiko Sato"}},
		refused: values("ivan@example.com", "Ivan Other"),
		proof:   "SELECT email, name FROM users WHERE email = '%[1]s'",
	},
	{
		app: "pocketbase", name: "title", path: "/_/#/collections?collection=suppliers",
		show: func(p person, v []string) {
			p.link("Settings")
			p.await(`role=textbox[name="Application name *"]`)
			p.write(`role=textbox[name="Application name *"]`, v[0])
			p.press("Save changes")
		},
		shown:  values("Front office"),
		others: [][]string{{"Back office"}, {"Purchasing"}},
		proof:  "SELECT value FROM _params",
	},
}

const revisions = "SELECT page_title, old_text, comment_text FROM page JOIN slots ON slot_revision_id = page_latest " +
	"JOIN content ON content_id = slot_content_id JOIN text ON 'tt:' || old_id = content_address " +
	"JOIN revision_comment_temp ON revcomment_rev = page_latest JOIN comment ON comment_id = revcomment_comment_id "
