//go:build soak && unix

package apps

import (
	"bufio"
	"fmt"
	"net"
	"os"
	"strings"
	"sync"
	"syscall"
	"testing"

	"architect-tool/test/kit"
)

// nobody is the user that Dovecot runs as in place of root.
const nobody = 65534

// startIMAP serves an inbox to anyone, and gives its port. Dovecot's master process works only when installed on the machine,
// so this takes the login itself, and hands the connection to Dovecot's imap program.
func startIMAP(t testing.TB, inbox []string) (port string) {
	b := newBed(t)
	for i, letter := range inbox {
		b.write(fmt.Sprintf("mail/new/%d.letter", 1770000000+i), letter)
	}
	b.run("mkdir", "mail/cur", "mail/tmp")
	// A copy, since the user that it runs as may have no way into .tools.
	b.run("cp", "-r", kit.Tool("dovecot/usr/lib/dovecot"), kit.Tool("dovecot/usr/bin/doveconf"), ".")
	b.env = append(b.env, "USER=admin", "LD_LIBRARY_PATH="+b.path("dovecot"))
	b.write("dovecot.conf", fmt.Sprintf("ssl = no\nbase_dir = %s\nlog_path = /dev/null\nmail_location = maildir:%[1]s/mail\n"+
		"stats_writer_socket_path =\n", b.dir))
	if os.Getuid() == 0 {
		b.run("chown", "-R", fmt.Sprintf("%d:%[1]d", nobody), ".")
	}
	listener, err := net.Listen("tcp", "127.0.0.1:"+b.port)
	must(t, err)
	var running sync.WaitGroup
	t.Cleanup(func() { _ = listener.Close(); running.Wait() })
	running.Go(func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			running.Go(func() { b.imapSession(conn.(*net.TCPConn)) })
		}
	})
	return b.port
}

// imapSession ends when the client leaves.
func (b *bed) imapSession(conn *net.TCPConn) {
	defer conn.Close()
	tag := awaitLogin(conn)
	socket, err := conn.File()
	if err != nil {
		return
	}
	defer socket.Close()
	if tag != "" {
		imap := b.command(b.path("doveconf"), "-f", "service=imap", "-c", "dovecot.conf", "-m", "imap", "-e", b.path("dovecot/imap"))
		if os.Getuid() == 0 {
			imap.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
		}
		var problems strings.Builder
		imap.Env = append([]string{"IMAPLOGINTAG=" + tag}, b.env...)
		imap.Stdin, imap.Stdout, imap.Stderr = socket, socket, &problems
		if err := imap.Run(); err != nil {
			b.t.Log("imap:", err, problems.String())
		}
	}
}

// awaitLogin gives the tag of the LOGIN command, which is left for Dovecot to answer.
func awaitLogin(conn net.Conn) string {
	fmt.Fprint(conn, "* OK Ready\r\n")
	for lines := bufio.NewScanner(conn); lines.Scan(); {
		tag, command, _ := strings.Cut(lines.Text(), " ")
		if strings.HasPrefix(command, "LOGIN ") {
			return tag
		}
		fmt.Fprintf(conn, "* CAPABILITY IMAP4rev1\r\n%s OK\r\n", tag)
	}
	return ""
}
