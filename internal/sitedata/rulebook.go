package sitedata

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"architect-tool/action"
	"architect-tool/internal/config"
	"architect-tool/internal/home"
)

const (
	masterID = "master"
	must     = "must"
	// Every conversation pays for the rulebook, so it is bounded.
	mostAdded, mostRuleBytes = 50, 500
)

// Rule is one line of the rulebook.
type Rule struct {
	ID       string `json:"id"`
	Rule     string `json:"rule"`
	Severity string `json:"severity" enum:"must,should,prefer"`
}

// Rulebook is how agents are asked to work, on any site.
type Rulebook []Rule

var builtinRules = Rulebook{
	{"context-first", "Check what context exists first (recall, tabs).", must},
	{"prefer-retrieval", "Prefer a retrieval bridge to parsing raw documents.", must},
	{"follow-bridge-rules", "Follow the rules that a bridge returns.", must},
	{"discover-bridges", "Call list_bridges before assuming what there is.", must},
	{"report-bridge-errors", "Report a bridge's error; never retry silently.", must},
	{"no-automated-login", "Never automate a login: use ask_human.", must},
	{"ask-on-confirmation", "On CONFIRMATION_REQUIRED, ask the person as its hint says.", must},
}

// master is the format of master.json.
type master struct {
	Schema  string         `json:"$schema,omitempty" doc:"Lets an editor check this file."`
	Version int            `json:"version,omitempty" doc:"The version of this format."`
	Add     []Rule         `json:"add,omitempty"`
	Disable action.Strings `json:"disable,omitempty" doc:"The ids of rules to leave out. A must cannot be."`
}

func isMaster(path string) bool { return strings.EqualFold(stemOf(path), masterID) }

// ReadRulebook is the built-in rules as the person's master.json changes them, with what could not be followed.
func ReadRulebook(dir home.Dir) (book Rulebook, problems []string) {
	book = slices.Clone(builtinRules)
	paths, _, _ := listFiles(dir) // The catalogue tells of folders that cannot be read.
	for _, path := range paths {
		if !isMaster(path) {
			continue
		}
		given, err := config.ReadObject(path)
		if err != nil {
			problems = append(problems, err.Error())
			continue
		}
		for _, fault := range book.amend(given) {
			problems = append(problems, "in "+path+", "+fault)
		}
	}
	return book, problems
}

func (b *Rulebook) amend(given map[string]any) (faults []string) {
	changes, err := decode[master](given)
	if err != nil {
		return []string{err.Error()}
	}
	if len(changes.Add) > mostAdded {
		return []string{fmt.Sprintf("it adds more than %d rules", mostAdded)}
	}
	for _, rule := range changes.Add {
		rule.Rule = strings.Join(strings.Fields(rule.Rule), " ")
		switch at := b.index(rule.ID); {
		case !isID(rule.ID) || rule.Rule == "" || len(rule.Rule) > mostRuleBytes:
			faults = append(faults, fmt.Sprintf("%.70q is left out, since a rule needs an id of letters, digits and . _ -, and from 1 to %d bytes of text", rule.ID, mostRuleBytes))
		case at < 0:
			*b = append(*b, rule)
		case (*b)[at].Severity == must:
			faults = append(faults, rule.ID+" is a must, and cannot be replaced")
		default:
			(*b)[at] = rule
		}
	}
	for _, id := range changes.Disable {
		switch at := b.index(id); {
		case at < 0:
			faults = append(faults, fmt.Sprintf("there is no rule %.70q to disable", id))
		case (*b)[at].Severity == must:
			faults = append(faults, id+" is a must, and cannot be disabled")
		default:
			*b = slices.Delete(*b, at, at+1)
		}
	}
	return faults
}

func (b *Rulebook) index(id string) int {
	return slices.IndexFunc(*b, func(rule Rule) bool { return action.Fold(rule.ID) == action.Fold(id) })
}

// Text is a line for each severity.
func (b *Rulebook) Text() string {
	var lines []string
	for _, heading := range [][2]string{{must, "You must:"}, {"should", "You should:"}, {"prefer", "Preferred:"}} {
		line := ""
		for _, rule := range *b {
			if rule.Severity == heading[0] {
				line = cmp.Or(line, heading[1]) + " " + rule.Rule
				if strings.TrimRight(line, ".!?。！？") == line {
					line += "."
				}
			}
		}
		if line != "" {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}
