package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"

	"golang.org/x/term"

	"architect-tool/action"
	"architect-tool/controlapi/client"
)

const barWidth = 24

// progress is the part of a run's result or event that the command line follows.
type progress struct {
	ID               string `json:"run_id"`
	Status, Workflow string
	Step, Steps      int
	Total, Pending   int
}

// fraction is how far it has come, and in what.
func (p progress) fraction() (past, all int, unit string) {
	if p.Total > 0 {
		return p.Total - p.Pending, p.Total, "items"
	}
	return max(p.Step-1, 0), p.Steps, "steps"
}

// seeThrough executes a request. Long work is followed to its end, unless the caller said how long to wait.
func (p *program) seeThrough(ctx context.Context, daemon *client.Client, request action.Request) action.Reply {
	params := request.Params.(map[string]any)
	spec, _ := action.Lookup(action.Catalogue(), request.Action)
	if _, bounded := params["wait"]; bounded || spec.Name == "run_status" || !slices.ContainsFunc(spec.Result, func(f action.Field) bool { return f.Name == "run_id" }) {
		return daemon.Execute(ctx, request)
	}
	if slices.ContainsFunc(spec.Params, func(f action.Field) bool { return f.Name == "wait" }) && params["point"] != true {
		params["wait"] = 0
	}
	reply := daemon.Execute(ctx, request)
	var run progress
	if json.Unmarshal(reply.Result, &run) != nil || run.Status != "running" {
		return reply
	}
	defer p.drawBar(ctx, daemon, run)()
	for id := map[string]any{"run_id": run.ID}; run.Status == "running"; {
		// A login wall is told, and not waited out in silence.
		reply, run.Status = daemon.Execute(ctx, action.Request{Action: "run_status", Params: map[string]any{"run_id": run.ID, "patient": false}}), ""
		if _ = json.Unmarshal(reply.Result, &run); ctx.Err() != nil {
			return daemon.Execute(context.WithoutCancel(ctx), action.Request{Action: "stop_run", Params: id})
		}
	}
	return reply
}

// drawBar shows a run's steps on a terminal, until the function that it returns is called.
func (p *program) drawBar(ctx context.Context, daemon *client.Client, run progress) (erase func()) {
	if file, ok := p.stderr.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) || run.Steps+run.Total == 0 {
		fmt.Fprintf(p.stderr, "%s is running\n", run.ID)
		return func() {}
	}
	ctx, cancel := context.WithCancel(ctx)
	drawn := make(chan struct{})
	go func() {
		defer close(drawn)
		for after := int64(0); ; {
			past, all, unit := run.fraction()
			filled := barWidth * past / all
			fmt.Fprintf(p.stderr, "\r[%s%s] %d of %d %s", strings.Repeat("#", filled), strings.Repeat(".", barWidth-filled), past, all, unit)
			page, err := daemon.Events(ctx, after)
			if err != nil {
				return
			}
			after = page.Next
			for _, event := range page.Events {
				var told progress
				if event.Kind == "run" && json.Unmarshal(event.Data, &told) == nil && told.ID == run.ID {
					run = told
				}
			}
		}
	}()
	return func() {
		cancel()
		<-drawn
		fmt.Fprint(p.stderr, "\r"+strings.Repeat(" ", barWidth+28)+"\r")
	}
}
