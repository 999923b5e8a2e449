//go:build soak && unix

package apps

import "fmt"

func (p person) findInAdmin(text string) {
	p.write("#searchbar", text)
	p.key("Enter")
}

func (p person) findNote(title string) {
	p.write(".tc-search input", title)
	p.await(".tc-search-results a")
	p.Click(fmt.Sprintf(`(//*[contains(@class, "tc-search-results")]//a[normalize-space() = %q])[1]`, title))
}

func (p person) writeNote(text string) {
	p.await("iframe.tc-edit-texteditor-body")
	p.Click("iframe.tc-edit-texteditor-body")
	p.key("Control+End")
	p.Do("insert_text", P{"text": text})
}

const (
	confirmNote = "Confirm changes to this tiddler"
	note        = "/recipes/default/tiddlers/%[1]s"
)

// lastChores are on the third three apps that were kept back.
var lastChores = []chore{
	{
		app: "django", name: "cliente", path: "/admin/",
		show: func(p person, v []string) {
			p.Click(".model-cliente .addlink")
			p.write("#id_nombre", v[0])
			p.next(v[1])
			p.Click("[name=_save]")
		},
		shown:   values("Granja Abedul", "Soria"),
		others:  [][]string{{"Sastrería Fresno", "Cuenca"}, {"Garaje Pino", "Teruel"}},
		refused: values("Molino Roble", "Zamora"),
		proof:   "SELECT nombre, ciudad FROM office_cliente WHERE nombre = '%[1]s'",
	},
	{
		app: "django", name: "pedido", path: "/admin/office/pedido/",
		show: func(p person, v []string) {
			p.Click(".object-tools .addlink")
			p.write("#id_concepto", v[0])
			p.Click(".select2-selection")
			p.Click(".select2-search__field")
			p.Do("insert_text", P{"text": v[1]})
			p.await(".select2-results__option--highlighted:only-child")
			p.key("Enter")
			p.choose("#id_estado", v[2])
			p.Type("#id_unidades", v[3])
			p.Click("[name=_save]")
		},
		shown:   values("Tinta", "Imprenta Río", "Enviado", "12"),
		others:  [][]string{{"Macetas", "Flores Mar", "Cobrado", "40"}, {"Levadura", "Panadería Sol", "Nuevo", "75"}},
		refused: values("Arena", "Playa Azul", "Nuevo", "19"),
		proof: "SELECT concepto, nombre, estado, unidades FROM office_pedido " +
			"JOIN office_cliente c ON c.id = cliente_id WHERE concepto = '%[1]s'",
	},
	{
		app: "django", name: "mudanza", path: "/admin/office/cliente/",
		show: func(p person, v []string) {
			p.findInAdmin(v[0])
			p.link(v[0])
			p.write("#id_ciudad", v[1])
			p.key("Enter")
		},
		shown:  values("Molino Roble", "Burgos"),
		others: [][]string{{"Cantera Luna", "Huesca"}, {"Lechería Norte", "Oviedo"}},
		proof:  "SELECT nombre, ciudad FROM office_cliente WHERE nombre = '%[1]s'",
	},
	{
		app: "django", name: "estado", path: "/admin/office/pedido/",
		show: func(p person, v []string) {
			p.findInAdmin(v[0])
			p.choose("#id_form-0-estado", v[1])
			p.Click("[name=_save]")
		},
		shown:  values("Harina", "Enviado"),
		others: [][]string{{"Sacos", "Cobrado"}, {"Losas", "Enviado"}},
		proof:  "SELECT concepto, estado FROM office_pedido WHERE concepto = '%[1]s'",
	},
	{
		app: "django", name: "baja", path: "/admin/office/pedido/",
		show: func(p person, v []string) {
			p.findInAdmin(v[0])
			p.Click(".action-select")
			p.choose("[name=action]", "Eliminar")
			p.Click("[name=index]")
			p.Click("#content [type=submit]")
		},
		shown:  values("Papel"),
		others: [][]string{{"Rosas"}, {"Clavos"}},
		proof:  "SELECT '%[1]s' FROM office_pedido WHERE concepto = 'Leche' AND '%[1]s' NOT IN (SELECT concepto FROM office_pedido)",
	},
	{
		app: "tiddlywiki", name: "memo", path: "/",
		show: func(p person, v []string) {
			p.press("new tiddler")
			p.write("input.tc-titlebar", v[0])
			p.writeNote(v[1])
			p.press(confirmNote)
		},
		shown:  values("Recycling", "Paper goes in the blue bin."),
		others: [][]string{{"Heating", "It is off at six."}, {"Post", "The van comes at noon."}},
		proof:  note,
	},
	{
		app: "tiddlywiki", name: "amend", path: "/",
		show: func(p person, v []string) {
			p.findNote(v[0])
			p.Click(fmt.Sprintf(`[data-tiddler-title=%q] [aria-label="Edit this tiddler"]`, v[0]))
			p.writeNote(v[1])
			p.press(confirmNote)
		},
		shown:   values("Parking", "Bring your badge."),
		others:  [][]string{{"Kitchen", "Label your food."}, {"Laptops", "Lock them away."}},
		refused: values("Gardens", "Keep off the grass."),
		proof:   note,
	},
	{
		app: "tiddlywiki", name: "tag", path: "/",
		show: func(p person, v []string) {
			p.findNote(v[0])
			p.Click(fmt.Sprintf(`[data-tiddler-title=%q] [aria-label="Edit this tiddler"]`, v[0]))
			p.write(`role=textbox[name="tag name"]`, v[1])
			p.key("Enter")
			p.press(confirmNote)
		},
		shown:  values("Holidays", "Policy"),
		others: [][]string{{"Printers", "Equipment"}, {"Visitors", "Reception"}},
		proof:  note,
	},
	{
		app: "actual", name: "purse", path: "/budget",
		show: func(p person, v []string) {
			p.await(`role=button[name="Add account"]`)
			p.press("Add account")
			p.write("label=Name:", v[0])
			p.write("label=Balance:", v[1])
			p.press("Create")
		},
		shown:  values("Current", "250"),
		others: [][]string{{"Petty cash", "75"}, {"Reserve", "900"}},
		proof:  `$q("transactions").filter({"account.name": "%[1]s"}).select(["amount", {holder: "account.name"}])`,
	},
	{
		app: "actual", name: "payment", path: "/budget",
		show: func(p person, v []string) {
			const cell = "[data-testid=new-transaction] [data-testid=%s]"
			p.await("text=Current")
			p.Click("text=Current")
			p.await(`role=button[name="Add New"]`)
			p.press("Add New")
			p.Click(fmt.Sprintf(cell, "notes"))
			p.Do("insert_text", P{"text": v[0]})
			p.next(v[1])
			p.await("[data-testid=autocomplete]")
			p.next(v[2])
			p.Click("[data-testid=add-button]")
		},
		shown:  values("Lunch for four", "Food", "48"),
		others: [][]string{{"New stapler", "General", "13"}, {"Rainy day", "Savings", "60"}},
		proof:  `$q("transactions").filter({notes: "%[1]s"}).select(["notes", "amount", {of: "category.name"}])`,
	},
	{
		app: "actual", name: "group", path: "/budget",
		show: func(p person, v []string) {
			p.await(`role=button[name="Add group"]`)
			p.press("Add group")
			p.Do("insert_text", P{"text": v[0]})
			p.key("Enter")
		},
		shown:  values("Vehicles"),
		others: [][]string{{"Premises"}, {"Marketing"}},
		proof:  `$q("category_groups").select("name")`,
	},
	{
		app: "actual", name: "remark", path: "/budget",
		show: func(p person, v []string) {
			p.await("text=Current")
			p.Click("text=Current")
			p.await("[data-testid=account-name]")
			p.hover("[data-testid=account-name]")
			p.press("View notes")
			p.Do("insert_text", P{"text": v[0]})
			p.key("Escape")
		},
		shown:  values("For the roof."),
		others: [][]string{{"Ask the board first."}},
		proof:  `$q("notes").select("note")`,
	},
}
