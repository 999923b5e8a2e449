package workflow

import "testing"

func TestALandingIsAListThatWasThereBefore(t *testing.T) {
	seen := []string{"https://a.test/p/3", "https://a.test/p/3/new?team=8"}
	for address, list := range map[string]string{
		"https://a.test/p/3/tasks":                "https://a.test/p/3/tasks",
		"https://a.test/p/3/tasks?made=17&team=8": "https://a.test/p/3/tasks?team=8",
		"https://a.test/tasks?token=9f2c":         "https://a.test/tasks",
		"https://a.test/p/3/tasks/17":             "",
		"https://a.test/#/tasks/17":               "",
		"https://a.test/wiki/Fair":                "",
	} {
		got := ""
		if landing := dataOf("Fair").LandingAt(address, seen); landing != nil {
			got = landing.List
		}
		if got != list {
			t.Errorf("%s: %q", address, got)
		}
	}
}

func TestAListFollowsItsForm(t *testing.T) {
	for _, c := range []struct{ list, shown, form, want string }{
		{"/p/1/tasks?page=1", "/p/1/new", "/p/7/new", "/p/7/tasks?page=1"},
		{"/p/1/tasks", "/p/1/new", "/p/7/new?from=menu", "/p/7/tasks"},
		{"/tasks", "/tasks/5/edit", "/tasks/9/edit", "/tasks"},
		{"/?do=list&firm=A", "/?do=new&firm=A", "/?do=new&firm=B", "/?do=list&firm=B"},
		{"/p/1/tasks", "/new?project=1", "/new?project=7", "/p/7/tasks"},
		{"/#/p/1/tasks", "/#/p/1/new", "/#/p/7/new", "/#/p/7/tasks"},
	} {
		const site, other = "https://a.test", "http://b.test:8080"
		if got := (Landing{List: site + c.list, Form: site + c.shown}).ListFor(other + c.form); got != other+c.want {
			t.Errorf("%+v: %s", c, got)
		}
	}
}
