//go:build soak && unix

package apps

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"architect-tool/action"
	"architect-tool/controlapi/client"
	"architect-tool/engine/cdp"
	"architect-tool/engine/launch"
	"architect-tool/test/kit"
)

// witness is a second connection to the browser that the product drives.
type witness struct {
	conn   *cdp.Conn
	tab    cdp.Session
	script string
}

// newWitness starts a browser, and gives a caller who drives it.
func newWitness(t *testing.T) (*witness, kit.Caller) {
	port, in := kit.FreePort(t), kit.NewInstall(t, program)
	in.Configure(`{"timeout": "20s"}`)
	browser := kit.OwnBrowser("", in.User+"/browser", "", "--headless=new", "--remote-debugging-port="+port, "about:blank")
	browser.Env = append(browser.Env, "HOME="+in.User)
	kit.Background(t, browser)
	script, err := os.ReadFile(here("testdata", "witness.js"))
	must(t, err)
	w := &witness{script: strings.TrimSuffix(strings.TrimSpace(string(script)), ";")}
	kit.Eventually(t, "the browser listen", func() bool {
		transport, err := launch.Attach(t.Context(), port)
		if err == nil {
			w.conn = cdp.NewConn(transport, func(cdp.Event) {})
		}
		return err == nil
	})
	t.Cleanup(func() { _ = w.conn.Close() })
	choice := action.BrowserChoice{Mode: "attach", Address: port}
	return w, kit.NewCaller(t, client.Options{Home: in.Home, Program: program, Role: action.Owner, Session: "cli", Browser: choice})
}

func call[T any](session cdp.Session, method string, params P) (result T, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	err = session.Call(ctx, method, params, &result)
	return result, err
}

// follow attaches to the tab that is at an address.
func (w *witness) follow(url string) {
	type target struct {
		ID  string `json:"targetId"`
		URL string `json:"url"`
	}
	root := w.conn.Session("")
	all, _ := call[struct {
		Targets []target `json:"targetInfos"`
	}](root, "Target.getTargets", P{})
	if at := slices.IndexFunc(all.Targets, func(one target) bool { return one.URL == url }); at >= 0 {
		_, _ = call[struct{}](root, "Target.detachFromTarget", P{"sessionId": w.tab.ID})
		joined, _ := call[struct {
			ID string `json:"sessionId"`
		}](root, "Target.attachToTarget", P{"targetId": all.Targets[at].ID, "flatten": true})
		w.tab = w.conn.Session(joined.ID)
	}
}

type remote[T any] struct {
	Result struct {
		Value T `json:"value"`
	} `json:"result"`
}

func see[T any](w *witness, method string, argument any) (T, error) {
	encoded, _ := json.Marshal(argument)
	expression := fmt.Sprintf("%s.%s(%s)", w.script, method, encoded)
	answer, err := call[remote[T]](w.tab, "Runtime.evaluate", P{"expression": expression, "returnByValue": true})
	return answer.Result.Value, err
}

var controlRoles = strings.Fields(`button link checkbox radio switch textbox searchbox combobox listbox option slider spinbutton tab
	menuitem menuitemcheckbox menuitemradio treeitem`)

type axNode struct {
	Ignored bool `json:"ignored"`
	Role    struct {
		Value string `json:"value"`
	} `json:"role"`
	Name struct {
		Value string `json:"value"`
	} `json:"name"`
	Node int `json:"backendDOMNodeId"`
}

// controls are those of Chrome's own accessibility tree of the top document.
func (w *witness) controls() []axNode {
	tree, _ := call[struct {
		Nodes []axNode `json:"nodes"`
	}](w.tab, "Accessibility.getFullAXTree", P{})
	return slices.DeleteFunc(tree.Nodes, func(n axNode) bool { return n.Ignored || !slices.Contains(controlRoles, n.Role.Value) })
}

// boxOf is where a control is, or nil if a person cannot see it.
func (w *witness) boxOf(n axNode) []float64 {
	resolved, _ := call[struct {
		Object struct {
			ID string `json:"objectId"`
		} `json:"object"`
	}](w.tab, "DOM.resolveNode", P{"backendNodeId": n.Node})
	function := "function () { return this.getRootNode().host?.localName === 'input' ? null : (\n" + w.script + ").boxOf(this) }"
	params := P{"objectId": resolved.Object.ID, "functionDeclaration": function, "returnByValue": true}
	box, _ := call[remote[[]float64]](w.tab, "Runtime.callFunctionOn", params)
	return box.Result.Value
}
