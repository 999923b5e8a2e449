//go:build soak && unix

package apps

import "fmt"

// agree answers the browser's own dialog with OK.
func (p person) agree() { p.Do("handle_dialog", P{"accept": true}) }

func (p person) doubleClick(selector string) { p.Do("double_click", P{"selector": selector}) }

func (p person) findInFlows(name string) {
	p.await(".red-ui-flow-node")
	p.Click("#red-ui-view-searchtools-search")
	p.write("#red-ui-search input", name)
	result := fmt.Sprintf(`//*[@id = "red-ui-search"]//*[@class = "red-ui-search-result-node-label"][. = %q]`, name)
	p.await(result)
	p.Click(result)
}

// deploy closes Node-RED's editor, and saves.
func (p person) deploy() {
	p.Click("#node-dialog-ok")
	p.Do("wait_for", P{"selector": ".red-ui-tray", "state": "detached"})
	p.Click("#red-ui-header-button-deploy")
}

func (p person) findHost(name string) {
	p.write("#filter_host", name)
	p.key("Enter")
}

// pickGroup takes one of the suggestions of Zabbix's field for host groups.
func (p person) pickGroup(field, name string) {
	p.Click(field)
	for _, letter := range name {
		p.key(string(letter))
	}
	suggestion := fmt.Sprintf(".multiselect-suggest li[data-label=%q]", name)
	p.await(suggestion)
	p.Click(suggestion)
}

func (p person) findLink(title string) {
	p.write("#search-linklist .searchterm", title)
	p.key("Enter")
}

const (
	openFlow   = "#red-ui-workspace-tabs .red-ui-tab.active"
	zabbixForm = ".overlay-dialogue-footer button:not(.btn-alt)"
	hostList   = "/zabbix.php?action=host.list"
)

