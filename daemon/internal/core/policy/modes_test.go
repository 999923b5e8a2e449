package policy

import (
	"context"
	"os"
	"strings"
	"testing"

	"architect-tool/action"
	"architect-tool/controlapi/events"
	"architect-tool/internal/home"
)

var (
	thePerson = action.Caller{Role: action.Owner}
	anAgent   = action.Caller{Role: action.Agent, Client: "claude-ai"}
)

func openIn(t *testing.T, dir home.Dir) *Policy {
	t.Helper()
	p, err := Open(dir, events.NewHub(), "4000", func(notice string) { t.Error(notice) })
	if err != nil {
		t.Fatal(err)
	}
	p.ShowCards = func(context.Context, action.Caller) bool { return false }
	return p
}

func confirmAs(p *Policy, caller action.Caller, domain string, mode Mode) *action.Error {
	_, err := p.confirm(context.Background(), &action.Call{Caller: caller}, confirmInput{modeChoice: modeChoice{domain, mode}})
	return action.AsError(err)
}

// choose gives the person's answers in order, each as "example.com denied".
func choose(t *testing.T, p *Policy, answers ...string) {
	t.Helper()
	for _, answer := range answers {
		domain, mode, _ := strings.Cut(answer, " ")
		if err := confirmAs(p, thePerson, domain, Mode(mode)); err != nil {
			t.Fatal(err)
		}
	}
}

func setPolicy(t *testing.T, p *Policy, in changes) {
	t.Helper()
	if _, err := p.set(context.Background(), &action.Call{}, in); err != nil {
		t.Fatal(err)
	}
}

func wantModes(t *testing.T, p *Policy, want map[string]Mode) {
	t.Helper()
	for domain, mode := range want {
		if got := p.ModeFor(anAgent, "https://"+domain+"/"); got != mode {
			t.Errorf("%s is %s, want %s", domain, got, mode)
		}
	}
}

func wantRefusal(t *testing.T, got *action.Error, code action.Code, words string) {
	t.Helper()
	if got == nil || got.Code != code || !strings.Contains(got.Text(), words) {
		t.Fatalf("got %+v, want %s with %q", got, code, words)
	}
}

func TestHowFarAnAnswerReaches(t *testing.T) {
	for name, c := range map[string]struct {
		answers []string
		want    map[string]Mode
	}{
		"a refusal covers subdomains": {
			[]string{"a.test denied"}, map[string]Mode{"www.a.test": Denied, "x.y.a.test": Denied, "ba.test": Unset},
		},
		"refusing www is refusing the site": {
			[]string{"a.test cdp_only", "www.a.test denied"}, map[string]Mode{"a.test": Denied, "login.a.test": Denied},
		},
		"www under a public suffix is a site of its own": {
			[]string{"www.gov.uk denied"}, map[string]Mode{"www.gov.uk": Denied, "tax.gov.uk": Unset},
		},
		"a refusal takes back earlier permissions beneath it": {
			[]string{"www.a.test cdp_only", "shop.a.test js_first", "a.test denied"}, map[string]Mode{"www.a.test": Denied, "shop.a.test": Denied},
		},
		"a later permission is an exception": {
			[]string{"a.test denied", "shop.a.test cdp_only"}, map[string]Mode{"shop.a.test": Input, "pay.shop.a.test": Denied, "a.test": Denied},
		},
		"a permission covers www and no other name": {
			[]string{"a.test js_first"}, map[string]Mode{"a.test": Scripts, "www.a.test": Input, "mail.a.test": Unset},
		},
		"a permission replaces the refusal of the other name": {
			[]string{"www.a.test denied", "a.test cdp_only"}, map[string]Mode{"www.a.test": Input},
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := openIn(t, home.Dir(t.TempDir()))
			choose(t, p, c.answers...)
			wantModes(t, p, c.want)
		})
	}
}

func TestEverySiteSettlesCardsAndYieldsToARefusal(t *testing.T) {
	p := openIn(t, home.Dir(t.TempDir()))
	choose(t, p, "bank.test denied")
	asked := action.AsError(p.Require(anAgent, "https://shop.test/", Input))
	if every := asked.Question.Choices[2]; every.Action != "set_policy" || every.Params["every_site"] != true {
		t.Fatalf("the third choice is %+v", every)
	}
	setPolicy(t, p, changes{EverySite: new(true)})
	wantModes(t, p, map[string]Mode{"shop.test": Input, "www.bank.test": Denied})
	if cards := p.Cards(); len(cards) > 0 {
		t.Errorf("still asking: %v", cards)
	}
	wantRefusal(t, action.AsError(p.Require(anAgent, "https://shop.test/", Scripts)), action.Forbidden, "js_first")
	setPolicy(t, p, changes{EverySite: new(false)})
	wantModes(t, p, map[string]Mode{"shop.test": Unset})
}

