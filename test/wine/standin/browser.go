//go:build windows

package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/windows"

	"architect-tool/engine/cdp"
	"architect-tool/engine/launch"
)

// browser treats its profile as Chromium does on Windows, and notes there how it was started and how it ended.
func browser(args []string) {
	switches := map[string]string{}
	for _, arg := range args {
		name, value, _ := strings.Cut(arg, "=")
		switches[name] = value
	}
	inProfile := func(name string) string { return filepath.Join(switches["--user-data-dir"], name) }
	must(windows.CreateFile(windows.StringToUTF16Ptr(inProfile("lockfile")), windows.GENERIC_WRITE, windows.FILE_SHARE_READ, nil,
		windows.CREATE_ALWAYS, windows.FILE_FLAG_DELETE_ON_CLOSE, 0))
	check(os.WriteFile(inProfile("Last Version"), nil, 0o600))
	started := append(append(args, must(os.Executable())), os.Environ()...)
	check(os.WriteFile(inProfile("started"), []byte(strings.Join(started, "\n")), 0o600))
	if handles, isDriven := switches["--remote-debugging-io-pipes"]; isDriven {
		relay(handles)
		return
	}
	newWindow()
	newWindow()
	check(os.WriteFile(inProfile("windows"), []byte("open"), 0o600))
	const closeMessage = 0x10
	for open := 2; open > 0; {
		if nextMessage() == closeMessage {
			open--
		}
	}
	check(os.WriteFile(inProfile("windows"), []byte("closed"), 0o600))
}

// relay joins the two inherited handles to the Chromium whose port is in C:\chromium-port.
func relay(handles string) {
	var in, out uintptr
	must(fmt.Sscanf(handles, "%d,%d", &in, &out))
	pipe := cdp.NewPipe(os.NewFile(in, "in"), os.NewFile(out, "out"))
	chromium := must(launch.Attach(context.Background(), string(must(os.ReadFile(`C:\chromium-port`)))))
	go func() {
		for {
			check(pipe.Send(must(chromium.Receive())))
		}
	}()
	for {
		message, err := pipe.Receive()
		if err != nil || bytes.Contains(message, []byte(`"Browser.close"`)) {
			return
		}
		check(chromium.Send(message))
	}
}
