//go:build soak && unix

package apps

// recordChores mostly find a record and change it, through lists, menus and dialogs.
var recordChores = []chore{
	{
		app: "redmine", name: "account", path: "/users",
		show: func(p person, v []string) {
			p.link("New user")
			p.write("#user_login", v[0])
			p.next(v[1])
			p.next(v[2])
			p.next(v[3])
			p.Click("#user_generate_password")
			p.press("Create")
		},
		shown:   values("nhaddad", "Noor", "Haddad", "nh@example.com"),
		others:  [][]string{{"ipetrov", "Ivan", "Petrov", "ip@example.com"}, {"mtanaka", "Mei", "Tanaka", "mt@example.org"}},
		refused: values("maria", "Marie", "Other", "mo@example.com"),
		proof:   "SELECT login, firstname, lastname, address FROM users u JOIN email_addresses ON user_id = u.id WHERE login = '%[1]s'",
	},
	{
		app: "redmine", name: "member", path: "/projects/website/settings",
		show: func(p person, v []string) {
			p.link("Members")
			p.link("New member")
			p.write("#principal_search", v[0])
			p.await(`#principals label:only-child`)
			p.Click("#principals label")
			p.Click("#ajax-modal .roles-selection label:last-child")
			p.Click("#member-add-submit")
		},
		shown:  values("Haddad"),
		others: [][]string{{"Petrov"}, {"Tanaka"}},
		proof:  "SELECT lastname FROM members JOIN users u ON u.id = user_id",
	},
	{
		app: "redmine", name: "reassign", path: "/projects/website",
		show: func(p person, v []string) {
			p.write("#q", v[0])
			p.key("Enter")
			p.Click("#search-results dt:first-child a")
			p.Click("#content > .contextual:first-child .icon-edit")
			p.choose("#issue_assigned_to_id", v[1])
			p.choose("#issue_done_ratio", v[2])
			p.Click("#issue-form [name=commit]")
		},
		shown:  values("Translate the gallery", "Maria Silva", "30 %"),
		others: [][]string{{"Redesign the search", "Priya Nair", "50 %"}, {"Translate the footer", "Ivan Petrov", "80 %"}},
		proof: `SELECT subject, firstname || ' ' || lastname, done_ratio || ' %' FROM issues JOIN users u ON u.id = assigned_to_id
			WHERE subject = '%[1]s'`,
	},
	{
		app: "redmine", name: "news", path: "/projects/website",
		show: func(p person, v []string) {
			p.link("News")
			p.link("Add news")
			p.write("#news_title", v[0])
			p.next(v[1])
			p.write("#news_description", v[2])
			p.press("Create")
		},
		shown:  values("We have moved", "To the second floor", "Use the side door."),
		others: [][]string{{"New logo", "It is green", "Ask for the files."}, {"Summer hours", "From June", "We close at four."}},
		proof:  "SELECT title, summary, description FROM news WHERE title = '%[1]s'",
	},
	{
		app: "wordpress", name: "retitle", path: "/wp-admin/edit.php",
		show: func(p person, v []string) {
			p.write("#post-search-input", v[0])
			p.key("Enter")
			p.hover("#the-list .row-title")
			p.Click("#the-list .editinline")
			p.write("#the-list [name=post_title]", v[1])
			p.Click("#the-list .save")
		},
		shown:  values("Planting leeks", "Leeks from seed"),
		others: [][]string{{"Planting beans", "Beans on poles"}, {"Planting figs", "A fig in a pot"}},
		proof:  "SELECT '%[1]s', post_title FROM wp_posts WHERE post_name = REPLACE(LOWER('%[1]s'), ' ', '-')",
	},
	{
		app: "wordpress", name: "trash", path: "/wp-admin/edit.php",
		show: func(p person, v []string) {
			p.write("#post-search-input", v[0])
			p.Click("#search-submit")
			p.hover("#the-list .row-title")
			p.Click("#the-list .submitdelete")
		},
		shown:   values("Storing kale"),
		others:  [][]string{{"Storing plums"}, {"Planting pears"}},
		refused: values("Storing melons"),
		proof:   "SELECT post_title FROM wp_posts WHERE post_status = 'trash'",
	},
	{
		app: "wordpress", name: "role", path: "/wp-admin/users.php",
		show: func(p person, v []string) {
			p.write("#user-search-input", v[0])
			p.key("Enter")
			p.Click("#the-list [type=checkbox]")
			p.choose("#new_role", v[1])
			p.Click("#changeit")
		},
		shown:  values("tomas", "Editor"),
		others: [][]string{{"maria", "Author"}, {"ivan", "Contributor"}},
		proof: `SELECT user_login, meta_value FROM wp_users JOIN wp_usermeta ON user_id = ID
			WHERE user_login = '%[1]s' AND meta_key = 'wp_capabilities'`,
	},
	{
		app: "wordpress", name: "tagline", path: "/wp-admin/index.php",
		show: func(p person, v []string) {
			p.Click("#menu-settings > a")
			p.write("#blogdescription", v[0])
			p.choose("#start_of_week", "Saturday")
			p.press("Save Changes")
		},
		shown:  values("Grow your own"),
		others: [][]string{{"From plot to plate"}, {"Since 1952"}},
		proof:  "SELECT option_value FROM wp_options WHERE option_name = 'blogdescription'",
	},
	{
		app: "wordpress", name: "reply", path: "/wp-admin/edit-comments.php",
		show: func(p person, v []string) {
			p.write("#comment-search-input", v[1])
			p.key("Enter")
			p.hover("#the-comment-list td.comment")
			p.Click("#the-comment-list [data-action=replyto]")
			p.write("#replycontent", v[0])
			p.Click("#replysubmit .save")
		},
		shown:  values("They want full sun.", "Do leeks mind"),
		others: [][]string{{"A little is fine.", "Do squash mind"}},
		proof: `SELECT c.comment_content, p.comment_content FROM wp_comments c JOIN wp_comments p ON p.comment_ID = c.comment_parent
			WHERE c.comment_content = '%[1]s'`,
	},
	{
		app: "roundcube", name: "identity", path: "/?_task=mail",
		show: func(p person, v []string) {
			p.Click("#taskmenu .settings")
			p.Click("#settings-menu .identities a")
			p.press("Create")
			p.write("#rcmfd_name", v[0])
			p.next(v[1])
			p.press("Save")
		},
		shown:   values("Front Desk", "front@example.com"),
		others:  [][]string{{"Accounts", "bills@example.com"}, {"Help Line", "help@example.org"}},
		refused: values("Nobody", "no address"),
		proof:   "SELECT name, email FROM identities WHERE name = '%[1]s'",
	},
	{
		app: "roundcube", name: "answer", path: "/?_task=mail",
		show: func(p person, v []string) {
			p.write("#mailsearchform", v[0])
			p.key("Enter")
			p.await("#messagelist tbody tr:only-child")
			p.Click("#messagelist td.subject .subject a")
			form := p.Click("#toolbar-menu a.reply")
			p.Click(form.Find(`"Rich Text Area.*\n\s*(@e\d+) textbox`))
			p.key("Control+Home")
			p.Do("insert_text", P{"text": v[1]})
			p.press("Send")
		},
		shown:  values("Holiday rota", "Count me in."),
		others: [][]string{{"Draft budget", "It looks right."}, {"Desk move", "Which day?"}},
		proof:  "/api/v1/message/latest",
	},
	{
		app: "roundcube", name: "group", path: "/?_task=addressbook",
		show: func(p person, v []string) {
			p.Click("#layout-sidebar .sidebar-menu")
			p.Click("#groupoptions-menu .create")
			p.write(".ui-dialog input", v[0])
			p.Click(".ui-dialog .mainaction")
		},
		shown:  values("Suppliers"),
		others: [][]string{{"Neighbours"}, {"Book club"}},
		proof:  "SELECT name FROM contactgroups",
	},
	{
		app: "phpmyadmin", name: "price", path: "/index.php?route=/sql&db=shop&table=products",
		show: func(p person, v []string) {
			p.write(p.Do("read_page", nil).Ref(`textbox "(?:Filter rows|Search this table)`), v[0])
			p.Do("double_click", P{"selector": "text=14.30"})
			p.key("Control+A")
			p.Do("insert_text", P{"text": v[1]})
			p.key("Enter")
		},
		shown:  values("Rake", "15.75"),
		others: [][]string{{"Lamp", "41.25"}, {"Twine", "2.65"}},
		proof:  "SELECT name, price FROM products WHERE name = '%[1]s'",
	},
	{
		app: "phpmyadmin", name: "column", path: "/index.php?route=/table/structure&db=shop&table=products",
		show: func(p person, v []string) {
			p.Click("#addColumns [type=submit]")
			p.write("#field_0_1", v[0])
			p.choose("#field_0_2", v[1])
			p.press("Save")
		},
		shown:   values("shipped", "DATE"),
		others:  [][]string{{"remark", "TEXT"}, {"parcels", "SMALLINT"}},
		refused: values("price", "DATE"),
		proof:   "SHOW COLUMNS FROM products LIKE '%[1]s'",
	},
	{
		app: "dokuwiki", name: "append", path: "/doku.php?id=start",
		show: func(p person, v []string) {
			p.write("#qsearch__in", v[0])
			p.key("Enter")
			p.Click(".search_quickhits a")
			p.Click("#dokuwiki__pagetools .edit a")
			p.Click("#wiki__text")
			p.key("Control+End")
			p.Do("insert_text", P{"text": v[1]})
			p.press("Save")
		},
		shown:  values("travel", "Book trains early."),
		others: [][]string{{"parking", "Leave the gate shut."}, {"laptops", "Lock them up."}},
		proof:  "pages/office/%[1]s.txt",
	},
	{
		app: "dokuwiki", name: "rename", path: "/doku.php?do=admin&page=usermanager",
		show: func(p person, v []string) {
			p.write(`thead [name=userid]`, v[0])
			p.Click(`thead [type=image]`)
			p.Click("tr.user_info a")
			p.write("#modify_username", v[1])
			p.press("Save Changes")
		},
		shown:  values("maria", "Marie Sousa"),
		others: [][]string{{"ivan", "Iwan Petrow"}, {"noor", "Nour Hadad"}},
		proof:  "../conf/users.auth.php",
	},
	{
		app: "dokuwiki", name: "title", path: "/doku.php?id=start",
		show: func(p person, v []string) {
			p.link("Admin")
			p.link("Configuration Settings")
			p.write("#config___tagline", v[0])
			p.press("Save")
		},
		shown:  values("How we work"),
		others: [][]string{{"Ask before you guess"}},
		proof:  "../conf/local.php",
	},
	{
		app: "tryton", name: "heading", path: "/#office/model/party.category",
		show: func(p person, v []string) {
			form := p.press("New")
			p.write(form.Ref(`textbox "Name:"`), v[0])
			p.press("Save")
		},
		shown:   values("Landlord"),
		others:  [][]string{{"Insurer"}, {"Agent"}},
		refused: values("Carrier"),
		proof:   "SELECT name FROM party_category",
	},
	{
		app: "tryton", name: "move", path: "/#office/model/party.party",
		show: func(p person, v []string) {
			p.write(`role=combobox[name="Search"]`, v[0])
			p.key("Enter")
			p.Do("double_click", P{"selector": "text=" + v[0]})
			p.write("label=City:", v[1])
			p.press("Save")
		},
		shown:  values("Meadow Freight", "Bergen"),
		others: [][]string{{"Summit Bakery", "Tartu"}, {"Willow Textiles", "Ghent"}},
		proof:  "SELECT p.name, city FROM party_party p JOIN party_address ON party = p.id WHERE p.name = '%[1]s'",
	},
}

