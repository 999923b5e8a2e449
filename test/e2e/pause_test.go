//go:build unix

package e2e

import (
	"syscall"
	"testing"

	"architect-tool/action"
	"architect-tool/test/kit"
)

func TestAPausedBrowserComesBack(t *testing.T) {
	t.Parallel()
	in, site := install(t), kit.NewSite(t, counter)
	c := in.Caller(action.Owner, "s")
	ref := c.Go(site.URL).Ref("button")
	browser := kit.Browsers(in.User)[0].PID
	_ = syscall.Kill(-browser, syscall.SIGSTOP)
	c.Fail(action.Timeout, "click", P{"selector": ref, "timeout": "1s"})
	c.Do("tabs", nil).Has("Counter")
	_ = syscall.Kill(-browser, syscall.SIGCONT)
	c.Click(ref).Has(`"Add" -> "Add+"`)
}
