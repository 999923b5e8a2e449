//go:build soak && unix

package apps

import (
	"testing"

	"architect-tool/test/kit"
)

// Superset is connected to no data, and is asked in SQL about its own.
var superset = App{"superset", func(t testing.TB) Site {
	b, seed, program := newBed(t), here("testdata/superset/seed.py"), kit.Tool("superset", "bin/superset")
	b.env = append(b.env, "SUPERSET_CONFIG_PATH="+here("testdata/superset/superset_config.py"), "FLASK_APP=superset",
		"PYTHONPYCACHEPREFIX="+kit.Tool("superset", "compiled"), "APP_PASSWORD="+password)
	b.seeded("superset.db", seed, program, func() { b.run(kit.Tool("superset", "bin/python"), seed) })
	b.serve(b.port, program, "run", "--host", "127.0.0.1", "--port", b.port, "--with-threads")
	return Site{
		URL:    b.origin,
		Pages:  pages(b.origin, "/dashboard/list/", "/annotationlayer/list/", "/users/list/"),
		SignIn: login{b.origin + "/login/", "#username", "#password", "#main-menu a[href*='/dashboard/list']"}.signIn,
		Ask:    b.sqlite("superset.db"),
	}
}}
