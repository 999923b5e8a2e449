//go:build soak && unix

package apps

import (
	"os"
	"slices"
	"strings"
	"testing"

	"architect-tool/action"
	"architect-tool/test/kit"
)

type P = kit.P

// program is the one that PROGRAM names, or else is built.
var program = os.Getenv("PROGRAM")

func TestMain(m *testing.M) {
	if program == "" {
		kit.WithProgram(m, &program)
	}
	dir, err := kit.Isolate()
	if err != nil {
		panic(err)
	}
	status := m.Run()
	_ = os.RemoveAll(dir)
	os.Exit(status)
}

// chosen says whether a variable's list, with commas, has a name. An empty list has every name.
func chosen(variable, name string) bool {
	list := os.Getenv(variable)
	return list == "" || slices.Contains(strings.Split(list, ","), name)
}

// chosenApps are those that APPS names, of the usual ones and some more.
func chosenApps(more ...App) []App {
	return slices.DeleteFunc(slices.Concat(Apps, more), func(app App) bool { return !chosen("APPS", app.Name) })
}

// newCaller has a browser of its own.
func newCaller(t testing.TB) kit.Caller {
	in := kit.NewInstall(t, program)
	in.Configure(`{"timeout": "1m"}`)
	return in.Caller(action.Owner, "cli")
}
