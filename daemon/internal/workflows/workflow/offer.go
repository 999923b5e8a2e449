package workflow

import (
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/session"
)

const mostOffered = 5

// Offer is a line on the workflows that start on the site of an address, or "". A session is told of the same ones once.
func (l *Library) Offer(call *action.Call, address string) string {
	site := func(address string) string {
		return strings.Replace(strings.ToLower(originPattern.FindString(address)), "//www.", "//", 1)
	}
	names, turn := l.Names(), session.Of(call)
	// Their files are read once for each site, and again when there are others.
	library := crc32.ChecksumIEEE([]byte(strings.Join(names, "/")))
	if site(address) == "" || len(names) == 0 || !turn.IsNews(fmt.Sprint("workflows ", site(address), library)) {
		return ""
	}
	var fitting []string
	for _, name := range names {
		if w, err := l.Load(name); err == nil && site(w.Start()) == site(address) {
			fitting = append(fitting, w.Signature())
		}
	}
	if len(fitting) > mostOffered {
		fitting = append(slices.Clip(fitting[:mostOffered]), "more in recommend_workflows")
	}
	offer := "run_workflow does these on this site in one call: " + strings.Join(fitting, "; ")
	if len(fitting) == 0 || !turn.IsNews(offer) {
		return ""
	}
	return offer
}
