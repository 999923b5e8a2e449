package e2e

import "testing"

func TestPointingAtAnElement(t *testing.T) { node(install(t), "pointing.mjs") }
