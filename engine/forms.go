package engine

import (
	"context"
)

// Form is a form element with its fields, or the fields of a document that are in none.
type Form struct {
	Name     string      `json:"name,omitempty"`
	Ref      string      `json:"ref,omitempty" doc:"Absent for fields that are in no form element."`
	Selector string      `json:"selector,omitempty"`
	Frame    string      `json:"frame,omitempty" doc:"The address of the frame that it is in."`
	Aside    bool        `json:"aside,omitempty" doc:"It is a small one beside the page's content, such as a search or a newsletter box."`
	Title    string      `json:"title,omitempty" doc:"The page's main heading, if the form comes under it."`
	Above    []string    `json:"above,omitempty" doc:"The headings that stand over the form from outside it."`
	Notes    []string    `json:"notes,omitempty" doc:"Those parts of its fields' sections that are only running text."`
	Hosted   bool        `json:"hosted,omitempty" doc:"It is on a form service, where the page's title is the form's name."`
	Button   string      `json:"button,omitempty" doc:"What its last button says."`
	Fields   []FormField `json:"fields"`
}

// FormField is one question of a form: a control, or a group of choices.
type FormField struct {
	Ref          string       `json:"ref"`
	Selector     string       `json:"selector,omitempty" doc:"CSS that may outlast a reload."`
	Label        string       `json:"label"`
	Type         string       `json:"type" doc:"An input's type, or textarea, richtext, select, multiselect, combobox, radio, checkbox or checkboxes."`
	Options      []FormOption `json:"options,omitempty" doc:"Absent for a list that makes them only when it is opened."`
	Value        string       `json:"value"`
	Required     bool         `json:"required"`
	Filled       bool         `json:"filled" doc:"Its value is neither a prompt nor where the control rests."`
	Invalid      string       `json:"invalid,omitempty" doc:"What the browser has against its value."`
	Section      string       `json:"section,omitempty" doc:"The heading and the groups that it comes under."`
	Name         string       `json:"name,omitempty"`
	Autocomplete string       `json:"autocomplete,omitempty"`
	Placeholder  string       `json:"placeholder,omitempty"`
	DateFormat   string       `json:"date_format,omitempty" doc:"How it says that a date is written, such as DD.MM.YYYY."`
	MaxLength    int          `json:"max_length,omitempty"`
	Sensitive    bool         `json:"sensitive,omitempty"`
	Locked       bool         `json:"locked,omitempty" doc:"It is disabled or read-only."`
	Clicks       bool         `json:"clicks,omitempty" doc:"Its options are the site's own, and take a click."`
}

// FormOption is a choice. Those that are controls themselves have a ref.
type FormOption struct {
	Label    string `json:"label"`
	Value    string `json:"value,omitempty"`
	Selected bool   `json:"selected,omitempty"`
	Ref      string `json:"ref,omitempty"`
	Selector string `json:"selector,omitempty"`
}

// Forms are those of a page and of its visible frames.
type Forms struct {
	Forms     []Form `json:"forms"`
	Next      string `json:"next,omitempty" doc:"The button that leads to the next page of a form that the site data knows."`
	MorePages bool   `json:"more_pages,omitempty" doc:"This is not the last page of such a form. Without next, a choice turns it."`
	Complaint string `json:"complaint,omitempty" doc:"What such a form says is wrong."`
	Cut       bool   `json:"cut,omitempty" doc:"A document has more than 500 fields, and the rest are left out."`
}

// Layouts gives the site data for the forms at an address, or nil.
type Layouts func(url string) any

// shownForms is [Forms] as one document tells it, with ids in the place of refs.
type shownForms struct {
	Forms []struct {
		Form
		ID     int
		Fields []struct {
			FormField
			ID      int
			Options []struct {
				FormOption
				ID int
			} `json:"options"`
		} `json:"fields"`
	}
	Next      int
	More      bool
	Continues bool
	Complaint string
}

// askByLayout asks the top document and each visible frame, each with the site data for its address.
func askByLayout[T any](ctx context.Context, p *Page, method string, layouts Layouts) ([]answered[T], error) {
	return askEach[T](ctx, p, method, func(w *world) arguments { return arguments{"layout": layouts(locked(p.Tab, w.frame.site))} })
}

