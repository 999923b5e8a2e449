package input

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/chromedp/cdproto/input"

	"architect-tool/engine/cdp"
)

// transcript notes the events that a device sends.
type transcript struct {
	events []string
	typed  strings.Builder
}

func (t *transcript) Send(_ string, params any) *cdp.Pending {
	switch event := params.(type) {
	case input.DispatchKeyEventParams:
		t.events = append(t.events, fmt.Sprintf("%s %s %d", event.Type, event.Code, event.Modifiers))
		t.typed.WriteString(strings.ReplaceAll(event.Text, "\r", "\n"))
	case input.InsertTextParams:
		t.events = append(t.events, "insert "+event.Text)
		t.typed.WriteString(event.Text)
	case input.DispatchMouseEventParams:
		t.events = append(t.events, fmt.Sprintf("%s %s %d", event.Type, event.Button, event.ClickCount))
	}
	return nil
}

func TestEvents(t *testing.T) {
	chord, _ := ParseKey("ctrl+shift+1")
	for want, use := range map[string]func(Device){
		"rawKeyDown ControlLeft 2, rawKeyDown ShiftLeft 10, rawKeyDown Digit1 10, keyUp Digit1 10, keyUp ControlLeft 8, keyUp ShiftLeft 0": func(d Device) {
			d.Press(chord)
		},
		"insert ab, keyDown KeyC 0, keyUp KeyC 0": func(d Device) { d.Type(Quickly("abc")...) },
		"insert café": func(d Device) { d.Type(Quickly("café")...) },
		"keyDown KeyA 0, keyUp KeyA 0, insert \n":            func(d Device) { d.Type(KeyByKey("a\n")...) },
		"insert a, keyDown Enter 0, keyUp Enter 0, insert b": func(d Device) { d.Type(Lines("a\nb", Whole, Enter)...) },
		"mouseMoved none 0, mousePressed right 1, mouseReleased right 1, mousePressed right 2, mouseReleased right 2": func(d Device) {
			d.Click(Point{}, Click{Button: "right", Count: 2})
		},
	} {
		var sent transcript
		use(Device{Sender: &sent})
		if got := strings.Join(sent.events, ", "); got != want {
			t.Errorf("sent %q, want %q", got, want)
		}
	}
}

func TestEditingShortcutsMeanTheSameOnEverySystem(t *testing.T) {
	for _, c := range []struct {
		given             string
		focus             Focus
		onPC, onMac, does string
	}{
		{"Control+A", Elsewhere, "Control+a", "Meta+a", "selectAll"},
		{"Meta+A", InText, "Control+a", "Meta+a", "selectAll"},
		{"ControlOrMeta+V", InText, "Control+v", "Meta+v", "paste"},
		{"Control+Y", InText, "Control+y", "Meta+Shift+z", "redo"},
		{"Cmd+Shift+Z", InText, "Control+Shift+z", "Meta+Shift+z", "redo"},
		{"Control+Shift+Left", InText, "Control+Shift+Left", "Alt+Shift+Left", "moveWordLeftAndModifySelection"},
		{"Alt+Right", InText, "Alt+Right", "Alt+Right", "moveWordRight"},
		{"Meta+Left", InText, "Home", "Meta+Left", "moveToBeginningOfLine"},
		{"Shift+End", InText, "Shift+End", "Shift+End", "moveToEndOfLineAndModifySelection"},
		{"Control+End", InText, "Control+End", "Meta+Down", "moveToEndOfDocument"},
		{"Control+Backspace", InText, "Control+Backspace", "Alt+Backspace", "deleteWordBackward"},
		{"End", Elsewhere, "End", "End", ""},
		{"Control+Left", Elsewhere, "Control+Left", "Control+Left", ""},
		{"Control+C", InTerminal, "Control+c", "Control+c", ""},
		{"Control+K", InText, "Control+k", "Control+k", ""},
		{"Mod+K", InText, "Control+k", "Meta+k", ""},
	} {
		for mac, want := range map[bool]string{false: c.onPC, true: c.onMac} {
			if got := mustParse(c.given).At(c.focus).native(mac); !got.isAmong(chords(want)) || strings.Join(got.commands, "") != c.does {
				t.Errorf("%s (on a Mac: %v) is %+v, want %s and %q", c.given, mac, got, want, c.does)
			}
		}
	}
	if got := SelectAll.native(true); !got.isAmong(chords("Meta+a")) || len(got.commands) != 1 {
		t.Errorf("the engine's own is %+v", got)
	}
}

func FuzzEveryWayOfTypingGivesTheText(f *testing.F) {
	for _, text := range []string{"", "a", "two\n\nlines\n", "\tindented ", "👩‍👩‍👧 ok", "é"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) {
			return
		}
		for _, strokes := range [][]Stroke{Whole(text), Quickly(text), KeyByKey(text), Lines(text, Quickly, Enter)} {
			var sent transcript
			Device{Sender: &sent}.Type(strokes...)
			if sent.typed.String() != text {
				t.Fatalf("%q was typed as %q", text, sent.typed.String())
			}
		}
	})
}

func FuzzKeys(f *testing.F) {
	for _, text := range []string{"Enter", "ctrl+shift+k", "Control++", "+", "Shift+1", "é", "Control+", "\xff", ""} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if key, err := ParseKey(text); err == nil && (key.name == "" || key.text != "" && key.modifiers&^shift != 0) {
			t.Fatalf("%q is %+v", text, key)
		}
	})
}
