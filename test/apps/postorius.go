//go:build soak && unix

package apps

import (
	"fmt"
	"testing"

	"architect-tool/test/kit"
)

// Postorius manages Mailman's lists. Of Mailman only the API runs, so no mail leaves. It is asked in SQL, over Mailman's database.
var postorius = App{"postorius", func(t testing.TB) Site {
	b, core := newBed(t), kit.FreePort(t)
	b.env = append(b.env, "PYTHONPATH="+here("testdata/postorius")+":"+kit.Tool("mailman", "usr/lib/python3/dist-packages"),
		"PYTHONPYCACHEPREFIX="+kit.Tool("mailman", "compiled"), "DJANGO_SETTINGS_MODULE=settings", "DJANGO_SUPERUSER_PASSWORD="+password,
		"CORE_PORT="+core)
	b.write("mailman.cfg", fmt.Sprintf("[mailman]\nlayout: here\n[mta]\nincoming: mailman.mta.null.NullMTA\n"+
		"[webservice]\nhostname: 127.0.0.1\nport: %s\nadmin_user: admin\nadmin_pass: %s\nworkers: 1\n", core, password))
	const python = "/usr/bin/python3"
	b.serve(core, kit.Tool("mailman", "usr/lib/mailman3/bin/runner"), "-C", b.path("mailman.cfg"), "--runner=rest")
	b.run(python, here("testdata/postorius/seed.py"))
	b.serve(b.port, python, "-m", "django", "runserver", "--noreload", "127.0.0.1:"+b.port)
	return Site{
		URL:    b.origin,
		Pages:  pages(b.origin+"/postorius/", "lists/", "lists/staff.example.com/members/member/", "domains/"),
		SignIn: login{b.origin + "/accounts/login/", "#id_login", "#id_password", "a[href*=logout]"}.signIn,
		Ask:    b.sqlite("var/data/mailman.db"),
	}
}}
