package e2e

import "testing"

func TestChattingInStudio(t *testing.T) { node(install(t), "assistant.mjs") }
