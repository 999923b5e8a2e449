package cdp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/page"
)

// fakeBrowser is the far end of an unbuffered pipe: until it reads, it is as
// stuck as a frozen browser.
type fakeBrowser struct {
	Transport
	t testing.TB
}

func connect(t testing.TB, onEvent func(Event)) (*Conn, fakeBrowser) {
	ours, theirs := pipePair()
	conn := NewConn(ours, onEvent)
	t.Cleanup(func() { _ = conn.Close() })
	return conn, fakeBrowser{theirs, t}
}

func pipePair() (ours, theirs Transport) {
	r1, w1 := io.Pipe()
	r2, w2 := io.Pipe()
	return NewPipe(r1, w2), NewPipe(r2, w1)
}

func (b fakeBrowser) hear() string {
	b.t.Helper()
	msg, err := b.Receive()
	if err != nil {
		b.t.Error(err)
	}
	return string(msg)
}

func (b fakeBrowser) say(messages ...string) {
	b.t.Helper()
	for _, msg := range messages {
		if err := b.Send([]byte(msg)); err != nil {
			b.t.Error(err)
		}
	}
}

func TestTypedCallRoundTrips(t *testing.T) {
	conn, browser := connect(t, nil)
	heard := make(chan string, 1)
	go func() {
		heard <- browser.hear()
		browser.say(`{"id":1,"sessionId":"S","result":{"frameId":"F","novelty":1}}`)
	}()
	got, err := Call(t.Context(), conn.Session("S"), page.Navigate, page.NavigateParams{URL: "about:blank"})
	if err != nil || got.FrameID != "F" {
		t.Fatalf("got %+v, %v", got, err)
	}
	if msg := <-heard; msg != `{"id":1,"sessionId":"S","method":"Page.navigate","params":{"url":"about:blank"}}` {
		t.Fatal(msg)
	}
}

func TestRepliesFindTheirCallsInAnyOrder(t *testing.T) {
	conn, browser := connect(t, nil)
	first, second := conn.Session("").Send("A.a", nil), conn.Session("").Send("B.b", nil)
	browser.say(`{"id":2,"error":{"code":-32602,"message":"Invalid parameters","data":"x is missing"}}`, `{"id":1,"result":{"n":7}}`)
	var result map[string]int
	if err := first.Wait(t.Context(), &result); err != nil || result["n"] != 7 {
		t.Fatalf("got %v, %v", result, err)
	}
	refusal, ok := errors.AsType[*Error](second.Wait(t.Context(), nil))
	if !ok || refusal.Code != -32602 || refusal.Error() != "B.b: Invalid parameters (x is missing)" {
		t.Fatal(refusal)
	}
}

func TestEventsComeInOrderBeforeALaterReply(t *testing.T) {
	var seen []string
	conn, browser := connect(t, func(e Event) { seen = append(seen, e.SessionID+e.Method+string(e.Params)) })
	call := conn.Session("").Send("A.a", nil)
	browser.say(`{"method":"one","params":{"a":1}}`, `{"method":"two","sessionId":"S"}`, `{"id":1,"result":{}}`)
	if err := call.Wait(t.Context(), nil); err != nil || !slices.Equal(seen, []string{`one{"a":1}`, "Stwo"}) {
		t.Fatal(seen, err)
	}
}

func TestSendQueuesInOrderWhileTheBrowserIsStuck(t *testing.T) {
	conn, browser := connect(t, nil)
	for i := range 2000 {
		conn.Session("").Send(fmt.Sprint("M.", i), nil)
	}
	for i := range 2000 {
		if msg := browser.hear(); !strings.HasSuffix(msg, fmt.Sprintf(`"M.%d"}`, i)) {
			t.Fatalf("message %d is %s", i, msg)
		}
	}
}

// cancelling ends a context while the call is being encoded, which is after
// Call has checked it.
type cancelling func()

func (c cancelling) MarshalJSON() ([]byte, error) { c(); return []byte(`{"x":1}`), nil }

func TestAbandonedCallIsNotSentLater(t *testing.T) {
	conn, browser := connect(t, nil)
	session := conn.Session("")
	session.Send("Stuck.first", nil)
	ctx, cancel := context.WithCancel(t.Context())
	if err := session.Call(ctx, "Input.click", cancelling(cancel), nil); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	session.Send("Then.this", nil)
	browser.hear()
	if msg := browser.hear(); !strings.Contains(msg, "Then.this") {
		t.Fatal(msg)
	}
}

