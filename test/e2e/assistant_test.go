package e2e

import "testing"

func TestChattingInStudio(t *testing.T) {
	t.Parallel()
	node(install(t), "assistant.mjs")
}
