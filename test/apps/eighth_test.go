//go:build soak && unix

package apps

import "fmt"

func (p person) findDashboard(title string) {
	p.write("[placeholder='Type a value']", title)
	p.key("Enter")
	p.await(fmt.Sprintf(`//tbody[count(tr) = 1]//a[normalize-space() = %q]`, title))
}

// actOnDashboard presses one of the icons that show while the pointer is over a row.
func (p person) actOnDashboard(title, icon string) {
	p.findDashboard(title)
	p.hover("tbody tr")
	p.Click(fmt.Sprintf("tbody [aria-label=%s]", icon))
}

// findInGazette uses the search in SPIP's top bar, and opens what it finds.
func (p person) findInGazette(name string) {
	p.write("#bando_haut [name=recherche]", name)
	p.key("Enter")
	p.await("body.recherche")
	p.link(name)
}

// openFolder unfolds one of Syncthing's panels, and presses a button in it.
func (p person) openFolder(label, button string) {
	p.Click(fmt.Sprintf(`//button[contains(@class, "panel-heading")][contains(., %q)]`, label))
	p.press(button)
}

const dashboards = "/dashboard/list/"

// eighthChores are on the eighth three apps that were kept back.
var eighthChores = []chore{
	{
		app: "superset", name: "annotate", path: "/annotationlayer/list/",
		show: func(p person, v []string) {
			p.link("Company events")
			p.await("text=Trade fair")
			p.press("+ Annotation")
			p.write("[name=short_descr]", v[0])
			p.write("[placeholder='Start date']", v[1])
			p.key("Enter")
			p.write("[placeholder='End date']", v[2])
			p.key("Enter")
			p.write("[name=long_descr]", v[3])
			p.press("Add")
		},
		shown: values("Summer sale", "2036-07-01 09:00", "2036-07-14 18:00", "A fifth off everything."),
		others: [][]string{
			{"Office move", "2036-09-05 08:00", "2036-09-08 17:00", "No orders were taken."},
			{"Rail strike", "2036-11-20 06:00", "2036-11-21 22:00", "Deliveries came late."},
		},
		refused: values("Stocktaking", "2036-12-29 07:00", "2036-12-30 16:00", "The shop was shut."),
		proof:   "SELECT short_descr, start_dttm, end_dttm, long_descr FROM annotation WHERE layer_id = 1 AND short_descr = '%[1]s'",
	},
	{
		app: "superset", name: "certify", path: dashboards,
		show: func(p person, v []string) {
			p.actOnDashboard(v[0], "edit-alt")
			p.await("role=dialog")
			p.write("label=URL slug", v[1])
			p.write("label=Certified by", v[2])
			p.press("Save")
		},
		shown:   values("Open invoices", "receivables", "Mira Patel"),
		others:  [][]string{{"Staff turnover", "leavers", "Jon Okafor"}, {"Warehouse stock", "shelves", "Lena Fischer"}},
		refused: values("Travel costs", "sales", "Tom Baker"),
		proof:   "SELECT dashboard_title, slug, certified_by FROM dashboards WHERE dashboard_title = '%[1]s'",
	},
	{
		app: "superset", name: "release", path: dashboards,
		show: func(p person, v []string) {
			p.findDashboard(v[0])
			p.link(v[0])
			p.press("Draft")
		},
		shown:  values("Support backlog"),
		others: [][]string{{"Energy use"}, {"Sales by region"}},
		proof:  "SELECT dashboard_title FROM dashboards WHERE published",
	},
	{
		app: "superset", name: "scrap", path: dashboards,
		show: func(p person, v []string) {
			p.actOnDashboard(v[0], "trash")
			p.write("#delete", "DELETE")
			p.press("Delete")
		},
		shown:  values("Old price list"),
		others: [][]string{{"Spring campaign"}, {"Trial figures"}},
		proof: "SELECT '%[1]s' WHERE (SELECT count(*) FROM dashboards WHERE id <= 7) = 7 " +
			"AND '%[1]s' NOT IN (SELECT dashboard_title FROM dashboards)",
	},
	{
		app: "spip", name: "rediger", path: "/ecrire/",
		show: func(p person, v []string) {
			p.link("Vie locale")
			p.Click("#contenu a[href*='article_edit'][href*='new=oui']")
			p.write("#titre", v[0])
			p.write("#text_area", v[1])
			p.Click(".formulaire_editer_article .boutons [type=submit]")
		},
		shown: values("Fête des voisins", "Chacun apporte un plat."),
		others: [][]string{
			{"Vide-grenier du stade", "Les places sont à réserver."},
			{"Don du sang", "Le camion sera devant la mairie."},
		},
		proof: "SELECT titre, texte FROM spip_articles WHERE id_rubrique = 1 AND titre = '%[1]s'",
	},
	{
		app: "spip", name: "courriel", path: "/ecrire/",
		show: func(p person, v []string) {
			p.findInGazette(v[0])
			p.Click(".fiche_objet a[href*='auteur_edit']")
			p.write("#email", v[1])
			p.write("#bio", v[2])
			p.press("Enregistrer")
		},
		shown: values("Bruno Blanc", "sports@example.org", "Suit les clubs du canton."),
		others: [][]string{
			{"Chloé Caron", "culture@example.org", "Couvre les spectacles."},
			{"Alice Arnaud", "mairie@example.org", "Assiste aux conseils."},
		},
		refused: values("Denis Dumas", "photo chez example.org", "Prend les photos."),
		proof:   "SELECT nom, email, bio FROM spip_auteurs WHERE nom = '%[1]s'",
	},
	{
		app: "spip", name: "publier", path: "/ecrire/",
		show: func(p person, v []string) {
			p.findInGazette(v[0])
			p.press("Changer")
			p.Click("label[for$=choix_publie]")
			p.Click(".formulaire_instituer [name=changer]")
		},
		shown:  values("Travaux du pont"),
		others: [][]string{{"Piscine fermée"}, {"Concert au kiosque"}},
		proof:  "SELECT titre FROM spip_articles WHERE statut = 'publie'",
	},
	{
		app: "spip", name: "avis", path: "/ecrire/",
		show: func(p person, v []string) {
			p.findInGazette(v[0])
			p.Click("a[href*='repondre=new']")
			p.write("label=Texte de votre message", v[1])
			p.press("Prévisualiser")
			p.Click("[name=confirmer_previsu_forum]")
		},
		shown:   values("Cantine scolaire", "Il manque les tarifs de la rentrée."),
		others:  [][]string{{"Ramassage des sapins", "Précisez les rues desservies."}, {"Marché de printemps", "Une photo serait la bienvenue."}},
		refused: values("Tournoi de pétanque", "Vu."),
		proof:   "SELECT a.titre, f.texte FROM spip_forum f JOIN spip_articles a ON id_article = id_objet WHERE a.titre = '%[1]s'",
	},
	{
		app: "syncthing", name: "shelf", path: "/",
		show: func(p person, v []string) {
			p.press("Add Folder")
			p.write("#folderLabel", v[0])
			p.next(v[1])
			p.press("Save")
		},
		shown:   values("Tenders", "bids-2036"),
		others:  [][]string{{"Training", "courses-2036"}, {"Insurance", "policies-2036"}},
		refused: values("Wages", "payroll"),
		proof:   "SELECT folder->>'label', folder->>'id' FROM folders WHERE folder->>'label' = '%[1]s'",
	},
	{
		app: "syncthing", name: "retain", path: "/", picks: []int{0},
		show: func(p person, v []string) {
			p.openFolder(v[0], "Edit")
			p.link("File Versioning")
			p.Click("#folder-versioning select")
			p.key("t")
			p.key("Enter")
			p.Click("#trashcanClean")
			p.key("Control+A")
			p.Do("insert_text", P{"text": v[1]})
			p.press("Save")
		},
		shown:   values("Invoices", "90"),
		others:  [][]string{{"Contracts", "365"}, {"Minutes", "45"}},
		refused: values("Photos", "-7"),
		proof: "SELECT folder->>'label', folder->>'$.versioning.params.cleanoutDays' FROM folders " +
			"WHERE folder->>'$.versioning.type' = 'trashcan' AND folder->>'label' = '%[1]s'",
	},
	{
		app: "syncthing", name: "rest", path: "/", picks: []int{0},
		show:   func(p person, v []string) { p.openFolder(v[0], "Pause") },
		shown:  values("Scans"),
		others: [][]string{{"Payroll"}, {"Photos"}},
		proof:  "SELECT folder->>'label' FROM folders WHERE folder->>'paused'",
	},
	{
		app: "syncthing", name: "unshare", path: "/", picks: []int{0},
		show: func(p person, v []string) {
			p.openFolder(v[0], "Edit")
			p.press("Remove")
			p.press("Yes")
		},
		shown:  values("Faxes"),
		others: [][]string{{"Leaflets"}, {"Drafts"}},
		proof: "SELECT '%[1]s' WHERE (SELECT count(*) FROM folders " +
			"WHERE folder->>'id' IN ('invoices', 'contracts', 'payroll', 'minutes', 'photos', 'scans')) = 6 " +
			"AND '%[1]s' NOT IN (SELECT folder->>'label' FROM folders)",
	},
}