func TestWaitCanBeResumed(t *testing.T) {
	conn, browser := connect(t, nil)
	call := conn.Session("").Send("A.a", nil)
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if err := call.Wait(ended, nil); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	browser.say(`{"id":1,"result":{}}`)
	<-call.Done()
	if err := call.Wait(ended, nil); err != nil {
		t.Fatal(err)
	}
}

func TestDetachFailsASessionAndItsFramesOnly(t *testing.T) {
	conn, browser := connect(t, nil)
	tab, frame, other := conn.Session("tab").Send("A.a", nil), conn.Session("frame").Send("A.a", nil), conn.Session("other").Send("A.a", nil)
	late := conn.Session("long gone").Send("A.a", nil)
	browser.say(
		`{"method":"Target.attachedToTarget","sessionId":"tab","params":{"sessionId":"frame"}}`,
		`{"method":"Target.detachedFromTarget","params":{"sessionId":"tab"}}`,
		`{"id":3,"result":{}}`,
		`{"id":4,"error":{"code":-32001,"message":"Session with given id not found."}}`)
	for _, call := range []*Pending{tab, frame, late} {
		if err := call.Wait(t.Context(), nil); !errors.Is(err, ErrDetached) {
			t.Errorf("%s: %v", call.session, err)
		}
	}
	if err := other.Wait(t.Context(), nil); err != nil {
		t.Error(err)
	}
}

func TestLostConnectionFailsPendingAndLaterCalls(t *testing.T) {
	conn, browser := connect(t, nil)
	call := conn.Session("").Send("A.a", nil)
	_ = browser.Close()
	<-conn.Done()
	for _, err := range []error{
		call.Wait(t.Context(), nil),
		conn.Session("").Call(t.Context(), "B.b", nil, nil),
		Session{}.Call(t.Context(), "C.c", nil, nil),
		conn.Err(),
	} {
		if !errors.Is(err, ErrClosed) {
			t.Error(err)
		}
	}
}

func TestBrokenTextIsToleratedBothWays(t *testing.T) {
	conn, browser := connect(t, nil)
	call := conn.Session("").Send("A.a", map[string]string{"text": "a\xff\x00"})
	if msg := browser.hear(); !strings.Contains(msg, "a\ufffd\\u0000") {
		t.Fatal(msg)
	}
	browser.say(`{"id":1,"result":{"\ud83d":"","\ud83e":"half \ud83d"}}`)
	var result map[string]string
	if err := call.Wait(t.Context(), &result); err != nil || result["\ufffd"] != "half \ufffd" {
		t.Fatal(result, err)
	}
}

func TestUnreadableReplyFailsItsCallInsteadOfHanging(t *testing.T) {
	conn, browser := connect(t, nil)
	call := conn.Session("").Send("A.a", nil)
	browser.say(`{"id":1,"result":{"cut`)
	if err := call.Wait(t.Context(), nil); err == nil || !strings.Contains(err.Error(), "unreadable") {
		t.Fatal(err)
	}
}

func FuzzConnectionSurvivesAnyMessage(f *testing.F) {
	for _, seed := range []string{
		``, `null`, `[]`, `{`, `{"id":"x"}`, `{"id":1e99}`, `{"id":1,"error":7}`, `{"id":1,"error":null}`,
		`{"method":"Target.detachedFromTarget","params":{"sessionId":"S"}}`,
		`{"method":"Target.attachedToTarget","sessionId":"S","params":{"sessionId":"S"}}`,
		"{\"method\":\"\xff\",\"params\":\"\\ud83d\"}",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, msg string) {
		conn, _ := connect(t, func(e Event) {
			if _, err := Decode[struct{}]([]byte(`{"params":` + string(e.Params) + `}`)); err != nil && e.Params != nil {
				t.Errorf("an event carries broken JSON: %v", err)
			}
		})
		conn.Session("S").Send("A.a", nil)
		conn.deliver([]byte(msg))
		conn.deliver([]byte(`{"method":"Target.detachedFromTarget","params":{"sessionId":"S"}}`))
		call := conn.Session("").Send("B.b", nil)
		conn.deliver([]byte(`{"id":2,"result":{}}`))
		if err := call.Wait(t.Context(), nil); err != nil || len(conn.pending) != 0 {
			t.Fatal(err, conn.pending)
		}
	})
}
