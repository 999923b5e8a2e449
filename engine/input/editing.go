package input

import (
	"slices"
	"sync"
)

// An editing shortcut means the same on every system, in whichever system's keys it is given. Two things are needed for
// that. The page gets its own system's keys, which are all that an editor listens for. And the browser gets the command,
// which macOS takes from its menus and never from the keys.

// Focus is the kind of place that a key goes to.
type Focus int

const (
	// Elsewhere the keys that move a caret have other uses, such as scrolling.
	Elsewhere Focus = iota
	InText
	// InTerminal every key is the running program's: Control+C interrupts it.
	InTerminal
)

// edit is a command, with the keys that a page is given for it. Another system's become the first of these.
type edit struct {
	command string
	pc, mac []string
	// needsCaret is for those that are only editing in a text. Of those, a move selects when Shift is added.
	needsCaret, moves bool
}

func anywhere(command, key string) edit {
	return edit{command: command, pc: []string{"Control+" + key}, mac: []string{"Meta+" + key}}
}

func move(command string, pc, mac []string) edit {
	return edit{command: command, pc: pc, mac: mac, needsCaret: true, moves: true}
}

func deletion(command string, pc, mac []string) edit {
	return edit{command: command, pc: pc, mac: mac, needsCaret: true}
}

func chords(keys ...string) []string { return keys }

// Alt and an arrow stay as they are on a PC, where pages have their own uses for them.
var edits = []edit{
	anywhere("selectAll", "a"), anywhere("copy", "c"), anywhere("cut", "x"), anywhere("paste", "v"),
	anywhere("pasteAndMatchStyle", "Shift+v"), anywhere("undo", "z"),
	anywhere("toggleBold", "b"), anywhere("toggleItalic", "i"), anywhere("toggleUnderline", "u"),
	{command: "redo", pc: chords("Control+Shift+z", "Control+y"), mac: chords("Meta+Shift+z")},
	move("moveWordLeft", chords("Control+Left", "Alt+Left"), chords("Alt+Left")),
	move("moveWordRight", chords("Control+Right", "Alt+Right"), chords("Alt+Right")),
	move("moveToBeginningOfLine", chords("Home"), chords("Meta+Left", "Home")),
	move("moveToEndOfLine", chords("End"), chords("Meta+Right", "End")),
	move("moveToBeginningOfDocument", chords("Control+Home"), chords("Meta+Up", "Meta+Home")),
	move("moveToEndOfDocument", chords("Control+End"), chords("Meta+Down", "Meta+End")),
	deletion("deleteWordBackward", chords("Control+Backspace", "Alt+Backspace"), chords("Alt+Backspace")),
	deletion("deleteWordForward", chords("Control+Delete", "Alt+Delete"), chords("Alt+Delete")),
	deletion("deleteToBeginningOfLine", chords("Meta+Backspace"), chords("Meta+Backspace")),
}

// allEdits adds each move's twin that selects.
var allEdits = sync.OnceValue(func() []edit {
	shifted := func(keys []string) (with []string) {
		for _, key := range keys {
			with = append(with, "Shift+"+key)
		}
		return with
	}
	all := slices.Clone(edits)
	for _, e := range edits {
		if e.moves {
			all = append(all, move(e.command+"AndModifySelection", shifted(e.pc), shifted(e.mac)))
		}
	}
	return all
})

// At is the key as it is pressed in a kind of place.
func (k Key) At(focus Focus) Key {
	k.focus = focus
	return k
}

// native is the key as a Mac's browser, or any other, must get it.
func (k Key) native(mac bool) Key {
	if k.modifiers&primary != 0 {
		k.modifiers = k.modifiers&^primary | map[bool]int64{true: meta, false: control}[mac]
	}
	if k.text != "" || k.focus == InTerminal && k.modifiers&meta == 0 {
		return k
	}
	for _, e := range allEdits() {
		own, others := e.pc, e.mac
		if mac {
			own, others = others, own
		}
		switch {
		case e.needsCaret && k.focus != InText:
			continue
		case k.isAmong(own):
		case k.isAmong(others) && k.focus != InTerminal:
			k = mustParse(own[0])
		default:
			continue
		}
		k.commands = []string{e.command}
		break
	}
	return k
}

func (k Key) isAmong(chords []string) bool {
	return slices.ContainsFunc(chords, func(chord string) bool {
		other := mustParse(chord)
		return other.name == k.name && other.modifiers == k.modifiers
	})
}

// mustParse is for the keys that are written in this package.
func mustParse(chord string) Key {
	key, err := ParseKey(chord)
	if err != nil {
		panic(chord)
	}
	return key
}
