package e2e

import (
	"testing"

	"architect-tool/test/kit"
)

func TestStudioSaysWhatWentWrong(t *testing.T) {
	kit.Slow(t)
	t.Parallel()
	node(install(t), "troubles.mjs")
}

func TestWatchingAndTakingOverInStudio(t *testing.T) {
	kit.Slow(t)
	t.Parallel()
	node(install(t), "watching.mjs")
}

func TestTheAssistantRecovers(t *testing.T) {
	kit.Slow(t)
	t.Parallel()
	in := install(t)
	in.Env = append(in.Env, kit.Display(t))
	node(in, "recovery.mjs")
}

func TestAnswersHaveKindsAndProfilesNames(t *testing.T) {
	kit.Slow(t)
	t.Parallel()
	node(install(t), "answerkinds.mjs")
}

func TestAVisibleBrowserShowsTheWorkAfterARestart(t *testing.T) {
	kit.Slow(t)
	t.Parallel()
	in := install(t)
	in.Env = append(in.Env, kit.Display(t))
	node(in, "restart.mjs")
}
