package input

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"architect-tool/engine/fault"
)

// The modifiers of a [Key], as DevTools numbers them.
const (
	alt = 1 << iota
	control
	meta
	shift
	// primary is Meta on a Mac and Control elsewhere. It is never sent.
	primary
)

// Key is one press, with the modifiers that are held for it.
type Key struct {
	name, code, text string
	number           int64
	modifiers        int64
	focus            Focus
	// commands are what the browser does unless the page takes the key for itself.
	commands []string
}

// The keys that the engine presses by itself.
var (
	Enter, Escape, Space, Backspace = namedKeys["enter"], namedKeys["escape"], namedKeys["space"], namedKeys["backspace"]
	Left, Right, Up, Down           = namedKeys["left"], namedKeys["right"], namedKeys["up"], namedKeys["down"]
	// QuietEnter is heard by a page's own listeners, but has no character, so the browser sends no form for it.
	QuietEnter = Key{name: "Enter", code: "Enter", number: 13}
	// EditCell opens the editor of a cell in a grid.
	EditCell        = namedKeys["f2"]
	SelectAll, Undo = shortcut('a'), shortcut('z')
	// NewParagraph starts a paragraph in an editor without the Enter key, which might send a message.
	NewParagraph = Key{name: "Unidentified", commands: []string{"insertParagraph"}}
)

func shortcut(letter rune) Key {
	key := KeyFor(letter)
	key.modifiers, key.text = primary, ""
	return key
}

// Name is the key as a page's events name it, without its modifiers.
func (k Key) Name() string { return k.name }

type modifierKey struct {
	bit    int64
	name   string
	number int64
}

func (m modifierKey) key() Key { return Key{name: m.name, code: m.name + "Left", number: m.number} }

var modifierKeys = []modifierKey{{control, "Control", 17}, {alt, "Alt", 18}, {meta, "Meta", 91}, {shift, "Shift", 16}}

var modifierNames = map[string]int64{
	"control": control, "ctrl": control, "alt": alt, "option": alt, "shift": shift, "meta": meta, "cmd": meta, "command": meta, "win": meta,
	"mod": primary, "controlormeta": primary,
}

var namedKeys = func() map[string]Key {
	keys := map[string]Key{}
	add := func(name string, number int64, aliases ...string) {
		for _, alias := range append(aliases, name) {
			keys[strings.ToLower(alias)] = Key{name: name, code: name, number: number}
		}
	}
	add("Backspace", 8)
	add("Tab", 9)
	add("Escape", 27, "esc")
	add("PageUp", 33, "pgup")
	add("PageDown", 34, "pgdn")
	add("End", 35)
	add("Home", 36)
	add("ArrowLeft", 37, "left")
	add("ArrowUp", 38, "up")
	add("ArrowRight", 39, "right")
	add("ArrowDown", 40, "down")
	add("Insert", 45)
	add("Delete", 46, "del")
	add("ContextMenu", 93)
	for n := range int64(12) {
		add(fmt.Sprint("F", n+1), 112+n)
	}
	for _, modifier := range modifierKeys {
		add(modifier.name, modifier.number)
	}
	keys["enter"] = Key{name: "Enter", code: "Enter", number: 13, text: "\r"}
	keys["return"], keys["space"], keys["plus"] = keys["enter"], KeyFor(' '), KeyFor('+')
	return keys
}()

// The keys of a US keyboard that are not letters, without and with Shift.
const (
	plainSigns   = "0123456789;=,-./`[\\]'"
	shiftedSigns = ")!@#$%^&*(:+<_>?~{|}\""
)

var signKeys = []struct {
	code   string
	number int64
}{{"Semicolon", 186}, {"Equal", 187}, {"Comma", 188}, {"Minus", 189}, {"Period", 190}, {"Slash", 191}, {"Backquote", 192},
	{"BracketLeft", 219}, {"Backslash", 220}, {"BracketRight", 221}, {"Quote", 222}}

// KeyFor is the key that types a character.
func KeyFor(r rune) Key {
	key := Key{name: string(r), text: string(r)}
	sign := max(strings.IndexRune(plainSigns, r), strings.IndexRune(shiftedSigns, r))
	switch upper := unicode.ToUpper(r); {
	case r == ' ':
		key.code, key.number = "Space", 32
	case r < utf8.RuneSelf && unicode.IsLetter(r):
		key.code, key.number = "Key"+string(upper), int64(upper)
	case sign >= 10:
		key.code, key.number = signKeys[sign-10].code, signKeys[sign-10].number
	case sign >= 0:
		key.code, key.number = fmt.Sprint("Digit", sign), int64('0'+sign)
	}
	return key
}

// ParseKey reads a key such as "Enter", "a" or "Control+Shift+K".
func ParseKey(text string) (Key, error) {
	var modifiers int64
	for {
		name, rest, found := strings.Cut(text, "+")
		bit := modifierNames[strings.ToLower(strings.TrimSpace(name))]
		if !found || bit == 0 || rest == "" {
			break
		}
		modifiers, text = modifiers|bit, rest
	}
	key, known := namedKeys[strings.ToLower(strings.TrimSpace(text))]
	if r, size := utf8.DecodeRuneInString(text); size == len(text) && unicode.IsGraphic(r) && r != utf8.RuneError {
		if sign := strings.IndexRune(plainSigns, r); modifiers&shift != 0 && sign >= 0 {
			r = rune(shiftedSigns[sign])
		} else if modifiers&shift != 0 {
			r = unicode.ToUpper(r)
		} else if modifiers != 0 {
			r = unicode.ToLower(r)
		}
		key, known = KeyFor(r), true
	}
	if !known {
		const hint = "Use one character, or a name such as Enter, Tab, Escape, ArrowDown or Control+A. For text, use type."
		return key, fault.New(fault.BadRequest, hint, "That is not a key.")
	}
	key.modifiers = modifiers
	if modifiers&^shift != 0 {
		key.text = ""
	}
	return key, nil
}
