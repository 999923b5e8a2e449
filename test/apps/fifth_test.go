//go:build soak && unix

package apps

import "fmt"

func (p person) findTicket(subject string) {
	p.write("#simple-search [name=q]", subject)
	p.key("Enter")
	p.link(subject)
}

// actOnTicket takes an item from the menu Actions, which opens under the pointer.
func (p person) actOnTicket(item string) {
	p.hover("#page-actions")
	p.await("#page-actions-" + item)
	p.Click("#page-actions-" + item)
}

func (p person) writeMessage(text string) {
	p.await("iframe.cke_wysiwyg_frame")
	p.Click("iframe.cke_wysiwyg_frame")
	p.Do("insert_text", P{"text": text})
}

// pickInTicket takes an option from the list that Request Tracker draws in the place of a select.
func (p person) pickInTicket(field, label string) {
	p.Click(fmt.Sprintf("select[name=%s] + button", field))
	p.Click(fmt.Sprintf(`//select[@name = %q]/..//a[normalize-space() = %q]`, field, label))
}

func (p person) findHeadline(title string) {
	p.await("#headlines-frame .cdm")
	p.Click(".action-button .dijitButtonNode")
	p.Click(`//td[. = "Search..."]`)
	p.await("#search_query")
	p.write("#search_query", title)
	p.Click("#searchDlg .alt-primary .dijitButtonNode")
	p.await("#headlines-frame .cdm:first-child:not(:has(~ .cdm))")
}

func (p person) openPreferences(tab string) {
	selector := "#pref-tabs_tablist_" + tab
	p.await(selector)
	p.Click(selector)
}

func (p person) findAddress(address string) {
	p.write("form[name=search] input", address)
	p.key("Enter")
}

const (
	allArticles = "/index.php#f=-4&c=0"
	articles    = "FROM ttrss_entries e JOIN ttrss_user_entries u ON ref_id = e.id "
	messages    = "FROM Tickets t JOIN Transactions x ON x.ObjectType = 'RT::Ticket' AND x.ObjectId = t.id " +
		"JOIN Attachments a ON a.TransactionId = x.id "
)