// Forms reads the page's forms, or only the fields within an element.
func (p *Page) Forms(ctx context.Context, scope *Selector, layouts Layouts) (Forms, error) {
	var shown []answered[shownForms]
	err := p.catchUp(ctx, "refresh")
	if err == nil && scope == nil {
		shown, err = askByLayout[shownForms](ctx, p, "forms", layouts)
	} else if err == nil {
		err = p.withElement(ctx, *scope, func(found element) error {
			within, err := ask[shownForms](ctx, p, found.world, "forms", arguments{"id": found.id, "layout": layouts(locked(p.Tab, found.world.frame.site))})
			shown = []answered[shownForms]{{found.world, within}}
			return err
		})
	}
	all := Forms{Forms: []Form{}}
	for _, one := range shown {
		p.addForms(&all, one.world, one.value)
	}
	return all, p.explain(err)
}

func (p *Page) addForms(all *Forms, w *world, shown shownForms) {
	if all.Cut = all.Cut || shown.More; all.Next == "" {
		all.Next = w.Ref(shown.Next)
	}
	all.Complaint += shown.Complaint
	all.MorePages = all.MorePages || shown.Continues
	for _, found := range shown.Forms {
		form := found.Form
		if form.Ref = w.Ref(found.ID); w.frame != p.main {
			form.Frame = withoutQuery(locked(p.Tab, w.frame.site))
		}
		for _, asked := range found.Fields {
			field := asked.FormField
			field.Ref = w.Ref(asked.ID)
			for _, option := range asked.Options {
				option.Ref = w.Ref(option.ID)
				field.Options = append(field.Options, option.FormOption)
			}
			form.Fields = append(form.Fields, field)
		}
		all.Forms = append(all.Forms, form)
	}
}

// SubmitForm sends the form that an element belongs to. Without one it is the only form, or the one with the focus.
func (p *Page) SubmitForm(ctx context.Context, selector *Selector, layouts Layouts) (*Report, error) {
	submit := func(from element) error {
		w := from.world
		button, err := ask[struct{ ID int }](ctx, p, w, "sender", arguments{"id": from.id, "layout": layouts(locked(p.Tab, w.frame.site))})
		if err != nil {
			return err
		}
		if button.ID != 0 {
			p.subject = "The form's button " + w.Ref(button.ID)
			return p.click(ctx, element{w, button.ID}, Click{})
		}
		if _, err = p.outward(ctx, w.frame, Point{}, arguments{"blocked": p.rules.Blocked()}); err == nil {
			_, err = ask[any](ctx, p, w, "requestSubmit", arguments{"id": from.id, "blocked": p.rules.Blocked()})
			p.Target, p.sent = "form", KindOf(err) != Forbidden
		}
		return err
	}
	return p.act(ctx, func() (err error) {
		if selector == nil {
			if selector, err = p.onlyForm(ctx, layouts); err != nil {
				return err
			}
		}
		return p.withTarget(ctx, *selector, submit)
	})
}

func (p *Page) onlyForm(ctx context.Context, layouts Layouts) (*Selector, error) {
	shown, err := askByLayout[[]struct {
		Line    Line
		Focused bool
	}](ctx, p, "sendable", layouts)
	if err != nil {
		return nil, err
	}
	var all, focused []match
	for _, document := range shown {
		for _, form := range document.value {
			if all = append(all, match{element{document.world, form.Line.ID}, form.Line}); form.Focused {
				focused = append(focused, all[len(all)-1])
			}
		}
	}
	if len(focused) == 1 {
		all = focused
	}
	switch len(all) {
	case 0:
		return nil, fail(NotFound, "If the form has further pages, fill those first. Otherwise use click.", "The page shows no form that can be sent.")
	case 1:
		selector, err := ParseSelector(all[0].world.Ref(all[0].id))
		return &selector, err
	}
	return nil, fail(Ambiguous, "Give the one that you mean as selector.", "The page has %d forms:%s", len(all), p.candidates(all))
}
