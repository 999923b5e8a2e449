package task

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"architect-tool/action"
	"architect-tool/daemon/internal/workflows/workflow"
)

const mostCheckpoints = 20

// Checkpoint is an address, and how its page looked. It holds nothing of the site's own state.
type Checkpoint struct {
	Name        string `json:"name"`
	URL         string `json:"url"`
	Fingerprint string `json:"fingerprint"`
}

func (w *work) mark(ctx context.Context, name string) error {
	name = cmp.Or(name, fmt.Sprint("c", len(w.Checkpoints)+1))
	others := slices.DeleteFunc(slices.Clone(w.Checkpoints), func(c Checkpoint) bool { return c.Name == name })
	if len(others) >= mostCheckpoints || len(name) > 80 {
		return action.Errorf(action.TooLarge, "A task has up to %d checkpoints, with names of up to 80 bytes.", mostCheckpoints).WithHint("Give the name of one to replace.")
	}
	page, err := w.stepper.Look(ctx, w.call, w.Tab)
	if err != nil {
		return err
	}
	if w.ts.Policy.Hide(page.URL) != page.URL {
		return action.Errorf(action.Forbidden, "The page's address holds a secret, so it cannot be kept.").WithHint("Make the checkpoint on another page.")
	}
	w.reply.Checkpoint = &Checkpoint{name, page.URL, fingerprint(page)}
	w.Checkpoints = slices.Concat(others, []Checkpoint{*w.reply.Checkpoint})
	w.note(ctx, "Checkpoint "+name, "ok", page, nil)
	w.reply.say("Checkpoint %q holds the address and the page's fingerprint.", name)
	return nil
}

// restore opens a checkpoint's address, the latest one's by default, and says whether the page reads the same.
func (w *work) restore(ctx context.Context, name string) error {
	at, names := -1, []string{}
	for i, c := range w.Checkpoints {
		if names = append(names, c.Name); c.Name == name || name == "" {
			at = i
		}
	}
	if at < 0 {
		return action.Errorf(action.NotFound, "The task has no such checkpoint.").WithHint("create_task_checkpoint makes one. It has: %s.", cmp.Or(strings.Join(names, ", "), "none"))
	}
	c := w.Checkpoints[at]
	w.reply.Checkpoint, w.rewinds, w.stalls = &c, true, stallCounter{}
	if err := w.take(ctx, workflow.Step{Action: "navigate", Params: map[string]any{"url": c.URL}}); err != nil {
		return err
	}
	page, err := w.stepper.Look(ctx, w.call, w.Tab)
	if err != nil {
		return err
	}
	w.reply.SameURL, w.reply.SamePage = new(page.URL == c.URL), new(fingerprint(page) == c.Fingerprint)
	switch {
	case *w.reply.SamePage:
		w.reply.say("The address is restored, and the page's fingerprint matches.")
	case *w.reply.SameURL:
		w.reply.say("The address is restored, but the page's fingerprint differs.")
	default:
		w.reply.say("The address is not restored: the site led elsewhere.")
	}
	w.reply.say("Nothing was undone on the site, and no field was filled in again.")
	return nil
}
