package replay

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/run"
)

func (r *Replays) recordingPath(call *action.Call, given string) (string, error) {
	if !strings.EqualFold(filepath.Ext(given), ".gif") {
		return "", action.Errorf(action.BadRequest, "A recording is a GIF. Nothing was run.").WithHint("Give record a path that ends in .gif.")
	}
	return r.Policy.FileToWrite(call.Caller, given)
}

// record films the run until it halts, if that was asked for. One that goes on after a pause gets another file.
func (j *job) record(ctx context.Context, call *action.Call, p *Player) (stop func()) {
	path := p.options.Record
	if path == "" {
		return func() {}
	}
	if j.handle.Record().Recording != "" {
		path = fmt.Sprintf("%s from step %d.gif", strings.TrimSuffix(path, filepath.Ext(path)), p.Step)
	}
	// The path was checked against the rights of whoever started the run, and the steps may have fewer.
	filming := *call
	filming.Caller.Role = action.Owner
	reply := filming.Step(ctx, "start_recording", nil)
	return func() {
		if reply.Error == nil {
			reply = filming.Step(context.WithoutCancel(ctx), "stop_recording", map[string]any{"output": path})
		}
		if reply.Error != nil {
			path = "Not saved. " + reply.Error.Message
		}
		_ = j.handle.Update(func(r *run.Record) { r.Recording = path }) // The file is there in any case.
	}
}
