package daemon_test

import (
	"cmp"
	"net/http"
	"testing"

	"architect-tool/action"
	"architect-tool/engine"
	"architect-tool/test/kit"
)

const emailField = `<label>Email <input name=email></label>`

// walkPages lists the labels of a form of several pages as an agent would, and stops at the last.
func walkPages(t *testing.T, c kit.Caller) (labels []string) {
	for range 10 {
		page := kit.Result[engine.Forms](c.Do("detect_forms", nil))
		onward := page.Next
		for _, form := range page.Forms {
			for _, field := range form.Fields {
				if labels = append(labels, field.Label); len(field.Options) > 0 {
					onward = cmp.Or(onward, field.Options[0].Ref)
				}
			}
		}
		if !page.MorePages {
			return labels
		}
		c.Do("click", P{"selector": onward})
	}
	t.Fatalf("no last page after %q", labels)
	return nil
}

func TestAutofillKeepsToTheMainForm(t *testing.T) {
	writeIn(t, shared, "answers.jsonc", `{"Email": "a@b.c", "Name": "Ada"}`)
	const main, footer = `<form action=/sent><label>Film <input></label><button>Send</button></form>`, `<footer><form id=box action=/news>` + emailField + `<button>Go</button></form></footer>`
	c, site := owner(t), kit.NewSite(t, map[string]string{
		"/sent": "Thanks" + footer, "/news": "Welcome", "/footer": main + footer, "/loose": main + `<footer>` + emailField + `</footer>`,
		"/inline": main + `<form action=/news>` + emailField + `<button>Subscribe</button></form>`,
		"/two":    `<form action=/news>` + emailField + `<button>Sign in</button></form><form action=/news><label>Name <input></label>` + emailField + `<button>Register</button></form>`,
	})
	for _, path := range []string{"/footer", "/loose", "/inline"} {
		c.Go(site.URL + path)
		c.Do("autofill", P{"submit": true}).Has("Filled nothing.", "not in the page's main form", "Thanks")
	}
	c.Fail(action.ValueRejected, "autofill", P{"submit": true}).Has("not clear which")
	c.Go(site.URL + "/two")
	c.Fail(action.ValueRejected, "autofill", P{"submit": true}).Has("not clear which")
	if site.Hits("/news") > 0 {
		t.Fatal("the wrong form was sent")
	}
	c.Go(site.URL + "/footer")
	c.Do("autofill", P{"submit": true, "selector": "#box"}).Has("Filled 1:", "Welcome")
}

func TestAutofillSaysSubmittedOnlyOfWhatWas(t *testing.T) {
	writeIn(t, shared, "answers.jsonc", `{"Email": "a@b.c", "Country": "Canada", "Note": "one\ntwo\n", "City": "Bath\n"}`)
	const lateAnswer = `<p id=says></p><button>Send</button></form>`
	c, site := owner(t), kit.NewSite(t, map[string]string{
		"/dead":   `<form>` + emailField + `<button type=button>Send</button></form>`,
		"/taken":  `<form onsubmit="says.innerText = 'That is already taken'; return false">` + emailField + `<p id=says></p><button>Send</button></form>`,
		"/wizard": `<form action=/dead>` + emailField + `<button>Next</button></form>`,
		"/refuse": `<form action=/422 method=post>` + emailField + `<button>Send</button></form>`,
		"/fail":   `<form onsubmit="fetch('/500', {method: 'POST'}); return false">` + emailField + `<button>Send</button></form>`,
		"/back":   `<form action=/marked method=post>` + emailField + `<button>Send</button></form>`,
		"/marked": `<form><input aria-label=Sähköposti aria-invalid=true value=a@b.c><button>Lähetä</button></form>`,
		"/late":   `<form onsubmit="fetch('/dead').then(() => says.innerText = 'That failed'); return false">` + emailField + lateAnswer,
		"/eager":  `<form action=/wizard><label>Country <select onchange="form.submit()"><option><option>Canada</select></label><label>City <input></label></form>`,
		"/enter":  `<form action=/sent><label>Note <input></label><label>City <input role=combobox aria-expanded=false></label><button>Send</button></form>`,
	})
	site.HandleFunc("/422", func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "Taken", http.StatusUnprocessableEntity) })
	site.HandleFunc("/500", func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "Broken", http.StatusInternalServerError) })
	for path, says := range map[string]string{
		"/dead": "no sign that the form was sent", "/taken": "seems to complain", "/late": "seems to complain", "/wizard": "still shows a form",
	} {
		c.Go(site.URL + path)
		if result := kit.Result[filledForm](c.Do("autofill", P{"submit": true}).Has(says)); result.Submitted || result.MorePages != (path == "/wizard") {
			t.Errorf("%s: %+v", path, result)
		}
	}
	c.Go(site.URL + "/refuse")
	c.Fail(action.ValueRejected, "autofill", P{"submit": true}).Has("refused the form: POST /422 422")
	c.Go(site.URL + "/back")
	c.Fail(action.ValueRejected, "autofill", P{"submit": true}).Has("Sähköposti is not valid")
	c.Go(site.URL + "/fail")
	c.Fail(action.OutcomeUnknown, "autofill", P{"submit": true}).Has("went wrong: POST /500 500").Lacks("Not submitted")
	c.Go(site.URL + "/eager")
	c.Fail(action.OutcomeUnknown, "autofill", P{"submit": true}).Has("by itself").Lacks("Not submitted", "a@b.c")
	c.Go(site.URL + "/enter")
	if c.Do("autofill", nil); site.Hits("/sent") > 0 {
		t.Fatal("a line break sent the form")
	}
}

func TestAutofillSaysFilledOnlyOfWhatHolds(t *testing.T) {
	writeIn(t, shared, "answers.jsonc", `{"Email": "a@b.c", "Years": 7, "State": "Ontario", "Country": "Canada", "Size": "M", "Gift wrap": true, "Colour": "Red"}`)
	c, _ := open(t, `<form><label>Email <input pattern=".*@corp"></label><label>Years <input type=number max=5></label>
		<label>State <select id=state><option></select></label>
		<label>Country <select onchange="state.add(new Option('Ontario')); later.hidden = false"><option><option>Canada</select></label>
		<label>Size <select id=sizes><option><option>S<option>M</select></label>
		<p id=later hidden><label>Colour <select onchange="sizes.value = 'S'"><option><option>Red</select></label></form>`)
	c.Fail(action.ValueRejected, "autofill", P{"submit": true}).
		Has("Filled 3:", `"State" = "Ontario"`, `"Size": The page changed it to "S"`, `"Years": The answer breaks its rule`, `needs "Email", "Years"`)
}
