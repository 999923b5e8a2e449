//go:build soak && unix

package apps

import "fmt"

// column is a field of Adminer's form for a row.
func column(name string) string { return fmt.Sprintf("[name='fields[%s]']", name) }

// findRow opens the search over one of Adminer's tables, and looks in every column.
func (p person) findRow(text string) {
	p.link("Suchen")
	p.write("[name='where[0][val]']", text)
	p.key("Enter")
}

// filterList searches one of Cacti's lists, which marks what it has found.
func (p person) filterList(text string) {
	p.write("#filter", text)
	p.key("Enter")
	p.await(fmt.Sprintf(`//*[@class = "filteredValue"][. = %q]`, text))
}

// pickInMenu takes an option from the list that jQuery UI draws in the place of a select.
func (p person) pickInMenu(id, label string) {
	p.Click("#" + id + "-button")
	p.Click(fmt.Sprintf(`//*[@id = "%s-menu"]//div[normalize-space() = %q]`, id, label))
}

// actOnRow ticks the row that was found, and goes to the page on which Cacti asks whether to do something with it.
func (p person) actOnRow(name, deed string) {
	p.filterList(name)
	p.Click("tr.selectable td.checkbox")
	p.pickInMenu("drp_action", deed)
	p.Click(".actionsDropdownButton input")
	p.await(".itemlist")
}

func textbox(name string) string { return fmt.Sprintf("role=textbox[name=%q]", name) }

// narrow searches one of MLflow's lists, and waits for the one row that is left.
func (p person) narrow(list, name string) {
	p.await("[role=row] a")
	p.write(textbox("Search "+list), name)
	p.key("Enter")
	p.await(fmt.Sprintf(`//*[@role = "table"][count(.//*[@role = "row"][.//a]) = 1]//a[. = %q]`, name))
}

func (p person) openModel(name string) {
	p.narrow("registered models", name)
	p.link(name)
	p.await(`role=button[name="Edit"]`)
}

const tables = "/?username=admin&db=buero"

