//go:build soak && unix

package apps

import (
	"fmt"
	"strings"
	"testing"

	"architect-tool/test/kit"
)

// Django's administration is in Spanish, over two tables of ours, and is asked in SQL.
var django = App{"django", func(t testing.TB) Site {
	b := newBed(t)
	b.env = append(b.env, "PYTHONPATH="+here("testdata/django")+":"+kit.Tool("django", "usr/lib/python3/dist-packages"),
		"PYTHONPYCACHEPREFIX="+kit.Tool("django", "compiled"), "DJANGO_SETTINGS_MODULE=office.settings", "DJANGO_SUPERUSER_PASSWORD="+password)
	const python = "/usr/bin/python3"
	b.run(python, "-m", "django", "migrate", "--run-syncdb")
	b.run(python, "-m", "django", "createsuperuser", "--noinput", "--username=admin", "--email=admin@example.com")
	goods := strings.Fields("Harina Leche Sacos Papel Losas Rosas Clavos")
	for i, name := range strings.Split("Panadería Sol,Lechería Norte,Molino Roble,Imprenta Río,Cantera Luna,Flores Mar,Taller Olmo", ",") {
		b.run("sqlite3", "office.db", fmt.Sprintf("INSERT INTO office_cliente VALUES (NULL, '%s', 'Lugo', 1); INSERT INTO office_pedido "+
			"(concepto, cliente_id, estado, unidades) VALUES ('%s', %d, 'Nuevo', 3)", name, goods[i], i+1))
	}
	b.serve(b.port, python, "-m", "django", "runserver", "--noreload", "127.0.0.1:"+b.port)
	return Site{
		URL:    b.origin,
		Pages:  pages(b.origin+"/admin/", "", "office/cliente/", "office/pedido/", "office/pedido/add/", "auth/user/1/change/"),
		SignIn: login{b.origin + "/admin/", "#id_username", "#id_password", "#user-tools"}.signIn,
		Ask:    func(sql string) string { return b.ask("sqlite3", "-readonly", "office.db", sql) },
	}
}}
