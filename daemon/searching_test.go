package daemon_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"architect-tool/action"
	"architect-tool/test/kit"
)

func TestASearchCoversEveryVisibleFrame(t *testing.T) {
	t.Parallel()
	const approve = `<button>Approve</button>`
	big := strings.Repeat("<p>Filler</p>", 2600)
	pages := map[string]string{
		"/many":   approve + strings.Repeat(`<iframe srcdoc=Advert></iframe>`, 18) + `<iframe src=/second></iframe>`,
		"/big":    approve + big + `<iframe src=/second></iframe>`,
		"/object": approve + `<object data=/second type=text/html></object>`,
		"/closed": approve + big + `<x-card></x-card><script>customElements.define('x-card', class extends HTMLElement {
			constructor() { super(); this.attachShadow({mode: 'closed'}).innerHTML = '<button>Approve</button><p>Second</p>' } })</script>`,
		"/deep": approve + `<iframe src=/1></iframe>`, "/6": approve + "Second", "/second": approve + "Second",
	}
	for level := 1; level < 6; level++ {
		pages[fmt.Sprint("/", level)] = fmt.Sprintf(`<iframe src=/%d></iframe>`, level+1)
	}
	c, site := owner(t), kit.NewSite(t, pages)
	for _, path := range []string{"/many", "/big", "/object", "/closed", "/deep"} {
		c.Go(site.URL + path)
		c.Do("wait_for", P{"text": "Second"})
		c.Fail(action.Ambiguous, "click", P{"selector": "text=Approve"})
		if found := c.Do("find", P{"query": "Approve"}).Text; strings.Count(found, `button "Approve"`) != 2 {
			t.Errorf("find on %s:\n%s", path, found)
		}
	}
}

func TestAFrameThatDoesNotAnswerIsNotTakenAsEmpty(t *testing.T) {
	t.Parallel()
	site := kit.NewSite(t, map[string]string{
		"/": `<button onclick="frames[0].postMessage('hang', '*')">Hang</button><button>Approve</button><iframe src=OTHER/frame></iframe>`,
		"/frame": `<button>Approve</button><p id=error>Declined</p><script>onmessage = () => {
			const request = new XMLHttpRequest(); request.open('GET', '/held', false); request.send() }</script>`,
	})
	arrived, release := site.Hold("/held", "")
	defer release()
	c := owner(t)
	c.Go(site.URL)
	c.Do("wait_for", P{"text": "Declined"})
	c.Click("text=Hang")
	<-arrived
	c.Click(c.Fail(action.Ambiguous, "click", P{"selector": "text=Approve"}).Has("was not searched").Ref(`button "Approve"`))
	c.Do("find", P{"query": "Declined"}).Has("was not searched").Lacks("Nothing on the page")
	c.Fail(action.Timeout, "wait_for", P{"text": "Declined", "state": "hidden", "timeout_ms": 300}).Has("was not searched")
	c.Fail(action.Timeout, "wait_for", P{"selector": "#error", "state": "detached", "timeout_ms": 300})
	for kind, value := range map[string]string{"text_absent": "Declined", "locator_hidden": "#error"} {
		step := P{"action": "scroll", "params": P{"direction": "top"}, "expect": []P{{"kind": kind, "value": value}}}
		c.Do("save_workflow", P{"name": "unsearched " + kind, "steps": []P{step}})
		c.Fail(action.RunHalted, "run_workflow", P{"name": "unsearched " + kind, "timeout": "3s"}).Has("did not follow")
	}
	release()
	c.Do("wait_for", P{"text": "Declined"})
	c.Fail(action.Ambiguous, "click", P{"selector": "text=Approve"}).Has("matches 2 elements")
}

func TestFramesWithNothingToSearchHoldNoClickUp(t *testing.T) {
	t.Parallel()
	viewers := `<iframe src=/file.pdf></iframe><embed src=/file.pdf>`
	if extensionDisplay != "" {
		viewers = "" // The viewer is another extension, whose frame keeps ours out of the tab.
	}
	site := kit.NewSite(t, map[string]string{"/plain": "Text", "/": say + `<button onclick="say('pressed')">Approve</button>` + viewers + `
		<iframe sandbox src=/plain></iframe><iframe src=OTHER/refusing></iframe>
		<iframe></iframe><iframe src=OTHER/held></iframe><div style="height: 9000px"></div><iframe loading=lazy src=OTHER/plain></iframe>`})
	site.HandleFunc("/file.pdf", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "%PDF-1.4\n") })
	site.HandleFunc("/refusing", func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("X-Frame-Options", "DENY") })
	site.Hold("/held", "")
	c := owner(t)
	c.Go(site.URL)
	c.Click("text=Approve").Has("pressed")
}

func TestARefusedWriteIsToldAmongManyRequests(t *testing.T) {
	t.Parallel()
	c, _ := open(t, `<button onclick="fetch('/save', {method: 'POST'}); for (let n = 0; n < 420; n++) new Image().src = '/picture?' + n">
		Save</button>`)
	told := c.Click("button").Text
	kit.Eventually(t, "the refused write", func() bool {
		told += c.Do("find", P{"query": "zebra"}).Text
		return strings.Contains(told, "POST /save 404")
	})
}
