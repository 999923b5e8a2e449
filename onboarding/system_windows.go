package onboarding

import (
	"io/fs"
	"os"

	"golang.org/x/sys/windows"
)

// runningPrograms lists the person's running programs, as far as it can tell.
func runningPrograms() []string {
	ids := make([]uint32, 1<<14)
	var size uint32
	if windows.EnumProcesses(ids, &size) != nil {
		return nil
	}
	var paths []string
	name := make([]uint16, windows.MAX_LONG_PATH)
	for _, id := range ids[:size/4] {
		process, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, id)
		if err != nil {
			continue
		}
		length := uint32(len(name))
		if windows.QueryFullProcessImageName(process, 0, &name[0], &length) == nil {
			paths = append(paths, windows.UTF16ToString(name[:length]))
		}
		_ = windows.CloseHandle(process)
	}
	return paths
}

// keepOwner has nothing to do: a new file takes its folder's access rules.
func keepOwner(*os.File, fs.FileInfo) {}
