package system

import (
	"fmt"
	"os"
	"strings"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Name is the system and its version.
func Name() string {
	v := windows.RtlGetVersion()
	return fmt.Sprintf("Windows %d.%d.%d", v.MajorVersion, v.MinorVersion, v.BuildNumber)
}

var folderVariables = map[string]*windows.KNOWNFOLDERID{
	"USERPROFILE": windows.FOLDERID_Profile, "APPDATA": windows.FOLDERID_RoamingAppData, "LOCALAPPDATA": windows.FOLDERID_LocalAppData,
	"ProgramFiles": windows.FOLDERID_ProgramFiles, "ProgramFiles(x86)": windows.FOLDERID_ProgramFilesX86,
	"ProgramData": windows.FOLDERID_ProgramData, "SystemRoot": windows.FOLDERID_Windows,
}

// CompleteEnvironment adds the variables that the person has at login and this process was not given. AI apps pass on only
// a few, and Go's own library, the browser and every other program that is started from here find their folders by them.
func CompleteEnvironment() {
	add := func(name, value string) {
		if _, given := os.LookupEnv(name); !given && name != "" {
			_ = os.Setenv(name, value) // It came from the system, so it is valid.
		}
	}
	var token windows.Token
	if windows.OpenProcessToken(windows.CurrentProcess(), windows.TOKEN_QUERY|windows.TOKEN_DUPLICATE, &token) == nil {
		defer token.Close()
		atLogin, _ := token.Environ(false) // Without them, there are still the folders.
		for _, pair := range atLogin {
			name, value, _ := strings.Cut(pair, "=")
			// The program's own settings come from whoever starts it, so that the self-test can do without them.
			if !strings.HasPrefix(name, "ARCHITECT_TOOL_") || name == "ARCHITECT_TOOL_HOME" {
				add(name, value)
			}
		}
	}
	for name, id := range folderVariables {
		if os.Getenv(name) != "" {
			continue
		}
		if folder, err := windows.KnownFolderPath(id, 0); err == nil {
			_ = os.Setenv(name, folder)
		}
	}
}

var isProcessInJob = windows.NewLazySystemDLL("kernel32.dll").NewProc("IsProcessInJob")

// IsInJob reports whether this process is in a job, as all are that a packaged app starts.
func IsInJob() bool {
	var inside int32
	_, _, _ = isProcessInJob.Call(uintptr(windows.CurrentProcess()), 0, uintptr(unsafe.Pointer(&inside)))
	return inside != 0
}

// EndsWithStarter reports whether this process is in a job that ends it when the job's maker ends.
func EndsWithStarter() bool {
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	const ownJob = 0
	err := windows.QueryInformationJobObject(ownJob, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)), nil)
	return err == nil && limits.BasicLimitInformation.LimitFlags&windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE != 0
}

func movedDownloads() string {
	folder, _ := windows.KnownFolderPath(windows.FOLDERID_Downloads, 0) // It is empty after a failure.
	return folder
}
