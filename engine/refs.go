package engine

import (
	"strconv"
	"strings"
)

// Ref is the ref of an element, which is made the first time that it is shown.
func (w *world) Ref(id int) string {
	if id == 0 {
		return ""
	}
	t := w.frame.tab
	ref := locked(t, func() int { return w.refs[id] })
	if ref == 0 {
		ref = t.browser.options.NextRef()
		t.browser.update(func() {
			w.refs[id] = ref
			if w.frame.world == w {
				t.refs[ref] = element{w, id}
			}
		})
	}
	return refText(ref)
}

// inherit gives an element the ref that the same thing had on an earlier page.
func (w *world) inherit(id int, written string) {
	ref, _ := strconv.Atoi(strings.TrimPrefix(written, "@e"))
	t := w.frame.tab
	t.browser.update(func() {
		if w.refs[id] = ref; w.frame.world == w {
			t.refs[ref] = element{w, id}
		}
	})
}

func (w *world) describe(line Line) string { return line.Describe(w.Ref(line.ID)) }

func refText(ref int) string { return "@e" + strconv.Itoa(ref) }
