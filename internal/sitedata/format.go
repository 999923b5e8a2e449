// Package sitedata is what is known about sites: one format of definitions, the built-in ones, the
// person's own, and the rulebook. It is data alone; nothing in it is ever run.
package sitedata

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/idna"

	"architect-tool/action"
	"architect-tool/internal/versioned"
)

const (
	formatVersion = 1
	// mostAdvice bounds hints and shortcuts together, in bytes, since an agent pays for them.
	mostAdvice = 2000
	mostName   = 100
)

// Definition is one file: where it applies, and any of a rule, an adapter and a chat.
type Definition struct {
	Schema      string         `json:"$schema,omitempty" doc:"Lets an editor check this file."`
	Version     int            `json:"version,omitempty" doc:"The version of this format."`
	ID          string         `json:"id,omitempty" doc:"The file's name by default. It replaces a built-in definition with the same id."`
	Name        string         `json:"name,omitempty" doc:"What people call it."`
	Domains     action.Strings `json:"domains" alias:"domain" doc:"The sites where it applies, with their subdomains."`
	Paths       action.Strings `json:"paths,omitempty" doc:"How the path must start, in whole segments. * stands for any text within one. Any path by default."`
	Example     string         `json:"example,omitempty" doc:"A page on which rules check tries it."`
	CheckedLive string         `json:"checked_live,omitempty" doc:"The day on which it was last seen to work on the live site, as 2026-03-31, or never."`

	Hints           action.Strings `json:"hints,omitempty" doc:"What an agent should know there."`
	Shortcuts       []Shortcut     `json:"shortcuts,omitempty"`
	InteractionMode string         `json:"interaction_mode,omitempty" enum:"js_first,cdp_only,denied" doc:"The most that agents may be allowed there. It allows nothing by itself."`

	Walls   []Wall   `json:"walls,omitempty" doc:"How the site shows that it needs the person."`
	Adapter *Adapter `json:"adapter,omitempty" doc:"What to read from its pages."`
	Chat    *Chat    `json:"chat,omitempty" doc:"How to ask it a question."`
	Form    *Form    `json:"form,omitempty" doc:"How its forms are marked up."`

	// Source is the path of its file, or empty for a built-in one.
	Source string `json:"-"`
}

// Shortcut is a key and what it does.
type Shortcut struct {
	Keys string `json:"keys" doc:"As press_key takes them."`
	Does string `json:"does"`
}

// Wall is a sign of a login or a challenge. One of its parts is enough.
type Wall struct {
	Kind     string `json:"kind" enum:"login,challenge"`
	URL      string `json:"url,omitempty" doc:"A part of the host and path."`
	Text     string `json:"text,omitempty" doc:"The start of the title, or of a line on the page."`
	Selector string `json:"selector,omitempty" doc:"CSS for something visible."`
}

// Adapter reads a page as data.
type Adapter struct {
	Fields     []Field        `json:"fields,omitempty" doc:"What the page has once."`
	Items      action.Strings `json:"items,omitempty" doc:"CSS for what it repeats. Of several, the first that gives any is used."`
	ItemFields []Field        `json:"item_fields,omitempty" doc:"What each item has."`
	Unique     string         `json:"unique,omitempty" doc:"An item field that no two items share."`
}

// Field is one value of a page or of an item.
type Field struct {
	Name      string         `json:"name"`
	Selector  action.Strings `json:"selector,omitempty" doc:"CSS; of several, the first that gives a value. Left out, it is the item itself."`
	Attribute string         `json:"attribute,omitempty" doc:"Read this instead of the text."`
	As        string         `json:"as,omitempty" enum:"text,markdown,url" doc:"url makes an address whole."`
	Skip      string         `json:"skip,omitempty" doc:"CSS for parts to leave out."`
	All       bool           `json:"all,omitempty" doc:"A list of every match."`
	Required  bool           `json:"required,omitempty" doc:"Without it an item is dropped, and a page has not matched."`
}

// Form is how a service's forms are built. All of it is CSS.
type Form struct {
	Question string `json:"question" doc:"What holds one question that can be answered now."`
	Title    string `json:"title,omitempty" doc:"Its wording, within it."`
	Required string `json:"required,omitempty" doc:"What marks it as required, within it."`
	Choice   string `json:"choice,omitempty" doc:"An option that takes a click, and may turn the page by itself."`
	Start    string `json:"start,omitempty" doc:"The button before the first question."`
	Next     string `json:"next,omitempty" doc:"The button that turns the page, and never sends the form."`
	Submit   string `json:"submit"`
	Error    string `json:"error,omitempty" doc:"What says that an answer is wrong."`
}

