//go:build soak && unix

package apps

import (
	"fmt"
	"testing"

	"architect-tool/test/kit"
)

// Tryton is asked in SQL.
var tryton = App{"tryton", func(t testing.TB) Site {
	b, usr := newBed(t), kit.Tool("tryton/usr")
	_, smtpPort := startMailpit(t)
	b.env = append(b.env, "PYTHONPATH="+usr+"/lib/python3/dist-packages", "TRYTOND_CONFIG="+b.path("trytond.conf"),
		"TRYTONPASSFILE="+b.path("password"), "PYTHONPYCACHEPREFIX="+kit.Tool("tryton/compiled"))
	b.write("password", password)
	b.write("trytond.conf", fmt.Sprintf("[database]\nuri = sqlite://\npath = %s\n[web]\nlisten = 127.0.0.1:%s\nroot = %s\n"+
		"[email]\nuri = smtp://127.0.0.1:%s\n[session]\ntimeout = 86400\n", b.dir, b.port, usr+"/share/tryton-sao/www", smtpPort))
	const python = "/usr/bin/python3" // The one that has Debian's libraries.
	seed := here("testdata/tryton/seed.py")
	b.seeded("office.sqlite", seed, usr+"/bin/trytond", func() {
		b.write("office.sqlite", "")
		b.run(python, usr+"/bin/trytond-admin", "-d", "office", "--email", "admin@example.com", "-u", "party", "--activate-dependencies")
		b.run(python, seed)
	})
	b.serve(b.port, python, usr+"/bin/trytond", "-d", "office")
	return Site{
		URL: b.origin,
		Pages: pages(b.origin+"/#office/model/", "party.party", "party.party/2", "party.address", "party.category", "country.country",
			"res.user/1"),
		SignIn: func(c kit.Caller) { signInToTryton(c, b.origin) },
		Ask:    b.sqlite("office.sqlite"),
	}
}}

// signInToTryton stores a session where the client looks for one.
func signInToTryton(c kit.Caller, origin string) {
	c.T.Helper()
	visit(c, origin+"/locale/en.json")
	c.Do("evaluate", kit.P{"expr": fmt.Sprintf(`async () => {
		const body = JSON.stringify({ id: 1, method: 'common.db.login', params: ['admin', { password: %q }] });
		const response = await fetch('/office/', { method: 'POST', headers: { 'Content-Type': 'application/json' }, body });
		const { result } = await response.json();
		localStorage.sao_session_office = JSON.stringify({ login: 'admin', user_id: result[0], session: result[1] });
	}`, password)})
	c.Go(origin + "/#office")
	waitFor(c, "#menu table")
}
