//go:build soak && unix

package apps

import (
	"testing"

	"architect-tool/test/kit"
)

// Wagtail is in German, over one kind of page and one kind of snippet of ours, and is asked in SQL.
var wagtail = App{"wagtail", func(t testing.TB) Site {
	b, seed, python := newBed(t), here("testdata/wagtail/seed.py"), kit.Tool("wagtail", "bin/python")
	b.env = append(b.env, "PYTHONPATH="+here("testdata/wagtail"), "PYTHONPYCACHEPREFIX="+kit.Tool("wagtail", "compiled"),
		"DJANGO_SETTINGS_MODULE=town.settings", "DJANGO_SUPERUSER_PASSWORD="+password)
	b.seeded("town.db", seed, python, func() { b.run(python, seed) })
	b.serve(b.port, python, "-m", "django", "runserver", "--noreload", "127.0.0.1:"+b.port)
	return Site{
		URL:    b.origin,
		Pages:  pages(b.origin+"/admin/", "", "pages/2/", "snippets/town/kontakt/"),
		SignIn: login{b.origin + "/admin/", "#id_username", "#id_password", "#wagtail-sidebar"}.signIn,
		Ask:    b.sqlite("town.db"),
	}
}}
