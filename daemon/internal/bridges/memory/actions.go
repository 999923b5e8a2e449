package memory

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/bridges/hub"
	"architect-tool/engine"
	"architect-tool/engine/outline"
	"architect-tool/schema"
)

const (
	mostKey, mostValue = 200, 32 << 10
	mostTags, mostTag  = 20, 64
	usualNotes         = 10
	mostNotes          = 100
	// glimpse is how much of a value a list of several shows, in characters.
	glimpse = 400
	// Only this daemon writes, and a write empties the cache, so an answer stays true.
	cacheFor = time.Minute
)

type keyed struct {
	Key string `json:"key" is:"positional"`
}

type rememberInput struct {
	keyed
	Value any            `json:"value" doc:"Text or any JSON, up to 32 KB." is:"secret,positional"`
	Tags  action.Strings `json:"tags,omitempty" alias:"tag"`
}

type recallInput struct {
	Query string `json:"query,omitempty" doc:"Words to search for." is:"secret,positional"`
	Key   string `json:"key,omitempty"`
	Tag   string `json:"tag,omitempty"`
	Limit int    `json:"limit,omitempty" doc:"10 by default, and at most 100."`
}

type recalled struct {
	Notes   []Note `json:"notes"`
	More    bool   `json:"more,omitempty" doc:"There are further ones."`
	Partial bool   `json:"partial,omitempty" doc:"None has all of the words, so these have some."`
}

func (r *recalled) Text() string {
	var lines []string
	if r.Partial {
		lines = append(lines, "No note has all of those words. These have some:")
	}
	budget := engine.DefaultBudget
	for i, note := range r.Notes {
		value := string(note.Value)
		if start := fmt.Sprintf("%.*s", glimpse, value); len(r.Notes) > 1 && start != value {
			value = start + "… (recall its key for the rest)"
		}
		line := fmt.Sprintf("%s = %s (%s)", schema.Encode(note.Key), value, strings.Join(append([]string{note.Time.Format(time.DateOnly)}, note.Tags...), ", "))
		if budget -= outline.Tokens(line); budget < 0 && i > 0 {
			return strings.Join(append(lines, fmt.Sprintf("Not shown: %d more. Narrow the search.", len(r.Notes)-i)), "\n")
		}
		lines = append(lines, line)
	}
	if r.More {
		lines = append(lines, "There are more: narrow the search, or raise limit.")
	}
	return cmp.Or(strings.Join(lines, "\n"), "No note fits.")
}

// Actions remember, recall and forget.
func (m *Memory) Actions() []action.Action {
	return []action.Action{
		declare(m, "remember", action.Manages, "Keep a note under a key, in place of any that is there.", m.remember),
		declare(m, "recall", action.Reads, "Find notes by key, tag or words. With none, the latest.", m.recall),
		declare(m, "forget", action.Manages, "Delete a note.", m.forget),
	}
}

func declare[In, Out any](m *Memory, name string, effect action.Effect, summary string, handle func(In) (*Out, error)) action.Action {
	return action.New(action.Spec{Name: name, Group: hub.Group, Effect: effect, Summary: summary}, func(ctx context.Context, call *action.Call, in In) (*Out, error) {
		if effect != action.Reads {
			defer m.Bridge.Cache.Clear()
		}
		return hub.Use(ctx, m.Bridge, call, func(context.Context) (*Out, error) { return handle(in) })
	})
}

func tidyTag(tag string) string { return strings.ToLower(strings.Join(strings.Fields(tag), " ")) }

func (m *Memory) remember(in rememberInput) (*action.Done, error) {
	note, text := Note{Key: strings.TrimSpace(in.Key), Value: schema.Encode(in.Value), Tags: []string{}, Time: time.Now()}, textOf(in.Value)
	for tag := range strings.SplitSeq(strings.Join(in.Tags, ","), ",") {
		if tag = tidyTag(tag); tag != "" && !slices.Contains(note.Tags, tag) && len(note.Tags) <= mostTags {
			note.Tags = append(note.Tags, tag)
		}
	}
	switch all := fmt.Sprint(note.Key, " ", text, " ", in.Tags); {
	case note.Key == "" || len(note.Key) > mostKey:
		return nil, action.Errorf(action.BadRequest, "A key is from 1 to %d bytes long.", mostKey).WithHint("Nothing was kept. Give a short name, such as invoice-address.")
	case len(note.Value) > mostValue:
		return nil, action.Errorf(action.TooLarge, "A value is at most %d KB.", mostValue>>10).WithHint("Nothing was kept. Shorten it, or split it over several keys.")
	case len(note.Tags) > mostTags || slices.ContainsFunc(note.Tags, func(tag string) bool { return len(tag) > mostTag }):
		return nil, action.Errorf(action.BadRequest, "A note has at most %d tags, of at most %d bytes.", mostTags, mostTag).WithHint("Nothing was kept. Put the rest in the value.")
	case m.policy.Hide(all) != all:
		return nil, action.Errorf(action.Forbidden, "That holds a password or a card number, so it was not kept.").WithHint("Leave it out. The person can keep one with `architect-tool secret set`.")
	}
	var replaced bool
	if err := m.transact(func(tx *sql.Tx) (err error) {
		if replaced, err = remove(tx, note.Key); err != nil {
			return err
		}
		return insert(tx, note, text)
	}); err != nil {
		return nil, err
	}
	if replaced {
		return &action.Done{Message: "Remembered, in place of the note that had this key."}, nil
	}
	return &action.Done{Message: "Remembered."}, nil
}

func (m *Memory) recall(in recallInput) (*recalled, error) {
	key, limit, phrases := strings.TrimSpace(in.Key), min(cmp.Or(max(in.Limit, 0), usualNotes), mostNotes), terms(in.Query)
	if strings.TrimSpace(in.Query) != "" && len(phrases) == 0 {
		return &recalled{Notes: []Note{}}, nil
	}
	found, _, err := hub.Cached(&m.Bridge.Cache, fmt.Sprintf("%q %q %q %d", key, in.Tag, phrases, limit), cacheFor, func() (*recalled, error) {
		found := &recalled{}
		err := m.transact(func(tx *sql.Tx) (err error) {
			found.Notes, err = search(tx, key, tidyTag(in.Tag), strings.Join(phrases, " AND "), limit+1)
			if err == nil && len(found.Notes) == 0 && len(phrases) > 1 {
				found.Notes, err = search(tx, key, tidyTag(in.Tag), strings.Join(phrases, " OR "), limit+1)
				found.Partial = len(found.Notes) > 0
			}
			return err
		})
		found.More, found.Notes = len(found.Notes) > limit, found.Notes[:min(len(found.Notes), limit)]
		return found, err
	})
	if err != nil {
		return nil, err
	}
	if key != "" && in.Tag+in.Query == "" && len(found.Notes) == 0 {
		return nil, errNoNote(key)
	}
	return found, nil
}

func errNoNote(key string) error {
	return action.Errorf(action.NotFound, "There is no note %.200q.", key).WithHint("recall with a query searches them all.")
}

func (m *Memory) forget(in keyed) (*action.Done, error) {
	var removed bool
	if err := m.transact(func(tx *sql.Tx) (err error) { removed, err = remove(tx, strings.TrimSpace(in.Key)); return err }); err != nil {
		return nil, err
	}
	if !removed {
		return nil, errNoNote(in.Key)
	}
	return &action.Done{Message: "Forgotten."}, nil
}
