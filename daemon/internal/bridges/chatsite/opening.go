package chatsite

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"architect-tool/action"
	"architect-tool/engine"
	"architect-tool/internal/sitedata"
)

const (
	// restFor is how long a page must stay the same to count as loaded.
	restFor = 600 * time.Millisecond
	// historyWait is how long a conversation may stay empty before it counts as not being there.
	historyWait = 10 * time.Second
	// listWait is how long a sidebar or a search may take to list something.
	listWait = 4 * time.Second
)

// open brings the tab to the conversation, loaded and at rest.
func (e *exchange) open(ctx context.Context) error {
	// Leaving the page would lose what the person has begun to write.
	if v, err := e.view(ctx, e.call); err == nil && e.hasOthersDraft(v) {
		return e.errDraft()
	}
	if !e.isNew {
		if found, err := e.find(ctx); found || err != nil {
			return err
		}
		if !e.picked {
			return action.Errorf(action.NotFound, "The conversation %s is not at its address, in the sidebar or in the search. Nothing was sent.", e.thread.Tag).
				WithHint(`It may have been deleted. Ask with "conversation":"new"; forget_conversation frees its name.`)
		}
		e.remark("%s, on the same subject, was not found, so this is a new one.", e.thread.Tag)
		_ = e.Store.Put(e.thread.key(), nil) // Otherwise it would be looked for each time.
		e.Conversation = fresh
		if err := e.choose(); err != nil {
			return err
		}
	}
	v, err := e.visit(ctx, e.site.Chat.URL, false)
	if err == nil && (v.Prompt != nil || v.Answer != "" && e.idAt(v.url) != "") {
		return action.Errorf(action.RunHalted, "The site opened an earlier conversation instead of a new one. Nothing was sent.").WithHint("Check chat.url in the site's definition.")
	}
	return err
}

func (e *exchange) hasOthersDraft(v view) bool { return strings.TrimSpace(v.Draft) != "" && !e.typed }

func (e *exchange) errDraft() error {
	return action.Errorf(action.RunHalted, "The message box in tab %s holds text that has not been sent, and it was left alone.", e.tab).WithHint("Ask the person to send or clear it.")
}

func (e *exchange) idAt(url string) string { return e.site.Chat.ConversationID(url) }

// visit goes to an address, unless the tab is there, and waits for the page.
func (e *exchange) visit(ctx context.Context, url string, withHistory bool) (view, error) {
	v, err := e.view(ctx, e.call)
	if err != nil || v.url != url || v.Layout < 0 || v.wall != "" || !withHistory && v.Answer != "" {
		if err := e.act(ctx, "navigate", map[string]any{"url": url}); err != nil {
			return v, asHalt(err)
		}
	}
	return e.awaitRest(ctx, withHistory)
}

// asHalt keeps a site that is out of reach, or an element that is missing, from ending the run.
func asHalt(err error) error {
	if failure := action.AsError(err); failure != nil && failure.Code == action.NotFound {
		return action.Errorf(action.RunHalted, "%s", failure.Message).WithHint("%s", failure.Hint)
	}
	return err
}

// awaitRest waits for the message box and, with history, for the text of the turns, which comes later.
// Read too early, the last answer of before would pass for the new one.
func (e *exchange) awaitRest(ctx context.Context, withHistory bool) (view, error) {
	var last view
	started, changed := time.Now(), time.Now()
	for {
		v, err := e.view(ctx, e.call)
		if err != nil {
			return v, err
		}
		if v.url != last.url || v.Layout != last.Layout || v.Answer != last.Answer || v.wall != last.wall || v.Writing {
			last, changed = v, time.Now()
		}
		// Some challenges pass by themselves.
		if time.Since(changed) >= 2*restFor && v.wall != "" {
			return v, e.wallError(v)
		}
		awaitsHistory := withHistory && v.Answer == "" && e.idAt(v.url) != "" && time.Since(started) < min(historyWait, e.patience())
		if time.Since(changed) >= restFor && v.wall == "" && !awaitsHistory && (v.Layout >= 0 || withHistory && time.Since(started) >= min(historyWait, e.patience())) {
			return v, nil
		}
		if time.Since(started) > e.patience()+restFor {
			return v, e.errNotReady(v)
		}
		if err := pause(ctx, poll); err != nil {
			return v, err
		}
	}
}

func (e *exchange) errNotReady(v view) error {
	if v.Layout >= 0 {
		return action.Errorf(action.Timeout, "The page in tab %s is still writing an earlier answer.", e.tab)
	}
	return action.Errorf(action.Timeout, "The page in tab %s shows no message box that is known.", e.tab).
		WithHint("The site may have changed: `architect-tool rules check %s` tries its selectors.", e.site.ID)
}

func (v view) hasHistory() bool { return v.Answer != "" || v.Prompt != nil && v.Prompt.Text != "" }

// find opens a conversation: by its address, or else from the sidebar, or else from the search.
func (e *exchange) find(ctx context.Context) (bool, error) {
	if e.thread.URL != "" {
		v, err := e.visit(ctx, e.thread.URL, true)
		if err != nil || e.idAt(v.url) == e.idAt(e.thread.URL) && v.hasHistory() {
			return err == nil, err
		}
	}
	home, err := e.visit(ctx, e.site.Chat.URL, false)
	if err != nil {
		return false, err
	}
	layout := e.site.Chat.Layouts[home.Layout]
	if found, err := e.pick(ctx, layout.Rows); found || err != nil || layout.Search == nil {
		return found, err
	}
	return e.search(ctx, layout.Search)
}

