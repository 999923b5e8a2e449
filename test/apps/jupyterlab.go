//go:build soak && unix

package apps

import (
	"cmp"
	"fmt"
	"testing"

	"architect-tool/test/kit"
)

// JupyterLab is asked for a file of its root folder, or for the names in a folder.
// It has no kernels, and its terminals only add what is typed to terminal.txt.
var jupyterlab = App{"jupyterlab", func(t testing.TB) Site { return startJupyterlab(t, "bin") }}

func startJupyterlab(t testing.TB, folder string) Site {
	b := newBed(t)
	for month := 1; month <= 9; month++ {
		b.write(fmt.Sprintf("work/data/rain-%02d.csv", month), fmt.Sprintf("town,millimetres\nPorto,%d\nLund,%d\n", 150-9*month, 40+month))
	}
	b.write("work/notes.md", "# Rainfall\n\n- Collect the readings\n- Draw the chart\n")
	b.write("work/totals.py", "def total(readings):\n    return sum(readings)\n")
	b.write("work/report.ipynb", `{"nbformat": 4, "nbformat_minor": 5, "metadata": {}, "cells": [
		{"id": "title", "cell_type": "markdown", "metadata": {}, "source": "# Rainfall report"},
		{"id": "sum", "cell_type": "code", "metadata": {}, "source": "total([3, 4])", "outputs": [], "execution_count": null}]}`)
	b.write(".jupyter/lab/user-settings/@jupyterlab/apputils-extension/notification.jupyterlab-settings",
		`{"fetchNews": "false", "checkForUpdates": false}`)
	b.serve(b.port, kit.Tool(folder, "jupyter-lab"), "--config", here("testdata/jupyterlab/config.py"))
	return Site{
		URL: b.origin,
		// Each has a workspace of its own, or it would open with the tabs of the others.
		Pages: pages(b.origin+"/lab", "", "/workspaces/code/tree/totals.py", "/workspaces/notes/tree/notes.md",
			"/workspaces/report/tree/report.ipynb", "/workspaces/data/tree/data/rain-01.csv"),
		SignIn: func(c kit.Caller) {
			visit(c, b.origin+"/lab?token="+password)
			waitFor(c, ".jp-DirListing-item, .jp-MainAreaWidget")
		},
		Ask: func(file string) string { return cmp.Or(b.read("work/"+file), b.ask("ls", "work/"+file)) },
	}
}
