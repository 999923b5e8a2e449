package home

import (
	"os"
	"sync"
	"testing"
	"time"
)

// This is what fails on Windows without the retries.
func TestAFileIsReplacedAndRemovedWhileItIsRead(t *testing.T) {
	dir := Dir(t.TempDir())
	holdOpen := func() {
		file, err := os.Open(dir.DaemonFile())
		if err != nil {
			t.Fatal(err)
		}
		time.AfterFunc(50*time.Millisecond, func() { _ = file.Close() })
	}
	write := func(pid int) {
		if err := dir.WriteDaemon(Daemon{PID: pid}); err != nil {
			t.Error(err)
		}
	}
	write(1)
	holdOpen()
	write(2)

	var pollers sync.WaitGroup
	for range 10 {
		pollers.Go(func() {
			for range 50 {
				if daemon, err := dir.ReadDaemon(); err != nil || daemon.PID < 2 {
					t.Errorf("read %+v (%v)", daemon, err)
				}
				time.Sleep(3 * time.Millisecond)
			}
		})
	}
	for pid := range 20 {
		write(3 + pid)
	}
	pollers.Wait()

	holdOpen()
	if err := dir.RemoveDaemon(); err != nil {
		t.Error(err)
	}
}
