package e2e

import (
	"testing"

	"architect-tool/action"
	"architect-tool/test/kit"
)

func TestRowsThatWereSentAreKnown(t *testing.T) {
	t.Parallel()
	d := newDepot(t)
	first := d.file("march.csv", "Title\n12.50\n-5\ntwice\n")
	results := kit.Result[bulkRun](d.c.Do("dispatch", P{"script": "enter", "items_file": first})).File
	d.Run(1, []string{"dispatch", "enter", first}, "3 done already", "0 new", `repeat: "none"`, "Nothing was run")
	d.Run(0, []string{"dispatch", "enter", first, "--dry-run"}, "3 done already")

	t.Log("through a rename and a restart, in the results file and in another format")
	d.c.Do("rename_workflow", P{"name": "enter", "to": "book"})
	d.crash()
	d.c.Fail(action.BadRequest, "dispatch", P{"script": "book", "items_file": results}).Has("3 done already", "0 new")
	later := d.file("april.json", `[{"note": "x", "title": "twice"}, {"title": "fresh"}, {"title": 12.5}, {"title": "twice"}]`)
	d.c.Fail(action.BadRequest, "dispatch", P{"script": "book", "items_file": later}).Has("2 done already", "2 new")
	d.expectArrived("-5:1 12.50:1 twice:1")
	d.c.Do("dispatch", P{"script": "book", "items_file": later, "repeat": "none"}).Has("2 of 4 items are done, 2 skipped")
	d.expectArrived("-5:1 12.50:1 fresh:1 twice:2")
	d.c.Do("dispatch", P{"script": "book", "items_file": results, "repeat": "all"}).Has("3 of 3")
	d.expectArrived("-5:2 12.50:2 fresh:1 twice:3")
	d.c.Do("dispatch", P{"script": "book", "items_file": first, "origin": d.site.Other, "dry_run": true}).Lacks("already")

	t.Log("from the runs of an earlier release, and once those are pruned")
	d.Run(0, words("daemon stop"))
	alter(d.Install, "DELETE FROM sent_rows; DELETE FROM state WHERE key = 'runs-upgraded'")
	d.c.Fail(action.BadRequest, "dispatch", P{"script": "book", "items_file": later}).Has("4 done already")
	alter(d.Install, "DELETE FROM bulks; DELETE FROM outcomes")
	d.c.Fail(action.BadRequest, "dispatch", P{"script": "book", "items_file": later}).Has("4 done already")
}

func TestAPausedRunLeavesOutWhatAnotherHasSentSince(t *testing.T) {
	t.Parallel()
	d := newDepot(t)
	items := titled("a", "b", "b", "c")
	id := idOf(d.c.Fail(action.RunHalted, "dispatch", P{"script": "enter", "items": items, "limit": 1}))
	d.c.Do("dispatch", P{"script": "enter", "items": items[:2], "repeat": "none"})
	d.c.Do("resume_run", P{"run_id": id}).Has("3 of 4 items are done, 1 skipped")
	d.expectArrived("a:1 b:2 c:1")
}

func TestSecretRowsAreToldApartAndNotKept(t *testing.T) {
	t.Parallel()
	d := newDepot(t)
	d.script("redeem", `{"variables": [{"name": "title", "secret": true}], "steps": [`+openForm+","+typeTitle+","+pressSave+`]}`)
	d.c.Do("dispatch", P{"script": "redeem", "items": titled("voucher-one")})
	d.crash()
	d.c.Fail(action.BadRequest, "dispatch", P{"script": "redeem", "items": titled("voucher-two", "voucher-one")})
	d.c.Do("dispatch", P{"script": "redeem", "items": titled("voucher-two", "voucher-one"), "repeat": "none"})
	d.expectArrived("voucher-one:1 voucher-two:1")
	expectNotStored(d.Install, "voucher-")
}

func TestStudioAsksAboutRowsThatWereSent(t *testing.T) {
	t.Parallel()
	node(install(t), "repeats.mjs")
}
