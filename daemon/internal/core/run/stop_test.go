package run

import (
	"context"
	"testing"

	"architect-tool/controlapi/events"
	"architect-tool/daemon/internal/core/policy"
	"architect-tool/daemon/internal/core/store"
	"architect-tool/internal/home"
)

func TestAStopAlsoEndsWhatWasSetGoingWhileItWaited(t *testing.T) {
	dir, ignore := home.Dir(t.TempDir()), func(string) {}
	r := &Runner{Events: events.NewHub(), life: t.Context()}
	var err error
	if r.Store, err = store.Open(dir, store.State, ignore); err != nil {
		t.Fatal(err)
	}
	defer r.Store.Close()
	if r.Policy, err = policy.Open(dir, r.Events, "0", ignore); err != nil {
		t.Fatal(err)
	}

	j, hasLetGo := newJob(progress{Run: Run{ID: "r1", Status: running, Workflow: "order"}}), make(chan struct{})
	launch := func(stretch func(context.Context)) { _ = r.update(j, func() { r.begin(j, stretch) }) }
	launch(func(ctx context.Context) {
		<-ctx.Done()
		launch(func(ctx context.Context) {
			<-ctx.Done()
			close(hasLetGo)
		})
	})
	r.halt(t.Context(), j, "It was stopped.")

	select {
	case <-hasLetGo:
	default:
		t.Error("the run is still at work")
	}
	if run, _ := r.snapshot(j); run.Status != stopped {
		t.Errorf("the run is %s", run.Status)
	}
}
