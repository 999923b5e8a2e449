package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"architect-tool/action"
	"architect-tool/controlapi/client"
	"architect-tool/test/kit"
)

func TestASmallWindowAsksWhileStudioIsClosed(t *testing.T) {
	t.Parallel()
	in, display := install(t), kit.Display(t)
	in.Run(0, words("daemon start"))
	site := P{"domain": "shop.test", "mode": "cdp_only", "wait": 120}
	in.Caller(action.Agent, "far").Fail(action.ConfirmationRequired, "confirm_interaction_mode", site).
		Has("no display", "`architect-tool confirm-interaction-mode shop.test cdp_only`")

	agent := kit.NewCaller(t, client.Options{Home: in.Home, Name: "claude-ai", Browser: action.BrowserChoice{Display: []string{display}}})
	answer := make(chan kit.Reply, 1)
	go func() { answer <- agent.Try("confirm_interaction_mode", site) }()
	var window string
	kit.Eventually(t, "the question in a window", func() bool {
		found, _ := kit.On(display, "xdotool", "search", "--onlyvisible", "--name", "^Architect Tool asks$").Output()
		window = strings.TrimSpace(string(found))
		return window != ""
	})
	if folder := os.Getenv("SCREENSHOTS"); folder != "" {
		_ = kit.On(display, "import", "-window", "root", filepath.Join(folder, "question.png")).Run()
	}
	// Allow is the last of the three buttons.
	if err := kit.On(display, "xdotool", "windowactivate", "--sync", window, "key", "--delay", "60", "Tab", "Tab", "Tab", "Return").Run(); err != nil {
		t.Fatal(err)
	}
	(<-answer).Has("shop.test is cdp_only.")
	in.Run(0, words("get-policy"), "every_site: false", "shop.test is cdp_only")
	kit.Eventually(t, "the window close", func() bool { return len(kit.Browsers(in.Home.Path("questions"))) == 0 })
}

func TestAnAppThatIsSwitchedOffIsCutOff(t *testing.T) {
	t.Parallel()
	site := kit.NewSite(t, map[string]string{"/": `<button onclick="fetch('/held')">One</button><a href=/second>Two</a>`})
	arrived, _ := site.Hold("/held", "")
	in := install(t)
	in.Run(0, words("connect cursor"))
	in.Run(0, words("confirm-interaction-mode 127.0.0.1 cdp_only"))
	app := kit.NewCaller(t, client.Options{Home: in.Home, Program: in.Program, Name: "cursor-vscode", Session: "cursor", Bound: true})
	other := in.Caller(action.Agent, "other")
	app.Go(site.URL)
	other.Go(site.URL)
	run, _ := kit.Result[P](app.Do("ask_human", P{"message": "Look", "wait": 0}))["run_id"].(string)
	ended := make(chan kit.Reply, 1)
	go func() {
		ended <- app.Try("batch", P{"steps": []P{
			{"action": "click", "params": P{"selector": "button"}},
			{"action": "wait_for", "params": P{"text": "never", "timeout_ms": 120_000}},
			{"action": "click", "params": P{"selector": "a"}},
		}})
	}()
	<-arrived

	in.Run(0, words("disconnect cursor"))
	(<-ended).Has("OUTCOME_UNKNOWN", "Step 1 of 3", "switched this AI app off") // The click had left.
	in.Run(1, []string{"run-status", "--run-id", run}, "STOPPED")
	other.Do("read_page", nil).Has("One")
	in.Run(0, words("daemon stop"))
	for _, name := range words("read_page get_policy") {
		app.Fail(action.Stopped, name, nil).Has("switched this AI app off")
	}
	in.Run(0, words("connect cursor"))
	app.Go(site.URL)
}
