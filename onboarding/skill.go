package onboarding

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"architect-tool/action"
	"architect-tool/internal/home"
	"architect-tool/schema"
)

// skillFile is a skill as Connect wrote it.
type skillFile struct {
	Path    string   `json:"path"`
	Digest  string   `json:"digest"`
	Created []string `json:"created,omitempty"` // the file and its new folders, innermost first
}

// skillFolder is where an app looks for the person's skills, or "" if it has none.
func (m Machine) skillFolder(a app) string {
	return map[string]string{
		"claude-code": filepath.Join(m.folder("CLAUDE_CONFIG_DIR", m.inHome(".claude")), "skills"),
		"codex":       filepath.Join(m.folder("CODEX_HOME", m.inHome(".codex")), "skills"),
		"cursor":      m.inHome(".cursor/skills"),
		"gemini":      filepath.Join(m.folder("GEMINI_CLI_HOME", m.Home), ".gemini/skills"),
		"opencode":    filepath.Join(m.xdgConfig(), "opencode/skills"),
		"vscode":      m.inHome(".copilot/skills"),
	}[a.id]
}

// Skill is the SKILL.md that tells an agent how to use this copy of the program from a shell.
func (m Machine) Skill() string {
	command := programName
	if !sameFile(m.onPath(programName), m.Program) {
		command = forShell(m.Program)
	}
	if custom := m.Env[home.Variable]; custom != "" {
		command = home.Variable + "=" + forShell(custom) + " " + command
	}
	return schema.Skill(action.Catalogue(), command)
}

func forShell(word string) string {
	if regexp.MustCompile(`^[\w/.:@+-]+$`).MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

func (s *skillFile) isUnchanged() bool {
	if s == nil {
		return false
	}
	text, err := os.ReadFile(s.Path)
	return err == nil && digest(text) == s.Digest
}

// installSkill gives the record of the app's skill. A file that the person has written or edited stays as it is.
func (m Machine) installSkill(a app, known *skillFile) *skillFile {
	folder := m.skillFolder(a)
	if folder == "" {
		return known
	}
	text := []byte(m.Skill())
	skill := &skillFile{Path: filepath.Join(folder, programName, "SKILL.md"), Digest: digest(text)}
	switch {
	case known != nil && known.Path == skill.Path && known.isUnchanged():
		skill.Created = known.Created
	case exists(skill.Path):
		return known
	default:
		known.remove()
		skill.Created = missingPaths(skill.Path)
	}
	// The app works through MCP without it.
	if !skill.isUnchanged() && writeAtomically(skill.Path, text, nil) != nil {
		return known
	}
	return skill
}

func (s *skillFile) remove() {
	if !s.isUnchanged() {
		return
	}
	for _, created := range s.Created {
		_ = os.Remove(created) // fails, as it should, for a folder now in use
	}
}
