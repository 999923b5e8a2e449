package x11

import (
	"bufio"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"architect-tool/test/kit"
)

// Real desktops, unlike the other tests' screens, let in only the clients that have their cookie.
func TestFocusGoesBackOnADesktopThatNeedsItsCookie(t *testing.T) {
	const cookie = "00112233445566778899aabbccddeeff"
	dir := t.TempDir()
	authorize := func(file, display, cookie string) string {
		path := filepath.Join(dir, file)
		if out, err := exec.Command("xauth", "-f", path, "add", display, ".", cookie).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
		return path
	}
	screen := exec.Command("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-auth", authorize("server", ":0", cookie))
	out, _ := screen.StdoutPipe()
	kit.Background(t, screen)
	number, _ := bufio.NewReader(out).ReadString('\n')
	display := ":" + strings.TrimSpace(number)
	authorize("client", ":9999", strings.Repeat("f", 32))
	t.Setenv("XAUTHORITY", authorize("client", display, cookie))
	t.Setenv("DISPLAY", display)
	t.Setenv("HOME", dir)
	kit.Background(t, exec.Command("openbox"))
	kit.Eventually(t, "the window manager", func() bool { return exec.Command("xdotool", "get_num_desktops").Run() == nil })

	focused := func() Window {
		id, _ := exec.Command("xdotool", "getactivewindow").Output()
		window, _ := strconv.Atoi(strings.TrimSpace(string(id)))
		return Window(window)
	}
	start := func() (Window, int) {
		before, program := focused(), exec.Command("xev")
		kit.Background(t, program)
		kit.Eventually(t, "a new window", func() bool { now := focused(); return now != before && now != 0 })
		return focused(), program.Process.Pid
	}
	first, _ := start()
	second, pid := start()
	desktop := Of(pid)
	kit.Eventually(t, "the focused window", func() bool { now, its := desktop.Focused(); return now == second && !its })
	if desktop.GiveBack(first) {
		t.Fatal("the focus was taken from a window that is not known to be the process's")
	}
	if err := exec.Command("xprop", "-id", strconv.Itoa(int(second)), "-f", "_NET_WM_PID", "32c", "-set", "_NET_WM_PID", strconv.Itoa(pid)).Run(); err != nil {
		t.Fatal(err)
	}
	kit.Eventually(t, "the focus go back", func() bool { return !desktop.GiveBack(first) && focused() == first })
	desktop.cookie = nil
	for _, closed := range []Desktop{desktop, {}} {
		if window, its := closed.Focused(); window != 0 || its {
			t.Error("a desktop that cannot be reached gave an answer")
		}
	}
}