func TestAnAgentAnswersNothingForThePerson(t *testing.T) {
	p := openIn(t, home.Dir(t.TempDir()))
	const command = "`architect-tool confirm-interaction-mode new.test cdp_only`"
	wantRefusal(t, confirmAs(p, anAgent, "new.test", Input), action.ConfirmationRequired, command)
	wantRefusal(t, confirmAs(p, anAgent, "new.test", Denied), action.Forbidden, "Only the person")
	wantModes(t, p, map[string]Mode{"new.test": Unset})

	choose(t, p, "yes.test cdp_only", "shop.mall.test cdp_only", "no.test denied")
	setPolicy(t, p, changes{Approvals: agentApproves})
	for _, domain := range []string{"yes.test", "www.yes.test"} {
		wantRefusal(t, confirmAs(p, anAgent, domain, Denied), action.Forbidden, "Only the person")
	}
	wantRefusal(t, confirmAs(p, anAgent, "app.no.test", Input), action.Forbidden, "refused input on no.test")
	for domain, mode := range map[string]Mode{"new.test": Input, "mall.test": Denied} {
		if err := confirmAs(p, anAgent, domain, mode); err != nil {
			t.Fatal(err)
		}
	}
	wantModes(t, p, map[string]Mode{"new.test": Input, "www.yes.test": Input, "mall.test": Denied, "shop.mall.test": Input})
}

func TestAnAgentsCallGivesThePersonsAnswer(t *testing.T) {
	for _, c := range []struct {
		asked, answer Mode
		refusal       string
	}{{Input, Input, ""}, {Input, Denied, "has refused"}, {Scripts, Scripts, ""}, {Scripts, Unset, "said no to scripts"}} {
		p := openIn(t, home.Dir(t.TempDir()))
		p.ShowCards = func(context.Context, action.Caller) bool {
			go func() { _ = confirmAs(p, thePerson, "a.test", c.answer) }()
			return true
		}
		if got := confirmAs(p, anAgent, "a.test", c.asked); c.refusal != "" {
			wantRefusal(t, got, action.Forbidden, c.refusal)
		} else if got != nil {
			t.Error(got)
		}
	}
}

func TestAnUnansweredCardOutlastsARestart(t *testing.T) {
	dir := home.Dir(t.TempDir())
	wantRefusal(t, action.AsError(openIn(t, dir).Require(anAgent, "https://a.test/", Input)), action.ConfirmationRequired, "a.test")
	p := openIn(t, dir)
	if cards := p.Cards(); len(cards) != 1 || cards[0].Client != anAgent.Client || !strings.Contains(cards[0].Question.Text, "a.test") {
		t.Fatalf("the cards are %+v", cards)
	}
	choose(t, p, "a.test unset")
	if cards := openIn(t, dir).Cards(); len(cards) > 0 {
		t.Errorf("an answered card came back: %+v", cards)
	}
}

func TestAPolicyOfVersionOneAsksThePerson(t *testing.T) {
	dir := home.Dir(t.TempDir())
	const stored = `{"version": 1, "allowlist": ["test"], "blocked_selectors": [".pay"], "read_only": true, "approvals": "agent",
		"file_roots": ["/srv"], "share_tabs": true, "stopped": false,
		"modes": {"a.test": "js_first", "b.test": "denied", "www.b.test": "cdp_only", "shop.b.test": "cdp_only"}}`
	if err := os.WriteFile(dir.Path(fileName), []byte(stored), 0o600); err != nil {
		t.Fatal(err)
	}
	p := openIn(t, dir)
	const want = "allowlist: test\nblocked_selectors: .pay\nread_only: true\napprovals: owner\nevery_site: false\nfile_roots: /srv\n" +
		"share_tabs: true\nstopped: false\na.test is js_first.\nb.test is denied.\nshop.b.test is cdp_only."
	if got := new(p.State()).Text(); got != want {
		t.Errorf("it opened as:\n%s", got)
	}
	setPolicy(t, p, changes{Approvals: agentApproves})
	if got := openIn(t, dir).State().Approvals; got != agentApproves {
		t.Errorf("the person's own choice became %s", got)
	}
}
