package hub

import (
	"errors"
	"fmt"
	"testing"
	"testing/synctest"
	"time"
)

func TestTheCacheForgetsWhatIsOldUnusedOrOvertaken(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var cache Cache
		fetches := func(key string, meanwhile func() error) (fetched bool) {
			_, _, _ = Cached(&cache, key, time.Minute, func() (int, error) { fetched = true; return 1, meanwhile() })
			return fetched
		}
		nothing := func() error { return nil }
		if !fetches("a", nothing) || fetches("a", nothing) {
			t.Error("an answer was not kept")
		}
		if time.Sleep(time.Minute); !fetches("a", nothing) {
			t.Error("an old answer was given")
		}
		for i := range mostCached {
			fetches(fmt.Sprint(i), nothing)
			fetches("a", nothing)
		}
		if fetches("a", nothing) || !fetches("0", nothing) {
			t.Error("it was not the least recently used that went")
		}
		if fetches("failed", func() error { return errors.New("no") }); !fetches("failed", nothing) {
			t.Error("a failure was kept")
		}
		if fetches("overtaken", func() error { cache.Clear(); return nil }); !fetches("overtaken", nothing) {
			t.Error("an answer from before a change was kept")
		}
	})
}
