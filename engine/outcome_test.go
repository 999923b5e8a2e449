package engine

import (
	"strings"
	"testing"
)

func TestTheFlagsOfAnAnswer(t *testing.T) {
	for body, want := range map[string]string{
		`{"ok": true, "id": 7, "error": null}`:                             "id ok=true",
		`{"status": "SOLD_OUT", "message": "Sorry, Ada"}`:                  "message status=SOLD_OUT",
		`{"data": {"book": null}, "errors": [{"message": "no"}]}`:          "errors",
		`{"id": 1, "name": "tea", "paid": false, "kind": "gift", "at": 5}`: "at id kind name paid",
		`{"code": 0, "result": "Success", "took": 12}`:                     "code=0 result=Success took",
		`{"id": 8, "status": "declined", "amount": 12}`:                    "amount id status=declined",
		`{"ok": true, "unread": 0, "by": "Maria"}`:                         "by ok=true unread",
		`[1, 2]`: "", `Saved`: "",
	} {
		if got := strings.Join(flagsOf(body), " "); got != want {
			t.Errorf("%s: %q, want %q", body, got, want)
		}
	}
}
