package onboarding

import (
	"fmt"

	"architect-tool/config"
	"architect-tool/home"
	"architect-tool/sitedata"
)

// additionChecks name what the person has added and cannot be used: site data and MCP servers.
func additionChecks(dir home.Dir, settingsLoad bool) (checks []Check) {
	warn := func(id, title, message, fix string) {
		checks = append(checks, Check{ID: fmt.Sprint(id, ":", len(checks)+1), Title: title, Level: Warning, Message: message, Fix: fix})
	}
	_, unfollowed := sitedata.ReadRulebook(dir)
	for _, problem := range append(unfollowed, (&sitedata.Library{Home: dir}).Now().Problems...) {
		warn("rules", "Site rules", "Skipped: "+problem, "Correct or remove it. The change counts at once.")
	}
	servers, err := config.Servers(dir)
	if err != nil && settingsLoad {
		warn("mcp", "MCP servers", err.Error(), "Correct that line. The change counts at once.")
	}
	for _, server := range servers {
		if server.Problem != nil {
			warn("mcp", "MCP servers", server.Problem.Error(), "Correct or remove that entry. The change counts at once.")
		}
	}
	return checks
}
