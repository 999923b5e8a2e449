package daemon_test

import (
	"encoding/json"
	"fmt"
	"image/gif"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"architect-tool/action"
	"architect-tool/test/kit"
)

func TestEmulationIsOneTabsAndCanBeUndone(t *testing.T) {
	kit.Slow(t)
	t.Parallel()
	c, _ := open(t, say+`<style>@media (max-width: 500px) { nav { display: none } }
		@media (prefers-color-scheme: light) { i { display: none } }
		</style><nav>Wide menu</nav><i>Night</i><p style="margin: 300px 0 0 200px"><button
		onclick="navigator.geolocation.getCurrentPosition(({coords}) => say('At ' + coords.latitude))">Locate</button>`)
	c.Do("emulate", P{"width": 400, "height": 700}).Has(`- "Wide menu"`, "viewport 400x700")
	c.Do("emulate", P{"color_scheme": "dark", "locale": "de-DE", "timezone": "Asia/Tokyo"}).Has(`+ "Night"`, "400x700")
	const seen = `[innerWidth, navigator.language, (1.5).toLocaleString(), new Date(0).getHours()].join(' ')`
	c.Is(seen, `"400 de-DE 1,5 9"`)
	c.Fail(action.BadRequest, "emulate", P{"timezone": "Mars/Olympus", "width": 900})
	c.Fail(action.BadRequest, "emulate", P{"device": "toaster"}).Has("iphone-15")
	c.Fail(action.BadRequest, "emulate", P{"width": 0})
	c.Is(seen, `"400 de-DE 1,5 9"`)

	c.Do("emulate", P{"device": "iPhone 15", "geolocation": P{"latitude": 48.5, "longitude": 2}})
	c.Do("reload", nil)
	c.Is(`[navigator.maxTouchPoints > 0, /iPhone/.test(navigator.userAgent), screen.width]`, `[true,true,393]`)
	c.Click("button").Has("At 48.5").Lacks("asking the person")
	c.Do("emulate", P{"offline": true})
	const isOnline = `fetch('/').then(() => navigator.onLine, () => false)`
	c.Is(isOnline, "false")

	first := kit.Result[struct{ Tab, URL string }](c.Do("read_page", nil))
	c.Do("tabs", P{"op": "new", "url": first.URL}).Has("Wide menu").Lacks("Night")
	c.Is(`navigator.permissions.query({name: 'geolocation'}).then((status) => status.state === 'granted')`, "false")
	c.Do("tabs", P{"op": "select", "tab": first.Tab})
	c.Do("emulate", P{"reset": true}).Has(`- "Night"`, "nothing")
	c.Is(isOnline, "true")
	c.Is(`[innerWidth > 1000, /iPhone/.test(navigator.userAgent), navigator.language]`, `[true,false,"en-US"]`)
}

