package daemon_test

import (
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"architect-tool/internal/config"
	"architect-tool/internal/extension"
	"architect-tool/internal/home"
	"architect-tool/test/kit"
)

// extensionDisplay is set when the tests run through the extension. It is the screen of the person's browser.
var extensionDisplay = os.Getenv("TEST_EXTENSION_ON")

// engineTests hold the tests of the engine and its guards.
var engineTests = strings.Fields(`fields pointer reading settling policy sessions focus webmcp parts editing stopping resending gate
	searching outline controls clobbering pdfs`)

// notThroughTheExtension are about a browser that the daemon launches. docs/tested.md lists them.
var notThroughTheExtension = []string{"TestSigningInWithNoDebugging", "TestProfilesKeepTheirOwnLogins", "TestAPictureHasTheImagesThatWereNotYetDrawn"}

func TestTheEngineThroughTheExtension(t *testing.T) {
	var names []string
	for _, file := range engineTests {
		source, err := os.ReadFile(file + "_test.go")
		if err != nil {
			t.Fatal(err)
		}
		for _, found := range regexp.MustCompile(`(?m)^func (Test\w+)`).FindAllSubmatch(source, -1) {
			names = append(names, string(found[1]))
		}
	}
	again := exec.Command(os.Args[0], "-test.parallel", "1", "-test.run", "^("+strings.Join(names, "|")+")$", "-test.skip", strings.Join(notThroughTheExtension, "|"))
	again.Env = append(os.Environ(), "TEST_EXTENSION_ON="+kit.Display(t))
	if out, err := again.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}

// firstTabs is how many tabs the person has before a test opens any.
func firstTabs() int {
	if extensionDisplay == "" {
		return 0
	}
	return 1
}

// openOwnBrowser starts the browser that a home's daemon will use, if that is the person's own.
// This program is then the extension's host.
func openOwnBrowser(dir home.Dir, display string) (stop func()) {
	if extensionDisplay == "" {
		return func() {}
	}
	dataDir := filepath.Join(filepath.Dir(string(dir)), "own-browser")
	program, _ := os.Executable()
	installed, err := extension.Install(dir, program, dataDir)
	if err == nil {
		err = config.Set(dir, "browser", "extension")
	}
	if err != nil {
		log.Fatal(err)
	}
	browser := kit.OwnBrowser(display, dataDir, installed.Folder, "--enable-features=WebMCP", "about:blank")
	if err := browser.Start(); err != nil {
		log.Fatal(err)
	}
	return func() {
		for kit.End(browser); len(kit.Processes(dataDir)) > 0; {
			time.Sleep(25 * time.Millisecond) // Its helpers still write to the folder.
		}
	}
}
