package e2e

import "testing"

func TestPointingAtAnElement(t *testing.T) {
	t.Parallel()
	node(install(t), "pointing.mjs")
}

func TestWhatThePersonEnteredIsKept(t *testing.T) {
	t.Parallel()
	node(install(t), "entered.mjs")
}
