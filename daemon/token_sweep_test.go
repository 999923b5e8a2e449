package daemon_test

import (
	"context"
	"strings"
	"testing"

	"architect-tool/action"
	"architect-tool/controlapi/client"
	"architect-tool/internal/tokenstore"
	"architect-tool/test/kit"
)

func TestATokenRevokedElsewhereLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	dir, person, local := guarded(t)
	site := kit.NewSite(t, map[string]string{"/": "<title>Theirs</title>", "/mine": "<title>Mine</title>"})
	person.Do("tokens_issue", P{"label": "laptop"})
	id := strings.Fields(person.Do("tokens_list", nil).Text)[0]
	holder := kit.NewCaller(t, client.Options{Home: dir, Token: id, Passing: true})
	holder.Go(site.URL)
	local.Go(site.URL + "/mine")
	run := P{"run_id": kit.Result[map[string]any](holder.Do("ask_human", P{"message": "Look", "wait": 0}))["run_id"]}
	holder.Close()

	database, err := tokenstore.Open(context.Background(), dir.Path("tokens.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer database.Close()
	if err := database.Delete(context.Background(), id); err != nil {
		t.Fatal(err)
	}
	kit.Eventually(t, "its tab close", func() bool { return !strings.Contains(person.Do("sessions", nil).Text, "Theirs") })
	person.Fail(action.Stopped, "run_status", run)
	person.Do("sessions", nil).Has("Mine")
}
