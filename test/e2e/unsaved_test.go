package e2e

import "testing"

func TestADemonstrationOutlastsAKill(t *testing.T) {
	t.Parallel()
	in := install(t)
	port, _ := ownBrowser(install(t))
	node(in, "unsaved.mjs", port)
	expectNotStored(in, "hunter2")
}
