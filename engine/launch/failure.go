package launch

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

const (
	reinstallHint = "Check that the browser opens by itself, reinstall it, or name another with --chrome-path."
	consentHint   = "To use your everyday browser, open chrome://inspect/#remote-debugging in it, allow remote debugging, and pass --browser attach."

	// What a browser prints when it ignores the debugging switch.
	debuggingRefused   = "remote debugging requires a non-default data directory"
	debuggingForbidden = "remote debugging is disallowed by the system admin"

	// The browser's exit codes when another one has the profile.
	exitProfileInUse    = 21
	exitProcessNotified = 24
)

var (
	errNoDisplay = &Error{
		"There is no display to show a browser window on.",
		"Run this from a desktop, or use --headless.",
	}
	errEverydayFolder = &Error{
		"The browser does not let a program start it on its everyday data folder.",
		"Leave out --user-data-dir to use a separate profile, where logins last too. " + consentHint,
	}
	missingLibrary = regexp.MustCompile(`error while loading shared libraries: ([^:\s]+)`)
)

func profileInUse(dir string) *Error {
	return &Error{
		fmt.Sprintf("Another browser has the profile %s open.", dir),
		"Close that browser, or use another profile with --profile.",
	}
}

// diagnose names the cause of an exit from what the browser printed.
func diagnose(output string, code int, status, dataDir string) *Error {
	said := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(output, phrase) })
	}
	switch library := missingLibrary.FindStringSubmatch(output); {
	case library != nil:
		return &Error{
			fmt.Sprintf("The browser needs the system library %s, which is missing.", library[1]),
			"Install the browser with your system's package manager, which adds its libraries.",
		}
	case said(debuggingRefused):
		return errEverydayFolder
	case said(debuggingForbidden):
		return &Error{
			"This computer's administrator has forbidden programs to drive this browser.",
			"Ask them to allow it (the RemoteDebuggingAllowed policy).",
		}
	case said("Missing X server", "Failed to connect to Wayland display", "cannot open display"):
		return errNoDisplay
	case said("No usable sandbox"):
		return &Error{
			"The browser's sandbox cannot run on this system.",
			"Install the browser with your system's package manager, which sets the sandbox up.",
		}
	case said("Opening in existing browser session", "profile appears to be in use", "SingletonLock: File exists"),
		code == exitProcessNotified, code == exitProfileInUse && profileIsOpen(dataDir):
		return profileInUse(dataDir)
	}
	message := fmt.Sprintf("The browser ended unexpectedly (%s).", status)
	if output = strings.TrimSpace(output); output != "" {
		message += fmt.Sprintf(" It last said: %.300s", output[strings.LastIndexByte(output, '\n')+1:])
	}
	return &Error{message, reinstallHint}
}
