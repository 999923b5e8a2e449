//go:build soak && unix

package apps

// unseenChores are on the apps that were kept back until the replay's design was finished.
var unseenChores = []chore{
	{
		app: "miniflux", name: "shelf", path: "/unread",
		show: func(p person, v []string) {
			p.Click(".header a[href$='/categories']")
			p.Click(".page-header a[href$='/category/create']")
			p.write("#form-title", v[0])
			p.key("Enter")
		},
		shown:   values("Local"),
		others:  [][]string{{"Travel"}, {"Culture"}},
		refused: values("Local"),
		proof:   "SELECT title FROM categories",
	},
	{
		app: "miniflux", name: "subscribe", path: "/feeds",
		show: func(p person, v []string) {
			p.Click(".page-header a[href$='/subscribe']")
			p.write("#form-url", v[0])
			p.choose("#form-category", v[1])
			p.Click("main form [type=submit]")
		},
		shown:  values("http://news.test/market", "Local"),
		others: [][]string{{"http://news.test/airport", "Travel"}, {"http://news.test/library", "Culture"}},
		proof:  "SELECT feed_url, c.title FROM feeds JOIN categories c ON c.id = category_id WHERE feed_url = '%[1]s'",
	},
	{
		app: "miniflux", name: "star", path: "/search?q=news",
		show: func(p person, v []string) {
			p.write("[name=q]", v[0])
			p.key("Enter")
			p.Click("article :is([data-toggle-starred], [data-toggle-bookmark])")
		},
		shown:   values("Old orchard reopens"),
		others:  [][]string{{"Old railway turns fifty"}, {"Old theatre seeks volunteers"}},
		refused: values("Old castle burns"),
		proof:   "SELECT title FROM entries WHERE starred",
	},
	{
		app: "miniflux", name: "reader", path: "/settings",
		show: func(p person, v []string) {
			p.Click(".page-header a[href$='/users']")
			p.Click("a[href$='/user/create']")
			p.write("#form-username", v[0])
			p.next(password)
			p.next(password)
			p.press("Save")
		},
		shown:   values("noor"),
		others:  [][]string{{"ivan"}, {"meiko"}},
		refused: values("ivan"),
		proof:   "SELECT username FROM users",
	},
	{
		app: "miniflux", name: "key", path: "/keys",
		show: func(p person, v []string) {
			p.Click("main a[href$='/keys/create']")
			p.write("#form-description", v[0])
			p.press("Save")
		},
		shown:   values("Kitchen tablet"),
		others:  [][]string{{"Old phone"}, {"Front desk"}},
		refused: values("Old phone"),
		proof:   "SELECT description FROM api_keys",
	},
	{
		app: "jupyterlab", name: "folder", path: "/lab/workspaces/folder",
		show: func(p person, v []string) {
			p.press("New Folder")
			p.await(".jp-DirListing-editor")
			p.write(".jp-DirListing-editor", v[0])
			p.key("Enter")
		},
		shown:  values("receipts"),
		others: [][]string{{"letters"}, {"photos"}},
		proof:  ".",
	},
	{
		app: "jupyterlab", name: "jot", path: "/lab/workspaces/jot/tree/notes.md",
		show: func(p person, v []string) {
			p.await(".cm-content, .CodeMirror-lines")
			p.Click(".cm-content, .CodeMirror-lines")
			p.key("Control+End")
			for _, letter := range v[0] {
				p.key(string(letter))
			}
			p.key("Control+S")
		},
		shown:  values("Send the report."),
		others: [][]string{{"Order a gauge."}, {"Thank the school."}},
		proof:  "notes.md",
	},
	{
		app: "verdaccio", name: "package", path: "/",
		show: func(p person, v []string) {
			p.write(`role=combobox[name="Search Packages"]`, v[0])
			p.await("role=option")
			p.Click(`role=option[name="` + v[0] + `" i]`)
			p.Click(`role=tab[name="Versions"]`)
		},
		shown:   values("money-parser"),
		others:  [][]string{{"colour-picker"}, {"address-tools"}},
		refused: values("weather-maps"),
	},
}
