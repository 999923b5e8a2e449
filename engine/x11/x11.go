// Package x11 reads and sets which window has the focus on an X11 desktop. A browser can take the
// focus from another program, but has no command that gives it back.
package x11

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

// answerWait is short, since a program that has grabbed the server keeps all others waiting.
const answerWait = 250 * time.Millisecond

var (
	order        = binary.LittleEndian
	localDisplay = regexp.MustCompile(`^(?:unix)?:(\d+)`)
)

// Window is a window's id, or 0 for none.
type Window uint32

// Desktop is where a process shows its windows. On the zero Desktop no window ever has the focus.
type Desktop struct {
	pid    uint32
	socket string
	cookie []byte
}

// Of is the desktop of a process on this machine, or the zero one.
func Of(pid int) Desktop {
	environment, _ := os.ReadFile(fmt.Sprintf("/proc/%d/environ", pid))
	env := map[string]string{}
	for pair := range strings.SplitSeq(string(environment), "\x00") {
		name, value, _ := strings.Cut(pair, "=")
		env[name] = value
	}
	display := localDisplay.FindStringSubmatch(env["DISPLAY"])
	if display == nil {
		return Desktop{}
	}
	authority, _ := os.ReadFile(cmp.Or(env["XAUTHORITY"], filepath.Join(env["HOME"], ".Xauthority")))
	return Desktop{uint32(pid), "/tmp/.X11-unix/X" + display[1], cookieFor(display[1], authority)}
}

// Focused is the window that has the focus, and whether that is one of the process's.
func (d Desktop) Focused() (window Window, its bool) {
	c := d.connect()
	defer c.close()
	return d.focused(c)
}

func (d Desktop) focused(c *conn) (window Window, its bool) {
	id := c.property(c.root, c.atom("_NET_ACTIVE_WINDOW"))
	return Window(id), id != 0 && c.property(id, c.atom("_NET_WM_PID")) == d.pid
}

// GiveBack asks for a window to be focused if the process has taken its place, and says whether it had.
func (d Desktop) GiveBack(window Window) bool {
	if window == 0 {
		return false
	}
	c := d.connect()
	defer c.close()
	if now, its := d.focused(c); now == window || !its {
		return false
	}
	active := c.atom("_NET_ACTIVE_WINDOW")
	// A pager speaks for the person, so window managers do as it asks.
	const sendEvent, toManager, clientMessage, asPager = 25, 3 << 19, 33 | 32<<8, 2
	c.send(sendEvent, words(c.root, toManager, clientMessage, uint32(window), active, asPager, 0, 0, 0, 0))
	c.property(c.root, active) // The server may drop the last request of a client that has gone.
	return true
}

const cookieName = "MIT-MAGIC-COOKIE-1"

// cookieFor finds a local display's key in an Xauthority file.
func cookieFor(display string, file []byte) []byte {
	const local, anyHost = 256, 65535
	host, _ := os.Hostname()
	rest := bytes.NewBuffer(file)
	number := func() int { return int(binary.BigEndian.Uint16(append(bytes.Clone(rest.Next(2)), 0, 0))) }
	field := func() string { return string(rest.Next(number())) }
	for rest.Len() > 0 {
		family, address, screen, name, cookie := number(), field(), field(), field(), field()
		if (family == anyHost || family == local && address == host) && (screen == display || screen == "") && name == cookieName {
			return []byte(cookie)
		}
	}
	return nil
}

// conn keeps its first error, after which every answer is 0.
type conn struct {
	socket net.Conn
	root   uint32
	err    error
}

func (d Desktop) connect() *conn {
	c := &conn{err: errors.ErrUnsupported}
	if d.socket != "" {
		c.socket, c.err = net.DialTimeout("unix", d.socket, answerWait)
	}
	if c.err != nil {
		return c
	}
	_ = c.socket.SetDeadline(time.Now().Add(answerWait))
	hello := words('l'|11<<16, uint32(len(cookieName))<<16, uint32(len(d.cookie)))
	_, c.err = c.socket.Write(append(append(hello, padded([]byte(cookieName))...), padded(d.cookie)...))
	head := c.read(8)
	setup := c.read(4 * int(order.Uint16(head[6:])))
	if head[0] == 1 && len(setup) >= 32 {
		// The first screen follows the vendor's name and the pixel formats, and starts with its root.
		if at := 32 + (int(order.Uint16(setup[16:]))+3)&^3 + 8*int(setup[21]); at+4 <= len(setup) {
			c.root = order.Uint32(setup[at:])
			return c
		}
	}
	c.err = errors.New("the X server refused the connection")
	return c
}

func (c *conn) close() {
	if c.socket != nil {
		_ = c.socket.Close()
	}
}

func (c *conn) read(size int) []byte {
	data := make([]byte, size)
	if c.err == nil {
		_, c.err = io.ReadFull(c.socket, data)
	}
	return data
}

func (c *conn) send(opcode uint32, body []byte) {
	if c.err == nil {
		_, c.err = c.socket.Write(append(words(opcode|uint32(1+len(body)/4)<<16), body...))
	}
}

// ask returns the 32-bit value at an offset of a request's reply, or 0.
func (c *conn) ask(opcode uint32, body []byte, at int) uint32 {
	const failure, success = 0, 1
	c.send(opcode, body)
	reply := c.read(32)
	for reply[0] > success { // Some events come unasked.
		reply = c.read(32)
	}
	if reply[0] == failure {
		return 0
	}
	if reply = append(reply, c.read(4*int(min(order.Uint32(reply[4:]), 1)))...); len(reply) < at+4 {
		return 0
	}
	return order.Uint32(reply[at:])
}

func (c *conn) atom(name string) uint32 {
	const internAtom = 16
	return c.ask(internAtom, append(words(uint32(len(name))), padded([]byte(name))...), 8)
}

// property is the first value of a window's property.
func (c *conn) property(window, atom uint32) uint32 {
	const getProperty = 20
	return c.ask(getProperty, words(window, atom, 0, 0, 1), 32)
}

func words(values ...uint32) (data []byte) {
	for _, value := range values {
		data = order.AppendUint32(data, value)
	}
	return data
}

func padded(data []byte) []byte { return append(bytes.Clone(data), make([]byte, -len(data)&3)...) }
