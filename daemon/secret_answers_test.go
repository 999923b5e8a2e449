package daemon_test

import (
	"bytes"
	"os"
	"testing"

	"architect-tool/action"
	"architect-tool/test/kit"
)

func TestASecretAnswerLeavesTheFileAndIsTypedOnlyOnItsSites(t *testing.T) {
	t.Parallel()
	dir := private(t)
	writeIn(t, dir, "answers.jsonc", "{\r\n// Mine.\r\n"+`"Password": "engine-1843", /* kept */ "Bank": {"PIN": 90817263},
		"Password hint": "my song", "City": "Pune", "Pin code": "411001", "Remember password": true}`)
	site := kit.NewSite(t, map[string]string{"/": `<form><label>City <input></label><label>Password <input id=p type=password></label></form>`})
	agent, person := reader(t, dir), callerOn(t, dir, action.Owner, "reader", action.BrowserChoice{})
	allow(person, "localhost", "cdp_only")
	fills := func(c kit.Caller, address, want string) kit.Reply {
		t.Helper()
		c.Go(address)
		reply := c.Do("autofill", nil).Has(`"City" = "Pune"`).Lacks("engine-", "other-")
		person.Is("p.value", `"`+want+`"`)
		return reply
	}

	// An agent cannot choose the site. The person does, by filling a form there or by naming it.
	fills(agent, site.Other, "").Has("not for this site")
	if listed := person.Do("list_answers", nil).Has("no site yet").Lacks("engine-"); !bytes.Contains(listed.Result, []byte(`"wanted_by":"localhost"`)) {
		t.Fatalf("%s", listed.Result)
	}
	agent.Fail(action.Forbidden, "type", P{"selector": "#p", "text": "{{secret.answer-password}}"})
	fills(person, site.URL, "engine-1843").Has("now typed on 127.0.0.1 only")
	fills(agent, site.URL, "engine-1843")
	fills(person, site.Other, "")
	person.Do("set_answer", P{"label": "Password", "site": "localhost"})
	fills(agent, site.Other, "engine-1843")
	person.Do("set_answer", P{"label": "Password", "answer": "other-2718", "site": site.Other})
	fills(agent, site.Other, "other-2718")
	fills(agent, site.URL, "engine-1843")
	person.Fail(action.BadRequest, "set_answer", P{"label": "Password", "site": "example.com"}).Has("differs")
	person.Do("set_answer", P{"label": "Bank PIN", "site": "bank.example"})
	person.Do("set_answer", P{"label": "API key", "answer": "key-31415"}).Has("Saved as a secret")

	file, _ := os.ReadFile(dir.Path("answers.jsonc"))
	for _, kept := range []string{"// Mine.\r\n", "/* kept */", "my song", "411001", "true"} {
		if !bytes.Contains(file, []byte(kept)) {
			t.Errorf("%q is gone from %s", kept, file)
		}
	}
	for _, never := range []string{"engine-1843", "90817263", "other-2718", "key-31415"} {
		if bytes.Contains(file, []byte(never)) || bytes.Contains(stored(dir), []byte(never)) {
			t.Errorf("%q was written down", never)
		}
	}
	person.Do("set_answer", P{"label": "Password", "remove": true})
	person.Do("secret_list", nil).Has("{{secret.answer-bank-pin}} on bank.example").Lacks("answer-password")
}
