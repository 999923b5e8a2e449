package e2e

import "testing"

func TestStudioOffersToSaveARepetition(t *testing.T) { node(install(t), "offers.mjs") }
