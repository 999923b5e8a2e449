//go:build soak && unix

package apps

import "testing"

// Redmine is asked in SQL.
var redmine = App{"redmine", func(t testing.TB) Site {
	b := newBed(t)
	// Debian keeps all that an instance writes in a folder named after it, so the name is a path to the bed.
	b.env = append(b.env, "RAILS_ENV=production", "REDMINE_INSTANCE=../../../.."+b.dir, "BUNDLE_GEMFILE="+b.path("Gemfile"))
	b.write("Gemfile", "eval_gemfile '/usr/share/redmine/Gemfile'\n") // Bundler writes its lock file beside this.
	b.run("mkdir", "config", "files", "log", "public", "tmp")
	b.run("cp", here("testdata/redmine/configuration.yml"), "config")
	b.write("config/secret_key.txt", password)
	b.write("config/database.yml", "production: {adapter: sqlite3, timeout: 5000, database: "+b.path("redmine.db")+"}\n")
	seed := here("testdata/redmine/seed.rb")
	b.seeded("redmine.db", seed, "/usr/share/redmine/Gemfile", func() { b.run("ruby", seed) })
	b.serve(b.port, "ruby", here("testdata/redmine/serve.rb"))
	return Site{
		URL: b.origin,
		Pages: pages(b.origin, "/projects/website/issues", "/projects/website/issues/new", "/issues/3", "/projects/website/issues/gantt",
			"/projects/website/time_entries/new", "/projects/website/wiki/Wiki/edit", "/projects/website/settings", "/my/page"),
		SignIn: login{b.origin + "/login", "#username", "#password", "#loggedas"}.signIn,
		Ask:    b.sqlite("redmine.db"),
	}
}}
