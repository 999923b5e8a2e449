package e2e

import "testing"

func TestStudioOffersToSaveARepetition(t *testing.T) {
	t.Parallel()
	node(install(t), "offers.mjs")
}