func TestAHARHidesCredentials(t *testing.T) {
	t.Parallel()
	site := kit.NewSite(t, map[string]string{"/": `<script>fetch('/old?q=a+b&token=tok-in-address', {method: 'POST',
		body: '{"user":"ada","password":"pass-in-body"}', headers: {Authorization: 'Bearer key-in-header'}})</script>`})
	site.Handle("/old", http.RedirectHandler("/new", http.StatusTemporaryRedirect))
	site.HandleFunc("/new", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"ok":1,"access_token":"tok-in-answer"}`) })
	agent := callerOn(t, shared, action.Agent, t.Name(), action.BrowserChoice{})
	agent.Go(site.URL)
	agent.Fail(action.Forbidden, "network", P{"output": filepath.Join(t.TempDir(), "outside.har")})
	data, _ := os.ReadFile(kit.Result[struct{ Path string }](agent.Do("network", P{"har": "traffic.har"})).Path)
	var archive struct {
		Log struct {
			Version string
			Entries []struct {
				Response struct {
					Status      int
					RedirectURL string
					Content     struct{ Text string }
				}
			}
		}
	}
	if err := json.Unmarshal(data, &archive); err != nil || archive.Log.Version != "1.2" {
		t.Fatalf("%v in %s", err, data)
	}
	answers := fmt.Sprint(archive.Log.Entries)
	if !strings.Contains(answers, `{{307 /new {}}}`) || !strings.Contains(answers, `{"ok":1,"access_token":"[hidden]"}`) {
		t.Errorf("the answers are %s", answers)
	}
	// The page's own source has them too.
	for _, secret := range []string{"tok-in-address", "pass-in-body", "key-in-header"} {
		if strings.Count(string(data), secret) > 1 {
			t.Errorf("%s is in %s", secret, data)
		}
	}
}

func TestARecordingMarksActionsAndCoversSecrets(t *testing.T) {
	kit.Slow(t)
	t.Parallel()
	c, page := open(t, `<style>input { caret-color: transparent }</style>
		<label>Card number <input autocomplete=cc-number></label><button>Pay</button>`)
	recorded := func(path string) *gif.GIF {
		file, _ := os.Open(path)
		defer file.Close()
		film, err := gif.DecodeAll(file)
		if err != nil {
			t.Fatal(err)
		}
		return film
	}
	var films []string
	for _, card := range []string{"4242424242424242", "5555555555554444"} {
		c.Do("reload", nil)
		c.Do("start_recording", nil)
		c.Type("input", card)
		c.Fail(action.BadRequest, "stop_recording", P{"output": "film.mp4"})
		film := recorded(kit.Result[struct{ Path string }](c.Do("stop_recording", nil)).Path)
		if len(film.Image) != 3 || !strings.Contains(fmt.Sprint(film.Image[1].Palette), "{224 16 96 255}") {
			t.Fatalf("want the page, the marked field and the result, got %d pictures", len(film.Image))
		}
		films = append(films, string(film.Image[2].Pix))
	}
	if films[0] != films[1] {
		t.Error("two card numbers can be told apart")
	}
	url, path := kit.Result[struct{ URL string }](page).URL, filepath.Join(t.TempDir(), "run.gif")
	steps := []P{{"action": "navigate", "params": P{"url": url}}, {"action": "click", "params": P{"selector": "button"}}}
	c.Do("save_workflow", P{"name": "filmed", "steps": steps})
	defer c.Do("delete_workflow", P{"name": "filmed"})
	if c.Do("run_workflow", P{"name": "filmed", "record": path}).Has(path); len(recorded(path).Image) < 3 {
		t.Error("the run's actions are not in its recording")
	}
}

func TestOtherToolsRecordingsRun(t *testing.T) {
	kit.Slow(t)
	t.Parallel()
	site := kit.NewSite(t, map[string]string{"/": say + `<form onsubmit="say(who.value + ' takes ' + size.value); return false">
		<label>Name <input id=who></label><select id=size><option value=s>Small<option value=l>Large</select><button>Order</button></form>`})
	recorder := `{"title": "Recording 3/4/2026 at 9:30", "steps": [
		{"type": "setViewport", "width": 900, "height": 700, "deviceScaleFactor": 1}, {"type": "navigate", "url": "SITE/"},
		{"type": "click", "selectors": [["aria/Name"], ["form > label > input"]], "offsetX": 1, "offsetY": 1},
		{"type": "change", "value": "A", "selectors": [["aria/Name"], ["form > label > input"]]}, {"type": "keyUp", "key": "a"},
		{"type": "change", "value": "Ada {{x}}", "selectors": [["aria/Name"], ["form > label > input"]]},
		{"type": "change", "value": "l", "selectors": ["#size"]},
		{"type": "click", "selectors": [["aria/Order[role=\"button\"]"]]}, {"type": "waitForElement", "selectors": ["text/takes"]}]}`
	side := `{"version": "2.0", "name": "Shop", "url": "SITE", "tests": [{"name": "side order", "commands": [
		{"command": "open", "target": "/"}, {"command": "store", "target": "Ada", "value": "who"},
		{"command": "type", "target": "id=who", "value": "${who}"}, {"command": "click", "target": "id=size"},
		{"command": "select", "target": "id=size", "value": "label=Large"}, {"command": "click", "target": "css=option:nth-child(2)"},
		{"command": "sendKeys", "target": "id=who", "value": "${KEY_ENTER}"},
		{"command": "assertText", "target": "id=out", "value": "Ada takes l"}]}]}`
	c := owner(t)
	site.URL = strings.Replace(site.URL, "127.0.0.1", "imported.localhost", 1)
	c.Do("confirm_interaction_mode", P{"domain": "imported.localhost", "mode": "cdp_only"})
	for file, says := range map[string]string{recorder: "Ada {{x}} takes l", side: "Ada takes l"} {
		path := filepath.Join(t.TempDir(), "recording")
		_ = os.WriteFile(path, []byte("\uFEFF"+strings.ReplaceAll(file, "SITE", site.URL)), 0o600)
		name := kit.Result[struct{ Name string }](c.Do("save_workflow", P{"path": path}).Lacks("could not")).Name
		c.Do("run_workflow", P{"name": name})
		c.Do("read_page", nil).Has(says)
		c.Do("export_workflow", P{"name": name, "format": "playwright"}).Has(".spec.js")
		if file == side {
			c.Fail(action.RunHalted, "run_workflow", P{"name": name, "vars": P{"who": "Bo"}})
		}
		c.Do("delete_workflow", P{"name": name})
	}
}
