package wordpress

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"architect-tool/action"
)

// answer is the site's to one request.
type answer struct {
	// Status is 0 when no answer came.
	Status int
	Body   string
}

func (a answer) isGood() bool { return a.Status/100 == 2 }

func (a answer) isRefusal() bool {
	return a.Status == http.StatusUnauthorized || a.Status == http.StatusForbidden
}

// decode passes over what a careless plugin prints before the JSON.
func (a answer) decode(into any) error {
	body := strings.TrimPrefix(strings.TrimSpace(a.Body), "\uFEFF")
	if !json.Valid([]byte(body)) {
		body = body[strings.LastIndex(body, "\n")+1:]
		body = body[max(strings.IndexAny(body, "{["), 0):]
	}
	return json.Unmarshal([]byte(body), into)
}

// fault is the REST API's account of a failure.
type fault struct {
	Code, Message string
	Data          value
}

func (a answer) fault() (f fault) {
	_ = a.decode(&f) // Any other answer has no code.
	return f
}

func (a answer) failure(doing string) *action.Error {
	said := fmt.Sprintf("it answered %d", a.Status)
	if message := a.fault().Message; message != "" {
		said = fmt.Sprintf("it said %.200q", message)
	}
	switch {
	case a.Status == 0:
		return action.Errorf(action.RunHalted, "WordPress did not answer when it was asked to %s.", doing).WithHint("Check that the site is up.")
	case a.isRefusal():
		return action.Errorf(action.Forbidden, "This WordPress account lacks the rights to %s: %s.", doing, said).WithHint("Sign in as an editor or an administrator, then repeat this.")
	case a.Status == http.StatusNotFound || a.Status == http.StatusGone:
		return action.Errorf(action.NotFound, "WordPress could not %s: %s.", doing, said).WithHint("It may have been deleted.")
	case a.fault().Data.at("params", "template") != nil:
		return action.Errorf(action.ValueRejected, "WordPress would not %s: the theme has no such template.", doing).WithHint("Give migrate one that it has as template, or default.")
	case a.Status == http.StatusBadRequest:
		return action.Errorf(action.ValueRejected, "WordPress would not %s: %s.", doing, said).WithHint("Mend that, then repeat this.")
	}
	return action.Errorf(action.RunHalted, "WordPress failed to %s: %s.", doing, said).WithHint("Check the site's error log.")
}
