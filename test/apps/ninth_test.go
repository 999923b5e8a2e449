//go:build soak && unix

package apps

import "fmt"

// submitTicket goes through the preview, without which Fossil offers no Submit.
func (p person) submitTicket() {
	p.press("Preview")
	p.press("Submit")
}

// findClient uses the search that drops from HotelDruid's top bar, and opens the client by the number in the row.
func (p person) findClient(surname string) {
	p.hover("#nb_cli")
	p.write("#clisearch", surname)
	p.key("Enter")
	p.Click(fmt.Sprintf(`//tr[td[normalize-space() = %q]]/td[1]/a`, surname))
}

func torrentNamed(name string) string {
	return fmt.Sprintf(`//div[contains(@class, "torrent-name")][. = %q]`, name)
}

func (p person) rightClick(selector string) {
	p.Do("click", P{"selector": selector, "button": "right"})
}

// ninthChores are on the ninth three apps that were kept back.
var ninthChores = []chore{
	{
		app: "fossil", name: "complain", path: "/ticket",
		show: func(p person, v []string) {
			p.link("New")
			p.write("[name=title]", v[0])
			p.choose("#severity", v[1])
			p.write("[name=icomment]", v[2])
			p.submitTicket()
		},
		shown: values("Coffee machine leaks", "Important", "There is a puddle each morning."),
		others: [][]string{
			{"Door sign has faded", "Cosmetic", "Visitors walk past it."},
			{"Server room is too warm", "Severe", "It was thirty degrees at noon."},
		},
		proof: "SELECT title, severity, icomment FROM ticket JOIN ticketchng USING (tkt_id) WHERE title = '%[1]s'",
	},
	{
		app: "fossil", name: "addendum", path: "/ticket", picks: []int{0},
		show: func(p person, v []string) {
			p.link("Reports")
			p.link("All Tickets")
			p.Click(fmt.Sprintf(`//tr[td[normalize-space() = %q]]/td[1]/a`, v[0]))
			p.link("Edit")
			p.write("[name=icomment]", v[1])
			p.submitTicket()
		},
		shown: values("Badge reader beeps twice", "The supplier comes on Monday."),
		others: [][]string{
			{"Guest network drops out", "It happens only upstairs."},
			{"Scanner jams on thick paper", "New rollers are on order."},
		},
		proof: "SELECT title, icomment FROM ticket JOIN ticketchng USING (tkt_id) WHERE title = '%[1]s'",
	},
	{
		app: "fossil", name: "triaged", path: "/ticket",
		show: func(p person, v []string) {
			p.write("[name=s]", v[0])
			p.key("Enter")
			p.Click(".content ol li a[href*=tktview]")
			p.link("Edit")
			p.choose("#status", v[1])
			p.submitTicket()
		},
		shown:  values("Shredder", "Closed"),
		others: [][]string{{"Projector", "Deferred"}, {"Franking", "Fixed"}},
		proof:  "SELECT title, status FROM ticket WHERE title LIKE '%[1]s %'",
	},
	{
		app: "fossil", name: "newcomer", path: "/setup",
		show: func(p person, v []string) {
			p.link("Users")
			p.link("Add")
			p.write("[name=login]", v[0])
			p.next(v[1])
			p.Click("[name=au]")
			p.press("Apply Changes")
		},
		shown:   values("lena", "Lena Fischer, accounts"),
		others:  [][]string{{"tom", "Tom Baker, reception"}, {"petra", "Petra Novak, purchasing"}},
		refused: values("mira", "Mira Stone, legal"),
		proof:   "SELECT login, info FROM user WHERE cap = 'u' AND login = '%[1]s'",
	},
	{
		app: "hoteldruid", name: "room", path: "/inizio.php",
		show: func(p person, v []string) {
			p.hover("#nb_tab")
			p.Click("#nb_roo")
			p.write("form:not(:has([name=crea_letti])) [name=n_app]", v[0])
			p.key("Enter")
			p.press("Continue")
		},
		shown:   values("214"),
		others:  [][]string{{"305"}, {"Garden suite"}},
		refused: values("03"),
		proof:   "SELECT idappartamenti FROM appartamenti WHERE idappartamenti = '%[1]s'",
	},
	{
		app: "hoteldruid", name: "wishes", path: "/inizio.php",
		show: func(p person, v []string) {
			p.findClient(v[0])
			p.write("[name=n_email]", v[1])
			p.write("[name=n_commento]", v[2])
			p.Click("#modi")
			p.press("Continue")
		},
		shown: values("Okafor", "jon@example.org", "Wants a quiet room."),
		others: [][]string{
			{"Fischer", "lena@example.org", "Travels with a dog."},
			{"Patel", "mira@example.org", "Arrives after ten."},
		},
		proof: "SELECT cognome, email, commento FROM clienti WHERE cognome = '%[1]s'",
	},
	{
		app: "hoteldruid", name: "outlay", path: "/inizio.php",
		show: func(p person, v []string) {
			p.hover("#nb_ins")
			p.Click("#nb_iexp")
			p.write("form:has([name=inserisci_spesa]) [name=nome_costo]", v[0])
			p.next(v[1])
			p.key("Enter")
		},
		shown:   values("Window cleaning", "85"),
		others:  [][]string{{"Fresh flowers", "42.5"}, {"Laundry service", "310"}},
		refused: values("Light bulbs", ""),
		proof:   "SELECT nome_costo, val_costo FROM cashbox WHERE tipo_costo = 's' AND nome_costo = '%[1]s'",
	},
	{
		app: "hoteldruid", name: "forget", path: "/inizio.php",
		show: func(p person, v []string) {
			p.findClient(v[0])
			p.Click("#canc")
			p.Click("button.ccli")
		},
		shown:  values("Novak"),
		others: [][]string{{"Lindgren"}, {"Rossi"}},
		proof: "SELECT '%[1]s' WHERE (SELECT count(*) FROM clienti WHERE idclienti <= 4) = 4 " +
			"AND '%[1]s' NOT IN (SELECT cognome FROM clienti)",
	},
	{
		app: "deluge", name: "pigeonhole", path: "/",
		show: func(p person, v []string) {
			p.await(torrentNamed("Annual report"))
			p.rightClick(`//span[contains(@class, "x-panel-header-text")][. = "Labels"]`)
			p.Click("text=Add Label")
			p.write(".x-window [name=name]", v[0])
			p.key("Enter")
		},
		shown:   values("marketing"),
		others:  [][]string{{"finance"}, {"training"}},
		refused: values("year end"),
		proof:   "SELECT label FROM labels",
	},
	{
		app: "deluge", name: "throttle", path: "/", picks: []int{0},
		show: func(p person, v []string) {
			p.Click(torrentNamed(v[0]))
			p.Click(`//span[contains(@class, "x-tab-strip-text")][. = "Options"]`)
			p.write("#max_download_speed", v[1])
			p.press("Apply")
		},
		shown:  values("Brand photos", "250"),
		others: [][]string{{"Safety videos", "800"}, {"Annual report", "64"}},
		proof:  "SELECT torrent->>'name', torrent->>'max_download_speed' FROM torrents WHERE torrent->>'name' = '%[1]s'",
	},
	{
		app: "deluge", name: "standstill", path: "/", picks: []int{0},
		show: func(p person, v []string) {
			p.Click(torrentNamed(v[0]))
			p.press("Pause")
		},
		shown:  values("Floor plans"),
		others: [][]string{{"Survey data"}, {"Board recordings"}},
		proof:  "SELECT torrent->>'name' FROM torrents WHERE torrent->>'state' = 'Paused'",
	},
	{
		app: "deluge", name: "jettison", path: "/", picks: []int{0},
		show: func(p person, v []string) {
			p.rightClick(torrentNamed(v[0]))
			p.Click(`//span[contains(@class, "x-menu-item-text")][. = "Remove Torrent"]`)
			p.press("Remove Torrent")
		},
		shown:  values("Old catalogue"),
		others: [][]string{{"Trial footage"}, {"Spring flyer"}},
		proof: "SELECT '%[1]s' WHERE (SELECT count(*) FROM torrents WHERE torrent->>'name' IN " +
			"('Annual report', 'Brand photos', 'Board recordings', 'Floor plans', 'Safety videos', 'Survey data')) = 6 " +
			"AND '%[1]s' NOT IN (SELECT torrent->>'name' FROM torrents)",
	},
}
