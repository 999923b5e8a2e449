package policy

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"architect-tool/action"
	"architect-tool/internal/home"
)

type changes struct {
	Allowlist        *[]string `json:"allowlist,omitempty" doc:"The only sites that may be opened, with their subdomains. Empty means any."`
	BlockedSelectors *[]string `json:"blocked_selectors,omitempty" doc:"Elements that get no input, on any site."`
	ReadOnly         *bool     `json:"read_only,omitempty" doc:"Permit only looking and navigating."`
	Approvals        string    `json:"approvals,omitempty" enum:"agent,owner" doc:"With agent, an agent may relay the person's yes to cdp_only."`
	EverySite        *bool     `json:"every_site,omitempty" doc:"Allow cdp_only on every site that the person has not refused."`
	FileRoots        *[]string `json:"file_roots,omitempty" doc:"The folders whose files agents may read and write." is:"path"`
	ShareTabs        *bool     `json:"share_tabs,omitempty" doc:"Let agents use tabs that the person opened."`
}

// Actions read and change the policy.
func (p *Policy) Actions() []action.Action {
	spec := func(name string, effect action.Effect, summary string) action.Spec {
		return action.Spec{Name: name, Group: "policy", Effect: effect, Summary: summary, WhileStopped: true}
	}
	return []action.Action{
		p.confirmAction(),
		action.New(spec("get_policy", action.Reads, "The guards in force, and each site's interaction mode."),
			func(context.Context, *action.Call, action.None) (*State, error) { return new(p.State()), nil }),
		action.New(spec("set_policy", action.OwnerOnly, "Change the guards. What is left out stays as it is."), p.set),
		action.New(spec("emergency_stop", action.Manages, "Halt everything, until the person ends the stop."),
			func(context.Context, *action.Call, action.None) (*action.Done, error) {
				if err := p.change(func(s *State) { s.Stopped = true }); err != nil {
					return &action.Done{Message: "Everything is stopped, but that could not be saved, so a restart would end the stop."}, nil
				}
				return &action.Done{Message: "Everything is stopped."}, nil
			}),
		action.New(spec("clear_emergency_stop", action.OwnerOnly, "End the emergency stop."),
			func(context.Context, *action.Call, action.None) (*action.Done, error) {
				if err := p.change(func(s *State) { s.Stopped = false }); err != nil {
					return nil, err
				}
				return &action.Done{Message: "Actions can run again."}, nil
			}),
	}
}

func (p *Policy) set(_ context.Context, call *action.Call, in changes) (*State, error) {
	before := p.State()
	if in.Allowlist != nil {
		*in.Allowlist = splitSites(*in.Allowlist)
	}
	err := tidy(in.Allowlist, ParseDomain)
	if err == nil {
		err = tidy(in.FileRoots, parseFolder)
	}
	if err == nil {
		err = tidy(in.BlockedSelectors, func(text string) (string, error) { return text, nil })
	}
	if err == nil && in.BlockedSelectors != nil {
		_, err = parseBlocked(*in.BlockedSelectors)
	}
	if err == nil {
		err = p.change(func(s *State) {
			assign(&s.Allowlist, in.Allowlist)
			assign(&s.BlockedSelectors, in.BlockedSelectors)
			assign(&s.FileRoots, in.FileRoots)
			assign(&s.EverySite, in.EverySite)
			assign(&s.ReadOnly, in.ReadOnly)
			assign(&s.ShareTabs, in.ShareTabs)
			if in.Approvals != "" {
				s.Approvals = in.Approvals
			}
		})
	}
	if err != nil {
		return nil, err
	}
	after := p.State()
	call.Target = differences(before, after)
	return &after, nil
}

func assign[T any](to, from *T) {
	if from != nil {
		*to = *from
	}
}

// tidy parses each entry of a list that was given, and drops empty and repeated ones.
func tidy(list *[]string, parse func(string) (string, error)) error {
	if list == nil {
		return nil
	}
	parsed := []string{}
	for _, text := range slices.DeleteFunc(*list, func(text string) bool { return text == "" }) {
		one, err := parse(text)
		if err != nil {
			return err
		}
		if !slices.Contains(parsed, one) {
			parsed = append(parsed, one)
		}
	}
	*list = parsed
	return nil
}

// splitSites takes "a.com,b.com" as two. The commas of a pasted address are its own. Commas alone, as
// unset shell variables leave, stay to be refused, since an empty list means any site.
func splitSites(given []string) (sites []string) {
	for _, text := range given {
		if strings.Contains(text, "/") || strings.Trim(text, ",") == "" {
			sites = append(sites, text)
		} else {
			sites = append(sites, strings.Split(text, ",")...)
		}
	}
	return sites
}

func parseFolder(text string) (string, error) {
	path, err := home.ExpandTilde(text)
	if err != nil || !filepath.IsAbs(path) {
		return "", action.Errorf(action.BadRequest, "%.200q is not a whole path.", text).WithHint("Give each folder of file_roots from the top of the disk.")
	}
	return filepath.Clean(path), nil
}
