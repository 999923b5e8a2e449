package daemon_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"architect-tool/action"
	"architect-tool/internal/home"
	"architect-tool/test/kit"
)

// reader is an agent that may give input to the test sites, in a session that closes with the test.
func reader(t *testing.T, dir home.Dir) kit.Caller {
	person := callerOn(t, dir, action.Owner, "person", action.BrowserChoice{})
	allow(person, "127.0.0.1", "cdp_only")
	return callerOn(t, dir, action.Agent, "reader", action.BrowserChoice{})
}

func TestSecretFieldsAreKnownByAnyOfTheirNames(t *testing.T) {
	t.Parallel()
	secret := []string{
		`<label>PIN <input value=%s></label>`, `<label for=c>CVV</label><input id=c value=%s>`, `<input aria-label=Password value=%s>`,
		`<span id=l>Security code</span><input aria-labelledby=l type=tel value=%s>`, `<input placeholder="One-time code" value=%s>`,
		`<table><tr><td>API key<td><input value=%s></table>`, `<input name=clientSecret value=%s>`, `<input autocomplete=one-time-code value=%s>`,
		`<label>Code <input style="-webkit-text-security: disc" value=%s></label>`, `<label>Private key <textarea>%s</textarea></label>`,
		`<p>Enter the 6-digit code</p><div><input maxlength=1><input maxlength=1 value=%s></div>`,
		`<label>Sicherheitscode <input value=%s></label>`, `<label>验证码 <input value=%s></label>`,
		`<form><label>Email address <input></label><label>Pin code <input value=%s></label></form>`,
	}
	ordinary := []string{
		`<label>Postal code <input name=pin value=%s></label>`, `<label>Shipping <input value=%s></label>`, `<label>Keyword <input value=%s></label>`,
		`<label>Promo code <input value=%s></label>`, `<label>Password hint <input name=password_hint value=%s></label>`,
		`<form><label>City <input></label><label>Pin code <input value=%s></label></form>`,
		`<h2>Change password</h2><input placeholder=Username value=%s>`,
	}
	var page strings.Builder
	for prefix, fields := range map[string][]string{"zq": secret, "ok": ordinary} {
		for i, field := range fields {
			fmt.Fprintf(&page, "<div>"+field+"</div>", prefix+string(rune('a'+i)))
		}
	}
	agent := reader(t, private(t))
	agent.Go(kit.NewSite(t, map[string]string{"/": page.String()}).URL).Lacks("zq")
	for name, params := range map[string]P{
		"read_page": nil, "get_html": nil, "get_page_text": nil, "detect_forms": nil, "inspect": nil, "query": {"selector": "input, textarea"},
		"evaluate": {"expr": "[...document.body.innerHTML].join('').toUpperCase()"},
	} {
		agent.Do(name, params).Lacks("zq", "ZQ")
	}
	agent.Do("detect_forms", nil).Has("oka", "okb", "okc", "okd", "oke", "okf", "okg")
	for range 2 {
		agent.Fail(action.Forbidden, "evaluate", P{"expr": "[...document.querySelector('textarea').value]"})
		agent.Fail(action.Forbidden, "evaluate", P{"expr": "[...c.value]"})
	}
}

func TestAShortCodeIsHiddenWhereItsPageRepeatsIt(t *testing.T) {
	t.Parallel()
	site := kit.NewSite(t, map[string]string{"/": say + `<label>Security code <input id=c></label>
		<button onclick="fetch('/pay', {method: 'POST', body: 'f3=' + c.value}).then((answer) => answer.text());
			say('Got ' + c.value + ' for 14821.50')">Pay</button>`})
	site.HandleFunc("/pay", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"access_token": "granted-1", "order": "A-7"}`)
	})
	agent := reader(t, private(t))
	agent.Go(site.URL)
	agent.Type("#c", "482")
	agent.Click("button").Has("Got [hidden] for 14821.50")
	agent.Do("network", P{"id": agent.Do("network", nil).Find(`#(\d+) POST`)}).Has("f3=[hidden]", "A-7").Lacks("granted")
}

