package daemon_test

import (
	"testing"

	"architect-tool/action"
)

func TestNestingIsRefusedAtItsLimit(t *testing.T) {
	t.Parallel()
	c := owner(t)
	wrappers := map[string]func(P) P{
		"execute": func(inner P) P { return P{"action": "execute", "params": inner} },
		"batch":   func(inner P) P { return P{"action": "batch", "params": P{"steps": []P{inner}}} },
	}
	nested := func(depth int, names ...string) (string, P) {
		request := P{"action": "get_policy"}
		for level := range depth {
			request = wrappers[names[level%len(names)]](request)
		}
		return request["action"].(string), request["params"].(P)
	}
	for _, names := range [][]string{{"execute"}, {"batch"}, {"execute", "batch"}} {
		name, params := nested(7, names...)
		c.Do(name, params).Has("allowlist")
		for _, depth := range []int{8, 3000} {
			name, params := nested(depth, names...)
			c.Fail(action.BadRequest, name, params).Has("nested more than 8 deep")
		}
	}
}
