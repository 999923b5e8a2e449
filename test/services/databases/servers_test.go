//go:build unix

// Package databases runs the token store against real PostgreSQL and MongoDB servers.
package databases

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"architect-tool/internal/tokenstore"
	"architect-tool/test/kit"
)

var program string

func TestMain(m *testing.M) { kit.WithProgram(m, &program) }

// server is a database that a test can take down and bring back.
type server struct {
	t       *testing.T
	address string
	command func() *exec.Cmd
	running *exec.Cmd
}

func (s *server) start() *server {
	s.running = s.command()
	kit.Background(s.t, s.running)
	kit.Eventually(s.t, "the database answer", func() bool {
		store, err := tokenstore.Open(s.t.Context(), s.address)
		return err == nil && store.Close() == nil
	})
	return s
}

// stop interrupts, since after SIGTERM PostgreSQL would wait for its clients.
func (s *server) stop() {
	_ = s.running.Process.Signal(os.Interrupt)
	_ = s.running.Wait()
}

func postgres(t *testing.T) *server {
	const nobody = 65534
	dir, _ := os.MkdirTemp("", "architect-postgres-") // The test's own folder is closed to other users.
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	password, data, port := filepath.Join(dir, "password"), filepath.Join(dir, "data"), kit.FreePort(t)
	_ = os.WriteFile(password, []byte("p@ss word"), 0o600)
	installed := kit.Tool("postgresql")
	command := func(name string, args ...string) *exec.Cmd {
		cmd := exec.Command(filepath.Join(installed, "bin", name), args...)
		if cmd.Dir = dir; os.Geteuid() == 0 { // It refuses to run as root.
			_, _ = os.Chown(dir, nobody, nobody), os.Chown(password, nobody, nobody)
			cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
		}
		return cmd
	}
	// The checkout may be in a folder that only root can enter.
	if command("postgres", "--version").Run() != nil {
		_ = exec.Command("cp", "-a", installed, dir).Run() // initdb tells of a failure.
		installed = filepath.Join(dir, "postgresql")
	}
	if out, err := command("initdb", "--no-sync", "--locale=C", "--auth=scram-sha-256", "--username=team", "--pwfile="+password, data).CombinedOutput(); err != nil {
		t.Fatalf("initdb: %v\n%s", err, out)
	}
	return (&server{t: t, address: "postgres://team:p%40ss%20word@127.0.0.1:" + port + "/postgres", command: func() *exec.Cmd {
		return command("postgres", "-D", data, "-h", "127.0.0.1", "-p", port, "-k", "", "-F")
	}}).start()
}

func mongo(t *testing.T) *server {
	dir, port := t.TempDir(), kit.FreePort(t)
	return (&server{t: t, address: "mongodb://127.0.0.1:" + port + "/team", command: func() *exec.Cmd {
		return exec.Command(kit.Tool("mongodb", "bin", "mongod"), "--dbpath", dir, "--bind_ip", "127.0.0.1", "--port", port, "--nounixsocket",
			"--wiredTigerCacheSizeGB", "0.25", "--setParameter", "diagnosticDataCollectionEnabled=false")
	}}).start()
}