// fifthChores are on the fifth three apps that were kept back.
var fifthChores = []chore{
	{
		app: "rt", name: "ticket", path: "/",
		show: func(p person, v []string) {
			p.Click("#CreateTicketInQueue .create-wide input")
			p.pickInTicket("Queue", v[1])
			p.write("[name=Subject]", v[0])
			p.writeMessage(v[2])
			p.Click("#SubmitTicket input")
		},
		shown:  values("Cracked window", "Facilities", "On the second floor."),
		others: [][]string{{"More envelopes", "Purchasing", "Two boxes will do."}, {"Wrong tax code", "Payroll", "Since last month."}},
		proof:  "SELECT t.Subject, q.Name, a.Content " + messages + "JOIN Queues q ON q.id = t.Queue WHERE t.Subject = '%[1]s'",
	},
	{
		app: "rt", name: "comment", path: "/",
		show: func(p person, v []string) {
			p.findTicket(v[0])
			p.actOnTicket("comment")
			p.writeMessage(v[1])
			p.Click("#SubmitTicket input")
		},
		shown:  values("Leaking tap", "The plumber comes on Friday."),
		others: [][]string{{"Toner order", "Sent to the supplier."}, {"Overtime claim", "Needs a signature."}},
		proof:  "SELECT t.Subject, a.Content " + messages + "WHERE x.Type = 'Comment' AND t.Subject = '%[1]s'",
	},
	{
		app: "rt", name: "deadline", path: "/",
		show: func(p person, v []string) {
			p.findTicket(v[0])
			p.Click("#page-dates")
			p.write("[name=Due_Date]", v[1])
			p.key("Tab")
			p.press("Save Changes")
		},
		shown:  values("Missing payslip", "2036-03-15"),
		others: [][]string{{"Jammed door", "2036-06-05"}, {"Pension letter", "2036-12-20"}},
		proof:  "SELECT Subject, Due FROM Tickets WHERE Subject = '%[1]s'",
	},
	{
		app: "rt", name: "resolve", path: "/",
		show: func(p person, v []string) {
			p.findTicket(v[0])
			p.actOnTicket("resolve")
			p.pickInTicket("Owner", v[1])
			p.Click("#SubmitTicket input")
		},
		shown:  values("Broken chair", "noor"),
		others: [][]string{{"Flickering lamp", "ivan"}, {"Spare keyboard", "maria"}},
		proof:  "SELECT Subject, u.Name FROM Tickets JOIN Users u ON u.id = Owner WHERE Status = 'resolved' AND Subject = '%[1]s'",
	},
	{
		app: "rt", name: "colleague", path: "/Admin/Users/",
		show: func(p person, v []string) {
			p.Click("#page-create")
			p.write("[name=Name]", v[0])
			p.next(v[1])
			p.next(v[2])
			p.Click("label[for=Privileged]")
			p.press("Create")
		},
		shown:   values("msato", "meiko@example.com", "Meiko Sato"),
		others:  [][]string{{"pruiz", "pablo@example.com", "Pablo Ruiz"}, {"glind", "greta@example.com", "Greta Lind"}},
		refused: values("noor", "other@example.com", "Noor Other"),
		proof: "SELECT u.Name, EmailAddress, RealName FROM Users u JOIN GroupMembers ON MemberId = u.id JOIN Groups g ON g.id = GroupId " +
			"WHERE g.Name = 'Privileged' AND u.Name = '%[1]s'",
	},
	{
		app: "ttrss", name: "favourite", path: allArticles,
		show: func(p person, v []string) {
			p.findHeadline(v[0])
			p.Click(".cdm .marked-pic")
		},
		shown:  values("Harbour reopens"),
		others: [][]string{{"Railway turns fifty"}, {"Theatre seeks volunteers"}},
		proof:  "SELECT title " + articles + "WHERE marked",
	},
	{
		app: "ttrss", name: "keyword", path: allArticles,
		show: func(p person, v []string) {
			p.findHeadline(v[0])
			p.link("(+)")
			p.await("#tags_str")
			p.write("#tags_str", v[1])
			p.Click("#editTagsDlg .alt-primary .dijitButtonNode")
		},
		shown:  values("Orchard turns fifty", "jubilee"),
		others: [][]string{{"Harbour seeks volunteers", "charity"}, {"Railway reopens", "commuting"}},
		proof:  "SELECT title, tag_name " + articles + "JOIN ttrss_tags ON post_int_id = int_id WHERE title = '%[1]s'",
	},
	{
		app: "ttrss", name: "annotate", path: allArticles,
		show: func(p person, v []string) {
			p.findHeadline(v[0])
			p.Click(`.cdm [title="Edit article note"]`)
			p.await("#editNoteDlg textarea")
			p.write("#editNoteDlg textarea", v[1])
			p.press("Save")
		},
		shown:  values("Theatre reopens", "Book seats for the team."),
		others: [][]string{{"Orchard seeks volunteers", "Ask who is free."}, {"Harbour turns fifty", "Send a card."}},
		proof:  "SELECT title, note " + articles + "WHERE title = '%[1]s'",
	},
	{
		app: "ttrss", name: "caption", path: "/prefs.php",
		show: func(p person, v []string) {
			p.openPreferences("labelConfigTab")
			p.await(`role=button[name="Create label"]`)
			p.press("Create label")
			p.Do("handle_dialog", P{"accept": true, "text": v[0]})
		},
		shown:  values("Competitors"),
		others: [][]string{{"Read later"}, {"Tenders"}},
		proof:  "SELECT caption FROM ttrss_labels2",
	},
	{
		app: "ttrss", name: "refile", path: "/prefs.php",
		show: func(p person, v []string) {
			p.openPreferences("feedConfigTab")
			p.await("#feedTree .dijitTreeLabel")
			p.write("#feed_search", v[0])
			p.press("Search")
			feed := fmt.Sprintf(`//*[@id = "feedTree"]//*[contains(@class, "dijitTreeLabel")][. = %q]`, v[0])
			p.await(feed)
			p.Click(feed)
			p.await("#feedEditDlg [name=site_url]")
			p.Click("#feedEditDlg .dijitSelect:has([name=cat_id])")
			p.Click(fmt.Sprintf(`//td[contains(@class, "dijitMenuItemLabel")][normalize-space() = %q]`, v[1]))
			p.write("#feedEditDlg [name=site_url]", v[2])
			p.press("Save")
		},
		shown: values("Railway Post", "Transport", "https://rail.example/news"),
		others: [][]string{
			{"Theatre Post", "Culture", "https://stage.example/blog"}, {"Orchard Post", "Trade", "https://fruit.example/press"},
		},
		refused: values("Harbour Post", "Trade", "down by the quay"),
		proof: "SELECT f.title, c.title, site_url FROM ttrss_feeds f JOIN ttrss_feed_categories c ON c.id = cat_id " +
			"WHERE f.title = '%[1]s'",
	},
	{
		app: "postfixadmin", name: "mailbox", path: "/main.php",
		show: func(p person, v []string) {
			p.Click("#main_menu a[href*='table=mailbox']")
			p.write("[name='value[local_part]']", v[0])
			p.choose("#domain", v[1])
			p.write("[name='value[password]']", password)
			p.next(password)
			p.next(v[2])
			p.Click("[name='value[welcome_mail]']")
			p.Click("[name=submit]")
		},
		shown:   values("h.okafor", "garage.example", "Helen Okafor"),
		others:  [][]string{{"l.berg", "studio.example", "Lars Berg"}, {"s.amari", "bakery.example", "Samir Amari"}},
		refused: values("two words", "studio.example", "Tom Words"),
		proof:   "SELECT local_part, domain, name FROM mailbox WHERE local_part = '%[1]s'",
	},
	{
		app: "postfixadmin", name: "forward", path: "/list.php?table=domain",
		show: func(p person, v []string) {
			p.Click(".dropdown-toggle[href='list-virtual.php']")
			p.Click(".dropdown-menu a[href$='table=alias']")
			p.write("[name='value[localpart]']", v[0])
			p.choose("#domain", v[1])
			p.write("[name='value[goto]']", v[2])
			p.Click("[name=submit]")
		},
		shown:  values("bookings", "studio.example", "front@example.com"),
		others: [][]string{{"repairs", "garage.example", "workshop@example.com"}, {"cakes", "bakery.example", "kitchen@example.com"}},
		proof:  "SELECT address, goto FROM alias WHERE address LIKE '%[1]s@%'",
	},
	{
		app: "postfixadmin", name: "away", path: "/list-virtual.php",
		show: func(p person, v []string) {
			p.findAddress(v[0])
			p.Click("a[href^='vacation.php']")
			p.write("#fActiveUntilForm", v[1])
			p.write("#fSubject", v[2])
			p.Click("[value=fChange]")
		},
		shown:  values("maria", "2036/03/15", "At the trade fair"),
		others: [][]string{{"ivan", "2036/06/05", "On leave"}, {"pablo", "2036/12/20", "Away on a course"}},
		proof:  "SELECT email, replace(activeuntil, '-', '/'), subject FROM vacation WHERE active AND email LIKE '%[1]s@%'",
	},
	{
		app: "postfixadmin", name: "suspend", path: "/list-virtual.php",
		show: func(p person, v []string) {
			p.findAddress(v[0])
			p.Click("a[href^='editactive.php?table=mailbox']")
		},
		shown:  values("tunde"),
		others: [][]string{{"chloe"}, {"viktor"}},
		proof:  "SELECT username FROM mailbox WHERE NOT active",
	},
	{
		app: "postfixadmin", name: "retire", path: "/list-virtual.php",
		show: func(p person, v []string) {
			p.findAddress(v[0])
			p.press("del")
			p.agree()
		},
		shown:  values("raffle"),
		others: [][]string{{"picnic"}, {"survey"}},
		proof:  "SELECT '%[1]s' FROM alias WHERE address LIKE 'orders@%' AND NOT EXISTS (SELECT 1 FROM alias WHERE address LIKE '%[1]s@%')",
	},
}
