//go:build soak && unix

package apps

import "slices"

func values(all ...string) []string { return all }

// chores are written before the product is tried on them. Where one fails, the product is to be mended and not the chore.
// A later one may need what an earlier one has made.
var chores = slices.Concat(
	formChores, recordChores, foreignChores, unseenChores, laterChores, lastChores, fourthChores, fifthChores, sixthChores,
	seventhChores, eighthChores, ninthChores,
)

// formChores fill in a form.
var formChores = []chore{
	{
		app: "redmine", name: "issue", path: "/projects/website/issues",
		show: func(p person, v []string) {
			p.Click(`role=link[name="New issue"]`)
			p.write("#issue_subject", v[0])
			p.write("#issue_description", v[1])
			p.choose("#issue_priority_id", v[2])
			p.press("Create")
		},
		shown:  values("Mend the footer", "It hides the links.", "High"),
		others: [][]string{{"Add a map", "Of all our shops.", "Low"}, {"Renew the domain", "Before May.", "Urgent"}},
		proof:  "SELECT subject, description, name FROM issues JOIN enumerations e ON e.id = priority_id WHERE subject = '%[1]s'",
	},
	{
		app: "redmine", name: "time", path: "/projects/website/time_entries/new",
		show: func(p person, v []string) {
			p.write("#time_entry_hours", v[1])
			p.key("Tab")
			p.Do("insert_text", P{"text": v[0]})
			p.choose("#time_entry_activity_id", v[2])
			p.press("Create")
		},
		shown:   values("Sketched icons", "2.5", "Design"),
		others:  [][]string{{"Fixed the cart", "4.0", "Development"}, {"Drew a logo", "0.75", "Design"}},
		refused: values("Slept on it", "many", "Design"),
		proof:   "SELECT comments, hours, name FROM time_entries JOIN enumerations e ON e.id = activity_id WHERE comments = '%[1]s'",
	},
	{
		app: "redmine", name: "note", path: "/projects/website/issues",
		show: func(p person, v []string) {
			p.write("#q", v[1])
			p.key("Enter")
			p.Click("#search-results dt:first-child a")
			p.Click("#content > .contextual:first-child .icon-edit")
			p.write("#issue_notes", v[0])
			p.Click("#issue-form [name=commit]")
		},
		shown:  values("Agreed with the client.", "Redesign the basket"),
		others: [][]string{{"Waiting for photos.", "Mend the footer"}},
		proof:  "SELECT notes, subject FROM journals JOIN issues i ON i.id = journalized_id WHERE notes = '%[1]s'",
	},
	{
		app: "wordpress", name: "category", path: "/wp-admin/edit-tags.php?taxonomy=category",
		show: func(p person, v []string) {
			p.write("#tag-name", v[0])
			p.write("#tag-description", v[1])
			p.press("Add New Category")
		},
		shown:   values("Herbs", "For the window sill"),
		others:  [][]string{{"Bulbs", "To plant in autumn"}, {"Tools", "What lasts"}},
		refused: values("Herbs", "Once more"),
		proof:   "SELECT name, description FROM wp_terms JOIN wp_term_taxonomy USING (term_id) WHERE name = '%[1]s'",
	},
	{
		app: "wordpress", name: "user", path: "/wp-admin/user-new.php",
		show: func(p person, v []string) {
			p.write("#user_login", v[0])
			p.write("#email", v[1])
			p.Click("#send_user_notification")
			p.press("Add New User")
		},
		shown:   values("noor", "noor@example.com"),
		others:  [][]string{{"ivan", "ivan@example.com"}, {"mei", "mei@example.org"}},
		refused: values("noor", "other@example.com"),
		proof:   "SELECT user_login, user_email FROM wp_users WHERE user_login = '%[1]s'",
	},
	{
		app: "wordpress", name: "draft", path: "/wp-admin/index.php",
		show: func(p person, v []string) {
			p.write("#title", v[0])
			p.write("#content", v[1])
			p.press("Save Draft")
		},
		shown:  values("Spring fair", "Stalls open at nine."),
		others: [][]string{{"Seed swap", "Bring envelopes."}, {"Pruning day", "Meet at the gate."}},
		proof:  "SELECT post_title, post_content FROM wp_posts WHERE post_title = '%[1]s'",
	},
	{
		app: "roundcube", name: "mail", path: "/?_task=mail",
		show: func(p person, v []string) {
			form := p.press("Compose")
			p.write(form.Ref(`combobox "(?:To)?" `), v[1])
			p.write("#compose-subject", v[0])
			p.write(form.Find(`"Rich Text Area.*\n\s*(@e\d+) textbox`), v[2])
			p.press("Send")
		},
		shown:  values("Parking permits", "desk@example.com", "They are ready."),
		others: [][]string{{"Fire drill", "all@example.org", "It is on Friday."}, {"Lost keys", "ivan@example.com", "Ask at the desk."}},
		proof:  "/api/v1/message/latest",
	},
	{
		app: "roundcube", name: "contact", path: "/?_task=addressbook",
		show: func(p person, v []string) {
			p.Click(`role=button[name="Create"]`)
			p.write("#ff_firstname", v[0])
			p.write("#ff_email0", v[1])
			p.press("Save")
		},
		shown:   values("Noor", "noor@example.com"),
		others:  [][]string{{"Ivan", "ivan@example.com"}, {"Mei", "mei@example.org"}},
		refused: values("Otto", "no address"),
		proof:   "SELECT firstname, email FROM contacts WHERE firstname = '%[1]s'",
	},
	{
		app: "phpmyadmin", name: "row", path: "/index.php?db=shop&route=/table/change&table=products",
		show: func(p person, v []string) {
			p.write("#field_2_3", v[0])
			p.write("#field_3_3", v[1])
			p.choose("#field_4_3", "kitchen")
			p.Click("#buttonYes")
		},
		shown:  values("Ladle", "7.25"),
		others: [][]string{{"Sieve", "11.40"}, {"Grater", "3.95"}},
		proof:  "SELECT * FROM products WHERE name = '%[1]s'",
	},
	{
		app: "dokuwiki", name: "page", path: "/doku.php?id=office:kitchen",
		show: func(p person, v []string) {
			p.Click(`role=link[name="Edit this page" i]`)
			p.write("#wiki__text", v[0])
			p.write("#edit__summary", "Tidied")
			p.press("Save")
		},
		shown:  values("Wash your own cup."),
		others: [][]string{{"The fridge is emptied on Fridays."}, {"Tea is free"}},
		proof:  "pages/office/kitchen.txt",
	},
	{
		app: "dokuwiki", name: "account", path: "/doku.php?do=admin&page=usermanager",
		show: func(p person, v []string) {
			p.write("#add_userid", v[0])
			p.write("#add_userpass", password)
			p.write("#add_userpass2", password)
			p.write("#add_username", v[1])
			p.write("#add_usermail", v[2])
			p.press("Add")
		},
		shown:   values("noor", "Noor Haddad", "nh@example.com"),
		others:  [][]string{{"ivan", "Ivan Petrov", "ip@example.com"}, {"mei", "Mei Tanaka", "mt@example.org"}},
		refused: values("maria", "Maria Other", "mo@example.com"),
		proof:   "../conf/users.auth.php",
	},
	{
		app: "tryton", name: "party", path: "/#office/model/party.party",
		show: func(p person, v []string) {
			form := p.press("New")
			p.write(form.Ref(`textbox "Name:"`), v[0])
			p.write("label=City:", v[1])
			p.press("Save")
		},
		shown:  values("Orchard Dairy", "Lund"),
		others: [][]string{{"Quay Bakery", "Porto"}, {"Hill Forge", "Kyoto"}},
		proof:  "SELECT p.name, city FROM party_party p JOIN party_address ON party = p.id WHERE p.name = '%[1]s'",
	},
	{
		app: "mailpit", name: "tag", path: "/",
		show: func(p person, v []string) {
			p.write(`role=textbox[name="Search" i]`, v[1])
			p.key("Enter")
			p.Click(`role=link[name="Lost umbrella" i]`)
			p.write(`role=combobox[name="Type a value"]`, v[0])
			p.key("Enter")
		},
		shown:  values("Reception", "umbrella"),
		others: [][]string{{"Porter", "umbrella"}},
		proof:  "/api/v1/search?query=tag:%[1]s",
	},
}
