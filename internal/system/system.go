// Package system asks the operating system for what a process cannot count on inheriting.
package system

import (
	"cmp"
	"os"
	"path/filepath"
)

// Downloads is the person's folder of that name, wherever they have put it.
func Downloads() string {
	user, _ := os.UserHomeDir() // The home folder was found from this.
	return cmp.Or(movedDownloads(), filepath.Join(user, "Downloads"))
}
