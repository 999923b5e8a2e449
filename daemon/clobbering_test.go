package daemon_test

import (
	"testing"
)

// The page names a field and an image after every property that a form or a document has.
const everyName = say + `<h1>Depot</h1><ul><li><form id=order aria-label=Order onsubmit="say('sent ' + part.value); return false">
	<label>Part <input id=part></label><button>Send</button></form></ul><p id=architect>End</p><script>
	const namesOf = (object) => { const names = []; for (const name in object) names.push(name); return names };
	const make = (tag, name) => Object.assign(document.createElement(tag), {name, hidden: true});
	const form = document.forms[0], body = document.body, twice = ['children', 'labels', 'labels', 'control', 'host'];
	const fields = [...namesOf(form), ...twice].filter((name) => name !== 'part').map((name) => make('input', name));
	const images = namesOf(document).map((name) => make('img', name));
	form.append(...fields); body.append(...images)</script>`

func TestNamedFieldsShadowNothing(t *testing.T) {
	t.Parallel()
	c, page := open(t, everyName)
	page.Has(`heading "Depot"`, `form "Order":`, `"End"`)
	c.Type(page.Ref(`textbox "Part"`), "Bolts")
	c.Click("text=Send").Has(`"sent Bolts"`)
	c.Do("find", P{"query": "part"}).Has(`textbox "Part"`)
	c.Do("query", P{"selector": "form"}).Has(`id="order"`)
	c.Do("get_page_text", nil).Has("Part [Bolts]")
	c.Do("get_html", P{"selector": "form"}).Has(`<form id="order"`)
	c.Do("extract", P{"selector": "ul", "list": true}).Has("Part")
	c.Do("fill_form", P{"fields": []P{{"selector": "label=Part", "value": "Nuts"}}})
	c.Do("submit_form", nil).Has("sent Nuts")
}