func (e *exchange) search(ctx context.Context, how *sitedata.Search) (bool, error) {
	err := e.act(ctx, "press_key", map[string]any{"key": how.Keys})
	if err == nil {
		err = e.act(ctx, "type", map[string]any{"selector": how.Field, "text": e.thread.Tag})
	}
	found := false
	if err == nil {
		found, err = e.pick(ctx, how.Results)
	} else if action.AsError(err).Code == action.NotFound {
		err = nil // This page has no search.
	}
	if !found && err == nil {
		err = e.act(ctx, "press_key", map[string]any{"key": "Escape"})
	}
	return found, err
}

// pick opens the one entry of a list that is the conversation's.
func (e *exchange) pick(ctx context.Context, entries string) (bool, error) {
	if entries == "" {
		return false, nil
	}
	for until := time.Now().Add(listWait); time.Now().Before(until); {
		var listed []engine.Match
		err := e.look(ctx, func(ctx context.Context, page *engine.Page) error {
			selector, err := engine.ParseSelector(entries)
			if err == nil {
				_, listed, _, err = page.Query(ctx, selector, 500)
			}
			return err
		})
		if err != nil {
			return false, err
		}
		if ref := e.entryAmong(listed); ref != "" {
			return e.enter(ctx, ref)
		}
		if err := pause(ctx, 2*poll); err != nil {
			return false, err
		}
	}
	return false, nil
}

// entryAmong is the ref of the only entry that has the tag as its title, or else in its first
// message. A conversation that merely mentions the tag is another.
func (e *exchange) entryAmong(listed []engine.Match) string {
	for _, fits := range []func(string) bool{
		func(text string) bool { return text == e.thread.Tag },
		func(text string) bool { return strings.Contains(text, "["+e.thread.Tag+"]") },
		func(text string) bool { return strings.HasPrefix(text, e.thread.Tag+" ") },
	} {
		if found := slices.DeleteFunc(slices.Clone(listed), func(m engine.Match) bool { return !m.Visible || !fits(m.Text) }); len(found) == 1 {
			return found[0].Ref
		}
	}
	return ""
}

func (e *exchange) enter(ctx context.Context, ref string) (bool, error) {
	if err := e.act(ctx, "click", map[string]any{"selector": ref}); err != nil {
		return false, asHalt(err)
	}
	v, err := e.awaitRest(ctx, true)
	if err != nil || e.idAt(v.url) == "" || !v.hasHistory() {
		return false, err
	}
	e.thread.URL = v.url
	return true, nil
}

// reopen goes back to the conversation after a pause, if the tab has left it.
func (e *exchange) reopen(ctx context.Context) error {
	v, err := e.view(ctx, e.call)
	if e.thread.URL == "" || err == nil && e.idAt(v.url) == e.idAt(e.thread.URL) {
		return err
	}
	if err == nil && strings.TrimSpace(v.Draft) != "" {
		return e.errDraft()
	}
	return asHalt(e.act(ctx, "navigate", map[string]any{"url": e.thread.URL}))
}

// rename gives the conversation its tag as its title. The answer counts without that, so a failure is only told.
func (e *exchange) rename(ctx context.Context) {
	v, err := e.view(ctx, e.call)
	id := e.idAt(e.thread.URL)
	if err != nil || v.Layout < 0 || id == "" || e.thread.Renamed || e.site.Chat.Layouts[v.Layout].Rename == nil {
		return
	}
	how := e.site.Chat.Layouts[v.Layout].Rename
	row, menu := strings.ReplaceAll(how.Row, "{id}", id), strings.ReplaceAll(how.Menu, "{id}", id)
	if !e.isTitled(ctx, row, 0) {
		err = e.retitle(ctx, how, row, menu)
	}
	if e.thread.Renamed = err == nil && e.isTitled(ctx, row, listWait); !e.thread.Renamed {
		_ = e.act(ctx, "press_key", map[string]any{"key": "Escape"})
		e.remark("It could not be renamed to that on the site.")
	}
	e.keep()
}

func (e *exchange) retitle(ctx context.Context, how *sitedata.Rename, row, menu string) error {
	if err := e.act(ctx, "hover", map[string]any{"selector": row}); err != nil {
		return err
	}
	for _, button := range []string{menu, how.Item} {
		if err := e.act(ctx, "click", map[string]any{"selector": button}); err != nil {
			return err
		}
	}
	if err := e.act(ctx, "type", map[string]any{"selector": how.Field, "text": e.thread.Tag, "submit": how.Save == ""}); err != nil || how.Save == "" {
		return err
	}
	return e.act(ctx, "click", map[string]any{"selector": how.Save})
}

// isTitled reads a row's title back, and waits a while for it to be the tag.
func (e *exchange) isTitled(ctx context.Context, row string, wait time.Duration) bool {
	for until := time.Now().Add(wait); ; {
		var title string
		err := e.look(ctx, func(ctx context.Context, page *engine.Page) error {
			selector, err := engine.ParseSelector(row)
			if err == nil {
				title, err = page.Extract(ctx, selector)
			}
			return err
		})
		if strings.HasPrefix(title, e.thread.Tag) {
			return true
		}
		if cmp.Or(err, pause(ctx, poll)) != nil || time.Now().After(until) {
			return false
		}
	}
}
