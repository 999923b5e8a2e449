package e2e

import (
	"testing"

	"architect-tool/test/kit"
)

func TestRecordingADemonstration(t *testing.T) {
	t.Parallel()
	node(install(t), "record.mjs")
}

func TestRecordingOnDrawnControls(t *testing.T) {
	kit.Slow(t)
	t.Parallel()
	node(install(t), "widgets.mjs")
}

func TestRecordingInTables(t *testing.T) {
	kit.Slow(t)
	t.Parallel()
	node(install(t), "cells.mjs")
}

func TestValuesThatAgreeByChance(t *testing.T) {
	kit.Slow(t)
	t.Parallel()
	node(install(t), "chance.mjs")
}

func TestCommandsInAnyLanguage(t *testing.T) {
	kit.Slow(t)
	t.Parallel()
	node(install(t), "languages.mjs")
}

func TestWritesThatShowOnlyInAList(t *testing.T) {
	kit.Slow(t)
	t.Parallel()
	node(install(t), "states.mjs")
}

func TestStepsNoticeChangesInRowsThatTheyRecall(t *testing.T) {
	t.Parallel()
	node(install(t), "unread.mjs")
}

func TestAnOlderRowIsNoProof(t *testing.T) {
	kit.Slow(t)
	t.Parallel()
	node(install(t), "landings.mjs")
}

func TestAListThatComesOnlyAsTheAnswer(t *testing.T) {
	kit.Slow(t)
	t.Parallel()
	node(install(t), "tallies.mjs")
}

func TestAWriteIsReadBack(t *testing.T) {
	kit.Slow(t)
	t.Parallel()
	node(install(t), "stored.mjs")
}

func TestAWriteThatGoesLateOrByAnotherWay(t *testing.T) {
	kit.Slow(t)
	t.Parallel()
	node(install(t), "channels.mjs")
}

func TestReplayingAWorkflow(t *testing.T) {
	t.Parallel()
	node(install(t), "replay.mjs")
}

func TestOutcomesAreLikeTheDemonstrations(t *testing.T) {
	t.Parallel()
	node(install(t), "outcomes.mjs")
}

func TestRepairsAndHeldWrites(t *testing.T) {
	t.Parallel()
	node(install(t), "repairs.mjs")
}

func TestGesturesBecomeOperations(t *testing.T) {
	t.Parallel()
	node(install(t), "operations.mjs")
}

func TestLoops(t *testing.T) {
	t.Parallel()
	node(install(t), "loops.mjs")
}

func TestWhereAListEnds(t *testing.T) {
	kit.Slow(t)
	t.Parallel()
	node(install(t), "listends.mjs")
}

func TestTheHabitsOfRealApps(t *testing.T) {
	kit.Slow(t)
	t.Parallel()
	node(install(t), "habits.mjs")
}
