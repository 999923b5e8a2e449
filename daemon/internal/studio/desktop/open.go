package desktop

import (
	"os"
	"os/exec"
	"runtime"
	"time"
)

// failWait is how long an opener has to fail. Some run for as long as the program that they start.
const failWait = time.Second

// Open shows a file or a folder in the program that the person has for it. display holds the variables of their desktop.
func Open(path string, display []string) error {
	switch runtime.GOOS {
	case "darwin":
		return start(display, "open", path)
	case "windows":
		return start(display, "rundll32", "url.dll,FileProtocolHandler", path)
	}
	return start(display, "xdg-open", path)
}

// Edit is Open in a text editor, for a file whose extension no program may claim.
func Edit(path string, display []string) error {
	switch runtime.GOOS {
	case "darwin":
		return start(display, "open", "-t", path)
	case "windows":
		return start(display, "notepad", path)
	}
	return Open(path, display)
}

func start(display []string, program string, args ...string) error {
	cmd := exec.Command(program, args...)
	cmd.Env = append(os.Environ(), display...)
	if err := cmd.Start(); err != nil {
		return err
	}
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	select {
	case err := <-ended:
		return err
	case <-time.After(failWait):
		return nil
	}
}
