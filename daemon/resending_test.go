package daemon_test

import (
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"

	"architect-tool/action"
	"architect-tool/test/kit"
)

func TestSendingAFormAgainIsAWrite(t *testing.T) {
	t.Parallel()
	site := kit.NewSite(t, map[string]string{"/": `<iframe name=inner></iframe><form method=post action=/order><button id=kept>Order</button>
		<button id=unkept formaction="/order?no-store">Order</button><button id=framed formtarget=inner>Order</button></form>`, "/next": ""})
	var orders atomic.Int32
	site.HandleFunc("/order", func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			orders.Add(1)
		}
		w.Header().Set("Cache-Control", r.URL.RawQuery)
		fmt.Fprint(w, `<!doctype html>Thank you <button onclick="onbeforeunload = () => true">Stay</button>`)
	})
	wantOrders := func(want int32) {
		t.Helper()
		if got := orders.Load(); got != want {
			t.Fatalf("the site has %d orders, want %d", got, want)
		}
	}
	_, person, agent := guarded(t)
	agent.Go(site.URL)
	agent.Click("#kept")

	person.Do("set_policy", P{"read_only": true})
	agent.Fail(action.Forbidden, "reload", nil).Has("answer to a form", "read-only")
	person.Do("set_policy", P{"read_only": false})
	allow(person, "127.0.0.1", "denied")
	agent.Fail(action.Forbidden, "reload", nil).Has("answer to a form")
	allow(person, "127.0.0.1", "unset")
	agent.Fail(action.ConfirmationRequired, "reload", nil)
	agent.Do("read_page", nil).Has("Thank you").Lacks("sent again")
	wantOrders(1)

	allow(person, "127.0.0.1", "cdp_only")
	agent.Do("reload", nil).Has("POST /order 200 (the form was sent again)")
	person.Do("get_action_log", nil).Has("form sent again: POST /order")
	agent.Do("back", nil)
	agent.Do("forward", nil).Has("Thank you").Lacks("POST")
	allow(person, "127.0.0.1", "denied")
	agent.Go(site.URL + "/order").Lacks("POST")
	wantOrders(2)

	allow(person, "127.0.0.1", "cdp_only")
	agent.Go(site.URL)
	agent.Click("#kept")
	agent.Click("text=Stay")
	allow(person, "127.0.0.1", "denied")
	agent.Fail(action.DialogOpen, "reload", nil)
	agent.Do("handle_dialog", P{"accept": true}).Has("would send a form again")
	agent.Do("tabs", P{"op": "new"})
	wantOrders(3)

	for _, button := range []string{"#unkept", "#framed"} {
		allow(person, "127.0.0.1", "cdp_only")
		agent.Go(site.URL)
		agent.Click(button)
		allow(person, "127.0.0.1", "denied")
		agent.Go(site.URL + "/next")
		agent.Try("back", nil).Lacks("was sent again")
		agent.Try("reload", nil).Lacks("was sent again")
	}
	wantOrders(5)
}
