package policy

import (
	"fmt"
	"slices"
	"strings"
)

// differences says what a change of the guards did, in the words of Studio's switches. It follows "You".
func differences(before, after State) string {
	var told []string
	toggle := func(name string, was, is bool) {
		if was != is {
			told = append(told, fmt.Sprintf("switched “%s” %s", name, map[bool]string{true: "on", false: "off"}[is]))
		}
	}
	list := func(name string, was, is []string) {
		if added := missingFrom(was, is); added != "" {
			told = append(told, fmt.Sprintf("added %s to %s", added, name))
		}
		if removed := missingFrom(is, was); removed != "" {
			told = append(told, fmt.Sprintf("removed %s from %s", removed, name))
		}
	}
	toggle("Read-only", before.ReadOnly, after.ReadOnly)
	toggle("Allow on every site", before.EverySite, after.EverySite)
	toggle("Always ask me directly", before.Approvals == ownerApproves, after.Approvals == ownerApproves)
	toggle("Let AI apps use my tabs", before.ShareTabs, after.ShareTabs)
	list("the allowed sites", before.Allowlist, after.Allowlist)
	list("the folders that AI apps may use", before.FileRoots, after.FileRoots)
	if !slices.Equal(before.BlockedSelectors, after.BlockedSelectors) {
		told = append(told, "changed which controls are blocked")
	}
	return strings.Join(told, " and ")
}

func missingFrom(list, among []string) string {
	const mostNamed = 5
	missing := slices.DeleteFunc(slices.Clone(among), func(one string) bool { return slices.Contains(list, one) })
	if len(missing) > mostNamed {
		missing = append(missing[:mostNamed], fmt.Sprint(len(missing)-mostNamed, " more"))
	}
	return strings.Join(missing, ", ")
}
