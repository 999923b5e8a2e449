//go:build soak && unix

package apps

import (
	"fmt"
	"testing"
	"time"

	"architect-tool/test/kit"
)

// HotelDruid has no sign-in, and is asked in SQL. The view cashbox is this year's table of incomes and expenses.
var hoteldruid = App{"hoteldruid", func(t testing.TB) Site {
	b, year := newBed(t), time.Now().Year()
	b.copyUnpacked(kit.Tool("hoteldruid"), "usr/share/hoteldruid")
	b.write("www/costanti.php", "<?php define('C_DATI_PATH', './dati'); define('C_GIORNI_NUOVO_ANNO', '9');")
	b.run("mkdir", "www/dati")
	b.servePHP(b.path("www"), false)
	b.get("/creadb.php?lingua=en")
	b.get(fmt.Sprintf("/creaanno.php?anno=%d&creaanno=1&tipo_periodi=g&mese_ini=1&mese_fine=12", year))
	ask := b.sqlite("www/dati/db_hoteldruid")
	problem := ask(".read "+here("testdata/hoteldruid/seed.sql")) + ask(fmt.Sprintf("CREATE VIEW cashbox AS SELECT * FROM costi%d", year))
	if problem != "" {
		t.Fatal(problem)
	}
	return Site{
		URL:   b.origin,
		Pages: pages(b.origin, "/inizio.php", "/clienti.php", "/costi.php", "/visualizza_tabelle.php?tipo_tabella=appartamenti"),
		SignIn: func(c kit.Caller) {
			visit(c, b.origin+"/inizio.php")
			waitFor(c, "#nb_men")
		},
		Ask: ask,
	}
}}