// foreignChores are done in German and in Japanese. They come last, since the app stays in that language.
var foreignChores = []chore{
	{
		app: "redmine", name: "Kategorie", path: "/projects/website/settings", before: "UPDATE users SET language = 'de'",
		show: func(p person, v []string) {
			p.Click("#tab-categories")
			p.Click("#tab-content-categories .icon-add")
			p.write("#issue_category_name", v[0])
			p.choose("#issue_category_assigned_to_id", v[1])
			p.Click("[name=commit]")
		},
		shown:   values("Gestaltung", "Maria Silva"),
		others:  [][]string{{"Übersetzung", "Tomas Berg"}, {"Versand", "Priya Nair"}},
		refused: values("Versand", "Maria Silva"),
		proof:   "SELECT name, firstname || ' ' || lastname FROM issue_categories JOIN users u ON u.id = assigned_to_id WHERE name = '%[1]s'",
	},
	{
		app: "redmine", name: "Version", path: "/projects/website/roadmap", before: "UPDATE users SET language = 'de'",
		show: func(p person, v []string) {
			p.Click("#content > .contextual .icon-add")
			p.write("#version_name", v[0])
			p.next(v[1])
			p.Click("[name=commit]")
		},
		shown:   values("Winter", "Alles für den Markt"),
		others:  [][]string{{"Ostern", "Neue Bilder"}, {"Herbstfest", "Größere Schrift"}},
		refused: values("Spring", "Noch einmal"),
		proof:   "SELECT name, description FROM versions WHERE name = '%[1]s'",
	},
	{
		app: "phpmyadmin", name: "注文", path: "/index.php?route=/table/change&db=shop&table=orders&lang=ja",
		show: func(p person, v []string) {
			p.choose("#field_2_3", "5")
			p.write("#field_3_3", v[0])
			p.write("#field_4_3", v[1])
			p.key("Tab")
			p.Click("#buttonYes")
		},
		shown:  values("山田商店", "2026-04-01"),
		others: [][]string{{"森の工房", "2026-05-12"}, {"港食堂", "2026-11-30"}},
		proof:  "SET NAMES utf8mb4; SELECT customer, placed FROM orders WHERE customer = '%[1]s'",
	},
}