// Chat is a site that answers messages.
type Chat struct {
	URL      string   `json:"url" doc:"Where a new conversation begins."`
	IDPrefix string   `json:"id_prefix" doc:"What comes before a conversation's id in its address, such as /c/."`
	Layouts  []Layout `json:"layouts" doc:"The first whose composer is on the page is used."`
}

// Layout is one design of a chat's page. Its selectors are CSS, but for those that say otherwise.
type Layout struct {
	Name     string `json:"name"`
	Composer string `json:"composer"`
	Send     string `json:"send"`
	Stop     string `json:"stop,omitempty" doc:"What shows while an answer is being written."`
	Prompt   string `json:"prompt,omitempty" doc:"A message of the person's."`
	Answer   string `json:"answer" doc:"The text of an answer."`
	Skip     string `json:"skip,omitempty" doc:"Parts that are no part of the answer."`
	Finished string `json:"finished,omitempty" doc:"What follows a finished answer."`
	Key      string `json:"key,omitempty" doc:"An attribute, on or around a prompt, that tells it from any other."`

	Rows   string  `json:"rows,omitempty" doc:"The conversations in the sidebar."`
	Rename *Rename `json:"rename,omitempty"`
	Search *Search `json:"search,omitempty"`
}

// Rename is how a conversation gets a title. Its selectors are of any kind.
type Rename struct {
	Row   string `json:"row" doc:"Its row in the sidebar. {id} stands for its id."`
	Menu  string `json:"menu" doc:"The button of that row's menu, with {id} too."`
	Item  string `json:"item"`
	Field string `json:"field"`
	Save  string `json:"save,omitempty" doc:"Left out, Enter saves."`
}

// Search is how a conversation is looked up.
type Search struct {
	Keys    string `json:"keys" doc:"The shortcut that opens it."`
	Field   string `json:"field"`
	Results string `json:"results"`
}

var domainPattern = regexp.MustCompile(`^[a-z0-9_-]+(\.[a-z0-9_-]+)*$`)

// isID is no pattern, since one that counts Unicode letters takes milliseconds to compile at each start.
func isID(text string) bool {
	isForeign := func(r rune) bool {
		return !unicode.In(r, unicode.L, unicode.M, unicode.N) && !strings.ContainsRune("._-", r)
	}
	return action.Fold(text) != "" && utf8.RuneCountInString(text) <= 64 && !strings.ContainsFunc(text, isForeign)
}

// decode holds an object to a format of this package.
func decode[T any](given map[string]any) (T, error) {
	if err := versioned.Check(given["version"], formatVersion); err != nil {
		return *new(T), err
	}
	decoded, err := action.Decode[T](given)
	if err != nil {
		err = errors.New(strings.Replace(err.Error(), "there is no parameter", "there is no key", 1))
	}
	return decoded, err
}

// parse reads a definition. name is its file's, without the ending.
func parse(name string, given map[string]any) (*Definition, error) {
	d, err := decode[Definition](given)
	if err != nil {
		return nil, err
	}
	if d.Version = formatVersion; d.ID == "" {
		d.ID = name
	}
	if d.CheckedLive == "" {
		d.CheckedLive = "never"
	}
	for i, domain := range d.Domains {
		if d.Domains[i] = hostOf(strings.TrimPrefix(strings.TrimSpace(domain), "*.")); !domainPattern.MatchString(d.Domains[i]) {
			return nil, fmt.Errorf("%.80q is not a domain such as example.com; a path goes in paths", domain)
		}
	}
	return &d, d.validate()
}

// hostOf spells a host name as a browser does.
func hostOf(name string) string {
	name = strings.TrimSuffix(strings.ToLower(name), ".")
	if ascii, err := idna.Lookup.ToASCII(name); err == nil {
		return ascii
	}
	return name
}