// sixthChores are on the sixth three apps that were kept back.
var sixthChores = []chore{
	{
		app: "adminer", name: "rechnung", path: tables + "&select=rechnungen",
		show: func(p person, v []string) {
			p.link("Neuer Datensatz")
			p.write(column("nummer"), v[0])
			p.choose(column("kunde"), v[1])
			p.write(column("betrag"), v[2])
			p.write(column("termin"), v[3])
			p.Click(`role=checkbox[name="E-Mail"]`)
			p.Click("[value=Speichern]")
		},
		shown:   values("R-231", "Hotel Seeblick", "418.60", "2036-03-15"),
		others:  [][]string{{"R-232", "Optik Sommer", "75.25", "2036-06-05"}, {"R-233", "Druckerei Vogel", "1290.00", "2036-12-20"}},
		refused: values("R-104", "Metzgerei Huber", "33.10", "2036-08-11"),
		proof:   "SELECT nummer, kunde, betrag, termin FROM rechnungen WHERE versand = 'E-Mail' AND nummer = '%[1]s'",
	},
	{
		app: "adminer", name: "anschrift", path: tables + "&select=kunden",
		show: func(p person, v []string) {
			p.findRow(v[0])
			p.Click("#table a.edit")
			p.write(column("ort"), v[1])
			p.write(column("telefon"), v[2])
			p.key("Enter")
		},
		shown:  values("Fahrschule Roth", "Weimar", "03643 7788"),
		others: [][]string{{"Gärtnerei Lenz", "Koblenz", "0261 4455"}, {"Autohaus Krause", "Fulda", "0661 9021"}},
		proof:  "SELECT firma, ort, telefon FROM kunden WHERE firma = '%[1]s'",
	},
	{
		app: "adminer", name: "vermerk", path: tables,
		show: func(p person, v []string) {
			p.write("[name=query]", v[0])
			p.key("Enter")
			p.Click("#content ul a[href*='select=kunden']")
			p.Click("#table thead a[href$='modify=1']")
			p.write("#table textarea", v[1])
			p.Click("[value=Speichern]")
		},
		shown:  values("Tischlerei Brandt", "Nur vormittags erreichbar."),
		others: [][]string{{"Metzgerei Huber", "Zahlt immer bar."}, {"Hotel Seeblick", "Im November geschlossen."}},
		proof:  "SELECT firma, notiz FROM kunden WHERE firma = '%[1]s'",
	},
	{
		app: "adminer", name: "umzug", path: tables + "&select=inventar",
		show: func(p person, v []string) {
			p.findRow(v[0])
			p.Click("[name='check[]']")
			p.Click(".footer [name=edit]")
			p.Click(fmt.Sprintf("role=radio[name=%q]", v[1]))
			p.Click("[value=Speichern]")
		},
		shown:  values("Beamer", "Keller"),
		others: [][]string{{"Kaffeemaschine", "Kantine"}, {"Leiter", "Werkstatt"}},
		proof:  "SELECT gegenstand, raum FROM inventar WHERE gegenstand = '%[1]s'",
	},
	{
		app: "adminer", name: "abmelden", path: tables + "&select=verteiler",
		show: func(p person, v []string) {
			p.findRow(v[0])
			p.Click("[name='check[]']")
			p.Click(".footer [name=delete]")
			p.agree()
		},
		shown:  values("Clara Conrad"),
		others: [][]string{{"Elke Engel"}, {"Bernd Busch"}},
		proof:  "SELECT '%[1]s' FROM verteiler WHERE name = 'Anke Albers' AND '%[1]s' NOT IN (SELECT name FROM verteiler)",
	},
	{
		app: "cacti", name: "branch", path: "/sites.php",
		show: func(p person, v []string) {
			p.Click(".cactiFilterAdd a")
			p.await("#address1")
			p.write("#name", v[0])
			p.write("#city", v[1])
			p.write("#timezone_input", v[2])
			zone := fmt.Sprintf(`//ul[contains(@class, "ui-autocomplete")][count(li) = 1]//div[. = %q]`, v[2])
			p.await(zone)
			p.Click(zone)
			p.press("Create")
		},
		shown:  values("River office", "Porto", "Europe/Lisbon"),
		others: [][]string{{"Lake studio", "Ottawa", "America/Toronto"}, {"Fjord store", "Bergen", "Europe/Oslo"}},
		proof:  "SELECT name, city, timezone FROM sites WHERE name = '%[1]s'",
	},
	{
		app: "cacti", name: "account", path: "/user_admin.php",
		show: func(p person, v []string) {
			p.Click(".cactiFilterAdd a")
			p.await("#full_name")
			p.write("#username", v[0])
			p.next(v[1])
			p.next(v[2])
			p.Click("#enabled + .checkboxSlider")
			p.press("Create")
		},
		shown:   values("msato", "Meiko Sato", "meiko@example.com"),
		others:  [][]string{{"pruiz", "Pablo Ruiz", "pablo@example.com"}, {"glind", "Greta Lind", "greta@example.com"}},
		refused: values("noor", "Noor Other", "other@example.com"),
		proof:   "SELECT username, full_name, email_address FROM user_auth WHERE enabled = 'on' AND username = '%[1]s'",
	},
	{
		app: "cacti", name: "relocate", path: "/host.php",
		show: func(p person, v []string) {
			p.filterList(v[0])
			p.link(v[0])
			p.await("#notes")
			p.pickInMenu("site_id", v[1])
			p.write("#notes", v[2])
			p.press("Save")
		},
		shown:  values("Payroll printer", "Market shop", "Behind the counter."),
		others: [][]string{{"Gate camera", "Harbour depot", "On the north mast."}, {"Lobby screen", "Station kiosk", "Lent until June."}},
		proof:  "SELECT description, s.name, h.notes FROM host h JOIN sites s ON s.id = site_id WHERE description = '%[1]s'",
	},
	{
		app: "cacti", name: "unplug", path: "/host.php",
		show: func(p person, v []string) {
			p.actOnRow(v[0], "Disable")
			p.press("Continue")
		},
		shown:  values("Studio plotter"),
		others: [][]string{{"Canteen till"}, {"Yard sensor"}},
		proof:  "SELECT description FROM host WHERE disabled = 'on'",
	},
	{
		app: "cacti", name: "vacate", path: "/sites.php",
		show: func(p person, v []string) {
			p.actOnRow(v[0], "Delete")
			p.press("Continue")
		},
		shown:  values("Summer stall"),
		others: [][]string{{"Old mill"}, {"Trade fair booth"}},
		proof:  "SELECT '%[1]s' FROM sites WHERE name = 'Harbour depot' AND '%[1]s' NOT IN (SELECT name FROM sites)",
	},
	{
		app: "mlflow", name: "prompt", path: "/#/prompts",
		show: func(p person, v []string) {
			p.await("[role=row] a")
			p.press("Create prompt")
			p.write(textbox("Name:"), v[0])
			p.write(textbox("Prompt:"), v[1])
			p.next(v[2])
			p.press("Create")
		},
		shown: values("thank-you", "Thank the customer for the order.", "First draft"),
		others: [][]string{
			{"job-advert", "Describe the post in plain words.", "For the spring round"},
			{"apology", "Say sorry for the delay.", "From support"},
		},
		refused: values("price list", "Put the prices in a table.", "For sales"),
		proof: "SELECT name, value, description FROM model_versions JOIN model_version_tags USING (name, version) " +
			"WHERE key = 'mlflow.prompt.text' AND name = '%[1]s'",
	},
	{
		app: "mlflow", name: "describe", path: "/#/models",
		show: func(p person, v []string) {
			p.openModel(v[0])
			p.press("Edit")
			p.write("textarea", v[1])
			p.press("Save")
		},
		shown:  values("Invoice reader", "Reads totals from scans."),
		others: [][]string{{"Lead ranking", "Retrained every month."}, {"Ticket router", "Owned by the help desk."}},
		proof:  "SELECT name, description FROM registered_models WHERE name = '%[1]s'",
	},
	{
		app: "mlflow", name: "label", path: "/#/experiments",
		show: func(p person, v []string) {
			p.narrow("experiments", v[0])
			p.hover("[role=row] a")
			p.press("Edit tags")
			p.write("[role=dialog] [role=combobox]", v[1])
			p.key("Enter")
			p.write(textbox("Value"), v[2])
			p.press("Add tag")
			p.press("Save tags")
		},
		shown:  values("Shelf layout", "owner", "Maria Silva"),
		others: [][]string{{"Coupon trial", "budget", "Marketing"}, {"Delivery routes", "region", "North coast"}},
		proof:  "SELECT name, key, value FROM experiments JOIN experiment_tags USING (experiment_id) WHERE name = '%[1]s'",
	},
	{
		app: "mlflow", name: "promote", path: "/#/models",
		show: func(p person, v []string) {
			p.openModel(v[0])
			p.link("Version 1")
			p.press("Promote model")
			p.Click("[role=dialog] [role=combobox]")
			option := fmt.Sprintf(`//*[contains(@class, "select-item-option-content")][. = %q]`, v[1])
			p.await(option)
			p.Click(option)
			p.press("Promote")
		},
		shown:  values("Fraud screen", "Live payments"),
		others: [][]string{{"Churn forecast", "Live sales"}, {"Demand planner", "Live stock"}},
		proof:  "SELECT '%[1]s', name FROM model_versions WHERE source = 'models:/%[1]s/1'",
	},
	{
		app: "mlflow", name: "discard", path: "/#/experiments",
		show: func(p person, v []string) {
			p.narrow("experiments", v[0])
			p.Click("[role=row]:has(a) [type=checkbox]")
			p.press("Delete")
			p.Click(`//*[@role = "dialog"]//button[. = "Delete"]`)
		},
		shown:  values("Old survey"),
		others: [][]string{{"Dropped pilot"}, {"Stale baseline"}},
		proof:  "SELECT name FROM experiments WHERE lifecycle_stage = 'deleted'",
	},
}
