package launch

import (
	"encoding/json"
	"os"
	"path/filepath"
)

// A browser writes what is typed into text fields to its session files and its form history, unencrypted.
// A PIN, a key, or a password that is on show is such text.

// keepNoTraces stops both in a profile of our own. If it fails, that is no reason not to start.
func (p *profile) keepNoTraces() {
	folder := filepath.Join(p.dataDir, "Default")
	if p.Borrowed || os.MkdirAll(folder, 0o700) != nil {
		return
	}
	// No switch turns session files off, so a file takes their folder's place. The restored session has its cookies and no tabs.
	for _, name := range []string{"Sessions", "Sessions_Encrypted"} {
		_ = os.RemoveAll(filepath.Join(folder, name))
		_ = os.WriteFile(filepath.Join(folder, name), nil, 0o600)
	}
	switchOffFormHistory(filepath.Join(folder, "Preferences"))
}

// switchOffFormHistory sets "Save and fill addresses", which governs it, unless the person has.
func switchOffFormHistory(path string) {
	settings, autofill := map[string]json.RawMessage{}, map[string]json.RawMessage{}
	if saved, err := os.ReadFile(path); !os.IsNotExist(err) && json.Unmarshal(saved, &settings) != nil {
		return
	}
	if _ = json.Unmarshal(settings["autofill"], &autofill); autofill["profile_enabled"] != nil || settings == nil || autofill == nil {
		return
	}
	autofill["profile_enabled"] = json.RawMessage("false")
	settings["autofill"], _ = json.Marshal(autofill)
	data, _ := json.Marshal(settings)
	_ = replaceFile(path, data)
}
