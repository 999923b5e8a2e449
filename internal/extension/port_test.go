package extension

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
)

func TestALongMessageIsSentInPartsThatJoin(t *testing.T) {
	for _, size := range []int{mostToBrowser - 2, mostToBrowser - 1, 3 * partSize, 5 << 20} {
		var wire bytes.Buffer
		p, message := &port{in: &wire, out: &wire}, []byte(`"`+strings.Repeat("é", size/2)+strings.Repeat("x", size%2)+`"`)
		p.send(message)
		var joined []byte
		for last := false; !last; {
			frame, err := p.receive()
			if err != nil || len(frame) > mostToBrowser {
				t.Fatalf("a frame of %d bytes: %v", len(frame), err)
			}
			piece := struct {
				Part []byte
				Last bool
			}{frame, true}
			if frame[0] == '{' {
				_ = json.Unmarshal(bytes.Clone(frame), &piece)
			}
			joined, last = append(joined, piece.Part...), piece.Last
		}
		if !bytes.Equal(joined, message) || wire.Len() > 0 {
			t.Errorf("%d bytes arrived as %d", len(message), len(joined))
		}
	}
}

func FuzzReceive(f *testing.F) {
	for _, seed := range []string{"", "\x02\x00\x00\x00{}", "\x05\x00\x00\x00{}", "\xff\xff\xff\xff"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var again bytes.Buffer
		p := &port{in: bytes.NewReader(data), out: &again}
		for message, err := p.receive(); err == nil; message, err = p.receive() {
			p.frame(message)
		}
		if !bytes.HasPrefix(data, again.Bytes()) {
			t.Errorf("%q was read as %q", data, again.Bytes())
		}
	})
}
