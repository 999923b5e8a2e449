package engine

import (
	"strings"
	"testing"
)

func TestTheFlagsOfAnAnswer(t *testing.T) {
	for body, want := range map[string]string{
		`{"ok": true, "id": 7, "error": null}`:                             "{} id ok=true /ok=true",
		`{"status": "SOLD_OUT", "message": "Sorry, Ada"}`:                  "{} message status=SOLD_OUT /status=SOLD_OUT",
		`{"data": {"book": null}, "errors": [{"message": "no"}]}`:          "{} errors !errors",
		`{"id": 1, "name": "tea", "paid": false, "kind": "gift", "at": 5}`: "{} at id kind name paid",
		`{"code": 0, "result": "Success", "took": 12}`:                     "{} code=0 result=Success took /result=Success",
		`{"id": 8, "status": "declined", "amount": 12}`:                    "{} amount id status=declined",
		`{"ok": true, "unread": 0, "by": "Maria"}`:                         "{} by ok=true unread /ok=true",
		`{"id": 1, "result": {"ok": false, "failed": 0}}`:                  "{} id result /result.ok=false",
		`{"data": {"ticket": {"id": 4, "status": "open"}}}`:                "{} data",
		`{"rows": [{"ok": true}, {"ok": false, "error": "taken"}]}`:        "{} rows !rows.error",
		`{"inserted": 0}`: "{} inserted !inserted=0", `{"id": null}`: "{} nothing", `{"items": []}`: "{}", `[1, 2]`: "{}",
		`Saved`: "/=saved", `17`: "/=number", `-1`: "/=-1", ` `: "/=nothing", `false`: "/=false", `<p>Saved Ada`: "/=text",
	} {
		if got := strings.Join(flagsOf(body), " "); got != want {
			t.Errorf("%s: %q, want %q", body, got, want)
		}
	}
}

func TestTheFlagsOfAReply(t *testing.T) {
	for text, want := range map[string]string{
		`{"id": 4, "type": "error", "message": "no"}`: "!error", `42["error","no"]`: "!error", `error`: "!error",
		`431[{"ok": false}]`: "/ok=false", `{"type": "saved", "title": "error"}`: "", `3`: "",
	} {
		if got := strings.Join(replyFlags(text), " "); got != want {
			t.Errorf("%s: %q, want %q", text, got, want)
		}
	}
}

func FuzzTheFlagsOfAnyAnswerAreFew(f *testing.F) {
	f.Add(`{"data": [{"ok": [false], "errors": {"a": 1}}], "updated": 0}`)
	f.Add(`431[{"status": "ok"}]`)
	f.Fuzz(func(t *testing.T, body string) {
		if flags := flagsOf(body); len(flags) == 0 || len(flags) > 2*mostFlags+1 || len(replyFlags(body)) > mostFlags {
			t.Errorf("%q: %q", body, flags)
		}
	})
}
