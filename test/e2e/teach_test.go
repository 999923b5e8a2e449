package e2e

import (
	"testing"

	"architect-tool/test/kit"
)

func TestTeachingInStudio(t *testing.T) {
	in := install(t)
	in.Env = append(in.Env, kit.Display(t))
	node(in, "teach.mjs")
}
