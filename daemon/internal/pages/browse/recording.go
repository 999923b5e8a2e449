package browse

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/policy"
	"architect-tool/daemon/internal/core/session"
	"architect-tool/daemon/internal/pages/film"
	"architect-tool/engine"
)

const (
	markLasts, resultLasts = 700 * time.Millisecond, 900 * time.Millisecond
	// forgotten is how long a recording is kept with no action to add to it.
	forgotten = 30 * time.Minute
)

// recording is the film of a session's actions.
type recording struct {
	film.Film
	expiry *time.Timer
}

type recordingInput struct {
	Output string `json:"output,omitempty" doc:"A .gif file; by default a new one in media." alias:"path" is:"path,positional"`
}

type recordingResult struct {
	Path   string `json:"path"`
	Frames int    `json:"frames"`
	Bytes  int    `json:"bytes"`
	Cut    bool   `json:"cut,omitempty" doc:"Its end is missing, since it reached 30 MB."`
}

func (r *recordingResult) Text() string {
	text := fmt.Sprintf("Saved the recording to %s (%s).", r.Path, action.Count(r.Frames, "picture"))
	if r.Cut {
		text += fmt.Sprintf(" It ends early, at the limit of %d MB.", film.MostBytes>>20)
	}
	return text
}

func (b *Browse) recordingActions() []action.Action {
	return []action.Action{
		action.New(action.Spec{
			Name: "start_recording", Group: "inspect", Effect: action.Manages, Aliases: []string{"record_start", "start_video"},
			Summary: "Begin a GIF of this session's actions and runs, with each action marked and sensitive fields covered.",
			Detail:  "Each action then takes two pictures, and is slower. A recording that gets no action for 30 minutes is dropped.",
		}, b.startRecording),
		action.New(action.Spec{
			Name: "stop_recording", Group: "inspect", Effect: action.Manages, WhileStopped: true, Aliases: []string{"record_stop", "stop_video"},
			Summary: "End the session's recording, and save it as a GIF.",
		}, b.stopRecording),
	}
}

func (b *Browse) startRecording(ctx context.Context, call *action.Call, _ action.None) (*action.Done, error) {
	if err := policy.MayStore(call.Caller); err != nil {
		return nil, err
	}
	started := &recording{}
	started.expiry = time.AfterFunc(forgotten, func() { b.recordings.CompareAndDelete(call.Session, started) })
	if _, isOn := b.recordings.LoadOrStore(call.Session, started); isOn {
		started.expiry.Stop()
		return nil, action.Errorf(action.BadRequest, "This session is being recorded already.").WithHint("stop_recording saves that.")
	}
	if address := session.Of(call).Address(); strings.HasPrefix(address, "http") && b.Vault.Guard(address) == nil {
		// A page that cannot be pictured now is left to the first action.
		_ = b.Look(ctx, call, "", func(ctx context.Context, page *engine.Page) error {
			page.Film(film.Screen, func(still engine.Still) { started.add(still, "") })
			page.TakeStill(ctx)
			return nil
		})
	}
	return &action.Done{Message: "Recording. stop_recording saves it."}, nil
}

func (b *Browse) stopRecording(_ context.Context, call *action.Call, in recordingInput) (*recordingResult, error) {
	found, isOn := b.recordings.Load(call.Session)
	if !isOn {
		return nil, action.Errorf(action.NotFound, "This session is not being recorded.").WithHint("start_recording begins that.")
	}
	in.Output = cmp.Or(in.Output, "recording-"+time.Now().Format("20060102-150405.000")+".gif")
	if !strings.EqualFold(filepath.Ext(in.Output), ".gif") {
		return nil, action.Errorf(action.BadRequest, "A recording is a GIF.").WithHint("It is still on. Give a path that ends in .gif.")
	}
	data, frames, isCut := found.(*recording).GIF()
	if frames == 0 {
		b.recordings.Delete(call.Session)
		return nil, action.Errorf(action.NotFound, "No action was done on a page, so nothing was saved.").WithHint("Use start_recording again.")
	}
	path, err := b.save(call, in.Output, data)
	if err != nil {
		return nil, err
	}
	found.(*recording).expiry.Stop()
	b.recordings.Delete(call.Session)
	return &recordingResult{path, frames, len(data), isCut}, nil
}

func (r *recording) add(still engine.Still, caption string) {
	frame := film.Frame{PNG: still.PNG, Mark: still.Target, Caption: caption, Lasts: resultLasts}
	if still.Label != "" {
		frame.Lasts = markLasts
	}
	r.expiry.Reset(forgotten)
	_ = r.Add(frame) // The action must not fail for a picture that cannot be read.
}

// film has the visit pictured, if its session is being recorded. A caption never holds what is typed.
func (v *visit) film() {
	found, isOn := v.browse.recordings.Load(v.call.Session)
	if !isOn || v.call.Spec.Effect == action.Reads && v.call.Spec.Name != "scroll" {
		return
	}
	v.Film(film.Screen, func(still engine.Still) {
		if v.browse.Vault.Guard(v.Site()) != nil {
			return // Its secrets cannot be known, and so not covered.
		}
		subject := cmp.Or(still.Label, v.Target, policy.Domain(v.Site()))
		found.(*recording).add(still, v.hide(strings.ReplaceAll(v.call.Spec.Name, "_", " ")+" "+subject))
	})
}
