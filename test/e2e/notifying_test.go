package e2e

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"architect-tool/action"
	"architect-tool/test/kit"
)

func TestAnAgentsQuestionIsAnnouncedOnTheDesktop(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("it stands in for notify-send")
	}
	t.Parallel()
	in, tools := install(t), t.TempDir()
	if err := os.WriteFile(filepath.Join(tools, "notify-send"), []byte("#!/bin/sh\necho \"$*\" >>\"$HOME/announced\"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	in.Env = append(in.Env, "PATH="+tools+":"+os.Getenv("PATH"))
	in.Run(0, words("daemon start"))
	in.Caller(action.Agent, "app").Fail(action.ConfirmationRequired, "confirm_interaction_mode", P{"domain": "shop.test", "mode": "cdp_only"})
	kit.Eventually(t, "the notification", func() bool {
		announced, _ := os.ReadFile(filepath.Join(in.User, "announced"))
		return strings.Contains(string(announced), "shop.test")
	})
}
