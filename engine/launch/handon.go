package launch

import (
	"context"
	"os/exec"
	"strings"
)

// HandOn opens an address in the person's own profile of this browser, or with none a window of it.
func (p *Process) HandOn(ctx context.Context, url string) error {
	command := everydayCommand(p.Path, url)
	return exec.CommandContext(ctx, command[0], command[1:]...).Run()
}

// everydayCommand has macOS start the app anew, since it would pass the address to our process again. Where the person's
// profile is open already, the new process gives it the address and ends.
func everydayCommand(program, url string) []string {
	app, _, _ := strings.Cut(program, "/Contents/MacOS/")
	command := []string{"/usr/bin/open", "-n", "-a", app}
	if url == "" {
		return command
	}
	return append(command, "--args", "--", url)
}
