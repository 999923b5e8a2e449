//go:build soak && unix

package apps

import (
	"fmt"
	"time"
)

// searchListing types into the search over one of Wagtail's lists, which narrows by itself, and waits for the one row that is left.
func (p person) searchListing(title string) {
	p.write("#id_q", title)
	p.await(fmt.Sprintf(`//*[@id = "listing-results"]//tbody[count(tr) = 1]//a[normalize-space() = %q]`, title))
}

// pickInDropdown opens one of Wagtail's menus, and takes an item from it.
func (p person) pickInDropdown(menu, item string) {
	p.press(menu)
	entry := fmt.Sprintf(`//*[@data-tippy-root]//a[normalize-space() = %q]`, item)
	p.await(entry)
	p.Click(entry)
}

func (p person) findMember(address string) {
	p.write("[name=q]", address)
	p.key("Enter")
	p.await(`//tbody[count(tr) = 1]`)
}

const (
	contacts = "/admin/snippets/town/kontakt/"
	staff    = "/postorius/lists/staff.example.com/members/member/"
	members  = "member m JOIN address a ON a.id = address_id AND list_id = 'staff.example.com'"
)

// seventhChores are on the seventh three apps that were kept back.
var seventhChores = []chore{
	{
		app: "trac", name: "fault", path: "/roadmap",
		show: func(p person, v []string) {
			p.link("New Ticket")
			p.write("#field-summary", v[0])
			p.write("#field-description", v[1])
			p.choose("#field-component", v[2])
			p.press("Create ticket")
		},
		shown:  values("Radiator is cold", "In the small meeting room.", "Heating"),
		others: [][]string{{"Hedge blocks the gate", "Since the storm.", "Garden"}, {"Urn trips the fuse", "Only when it is full.", "Catering"}},
		proof:  "SELECT summary, description, component FROM ticket WHERE summary = '%[1]s'",
	},
	{
		app: "trac", name: "settle", path: "/roadmap",
		show: func(p person, v []string) {
			p.write("#proj-search", v[0])
			p.key("Enter")
			p.Click("#results a[href*='/ticket/']")
			p.write("#comment", v[1])
			p.link("Modify Ticket")
			p.Click("#action_resolve")
			p.choose("#action_resolve_resolve_resolution", v[2])
			p.press("Submit changes")
		},
		shown: values("Doorbell is silent", "It rang for me twice.", "worksforme"),
		others: [][]string{
			{"Kitchen tap drips", "The plumber changed the washer.", "fixed"},
			{"Van needs new tyres", "We sell it in March.", "wontfix"},
		},
		proof: "SELECT summary, newvalue, resolution FROM ticket JOIN ticket_change ON ticket = id " +
			"WHERE status = 'closed' AND field = 'comment' AND summary = '%[1]s'",
	},
	{
		app: "trac", name: "deadline", path: "/roadmap", picks: []int{0},
		show: func(p person, v []string) {
			p.link("Milestone: " + v[0])
			p.press("Edit milestone")
			p.Click("#due")
			p.write("#duedate", v[1])
			p.key("Tab")
			p.press("Submit changes")
		},
		shown:   values("Fire drill", "03/15/36"),
		others:  [][]string{{"Office move", "06/05/36"}, {"Annual audit", "12/20/36"}},
		refused: values("Roof repair", "13/45/36"),
		proof:   "SELECT name, replace(strftime('%m/%d/%Y', due / 1000000, 'unixepoch'), '/2036', '/36') FROM milestone WHERE name = '%[1]s'",
	},
	{
		app: "trac", name: "retire", path: "/admin", picks: []int{0},
		show: func(p person, v []string) {
			p.link("Components")
			p.Click(fmt.Sprintf(`//tr[.//a[. = %q]]//input[@name = "sel"]`, v[0]))
			p.press("Remove selected items")
		},
		shown:  values("Pagers"),
		others: [][]string{{"Telex"}, {"Fax room"}},
		proof: "SELECT '%[1]s' WHERE (SELECT count(*) FROM component " +
			"WHERE name IN ('Building', 'Catering', 'Garden', 'Heating', 'Vehicles')) = 5 AND '%[1]s' NOT IN (SELECT name FROM component)",
	},
	{
		app: "wagtail", name: "meldung", path: "/admin/pages/2/",
		show: func(p person, v []string) {
			p.link("Unterseite hinzufügen")
			p.write("#id_title", v[0])
			p.write("#id_anriss", v[1])
			p.Click(".public-DraftEditor-content")
			p.Do("insert_text", P{"text": v[2]})
			p.press("Mehr Aktionen")
			p.press("Veröffentlichen")
		},
		shown: values("Bücherei zieht um", "Ab Mai am Markt.", "Die Ausleihe ruht zwei Wochen."),
		others: [][]string{
			{"Neuer Spielplatz", "Eröffnung am Samstag.", "Es gibt Kuchen und Musik."},
			{"Baumschnitt im Park", "Wege sind gesperrt.", "Bitte den Umweg nehmen."},
		},
		proof: "SELECT title, anriss, text FROM wagtailcore_page JOIN town_meldung ON id = page_ptr_id WHERE live AND title = '%[1]s'",
	},
	{
		app: "wagtail", name: "erreichbar", path: contacts,
		show: func(p person, v []string) {
			p.searchListing(v[0])
			p.link(v[0])
			p.write("#id_email", v[1])
			p.write("#id_telefon", v[2])
			p.press("Speichern")
		},
		shown:   values("Dirk Dahl", "bauamt@example.com", "030 4411"),
		others:  [][]string{{"Greta Graf", "kasse@example.com", "030 5522"}, {"Anke Albers", "archiv@example.com", "030 6633"}},
		refused: values("Frank Fuchs", "presse@example", "030 7744"),
		proof:   "SELECT name, email, telefon FROM town_kontakt WHERE name = '%[1]s'",
	},
	{
		app: "wagtail", name: "abhaengen", path: "/admin/pages/2/",
		show: func(p person, v []string) {
			p.searchListing(v[0])
			// Without Enter, Wagtail searches again when the field is left, and draws the row anew under its open menu.
			p.key("Enter")
			time.Sleep(time.Second)
			p.pickInDropdown("Weitere Optionen für '"+v[0]+"'", "Veröffentlichung aufheben")
			p.press("Ja, Veröffentlichung aufheben")
		},
		shown:  values("Flohmarkt im Hof"),
		others: [][]string{{"Wahlhelfer gesucht"}, {"Laternenumzug"}},
		proof:  "SELECT title FROM wagtailcore_page WHERE NOT live",
	},
	{
		app: "wagtail", name: "austragen", path: contacts,
		show: func(p person, v []string) {
			p.searchListing(v[0])
			p.link(v[0])
			p.await("#id_email")
			p.pickInDropdown("Aktionen", "Löschen")
			p.press("Ja, löschen")
		},
		shown:  values("Clara Conrad"),
		others: [][]string{{"Elke Engel"}, {"Bernd Busch"}},
		proof:  "SELECT '%[1]s' FROM town_kontakt WHERE name = 'Greta Graf' AND '%[1]s' NOT IN (SELECT name FROM town_kontakt)",
	},
	{
		app: "postorius", name: "circle", path: "/postorius/lists/",
		show: func(p person, v []string) {
			p.link("Create New List")
			p.write("#id_listname", v[0])
			p.choose("#id_mail_host", "example.com")
			p.write("#id_list_owner", v[1])
			p.write("#id_description", v[2])
			p.key("Enter")
		},
		shown:   values("cyclists", "meiko@example.org", "Rides after work"),
		others:  [][]string{{"parents", "pablo@example.org", "Holiday care"}, {"wardens", "greta@example.org", "Fire safety news"}},
		refused: values("choir", "noor@example.org", "Singing at lunch"),
		proof: "SELECT list_name, email, description FROM mailinglist JOIN member USING (list_id) JOIN address a ON a.id = address_id " +
			"WHERE list_name = '%[1]s'",
	},
	{
		app: "postorius", name: "enrol", path: "/postorius/lists/?all-lists", picks: []int{0},
		show: func(p person, v []string) {
			p.link(v[0])
			p.press("Mass operations")
			p.link("Mass subscribe")
			p.write("#id_emails", v[1])
			p.Click("#id_pre_verified")
			p.press("Subscribe users")
		},
		shown:   values("Canteen", "hana@example.org"),
		others:  [][]string{{"Drivers", "ivan@example.org"}, {"Board", "jules@example.org"}},
		refused: values("Choir", "kim.example.org"),
		proof:   "SELECT list_id, email FROM member JOIN address a ON a.id = address_id WHERE role = 1 AND list_id = lower('%[1]s.example.com')",
	},
	{
		app: "postorius", name: "moderate", path: staff,
		show: func(p person, v []string) {
			p.findMember(v[0])
			p.Click("tbody a")
			p.choose("#id_moderation_action", v[1])
			p.Click("form:has(#id_moderation_action) [type=submit]")
		},
		shown:  values("ben@example.org", "Hold for moderation"),
		others: [][]string{{"eva@example.org", "Discard (no notification)"}, {"gita@example.org", "Reject (with notification)"}},
		proof: "SELECT email, CASE moderation_action WHEN 0 THEN 'Hold for moderation' WHEN 1 THEN 'Reject (with notification)' " +
			"WHEN 2 THEN 'Discard (no notification)' END FROM " + members + " WHERE email = '%[1]s'",
	},
	{
		app: "postorius", name: "leaver", path: staff,
		show: func(p person, v []string) {
			p.findMember(v[0])
			p.Click(".member-checkbox")
			p.press("Remove Selected")
		},
		shown:  values("carla@example.org"),
		others: [][]string{{"finn@example.org"}, {"dev@example.org"}},
		proof:  "SELECT '%[1]s' FROM " + members + " WHERE email = 'ada@example.org' AND '%[1]s' NOT IN (SELECT email FROM " + members + ")",
	},
}