func (d *Definition) validate() error {
	_, noDate := time.Parse(time.DateOnly, d.CheckedLive)
	switch {
	case !isID(d.ID):
		return fmt.Errorf("its id, %.70q, is not up to 64 letters, digits and . _ -", d.ID)
	case strings.EqualFold(d.ID, masterID):
		return errors.New("the id master is kept for the rulebook, in master.json")
	case len(d.Domains) == 0:
		return errors.New("domains is empty")
	case slices.ContainsFunc(d.Paths, func(path string) bool { return !strings.HasPrefix(path, "/") || strings.ContainsAny(path, "?#") }):
		return errors.New("each of paths starts with /, and has no ? or #")
	case noDate != nil && d.CheckedLive != "never":
		return errors.New(`checked_live is a day such as 2026-03-31, or "never"`)
	case len(d.advice()) > mostAdvice:
		return fmt.Errorf("its hints and shortcuts are longer than %d bytes", mostAdvice)
	case slices.ContainsFunc(d.Walls, func(w Wall) bool { return w.URL+w.Text+w.Selector == "" }):
		return errors.New("each of walls needs a url, a text or a selector")
	case !d.IsRule() && d.Adapter == nil && d.Chat == nil && d.Form == nil && len(d.Walls) == 0:
		return errors.New("it has none of hints, shortcuts, interaction_mode, walls, adapter, chat and form")
	case d.Form != nil && (d.Form.Question == "" || d.Form.Submit == ""):
		return errors.New("form needs a question and a submit")
	case d.Example != "" && !d.Covers(d.Example):
		return errors.New("example must be an http or https address within its domains")
	}
	if d.Adapter != nil {
		if err := d.Adapter.validate(); err != nil {
			return fmt.Errorf("in adapter, %w", err)
		}
	}
	if d.Chat != nil {
		return d.validateChat()
	}
	return nil
}

func (a *Adapter) validate() error {
	named := func(name string) func(Field) bool { return func(f Field) bool { return f.Name == name } }
	switch {
	case len(a.Fields)+len(a.Items) == 0:
		return errors.New("there are neither fields nor items")
	case (len(a.Items) == 0) != (len(a.ItemFields) == 0):
		return errors.New("items and item_fields go together")
	case a.Unique != "" && !slices.ContainsFunc(a.ItemFields, named(a.Unique)):
		return errors.New("unique names none of item_fields")
	case slices.ContainsFunc(a.Fields, func(f Field) bool { return len(f.Selector) == 0 }):
		return errors.New("each of fields needs a selector")
	}
	for _, fields := range [][]Field{a.Fields, a.ItemFields} {
		for i, field := range fields {
			if field.Name == "" || len(field.Name) > mostName || strings.ContainsFunc(field.Name, unicode.IsControl) {
				return fmt.Errorf("the field name %.70q is not one line of from 1 to %d bytes", field.Name, mostName)
			}
			if slices.IndexFunc(fields, named(field.Name)) != i {
				return fmt.Errorf("the field name %q is used twice", field.Name)
			}
		}
	}
	return nil
}

func (d *Definition) validateChat() error {
	if !d.Covers(d.Chat.URL) {
		return errors.New("chat.url must be an http or https address within its domains")
	}
	if d.Chat.IDPrefix == "" || len(d.Chat.Layouts) == 0 {
		return errors.New("chat needs an id_prefix and at least one layout")
	}
	for i, layout := range d.Chat.Layouts {
		if layout.Composer == "" || layout.Send == "" || layout.Answer == "" {
			return fmt.Errorf("chat.layouts[%d] needs a composer, a send and an answer", i)
		}
		// Without the id, another conversation could be renamed.
		if r := layout.Rename; r != nil && (!strings.Contains(r.Row, "{id}") || !strings.Contains(r.Menu, "{id}")) {
			return fmt.Errorf("chat.layouts[%d].rename needs {id} in its row and its menu", i)
		}
	}
	return nil
}

// IsRule reports whether it has anything to tell an agent.
func (d *Definition) IsRule() bool {
	return len(d.Hints)+len(d.Shortcuts) > 0 || d.InteractionMode != ""
}

func (d *Definition) advice() string {
	keys := make([]string, len(d.Shortcuts))
	for i, shortcut := range d.Shortcuts {
		keys[i] = shortcut.Keys + " " + shortcut.Does
	}
	advice := strings.Join(d.Hints, " ")
	if len(keys) > 0 {
		advice += " Keys: " + strings.Join(keys, "; ") + "."
	}
	return advice
}

// Briefing is its rule on one line.
func (d *Definition) Briefing() string {
	limit := map[string]string{"cdp_only": "Real input only (cdp_only).", "denied": "Agents may only read here (denied)."}[d.InteractionMode]
	return strings.Join(strings.Fields(fmt.Sprintf("Site rule %s: %s %s", d.ID, limit, d.advice())), " ")
}

// Provenance says whose it is, and whether it has been seen to work.
func (d *Definition) Provenance() string {
	whose := "built in"
	if d.Source != "" {
		whose = "the person's own"
	}
	if d.CheckedLive == "never" {
		return whose + ", never checked against the live site"
	}
	return whose + ", checked against the live site on " + d.CheckedLive
}

// ConversationID is the id in a conversation's address, or "".
func (c *Chat) ConversationID(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	_, rest, _ := strings.Cut(parsed.RequestURI(), c.IDPrefix)
	return conversationPattern.FindString(rest)
}

var conversationPattern = regexp.MustCompile(`^[\w-]+`)
