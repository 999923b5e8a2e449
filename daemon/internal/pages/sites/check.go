package sites

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/session"
	"architect-tool/engine"
	"architect-tool/internal/sitedata"
)

// checkWait is how long a page may take to show what a definition looks for.
const checkWait = 5 * time.Second

type checkInput struct {
	ID  string `json:"id" is:"positional"`
	URL string `json:"url,omitempty" is:"url,positional"`
}

type findings struct {
	ID       string   `json:"id"`
	URL      string   `json:"url"`
	Works    bool     `json:"works"`
	Partly   bool     `json:"partly,omitempty" doc:"The page did not show all that is needed to tell."`
	Findings []string `json:"findings"`
}

func (f *findings) Text() string { return lines(f.Findings) }

func (f *findings) add(format string, args ...any) {
	f.Findings = append(f.Findings, fmt.Sprintf(format, args...))
}

func (s *Sites) check(ctx context.Context, call *action.Call, in checkInput) (*findings, error) {
	d, err := sitedata.Named(s.Library.Now().Definitions, "definition", in.ID)
	if err != nil {
		return nil, err
	}
	applies := func(address string) bool { return slices.Contains(s.Library.Now().At(address), d) }
	if call.Target = d.ID; in.URL != "" || !applies(session.Of(call).Address()) {
		if in.URL+d.Example == "" {
			return nil, action.Errorf(action.BadRequest, "%s has no example page.", d.ID).WithHint("Give the url of a page on %s.", d.Where())
		}
		if err := call.Step(ctx, "navigate", map[string]any{"url": cmp.Or(in.URL, d.Example)}).Err(); err != nil {
			return nil, err
		}
	}
	found := &findings{ID: d.ID}
	err = s.Browse.Look(ctx, call, "", func(ctx context.Context, page *engine.Page) error {
		var chatFault, adapterFault, formFault error
		if d.Form != nil {
			formFault = checkForm(ctx, page, d.Form, found)
		}
		if d.Chat != nil {
			chatFault = checkChat(ctx, page, d.Chat, found)
		}
		if d.Adapter != nil {
			adapterFault = s.checkAdapter(ctx, page, d, found)
		}
		if found.URL = page.Info().URL; !applies(found.URL) {
			return cmp.Or(wallOn(ctx, page), error(action.Errorf(action.NotFound, "%s does not apply to the page that opened.", d.ID).WithHint("It is for %s.", d.Where())))
		}
		return cmp.Or(chatFault, adapterFault, formFault)
	})
	if found.Works = err == nil; !found.Works {
		return found, err
	}
	if d.IsRule() {
		found.add("Its rule applies here. Only a person can tell whether its hints are still true.")
	}
	if found.Partly {
		found.add("%s fits as far as this page shows. Check it in a conversation too.", d.ID)
		return found, nil
	}
	found.add("%s fits %.200s. To record that, keep it in your rules folder with \"checked_live\": %q.", d.ID, found.URL, time.Now().Format(time.DateOnly))
	return found, nil
}

func (s *Sites) checkAdapter(ctx context.Context, page *engine.Page, d *sitedata.Definition, found *findings) error {
	data, err := s.adapt(ctx, page, d, mostItems, checkWait)
	if err != nil {
		return err
	}
	for _, field := range d.Adapter.Fields {
		if data.Fields[field.Name] == nil {
			found.add("%s: NOT found", field.Name)
		} else {
			found.add("%s: %.80q", field.Name, fmt.Sprint(data.Fields[field.Name]))
		}
	}
	for _, field := range d.Adapter.ItemFields {
		having := slices.DeleteFunc(slices.Clone(data.Items), func(item map[string]any) bool { return item[field.Name] == nil })
		if found.add("%s: in %d of %d items", field.Name, len(having), len(data.Items)); len(having) > 0 {
			found.Findings[len(found.Findings)-1] += fmt.Sprintf(", such as %.80q", fmt.Sprint(having[0][field.Name]))
		}
	}
	return nil
}

// checkChat sends nothing, so it sees only the parts that the page shows at rest.
func checkChat(ctx context.Context, page *engine.Page, chat *sitedata.Chat, found *findings) error {
	state, err := page.Chat(ctx, chat.Layouts)
	for until := time.Now().Add(checkWait); err == nil && state.Layout < 0 && time.Now().Before(until); {
		time.Sleep(poll)
		state, err = page.Chat(ctx, chat.Layouts)
	}
	if err = cmp.Or(err, wallOn(ctx, page)); err != nil {
		return err
	}
	if state.Layout < 0 {
		return action.Errorf(action.NotFound, "No layout's composer is on the page.").WithHint(redesignHint)
	}
	layout := chat.Layouts[state.Layout]
	seen, unseen := []string{"composer"}, []string{}
	for _, part := range [][2]string{{"send", layout.Send}, {"stop", layout.Stop}, {"prompt", layout.Prompt}, {"answer", layout.Answer}, {"finished", layout.Finished}, {"rows", layout.Rows}} {
		if part[1] == "" {
			continue
		}
		count, err := page.CountVisible(ctx, "css="+part[1])
		if err != nil {
			return action.Errorf(action.BadRequest, "%s: %v", part[0], err).WithHint("Correct it in the site definition.")
		}
		if count > 0 {
			seen = append(seen, part[0])
		} else {
			unseen = append(unseen, part[0])
		}
	}
	if found.add("Layout %q: found %s.", layout.Name, strings.Join(seen, ", ")); len(unseen) > 0 {
		found.Partly = slices.Contains(unseen, "answer")
		found.add("NOT seen: %s. Some show only while a question is asked.", strings.Join(unseen, ", "))
	}
	return nil
}

func checkForm(ctx context.Context, page *engine.Page, form *sitedata.Form, found *findings) error {
	shown, err := page.Forms(ctx, nil, func(string) any { return form })
	if err != nil {
		return err
	}
	if len(shown.Forms) == 0 {
		return action.Errorf(action.NotFound, "No question is found by %q.", form.Question).WithHint("Check it on a page that shows a question.")
	}
	found.add("form: %d fields, of which the first is %q.", len(shown.Forms[0].Fields), shown.Forms[0].Fields[0].Label)
	return nil
}
