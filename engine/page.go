package engine

import (
	"cmp"
	"context"
	"errors"
	"time"

	"architect-tool/engine/outline"
)

// DefaultBudget is the size of a reply, in tokens, when none is asked for.
const DefaultBudget = 3000

// frameWait is how long an iframe may take to answer before it is left out.
const frameWait = 1500 * time.Millisecond

// Rules are what the caller may do on a page. The engine knows only when to ask.
type Rules interface {
	// Input decides whether input may go to a frame at this address.
	Input(url string) error
	// Scripts decides whether a script may run with a page's own rights.
	Scripts(url string) error
	// Open decides whether the caller may go to an address.
	Open(url string) error
	// Blocked are the elements that must get no input.
	Blocked() []Selector
	// Resolve is the text to type for what was asked, in a frame at this address.
	Resolve(text, url string) (string, error)
	// Files are the paths of the files that were named, if the caller may give them to a page.
	Files(named []string) ([]string, error)
	// Walls are the signs by which the site at an address shows that it needs the person.
	Walls(url string) []Wall
	// Sensitive is told of values that must not be repeated.
	Sensitive(values ...string)
	// Hides reports whether a text holds such a value, or a stored secret.
	Hides(text string) bool
}

const leastBudget, mostBudget = 50, 100_000

// Page is one action's use of a tab.
type Page struct {
	*Tab
	// listed is the document of the list that was last read.
	listed *world
	rules  Rules
	budget int
	// Target is what was acted on, such as `button "Save"`.
	Target string
	// Filled names each control that was set, in the same way.
	Filled []string
	// Locators has, for each ref that got input, a selector that will find its element on a later page, or "".
	Locators map[string]string
	// News are the texts that the action brought up, or all those of a page that it came to.
	News []Line

	// subject is how errors name the element.
	subject string
	// earlier happened before the action, and caused during it.
	earlier, caused []outline.Entry
	// acted is the element that got input, and sent whether any input may have arrived.
	acted element
	sent  bool
	// sentBefore says the same of the elements that the action has finished with.
	sentBefore bool
	// mayLinger says that the input was a script which may outlast the call.
	mayLinger bool
	// scrolled counts what came into view as new.
	scrolled bool
	// silent actions have a result of their own, so need not say that nothing changed.
	silent bool
	// secrets are the values that have been seen in sensitive fields.
	secrets []string
	// restyled and timer say what a page did that leaves no mark on its outline.
	restyled, timer bool
	// grew says that the action has added a part to the top document, which may have listeners of its own.
	grew bool
	// quietAt is how many requests the tab had made when the action was found to have settled, or 0.
	quietAt int
	// unsearched counts the visible frames that did not answer the latest search.
	unsearched int
	// camera is set while the action is being filmed.
	camera *camera
	// net is the tab's in the series that the action is a part of, and quiet and optional are as the series had them.
	net             *netChange
	quiet, optional bool
	// unread says that nobody reads the reply. reading says that an outline was asked for, and sumsUp that it may leave known menus out.
	unread, reading, sumsUp bool
	// epochBefore is the tab's as the action began.
	epochBefore int
}

// Use starts an action on the tab. budget is the size of its reply in tokens, or 0.
func (t *Tab) Use(rules Rules, budget int) *Page {
	t.keepDrawing()
	p := &Page{Tab: t, rules: rules, epochBefore: locked(t, func() int { return t.epoch })}
	p.SetBudget(budget)
	return p
}

// SetBudget sets the size of the reply in tokens, within limits. 0 is the usual size.
func (p *Page) SetBudget(tokens int) { p.budget = Budget(tokens) }

// Budget is the size of a reply for which so many tokens were asked.
func Budget(tokens int) int { return min(max(cmp.Or(tokens, DefaultBudget), leastBudget), mostBudget) }

// inTop runs use in the top document once that can be read, and again if it is replaced meanwhile.
func (p *Page) inTop(ctx context.Context, use func(*world) error) error {
	for {
		err := p.awaitDocument(ctx)
		var w *world
		if err == nil {
			w, err = p.worldOf(ctx, p.main)
		}
		if err == nil {
			err = use(w)
		}
		if !errors.Is(err, errReplaced) {
			return err
		}
		if err := pause(ctx, 10*time.Millisecond); err != nil {
			return err
		}
	}
}