func TestAStoredSecretStaysHiddenAfterARestart(t *testing.T) {
	t.Parallel()
	dir := home.Dir(filepath.Join(t.TempDir(), "home"))
	stop := serve(dir)
	person := callerOn(t, dir, action.Owner, "person", action.BrowserChoice{})
	person.Do("secret_set", P{"name": "key", "domain": "example.com", "value": "k7m2p9x4w1"})
	person.Do("secret_set", P{"name": "pin", "domain": "127.0.0.1", "value": "7391"})
	stop()
	t.Cleanup(serve(dir))
	site := kit.NewSite(t, map[string]string{"/": `<p>Key k7m2p9x4w1, or K7M2-P9X4-W1, or azdtMnA5eDR3MQ.<p>PIN 7391 of order 173910`})
	agent := reader(t, dir)
	agent.Go(site.URL).Has("Key [hidden], or [hidden], or [hidden].", "PIN [hidden] of order 173910")
	agent.Do("get_page_text", nil).Lacks("k7m2", "K7M2", "PIN 7391")
	agent.Go(site.Other).Has("Key [hidden]", "PIN 7391")
}

func TestTheBrowsersFilesKeepNoSecretThatWasTyped(t *testing.T) {
	t.Parallel()
	dir := home.Dir(filepath.Join(t.TempDir(), "home"))
	stop := serve(dir)
	person := callerOn(t, dir, action.Owner, "person", action.BrowserChoice{})
	fields := []string{"name=api_key"}
	for i, purpose := range []string{"current-password", "new-password", "one-time-code", "cc-number", "cc-csc"} {
		fields = append(fields, fmt.Sprintf("name=f%d autocomplete=%s", i, purpose))
	}
	form := "<form method=post action=/in><input " + strings.Join(fields, "><input ") + "><button>Go</button></form>"
	person.Go(kit.NewSite(t, map[string]string{"/": form, "/in": "In"}).URL)
	for i, field := range fields {
		person.Do("type", P{"selector": "[" + strings.Fields(field)[0] + "]", "text": fmt.Sprint("k7m2p9x4w1-", i)})
	}
	person.Do("read_page", nil).Lacks("k7m2p9x4w1")
	person.Click("button").Has("POST /in 200")
	stop()
	err := filepath.WalkDir(string(dir), func(path string, _ fs.DirEntry, err error) error {
		data, _ := os.ReadFile(path)
		if bytes.Contains(bytes.ReplaceAll(data, []byte{0}, nil), []byte("k7m2p9x4w1")) {
			t.Errorf("%s has it", path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestAnExampleThatIsASecretIsNeverShown(t *testing.T) {
	t.Parallel()
	dir := private(t)
	writeIn(t, dir, "scripts/Pay.json", `{"version": 1, "variables": [
		{"name": "security_code", "label": "Security code", "example": "qx7", "secret": false}, {"name": "city", "example": "Pune", "secret": false},
		{"name": "pin_code", "label": "Pin code", "example": "411001", "secret": false}, {"name": "token", "example": "qx8", "secret": false}],
		"steps": [{"action": "navigate", "params": {"url": "http://127.0.0.1/?t={{token}}"}},
			{"action": "type", "params": {"selector": "#c", "text": "{{security_code}}{{city}}{{pin_code}}"}}]}`)
	agent := reader(t, dir)
	agent.Do("list_workflows", nil).Has("security_code (secret)", "Pune", "411001").Lacks("qx")
	agent.Do("get_workflow", P{"name": "Pay", "as_json": true}).Lacks("qx")
}

func TestADemonstratedCodeIsASecretVariable(t *testing.T) {
	t.Parallel()
	dir := private(t)
	c := callerOn(t, dir, action.Owner, "person", action.BrowserChoice{})
	site := kit.NewSite(t, map[string]string{"/paid": "<h1>Paid</h1>", "/": `<form action=/paid><label>Town <input id=t name=town></label>
		<label>Security code <input id=c name=f2></label><button>Pay</button></form>`})
	c.Do("observe_start", P{"task": "Pay", "url": site.URL, "start": true})
	c.Type("#t", "Bath")
	c.Type("#c", "zq7")
	c.Click("button")
	c.Do("observe_stop", nil).Lacks("zq7")
	c.Do("list_workflows", nil).Has("security_code (secret)", "Bath").Lacks("zq7")
	_ = filepath.WalkDir(dir.Path("traces"), func(path string, _ fs.DirEntry, _ error) error {
		if data, _ := os.ReadFile(path); strings.Contains(string(data), "zq7") {
			t.Errorf("%s holds the code: %.2000s", path, data)
		}
		return nil
	})
}

func TestAComponentsFieldIsSecretByTheLabelOfItsHost(t *testing.T) {
	t.Parallel()
	site := kit.NewSite(t, map[string]string{"/": `<label for=p>Password</label><hr><b>Required</b><x-field id=p></x-field>
		<script>p.attachShadow({mode: 'open'}).innerHTML = '<input>'; p.shadowRoot.firstChild.value = 'zq7-lantern'</script>`})
	reader(t, private(t)).Go(site.URL).Has("textbox").Lacks("zq7")
}
