package onboarding

import (
	"fmt"
	"slices"

	"architect-tool/internal/config"
	"architect-tool/internal/home"
	"architect-tool/internal/sitedata"
)

// additionChecks name what the person has added and cannot be used: site data, MCP servers, and
// the settings that are read only when their feature is.
func additionChecks(s Situation, settingsLoad bool) (checks []Check) {
	dir := s.Home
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
	if settingsLoad {
		for _, fault := range sectionFaults(dir) {
			warn("section", "Settings", fault.Error(), "Correct or remove that entry. The change counts at once.")
		}
	}
	for _, fault := range s.Faults {
		warn("section", "Settings", fault, "Correct or remove that entry. The change counts at once.")
	}
	return checks
}

func sectionFaults(dir home.Dir) []error {
	_, badModel := config.ReadModel(dir)
	_, badAuth := config.ReadAuth(dir)
	_, badStorage := config.ReadStorage(dir)
	harnesses, badHarnesses := config.Harnesses(dir)
	faults := []error{badModel, badAuth, badStorage, badHarnesses}
	for _, harness := range harnesses {
		faults = append(faults, harness.Problem)
	}
	return slices.DeleteFunc(faults, func(fault error) bool { return fault == nil })
}
