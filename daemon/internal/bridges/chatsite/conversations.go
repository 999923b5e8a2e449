package chatsite

import (
	"crypto/rand"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"architect-tool/daemon/internal/core/store"
)

const (
	savedPrefix   = "conversation:"
	formatVersion = 1
	mostKeywords  = 60
	mostKept      = 500
	// fresh is the name that asks for a new conversation.
	fresh = "new"
)

var tagPattern = regexp.MustCompile(`^AT-[A-Z0-9]{4}$`)

// Conversation is one that was begun from here.
type Conversation struct {
	Version int    `json:"version"`
	Site    string `json:"site"`
	Tag     string `json:"tag" doc:"Its title on the site, such as AT-7K2Q."`
	Name    string `json:"name,omitempty"`
	URL     string `json:"url,omitempty"`
	// Keywords are from its messages, latest first.
	Keywords []string `json:"keywords,omitempty"`
	// Context is a digest of the system context that it last had.
	Context string    `json:"context,omitempty"`
	Renamed bool      `json:"renamed"`
	Used    time.Time `json:"used"`
}

func (c *Conversation) key() string { return savedPrefix + c.Site + ":" + c.Tag }

// saved lists the conversations of a site, or all for "", latest first.
func (c *Chats) saved(site string) ([]Conversation, error) {
	all, err := store.All[Conversation](c.Store, savedPrefix)
	all = slices.DeleteFunc(all, func(one Conversation) bool { return one.Version > formatVersion || site != "" && one.Site != site })
	slices.SortFunc(all, func(a, b Conversation) int { return b.Used.Compare(a.Used) })
	return all, err
}

func (c *Chats) save(one *Conversation) error {
	one.Version, one.Used = formatVersion, time.Now()
	all, _ := c.saved(one.Site) // What cannot be read is not thinned out.
	for _, old := range all[min(len(all), mostKept):] {
		if old.Name == "" {
			_ = c.Store.Put(old.key(), nil)
		}
	}
	return c.Store.Put(one.key(), one)
}

// named is the conversation with a name or a tag, or nil.
func named(all []Conversation, name string) *Conversation {
	if at := slices.IndexFunc(all, func(c Conversation) bool { return strings.EqualFold(c.Name, name) || strings.EqualFold(c.Tag, name) }); at >= 0 {
		return &all[at]
	}
	return nil
}

func newTag(all []Conversation) string {
	for {
		if tag := "AT-" + rand.Text()[:4]; named(all, tag) == nil {
			return tag
		}
	}
}

// closest is the conversation that shares the most keywords, or nil. One shared word is chance, and
// a message in the wrong conversation is worse than a new one.
func closest(all []Conversation, words []string) (best *Conversation) {
	least := max(2, (len(words)+2)/3)
	for i, one := range all {
		shared := len(slices.DeleteFunc(slices.Clone(words), func(word string) bool { return !slices.Contains(one.Keywords, word) }))
		if shared >= least {
			best, least = &all[i], shared+1
		}
	}
	return best
}

var commonWords = strings.Fields(`about after again all also and answer any are because been before best between but can could describe did does doing
	explain for from get give good had has have help her him his how into its just know like list make many may more most much need not now one only other our out
	over please question say she should show some such tell than thank thanks that the their them then there these they thing think this those too two use using very
	want was way were what when where which while who why will with work would write you your 什么 怎么 如何 一下 可以 请问 这个 一个 为什 我们 帮我 告诉`)

// keywords are the words that say what a text is about. Chinese and Japanese give pairs of characters.
func keywords(text string) (found []string) {
	add := func(word string) {
		if len(found) < mostKeywords && !slices.Contains(found, word) && !slices.Contains(commonWords, word) {
			found = append(found, word)
		}
	}
	for _, word := range wordPattern().FindAllString(strings.ToLower(text), 20*mostKeywords) {
		letters := []rune(word)
		if unicode.In(letters[0], unicode.Han, unicode.Katakana) {
			for i := range letters[1:] {
				add(string(letters[i : i+2]))
			}
		} else if len(letters) > 2 && len(letters) < 40 && !slices.Contains(commonWords, word) {
			add(strings.TrimSuffix(word, "s"))
		}
	}
	return found
}

// wordPattern is compiled when it is first needed, which a start of the program is not.
var wordPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`[\p{Han}\p{Katakana}]+|[^\P{L}\p{Han}\p{Katakana}\p{Hiragana}](?:[^\P{L}\p{Han}\p{Katakana}\p{Hiragana}]|[\p{M}\p{N}])*`)
})

// learn puts a message's keywords before the older ones.
func (c *Conversation) learn(words []string) {
	all := append(slices.Clone(words), slices.DeleteFunc(c.Keywords, func(old string) bool { return slices.Contains(words, old) })...)
	c.Keywords = all[:min(len(all), mostKeywords)]
}
