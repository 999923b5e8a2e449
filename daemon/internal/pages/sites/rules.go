package sites

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/policy"
	"architect-tool/internal/sitedata"
)

// entry is a definition in a list.
type entry struct {
	ID          string   `json:"id"`
	Name        string   `json:"name,omitempty"`
	Domains     []string `json:"domains"`
	Paths       []string `json:"paths,omitempty"`
	Has         []string `json:"has" doc:"Any of rule, adapter, chat, form and walls."`
	Source      string   `json:"source,omitempty" doc:"Its file, unless it is built in."`
	CheckedLive string   `json:"checked_live" doc:"The day on which it was seen to work on the live site, or never."`
}

func entryOf(d *sitedata.Definition) entry {
	e := entry{ID: d.ID, Name: d.Name, Domains: d.Domains, Paths: d.Paths, Source: d.Source, CheckedLive: d.CheckedLive}
	for i, has := range []bool{d.IsRule(), d.Adapter != nil, d.Chat != nil, d.Form != nil, len(d.Walls) > 0} {
		if has {
			e.Has = append(e.Has, []string{"rule", "adapter", "chat", "form", "walls"}[i])
		}
	}
	return e
}

// listed words definitions under one heading for each provenance, which saves repeating it.
func listed(definitions []*sitedata.Definition, describe func(*sitedata.Definition) string) (entries []entry, text []string) {
	entries = []entry{}
	slices.SortStableFunc(definitions, func(a, b *sitedata.Definition) int { return cmp.Compare(a.Provenance(), b.Provenance()) })
	for i, d := range definitions {
		if i == 0 || d.Provenance() != definitions[i-1].Provenance() {
			text = append(text, "["+d.Provenance()+"]")
		}
		entries, text = append(entries, entryOf(d)), append(text, fmt.Sprintf("%s: %s (%s)", d.ID, d.Where(), describe(d)))
	}
	return entries, text
}

type ruleList struct {
	Definitions []entry         `json:"definitions"`
	Rulebook    []sitedata.Rule `json:"rulebook"`
	Problems    []string        `json:"problems,omitempty" doc:"The files that were skipped, and why."`

	text string
}

func (r *ruleList) Text() string { return r.text }

type showInput struct {
	Domain string `json:"domain" doc:"A site, an address or a definition's id." alias:"id,url,site" is:"positional"`
	JSON   bool   `json:"as_json,omitempty" doc:"Give the JSON as the text, to copy into a file of your own."`
}

type shown struct {
	Definitions []*sitedata.Definition `json:"definitions"`

	text string
}

func (s *shown) Text() string { return s.text }

type formatSchema struct {
	Schema json.RawMessage `json:"schema"`
}

func (f *formatSchema) Text() string { return string(f.Schema) }

func (s *Sites) ruleActions() []action.Action {
	spec := func(name, command, alias, summary string) action.Spec {
		return action.Spec{Name: name, Command: command, Aliases: []string{alias}, Group: group, Effect: action.Reads, WhileStopped: true, Summary: summary}
	}
	return []action.Action{
		action.New(spec("list_rules", "rules list", "rules_list", "All that is known about sites, and any file that was skipped."), s.listRules),
		action.New(spec("show_rules", "rules show", "rules_show", "A site's hints, shortcuts and limits."), s.showRules),
		action.New(action.Spec{
			Name: "check_rule", Command: "rules check", Aliases: []string{"rules_check"}, Group: group, Effect: action.Navigates, Steps: true,
			Summary: "Try a site definition on a real page. It sends no input.",
			Detail:  "It uses url, or else the current page if the definition applies there, or else the definition's example.",
		}, s.check),
		action.New(spec("get_rules_schema", "rules schema", "rules_schema", "The JSON Schema of a file in the rules folder."),
			func(context.Context, *action.Call, action.None) (*formatSchema, error) {
				return &formatSchema{sitedata.JSONSchema()}, nil
			}),
	}
}

// Rulebook is the rules for any site, in words.
func (s *Sites) Rulebook() string {
	book, _ := sitedata.ReadRulebook(s.Library.Home) // list_rules and doctor tell of what was left out.
	return book.Text()
}

func (s *Sites) listRules(context.Context, *action.Call, action.None) (*ruleList, error) {
	catalogue := s.Library.Now()
	book, unfollowed := sitedata.ReadRulebook(s.Library.Home)
	entries, text := listed(slices.Clone(catalogue.Definitions), func(d *sitedata.Definition) string { return strings.Join(entryOf(d).Has, ", ") })
	problems := slices.Concat(catalogue.Problems, unfollowed)
	for _, problem := range problems {
		text = append(text, "Skipped: "+problem)
	}
	return &ruleList{entries, book, problems, lines(text)}, nil
}

func (s *Sites) showRules(_ context.Context, _ *action.Call, in showInput) (*shown, error) {
	catalogue := s.Library.Now()
	var found []*sitedata.Definition
	if d, err := sitedata.Named(catalogue.Definitions, "definition", in.Domain); err == nil {
		found = append(found, d)
	} else if domain, invalid := policy.ParseDomain(in.Domain); invalid == nil {
		found = catalogue.Those(func(d *sitedata.Definition) bool {
			return d.Covers("https://"+domain) || d.Covers("https://www."+domain)
		})
	}
	if len(found) == 0 {
		return nil, action.Errorf(action.NotFound, "Nothing is known about %.80q.", in.Domain).WithHint("list_rules lists the sites, and any file that was skipped.")
	}
	var text []string
	for _, d := range found {
		if in.JSON {
			indented, _ := json.MarshalIndent(json.RawMessage(compact(d)), "", "  ") // It has just been encoded.
			text = append(text, string(indented))
			continue
		}
		text = append(text, strings.TrimSpace(fmt.Sprintf("%s: %s (%s; %s) %s", d.ID, d.Where(), strings.Join(entryOf(d).Has, ", "), d.Provenance(), d.Source)))
		if d.IsRule() {
			text = append(text, d.Briefing())
		}
	}
	return &shown{found, lines(text)}, nil
}
