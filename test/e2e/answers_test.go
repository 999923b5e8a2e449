package e2e

import "testing"

func TestStudioEditsTheAnswers(t *testing.T) { node(install(t), "answers.mjs") }
