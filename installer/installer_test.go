package installer

import (
	"os"
	"path/filepath"
	"testing"
)

func TestThePathGainsAndLosesOnlyItsFolder(t *testing.T) {
	const folder = `C:\Users\Zoë\AppData\Local\Programs\Architect Tool`
	for _, list := range []string{"", `%USERPROFILE%\go\bin`, `C:\a;;"C:\b c";`, folder + ` 2;` + folder + `\bin`} {
		added := withFolder(list, folder)
		if added == list || withFolder(added, folder) != added || withoutFolder(added, folder) != list {
			t.Errorf("%q became %q, and then %q", list, added, withoutFolder(added, folder))
		}
	}
	const respelled = `C:\a;"c:\users\ZOË\AppData\Local\Programs\Architect Tool\";C:\b`
	if withFolder(respelled, folder) != respelled || withoutFolder(respelled, folder) != `C:\a;C:\b` {
		t.Error("another spelling of the folder was not known")
	}
}

func create(t *testing.T, content string, files ...string) {
	for _, file := range files {
		if err := write(file, []byte(content), 0o755); err != nil {
			t.Fatal(err)
		}
	}
}

func TestAnAppIsUpgradedWhereItWasDraggedTo(t *testing.T) {
	defer func(usual string) { systemApps = usual }(systemApps)
	systemApps = t.TempDir()
	dragged, download := place(filepath.Join(systemApps, "Architect Tool.app")), place(filepath.Join(t.TempDir(), "Architect Tool 2.app"))
	create(t, "old", dragged.files()...)
	create(t, "new", download.program(), download.path("Contents/Info.plist"))

	target, err := placeOf(download.program()).destination()
	if err != nil || target != dragged {
		t.Fatalf("it belongs in %s (%v)", target, err)
	}
	if err := target.fill(download.program()); err != nil {
		t.Fatal(err)
	}
	// What is left of the old app would break the new one's seal.
	if program, _ := os.ReadFile(dragged.program()); string(program) != "new" || exists(dragged.studio()) || exists(dragged.path("Contents/_CodeSignature")) {
		t.Errorf("the program is the %s one, or old files are left", program)
	}
	if err := dragged.empty(); err != nil || exists(string(dragged)) || !exists(systemApps) {
		t.Errorf("removing it left the app, or took its folder (%v)", err)
	}
}
