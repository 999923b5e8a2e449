//go:build linux

package wine

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	mcpclient "github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"

	"architect-tool/action"
	"architect-tool/test/kit"
)

func TestThePlatformPackagesOwnTests(t *testing.T) {
	listed, err := os.ReadFile(filepath.Join(kit.Root(), "build", "platform-packages.txt"))
	if err != nil {
		t.Fatal(err)
	}
	packages := strings.Fields(string(listed))
	newPC(t).exits(0, forWindows("test", append([]string{"-exec", "wine", "-count", "1", "-short"}, packages...)...))
}

// asApp runs the program as an AI app would, and returns once nobody holds that app's pipe.
func (p pc) asApp(job string, args ...string) kit.Said {
	p.Helper()
	return p.run(append([]string{standIn, "app", job, program}, args...)...)
}

func TestWithNoVariablesEdgeIsFoundAndDrivenOverThePipe(t *testing.T) {
	p, site := newPC(t), kit.NewSite(t, map[string]string{"/": "<button>Order</button>"})
	p.exits(1, wine(program, "doctor")).Has("No supported browser was found")
	p.run(program, "daemon", "stop")
	p.installBrowser(edge)

	p.asApp("none", "navigate", site.URL).Has(`button "Order"`)
	p.read(ourHome+`\profiles\default\started`).Has(
		"--user-data-dir="+ourHome, "--edge-skip-compat-layer-relaunch", "--do-not-de-elevate", "msImplicitSignin", "--disable-sync",
		"STARTED_BY=standin", `ProgramFiles(x86)=C:\Program Files (x86)`, "LOCALAPPDATA="+user, "USERPROFILE="+user, "TEMP=")
	p.read(ourHome + `\profiles\default\architect-tool.json`).Has("msedge.exe")
	p.asApp("none", "doctor").Has("It starts, from " + edge)

	p.run("taskkill", "/F", "/PID", fmt.Sprint(p.daemon().PID))
	kit.Eventually(t, "the browser end with the daemon", func() bool { return !p.exists(ourHome + `\profiles\default\lockfile`) })
}

func TestABrowserInAFolderOfItsOwnIsFoundInTheRegistry(t *testing.T) {
	const key, brave = `HKCU\Software\Microsoft\Windows\CurrentVersion\App Paths\brave.exe`, user + `\Apps\brave.exe`
	p := newPC(t)
	p.installBrowser(brave)
	p.run("reg", "add", key, "/ve", "/d", brave)
	defer p.run("reg", "delete", key, "/f")
	p.asApp("none", "doctor").Has("It starts, from " + brave)
}

func TestTheDaemonOutlivesTheJobOfTheAppThatStartedIt(t *testing.T) {
	for name, c := range map[string]struct {
		job        string
		hasDesktop bool
	}{"a job that lets nothing go, on a desktop": {"closed", true}, "one that does, with no desktop": {"open", false}} {
		t.Run(name, func(t *testing.T) {
			p := newPC(t)
			if c.hasDesktop {
				p.runShell(standIn)
			}
			started := p.asApp(c.job, "daemon", "start").Has("is running")
			p.run(program, "daemon", "status").Has(started.Text)
		})
	}
}

// This shows that the stand-in's job does end what is left in it.
func TestWithNoWayOutOfTheJobTheDaemonStillStarts(t *testing.T) {
	p := newPC(t)
	p.asApp("closed", "daemon", "start").Has("is running")
	kit.Eventually(t, "it end with the job", func() bool { return p.daemon().PID == 0 })
}

func TestAPlainSignInIsEndedByClosingEachWindow(t *testing.T) {
	const windows = ourHome + `\profiles\default\windows`
	p := newPC(t)
	p.installBrowser(edge)
	p.run(program, "daemon", "start")
	person := p.person()
	person.Do("sign_in", nil)
	kit.Eventually(t, "its windows, and the pin", func() bool {
		return p.exists(windows) && strings.Contains(p.read(ourHome+`\profiles\default\architect-tool.json`).Text, "msedge.exe")
	})
	person.Fail(action.NeedsHuman, "read_page", nil)
	person.Do("open_browser", P{"url": "about://blank"})
	p.read(windows).Has("closed")
}

func TestTenAIAppsAtOnceDoTheMainJob(t *testing.T) {
	p := newPC(t)
	port := p.chromium()
	site := kit.NewSite(t, map[string]string{
		"/": `<input aria-label=Name><button onclick="this.after('Hello ' + this.previousSibling.value)">Greet</button>`,
	})
	p.run(program, "confirm-interaction-mode", "127.0.0.1", "cdp_only")
	p.run("taskkill", "/F", "/PID", fmt.Sprint(p.daemon().PID)) // That leaves its file, which the next must replace while all ten read it.
	var apps sync.WaitGroup
	for i := range 10 {
		apps.Go(func() {
			name := fmt.Sprint("Zoë ", i)
			calls := []mcp.CallToolParams{
				{Name: "navigate", Arguments: P{"url": site.URL}},
				{Name: "type", Arguments: P{"selector": "input", "text": name}},
				{Name: "click", Arguments: P{"selector": "button"}},
			}
			if last, err := overMCP(t, port, calls); err != nil || !strings.Contains(last, "Hello "+name) {
				t.Errorf("app %d: %s (%v)", i, last, err)
			}
		})
	}
	apps.Wait()
	if starts := strings.Count(p.read(ourHome+`\logs\daemon.log`).Text, "msg=started"); starts != 2 {
		t.Errorf("they started %d daemons", starts-1)
	}
}

// overMCP makes calls until one fails, and returns the last reply.
func overMCP(t *testing.T, port string, calls []mcp.CallToolParams) (last string, err error) {
	app, err := mcpclient.NewStdioMCPClient("wine", nil, program, "mcp", "--connect-port", port, "--timeout", "2m")
	if err != nil {
		return "", err
	}
	defer app.Close()
	hello := mcp.InitializeParams{ProtocolVersion: mcp.ProtocolVersion20251125, ClientInfo: mcp.Implementation{Name: "claude-ai"}}
	if _, err := app.Initialize(t.Context(), mcp.InitializeRequest{Params: hello}); err != nil {
		return "", err
	}
	for _, call := range calls {
		result, err := app.CallTool(t.Context(), mcp.CallToolRequest{Params: call})
		if err != nil {
			return last, err
		}
		if last = fmt.Sprint(result.Content); result.IsError {
			break
		}
	}
	return last, nil
}

func TestTheSelfTestFromStudio(t *testing.T) {
	p := newPC(t)
	p.installBrowser(edge)
	p.run(program, "daemon", "start")
	reply := p.person().Do("self_test", nil).Has("Windows 10").Lacks("failed", "skipped")
	path := kit.Said{T: t, Text: kit.Result[struct{ Path string }](reply).Path}.Has(user + `\Downloads\`)
	p.read(path.Text).Has("passed   The guards", "msedge.exe").Lacks("Zoë")

	p.write(user+`\calculator.exe`, "not a program")
	p.exits(1, wine(program, "doctor", "--self-test", "--chrome-path", user+`\calculator.exe`, "--output", `C:\report.txt`))
	p.read(`C:\report.txt`).Has("failed   The browser opens", `~\calculator.exe`).Lacks("Zoë")
}
