package cdp

import (
	"bytes"
	"context"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/coder/websocket"
)

var sampleMessages = [][]byte{[]byte("{}"), bytes.Repeat([]byte("x"), 5<<20), []byte("é\n")}

func TestPipeKeepsMessagesOfAnySizeWhole(t *testing.T) {
	ours, theirs := pipePair()
	go func() {
		for _, msg := range sampleMessages {
			_ = theirs.Send(msg)
		}
		_ = theirs.Close()
	}()
	for _, want := range sampleMessages {
		if got, err := ours.Receive(); err != nil || !bytes.Equal(got, want) {
			t.Fatalf("got %d bytes for %d: %v", len(got), len(want), err)
		}
	}
	if _, err := ours.Receive(); err == nil {
		t.Fatal("a closed pipe still delivers")
	}
}

func TestWebSocketOutlivesItsDialAndCarriesLargeMessages(t *testing.T) {
	echo := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		conn, err := websocket.Accept(w, r, nil)
		if err != nil {
			return
		}
		conn.SetReadLimit(-1)
		peer := webSocket{conn}
		for msg, err := peer.Receive(); err == nil; msg, err = peer.Receive() {
			_ = peer.Send(msg)
		}
	}))
	defer echo.Close()
	ctx, cancel := context.WithCancel(t.Context())
	socket, err := DialWebSocket(ctx, echo.URL)
	cancel()
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range sampleMessages {
		if err := socket.Send(want); err != nil {
			t.Fatal(err)
		}
		if got, err := socket.Receive(); err != nil || !bytes.Equal(got, want) {
			t.Fatalf("got %d bytes for %d: %v", len(got), len(want), err)
		}
	}
	if err := socket.Close(); err != nil {
		t.Fatal(err)
	}
}
