package onboarding

import (
	"os"
	"strings"
	"testing"

	"architect-tool/internal/config"
	"architect-tool/internal/home"
)

func TestHealthNamesASectionThatCannotBeUsed(t *testing.T) {
	for settings, named := range map[string]string{
		`{"model": {"provider": "nope"}}`:                       "in model",
		`{"harnesses": {"Mine": {"type": "acp"}}}`:              `"Mine"`,
		`{"auth": {"databse": "x"}}`:                            "databse",
		`{"storage": {"buckt": "x"}}`:                           "buckt",
		`{"model": {"provider": "ollama", "name": "llama3.2"}}`: "",
	} {
		dir := home.Dir(t.TempDir())
		if err := os.WriteFile(dir.Path(config.FileName), []byte(settings), 0o600); err != nil {
			t.Fatal(err)
		}
		checks := additionChecks(Situation{Home: dir}, true)
		if named == "" && len(checks) > 0 {
			t.Errorf("%s is sound, but gives %v", settings, checks)
		}
		if named != "" && (len(checks) != 1 || !strings.Contains(checks[0].Message, named)) {
			t.Errorf("%s gives %v, and should name %s", settings, checks, named)
		}
	}
}

func TestHealthWarnsOfADaemonThatEndsWithItsStarter(t *testing.T) {
	if check := serviceCheck(Situation{Tied: true}); check.Level != Warning || check.Fix == "" {
		t.Errorf("got %+v", check)
	}
}