// fourthChores are on the fourth three apps that were kept back.
var fourthChores = []chore{
	{
		app: "nodered", name: "ablauf", path: "/",
		show: func(p person, v []string) {
			p.await(".red-ui-flow-node")
			p.Click("#red-ui-workspace .red-ui-tab-button.red-ui-tabs-add a")
			p.doubleClick(openFlow)
			p.await(".red-ui-tray .monaco-editor .view-line")
			p.write("#node-input-name", v[0])
			p.Click(".red-ui-tray .monaco-editor")
			p.Do("insert_text", P{"text": v[1]})
			p.deploy()
		},
		shown:  values("Mahnwesen", "Jeden Montag prüfen."),
		others: [][]string{{"Fuhrpark", "Schlüssel beim Pförtner."}, {"Schulung", "Nur mit Anmeldung."}},
		proof:  "SELECT name, json ->> 'info' FROM nodes WHERE type = 'tab' AND name = '%[1]s'",
	},
	{
		app: "nodered", name: "notiz", path: "/",
		show: func(p person, v []string) {
			p.findInFlows(v[1])
			p.Do("drag", P{"selector": "[data-palette-type=comment]", "to": "#red-ui-workspace-chart"})
			p.doubleClick(`//*[contains(@class, "red-ui-flow-node-group")][. = "comment"]`)
			p.await(".red-ui-tray .monaco-editor .view-line")
			p.write("#node-input-name", v[0])
			p.deploy()
		},
		shown:  values("Erst ab acht Uhr", "Versand"),
		others: [][]string{{"Ausweis verlangen", "Empfang"}, {"Inventur im Mai", "Lager"}},
		proof:  "SELECT n.name, f.name FROM nodes n JOIN nodes f ON f.id = n.flow WHERE n.type = 'comment' AND n.name = '%[1]s'",
	},
	{
		app: "nodered", name: "variable", path: "/",
		show: func(p person, v []string) {
			p.findInFlows(v[0])
			p.doubleClick(openFlow)
			p.await(".red-ui-tray .monaco-editor .view-line")
			p.Click(".red-ui-tab-link-button[href='#editor-tab-envProperties']")
			p.Click(".red-ui-tray .red-ui-editableList-addButton")
			p.write(".red-ui-tray .node-input-env-name", v[1])
			p.write(".red-ui-tray .red-ui-typedInput-input", v[2])
			p.deploy()
		},
		shown:  values("Lager", "STANDORT", "Halle Nord"),
		others: [][]string{{"Kantine", "KOCH", "Herr Brandt"}, {"Versand", "SPEDITION", "Weber und Sohn"}},
		proof:  "SELECT name, json ->> '$.env[0].name', json ->> '$.env[0].value' FROM nodes WHERE type = 'tab' AND name = '%[1]s'",
	},
	{
		app: "nodered", name: "stilllegen", path: "/",
		show: func(p person, v []string) {
			p.findInFlows(v[0])
			p.Do("right_click", P{"selector": openFlow})
			p.Click(`//*[@id = "red-ui-workspace-context-menu"]//a[contains(., "Disable") or contains(., "eaktivier")]`)
			p.Click("#red-ui-header-button-deploy")
		},
		shown:  values("Archiv"),
		others: [][]string{{"Kantine"}, {"Lager"}},
		proof:  "SELECT name FROM nodes WHERE type = 'tab' AND json ->> 'disabled'",
	},
	{
		app: "nodered", name: "frist", path: "/",
		show: func(p person, v []string) {
			p.findInFlows(v[0])
			p.doubleClick(fmt.Sprintf(`//*[contains(@class, "red-ui-flow-node-group")][. = %q]`, v[0]))
			p.await("#node-input-timeout")
			p.write("#node-input-timeout", v[1])
			p.choose("#node-input-timeoutUnits", v[2])
			p.deploy()
		},
		shown:   values("Frist Versand", "48", "Stunden"),
		others:  [][]string{{"Frist Empfang", "20", "Minuten"}, {"Frist Einkauf", "14", "Tage"}},
		refused: values("Frist Versand", "bald", "Tage"),
		proof: "SELECT name, json ->> 'timeout', CASE json ->> 'timeoutUnits' WHEN 'minutes' THEN 'Minuten' WHEN 'hours' THEN 'Stunden' " +
			"WHEN 'days' THEN 'Tage' END FROM nodes WHERE name = '%[1]s'",
	},
	{
		app: "zabbix", name: "host", path: hostList,
		show: func(p person, v []string) {
			p.press("Create host")
			p.await("#groups__ms")
			p.write("#host", v[0])
			p.pickGroup("#groups__ms", v[1])
			p.write("#description", v[2])
			p.Click(zabbixForm)
		},
		shown:   values("Dock scanner", "Cameras", "Above the ramp."),
		others:  [][]string{{"Kiosk reader", "Tills", "By the east door."}, {"Attic copier", "Printers", "Leased until May."}},
		refused: values("Gate camera", "Cameras", "A second one."),
		proof: "SELECT host, g.name, description FROM hosts JOIN hosts_groups USING (hostid) JOIN hstgrp g USING (groupid) " +
			"WHERE host = '%[1]s'",
	},
	{
		app: "zabbix", name: "sticker", path: hostList,
		show: func(p person, v []string) {
			p.findHost(v[0])
			p.link(v[0])
			p.await("#groups__ms")
			p.Click(`role=link[name="Tags"]`)
			p.write("#tags_0_tag", v[1])
			p.next(v[2])
			p.Click(zabbixForm)
		},
		shown:  values("Payroll printer", "floor", "second"),
		others: [][]string{{"Reception phone", "owner", "Front desk"}, {"Yard camera", "supplier", "Oak Optics"}},
		proof:  "SELECT host, tag, value FROM hosts JOIN host_tag USING (hostid) WHERE host = '%[1]s'",
	},
	{
		app: "zabbix", name: "disable", path: hostList,
		show: func(p person, v []string) {
			p.findHost(v[0])
			p.Click(".list-table tbody a.green")
			p.agree()
		},
		shown:  values("Studio plotter"),
		others: [][]string{{"Warehouse phone"}, {"Canteen till"}},
		proof:  "SELECT host FROM hosts WHERE status = 1",
	},
	{
		app: "zabbix", name: "downtime", path: "/maintenance.php",
		show: func(p person, v []string) {
			p.press("Create maintenance period")
			p.write("#mname", v[0])
			p.Click("#active_till")
			p.key("Control+A")
			p.Do("insert_text", P{"text": v[1]})
			p.Click("#maintenance_periods [data-action=add]")
			p.await(zabbixForm)
			p.Click(zabbixForm)
			p.await("#maintenance_periods tbody tr")
			p.pickGroup("#groupids__ms", v[2])
			p.Click("#add")
		},
		shown:  values("Toner change", "2036-03-15 18:00", "Printers"),
		others: [][]string{{"New cabling", "2036-06-05 07:30", "Telephones"}, {"Price update", "2036-12-20 22:00", "Tills"}},
		proof: "SELECT m.name, DATE_ADD('1970-01-01', INTERVAL active_till SECOND), g.name FROM maintenances m " +
			"JOIN maintenances_groups USING (maintenanceid) JOIN hstgrp g USING (groupid) WHERE m.name = '%[1]s'",
	},
	{
		app: "zabbix", name: "reach", path: "/zabbix.php?action=user.list",
		show: func(p person, v []string) {
			p.write("#filter_username", v[0])
			p.key("Enter")
			p.link(v[0])
			p.Click("#tab_mediaTab")
			p.Click("#mediaTab .btn-link")
			p.await("#mediatypeid")
			p.Click("#mediatypeid button")
			p.Click(fmt.Sprintf(`//*[@id = "mediatypeid"]//li[. = %q]`, v[1]))
			p.write("#sendto", v[2])
			p.Click(zabbixForm)
			p.await("#medias_0")
			p.Click("#update")
		},
		shown:  values("maria", "SMS", "07700 900123"),
		others: [][]string{{"ivan", "Slack", "front-desk"}, {"meiko", "Telegram", "55501234"}},
		proof: "SELECT u.username, t.name, sendto FROM users u JOIN media USING (userid) JOIN media_type t USING (mediatypeid) " +
			"WHERE u.username = '%[1]s'",
	},
	{
		app: "shaarli", name: "lien", path: "/",
		show: func(p person, v []string) {
			p.Click("#shaarli-menu-shaare")
			p.write("#shaare", v[1])
			p.key("Enter")
			p.write("#lf_title", v[0])
			p.next(v[2])
			p.next(v[3])
			p.Click("#lf_private")
			p.Click("#button-save-edit")
		},
		shown: values("Mutuelle du personnel", "https://sante.example/garanties", "Pour les remboursements.", "paie"),
		others: [][]string{
			{"Location de salles", "https://lieux.example/devis", "Réserver un mois avant.", "séminaire"},
			{"Dépannage informatique", "https://aide.example/tickets", "Ouvert le matin.", "outils"},
		},
		proof: "SELECT title, url, description, tags FROM links WHERE private AND title = '%[1]s'",
	},
	{
		app: "shaarli", name: "retouche", path: "/",
		show: func(p person, v []string) {
			p.findLink(v[0])
			p.Click(".ctrl-edit a")
			p.write("#lf_description", v[1])
			p.Click("#button-save-edit")
		},
		shown:   values("Menu de la cantine", "Mis à jour le lundi."),
		others:  [][]string{{"Tarifs postaux", "En hausse depuis janvier."}, {"Taux de change", "Prendre le cours du jour."}},
		refused: values("Météo marine", "Avant chaque sortie."),
		proof:   "SELECT title, description FROM links WHERE title = '%[1]s'",
	},
	{
		app: "shaarli", name: "epingle", path: "/",
		show: func(p person, v []string) {
			p.findLink(v[0])
			p.Click(".ctrl-pin a")
		},
		shown:  values("Horaires des trains"),
		others: [][]string{{"Convention collective"}, {"Plan du quartier"}},
		proof:  "SELECT title FROM links WHERE sticky",
	},
	{
		app: "shaarli", name: "etiquette", path: "/",
		show: func(p person, v []string) {
			p.Click("#shaarli-menu-tools a")
			p.Click("a[href$='/admin/tags']")
			p.write("[name=fromtag]", v[0])
			p.next(v[1])
			p.Click("[name=renametag]")
		},
		shown:  values("repas", "cuisine"),
		others: [][]string{{"compta", "finances"}, {"achats", "fournisseurs"}},
		proof:  "SELECT '%[1]s', tags FROM links WHERE NOT EXISTS (SELECT 1 FROM links WHERE tags LIKE '%%[1]s%')",
	},
	{
		app: "shaarli", name: "menage", path: "/",
		show: func(p person, v []string) {
			p.findLink(v[0])
			p.Click(".link-checkbox")
			p.Click("#actions-delete")
			p.agree()
		},
		shown:  values("Ancien annuaire"),
		others: [][]string{{"Vieux règlement"}, {"Sondage terminé"}},
		proof:  "SELECT '%[1]s' FROM links WHERE title = 'Jours fériés' AND '%[1]s' NOT IN (SELECT title FROM links)",
	},
}
