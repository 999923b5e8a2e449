package extension

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"sync"
)

// The limits of native messaging.
const (
	mostToBrowser   = 1 << 20
	mostFromBrowser = 64 << 20
	// partSize fits a message also as base64.
	partSize = 700 << 10
)

// port is the browser's end of the host: JSON messages, each after its length.
type port struct {
	in      io.Reader
	sending sync.Mutex
	out     io.Writer
}

func (p *port) receive() ([]byte, error) {
	var size uint32
	if err := binary.Read(p.in, binary.NativeEndian, &size); err != nil {
		return nil, err
	}
	if size > mostFromBrowser {
		return nil, fmt.Errorf("a message of %d bytes is more than a browser sends", size)
	}
	message := make([]byte, size)
	_, err := io.ReadFull(p.in, message)
	return message, err
}

// send has no error to give: a browser that has gone also ends receive.
func (p *port) send(message []byte) {
	p.sending.Lock()
	defer p.sending.Unlock()
	if len(message) <= mostToBrowser {
		p.frame(message)
		return
	}
	for len(message) > 0 {
		part := message[:min(partSize, len(message))]
		message = message[len(part):]
		piece, _ := json.Marshal(map[string]any{"part": part, "last": len(message) == 0})
		p.frame(piece)
	}
}

func (p *port) frame(message []byte) {
	_, _ = p.out.Write(append(binary.NativeEndian.AppendUint32(make([]byte, 0, 4+len(message)), uint32(len(message))), message...))
}

// say sends a value under its kind.
func (p *port) say(kind string, value any) {
	message, _ := json.Marshal(map[string]any{kind: value})
	p.send(message)
}
