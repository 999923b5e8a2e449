package browse

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/policy"
	"architect-tool/engine"
)

type evaluateInput struct {
	Expr string `json:"expr" alias:"expression,script,code,function" is:"secret,positional"`
	onPage
}

type evaluateResult struct {
	*engine.Report
	Value json.RawMessage `json:"value"`
}

type consoleInput struct {
	Level string `json:"level,omitempty" enum:"debug,info,warning,error" doc:"The least that is shown."`
	Limit int    `json:"limit,omitempty" doc:"How many of the latest; 50 by default."`
	Clear bool   `json:"clear,omitempty"`
	onPage
}

type consoleResult struct {
	*engine.Report
	Messages []engine.ConsoleMessage `json:"messages"`
}

type cookiesInput struct {
	Op      string  `json:"op,omitempty" enum:"list,set,delete" is:"positional"`
	Name    string  `json:"name,omitempty" is:"positional"`
	Value   *string `json:"value,omitempty" is:"secret,positional"`
	Expires float64 `json:"expires,omitempty" doc:"Seconds since 1970."`
	onPage
}

type cookiesResult struct {
	*engine.Report
	Cookies []engine.Cookie `json:"cookies"`
}

func (b *Browse) debugging() []action.Action {
	return append([]action.Action{
		page(b, action.Spec{
			Name: "evaluate", Effect: action.ChangesPage, Listed: true,
			Summary: "Run JavaScript and return its value. It may only read the DOM, unless the person allows scripts.",
			Detail:  "It takes an expression, statements, or a function to call. Under cdp_only it cannot change anything, wait, or see cookies, storage, passwords or the page's variables.",
		}, evaluate),
		page(b, action.Spec{Name: "console", Group: "inspect", Effect: action.Reads, Aliases: []string{"console_messages"}, Summary: "What the page logged and threw."}, console),
		page(b, action.Spec{
			Name: "cookies", Group: "inspect", Effect: action.Reads,
			Summary: "List, set or delete the cookies of the tab's site. Values and changes need js_first.",
		}, cookies),
	}, b.network()...)
}

func evaluate(ctx context.Context, v *visit, in evaluateInput) (*evaluateResult, error) {
	run := v.ReadOnly
	if v.call.Reveals = v.seesSecrets(v.Site()); v.call.Reveals {
		run = v.Evaluate
	}
	report, value, err := run(ctx, in.Expr)
	if errors.Is(err, engine.ErrNotReadOnly) {
		refusal := action.AsError(cmp.Or(v.require(v.Site(), policy.Scripts), err))
		refusal.Message = "The script could change something or read a secret, so it was not run. " + refusal.Message
		refusal.Hint = "Use click and type to act. " + refusal.Hint
		err = refusal
	}
	if report == nil {
		return nil, err
	}
	return &evaluateResult{report, value}, err
}

var levels = []string{"debug", "info", "warning", "error"}

func console(_ context.Context, v *visit, in consoleInput) (*consoleResult, error) {
	messages := slices.DeleteFunc(v.Console(in.Clear), func(m engine.ConsoleMessage) bool {
		return slices.Index(levels, m.Level) < slices.Index(levels, in.Level)
	})
	shown := append([]engine.ConsoleMessage{}, messages[max(0, len(messages)-limited(in.Limit, 50)):]...)
	lines := make([]string, len(shown))
	for i, message := range shown {
		if lines[i] = message.Level + " " + strconv.Quote(message.Text); message.Count > 1 {
			lines[i] += fmt.Sprintf(" x%d", message.Count)
		}
	}
	return &consoleResult{v.Tell(counted(len(shown), len(messages), "messages"), strings.Join(lines, "\n"), false), shown}, nil
}

func counted(shown, all int, what string) string {
	if shown < all {
		return fmt.Sprintf("The last %d of %d %s; raise limit for more.", shown, all, what)
	}
	return fmt.Sprintf("%d %s", all, what)
}

func cookies(ctx context.Context, v *visit, in cookiesInput) (*cookiesResult, error) {
	site := v.Site()
	if in.Op == "" && in.Value != nil {
		in.Op = "set"
	}
	if in.Op == "set" || in.Op == "delete" {
		if err := changeCookie(ctx, v, site, in); err != nil {
			return nil, err
		}
	}
	all, err := v.Cookies(ctx, site)
	if err != nil {
		return nil, err
	}
	all = slices.DeleteFunc(all, func(c engine.Cookie) bool { return in.Name != "" && c.Name != in.Name })
	heading, lines := counted(len(all), len(all), "cookies"), make([]string, len(all))
	for i := range all {
		if lines[i] = strconv.Quote(all[i].Name); v.seesSecrets(site) {
			lines[i] += "=" + strconv.Quote(all[i].Value)
		} else {
			all[i].Value = ""
		}
		lines[i] += " " + all[i].Domain
	}
	if v.call.Reveals = v.seesSecrets(site); !v.call.Reveals {
		heading += "; their values need the js_first mode"
	}
	return &cookiesResult{v.Tell(heading, strings.Join(lines, "\n"), false), all}, nil
}

func changeCookie(ctx context.Context, v *visit, site string, in cookiesInput) error {
	if in.Name == "" || in.Op == "set" && in.Value == nil {
		return action.Errorf(action.BadRequest, "%s needs a name, and set needs a value.", in.Op).WithHint(`Use cookies {"op":"set","name":"…","value":"…"}.`)
	}
	if err := v.Scripts(site); err != nil {
		return err
	}
	if in.Op == "set" {
		return v.SetCookie(ctx, site, engine.Cookie{Name: in.Name, Value: *in.Value, Path: "/", Expires: in.Expires})
	}
	all, err := v.Cookies(ctx, site)
	for _, cookie := range all {
		if cookie.Name == in.Name && err == nil {
			err = v.DeleteCookie(ctx, cookie)
		}
	}
	return err
}
