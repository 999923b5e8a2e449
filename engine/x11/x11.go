// Package x11 reads and sets which window has the focus on an X11 desktop. A browser can take the
// focus from another program, but has no command that gives it back.
package x11

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
)

// answerWait is short, since a program that has grabbed the server keeps all others waiting.
const answerWait = 250 * time.Millisecond

const activeWindow = "_NET_ACTIVE_WINDOW"

var localDisplay = regexp.MustCompile(`^(?:unix)?:(\d+)`)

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
	c, err := d.connect()
	if err != nil {
		return 0, false
	}
	defer c.Close()
	return d.focused(c)
}

func (d Desktop) focused(c conn) (window Window, its bool) {
	id := c.property(c.root, activeWindow)
	return Window(id), id != 0 && c.property(xproto.Window(id), "_NET_WM_PID") == d.pid
}

// GiveBack asks for a window to be focused if the process has taken its place, and says whether it had.
func (d Desktop) GiveBack(window Window) bool {
	if window == 0 {
		return false
	}
	c, err := d.connect()
	if err != nil {
		return false
	}
	defer c.Close()
	if now, its := d.focused(c); now == window || !its {
		return false
	}
	// A pager speaks for the person, so window managers do as it asks.
	const asPager, toManager = 2, xproto.EventMaskSubstructureNotify | xproto.EventMaskSubstructureRedirect
	data := xproto.ClientMessageDataUnionData32New([]uint32{asPager, 0, 0, 0, 0})
	request := xproto.ClientMessageEvent{Format: 32, Window: xproto.Window(window), Type: c.atom(activeWindow), Data: data}
	// Checked, since the server may drop the last request of a client that has gone.
	_ = xproto.SendEventChecked(c.Conn, false, c.root, toManager, string(request.Bytes())).Check()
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

type conn struct {
	*xgb.Conn
	root xproto.Window
}

var silence = sync.OnceFunc(func() { xgb.Logger.SetOutput(io.Discard) })

func (d Desktop) connect() (conn, error) {
	silence()
	socket, err := net.DialTimeout("unix", d.socket, answerWait)
	if err != nil {
		return conn{}, err
	}
	_ = socket.SetDeadline(time.Now().Add(answerWait))
	// Given no cookie, the library would look for the daemon's own. An open server takes any.
	c, err := xgb.NewConnNetWithCookieHex(socket, cmp.Or(hex.EncodeToString(d.cookie), strings.Repeat("0", 32)))
	if err != nil {
		_ = socket.Close()
		return conn{}, err
	}
	return conn{c, xproto.Setup(c).DefaultScreen(c).Root}, nil
}

// atom is 0 if the server does not answer.
func (c conn) atom(name string) xproto.Atom {
	reply, _ := xproto.InternAtom(c.Conn, false, uint16(len(name)), name).Reply()
	if reply == nil {
		return 0
	}
	return reply.Atom
}

// property is the first value of a window's property, or 0.
func (c conn) property(window xproto.Window, name string) uint32 {
	reply, _ := xproto.GetProperty(c.Conn, false, window, c.atom(name), xproto.GetPropertyTypeAny, 0, 1).Reply()
	if reply == nil || len(reply.Value) < 4 {
		return 0
	}
	return xgb.Get32(reply.Value)
}
