package home

import (
	"encoding/json"
	"os"

	"github.com/rogpeppe/go-internal/robustio"
)

const daemonFormat = 1

// Daemon is daemon.json: how to reach the daemon of a home. A crash can leave it behind.
type Daemon struct {
	// Format is the version of this file, and Version that of the program.
	Format     int    `json:"format"`
	URL        string `json:"url"`
	PID        int    `json:"pid"`
	Version    string `json:"version"`
	OwnerToken string `json:"owner_token"`
	AgentToken string `json:"agent_token"`
}

// DaemonFile is the path of daemon.json.
func (d Dir) DaemonFile() string { return d.Path("daemon.json") }

// DaemonLock is the path of the file that the daemon keeps locked for as long as it lives.
func (d Dir) DaemonLock() string { return d.Path("daemon.lock") }

// ReadDaemon reads daemon.json.
func (d Dir) ReadDaemon() (Daemon, error) {
	var daemon Daemon
	data, err := robustio.ReadFile(d.DaemonFile())
	if err == nil {
		err = json.Unmarshal(data, &daemon)
	}
	return daemon, err
}

// RemoveDaemon removes daemon.json, which front ends may be reading.
func (d Dir) RemoveDaemon() error { return robustio.RemoveAll(d.DaemonFile()) }

// WriteDaemon writes daemon.json. It does not wait for the disk, since the file means nothing after
// a power cut.
func (d Dir) WriteDaemon(daemon Daemon) error {
	daemon.Format = daemonFormat
	data, err := json.MarshalIndent(daemon, "", "  ")
	if err != nil {
		return err
	}
	// Every front end that waits for this daemon is reading the file, so a gap can be long in coming on a busy Windows.
	for range 5 {
		if err = replace(d.DaemonFile(), append(data, '\n'), func(*os.File) error { return nil }); err == nil {
			break
		}
	}
	return err
}
