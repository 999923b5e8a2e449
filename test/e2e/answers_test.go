package e2e

import "testing"

func TestStudioEditsTheAnswers(t *testing.T) {
	t.Parallel()
	node(install(t), "answers.mjs")
}
