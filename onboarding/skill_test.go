package onboarding

import (
	"path/filepath"
	"strings"
	"testing"

	"architect-tool/engine/outline"
)

func TestASkillComesAndGoesWithItsApp(t *testing.T) {
	m := machine(t, "linux")
	path := filepath.Join(m.Home, ".claude", "skills", "architect-tool", "SKILL.md")
	if status, err := m.Connect("claude-code"); err != nil || status.Skill != path || read(path) != m.Skill() {
		t.Fatalf("%v: %q holds %q", err, status.Skill, read(path))
	}
	if _, err := m.Disconnect("claude-code"); err != nil || exists(filepath.Join(m.Home, ".claude")) {
		t.Fatalf("its folders are left (%v)", err)
	}
	_, _ = m.Connect("claude-code")
	write(t, path, "Mine")
	_, _ = m.Connect("claude-code")
	if _, _ = m.Disconnect("claude-code"); read(path) != "Mine" {
		t.Errorf("an edited skill became %q", read(path))
	}
}

func TestTheSkillIsShortAndKeepsToAnAgentsRights(t *testing.T) {
	skill := machine(t, "linux").Skill()
	isWhole := strings.HasPrefix(skill, "---\nname: architect-tool\n") && strings.Contains(skill, "architect-tool' --as-agent")
	if !isWhole || !strings.Contains(skill, "`navigate URL`") || strings.Contains(skill, "set-policy") || outline.Tokens(skill) > 1800 {
		t.Errorf("%d tokens: %s", outline.Tokens(skill), skill)
	}
}
