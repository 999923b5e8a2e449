//go:build soak && unix

package apps

import (
	"cmp"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"architect-tool/test/kit"
)

const playwrightConfig = `export default { timeout: 60_000, reporter: 'line', use: { actionTimeout: 15_000, launchOptions: {
	executablePath: '/usr/bin/chromium', args: ['--no-sandbox', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'] } } };`

// TestExported shows each chore that fills in a form, exports it, and has Playwright run that with other values.
// A test must pass where the app has the values, and fail where it refuses them. APPS and CASES choose some.
func TestExported(t *testing.T) {
	for _, app := range chosenApps() {
		own := slices.DeleteFunc(choresOf(app.Name), func(one chore) bool {
			return !slices.ContainsFunc(formChores, func(form chore) bool { return form.app == one.app && form.name == one.name })
		})
		// Tryton keeps its login outside its cookies.
		if len(own) == 0 || app.Name == "tryton" {
			continue
		}
		t.Run(app.Name, func(t *testing.T) {
			site, c := app.Start(t), newCaller(t)
			site.SignIn(c)
			for _, one := range own {
				t.Run(one.name, func(t *testing.T) {
					c.T = t
					one.export(c, site)
				})
			}
		})
	}
}

func (one chore) export(c kit.Caller, site Site) {
	saved, dir := one.teach(c, site), c.T.TempDir()
	path := filepath.Join(dir, "chore.spec.js")
	c.Do("export_workflow", P{"name": one.name, "format": "playwright", "output": path})
	var cookies []P
	for _, cookie := range kit.Result[struct{ Cookies []P }](c.Do("cookies", nil)).Cookies {
		cookies = append(cookies, P{"name": cookie["name"], "value": cookie["value"], "domain": "127.0.0.1", "path": cmp.Or(cookie["path"], "/")})
	}
	login, _ := json.Marshal(P{"cookies": append([]P{}, cookies...)})
	modules := filepath.Join(kit.Root(), "test", "bench", "node_modules")
	must(c.T, cmp.Or(os.WriteFile(filepath.Join(dir, "login.json"), login, 0o600), os.Symlink(modules, filepath.Join(dir, "node_modules")),
		os.WriteFile(filepath.Join(dir, "playwright.config.mjs"), []byte(playwrightConfig), 0o600)))
	run := func(values []string) ([]byte, error) {
		vars, _ := json.Marshal(one.vars(saved, values))
		playwright := exec.Command("node", filepath.Join(modules, "@playwright", "test", "cli.js"), "test")
		playwright.Dir, playwright.Env = dir, append(os.Environ(), "STORAGE_STATE=login.json", "VALUES="+string(vars))
		return playwright.CombinedOutput()
	}
	test, _ := os.ReadFile(path)
	if out, err := run(one.others[0]); err != nil || !one.isDone(site, one.others[0]) {
		c.T.Fatalf("%v: %.2500s\n%.5000s", err, out, test)
	}
	if one.refused == nil {
		return
	}
	if _, err := run(one.refused); err == nil {
		c.T.Errorf("it passes with %q, which the app refuses:\n%.5000s", one.refused, test)
	}
}
