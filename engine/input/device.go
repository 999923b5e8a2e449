// Package input turns text, key chords and pointer moves into the events of the DevTools protocol.
// It sends them in order, and waits for none: each method returns its last event, for the caller to wait on.
package input

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/chromedp/cdproto/input"

	"architect-tool/engine/cdp"
)

// Sender queues a command for a tab. A [cdp.Session] is one.
type Sender interface {
	Send(method string, params any) *cdp.Pending
}

// Device is the keyboard and the mouse of one tab.
type Device struct {
	Sender
	// Mac says that the browser runs on macOS.
	Mac bool
}

// Press presses and releases a key, inside its modifiers.
func (d Device) Press(key Key) *cdp.Pending {
	key = key.native(d.Mac)
	var held int64
	for _, modifier := range modifierKeys {
		if key.modifiers&modifier.bit != 0 {
			held |= modifier.bit
			d.keyEvent("rawKeyDown", modifier.key(), held)
		}
	}
	if key.text == "" {
		d.keyEvent("rawKeyDown", key, held)
	} else {
		d.keyEvent("keyDown", key, held)
	}
	last := d.keyEvent("keyUp", key, held)
	for _, modifier := range modifierKeys {
		if held&modifier.bit != 0 {
			held &^= modifier.bit
			last = d.keyEvent("keyUp", modifier.key(), held)
		}
	}
	return last
}

func (d Device) keyEvent(kind input.DispatchKeyEventType, key Key, held int64) *cdp.Pending {
	params := input.DispatchKeyEventParams{Type: kind, Modifiers: held, Key: key.name, Code: key.code, WindowsVirtualKeyCode: key.number}
	if kind != "keyUp" {
		params.Text, params.UnmodifiedText, params.Commands = key.text, key.text, key.commands
	}
	return d.Send(input.DispatchKeyEvent.Method, params)
}

// A Stroke is one piece of typing: a key, or else text that arrives whole, as from an input method.
type Stroke struct {
	Key  Key
	Text string
}

// Type sends strokes, of which there must be at least one.
func (d Device) Type(strokes ...Stroke) (last *cdp.Pending) {
	for _, stroke := range strokes {
		if stroke.Key.name == "" {
			last = d.Send(input.InsertText.Method, input.InsertTextParams{Text: stroke.Text})
		} else {
			last = d.Press(stroke.Key)
		}
	}
	return last
}

// Whole is text with no keys at all.
func Whole(text string) []Stroke { return []Stroke{{Text: text}} }

// Quickly is text that arrives whole but for its last character, which is a real key for pages that listen for keys.
func Quickly(text string) []Stroke {
	last, size := utf8.DecodeLastRuneInString(text)
	switch {
	case last >= utf8.RuneSelf || !unicode.IsPrint(last):
		return Whole(text)
	case size == len(text):
		return []Stroke{{Key: KeyFor(last)}}
	}
	return []Stroke{{Text: text[:len(text)-size]}, {Key: KeyFor(last)}}
}

// KeyByKey is text with a key for each character that has one. A line break or a tab has none, since its key would do more.
func KeyByKey(text string) (strokes []Stroke) {
	for _, r := range text {
		if unicode.IsPrint(r) {
			strokes = append(strokes, Stroke{Key: KeyFor(r)})
		} else {
			strokes = append(strokes, Stroke{Text: string(r)})
		}
	}
	return strokes
}

// Lines is text whose lines are each typed in one way, with a key between them.
func Lines(text string, line func(string) []Stroke, between Key) (strokes []Stroke) {
	for i, one := range strings.Split(text, "\n") {
		if i > 0 {
			strokes = append(strokes, Stroke{Key: between})
		}
		if one != "" || text == "" {
			strokes = append(strokes, line(one)...)
		}
	}
	return strokes
}

// Point is a place in a viewport, in CSS pixels.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Click says how to click. The zero value is one press of the left button.
type Click struct {
	// Button is left, right or middle.
	Button string
	Count  int
}

// Click moves the pointer to a point, and clicks there.
func (d Device) Click(at Point, how Click) *cdp.Pending {
	button := cmp.Or(how.Button, "left")
	last := d.Move(at)
	for n := 1; n <= max(how.Count, 1); n++ {
		d.mouseEvent("mousePressed", at, button, n)
		last = d.mouseEvent("mouseReleased", at, button, n)
	}
	return last
}

// Move moves the pointer with no button held.
func (d Device) Move(to Point) *cdp.Pending { return d.mouseEvent("mouseMoved", to, "none", 0) }

// Down presses the left button.
func (d Device) Down(at Point) *cdp.Pending { return d.mouseEvent("mousePressed", at, "left", 1) }

// Drag moves the pointer with the left button held.
func (d Device) Drag(to Point) *cdp.Pending { return d.mouseEvent("mouseMoved", to, "left", 0) }

// Up releases the left button.
func (d Device) Up(at Point) *cdp.Pending { return d.mouseEvent("mouseReleased", at, "left", 1) }

var buttonBits = map[string]int64{"left": 1, "right": 2, "middle": 4}

func (d Device) mouseEvent(kind input.DispatchMouseEventType, at Point, button string, count int) *cdp.Pending {
	params := input.DispatchMouseEventParams{Type: kind, X: at.X, Y: at.Y, Button: input.MouseButton(button), ClickCount: int64(count)}
	if kind != "mouseReleased" && button != "none" {
		params.Buttons, params.Force = buttonBits[button], 0.5
	}
	return d.Send(input.DispatchMouseEvent.Method, params)
}
