package installer

import (
	"slices"
	"strings"
)

// withFolder adds a folder to the end of a Windows PATH, unless it is there. The rest stays as it is written.
func withFolder(list, folder string) string {
	switch {
	case withoutFolder(list, folder) != list:
		return list
	case list == "":
		return folder
	}
	return list + ";" + folder
}

func withoutFolder(list, folder string) string {
	return strings.Join(slices.DeleteFunc(strings.Split(list, ";"), func(listed string) bool {
		return strings.EqualFold(strings.TrimRight(strings.Trim(listed, `"`), `\`), folder)
	}), ";")
}
