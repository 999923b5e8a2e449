package workflow

import "testing"

func TestAPartIsKnownByTheWordsNextToIt(t *testing.T) {
	for _, c := range []struct{ before, part, after, later, want string }{
		{"On 3 May, order ", "1042", " was placed by Ann", "On 9 June, order 77 was placed by Bo", "77"},
		{"Item no 5, order no ", "8", "", "Item no 6, order no 12", "12"},
		{"", "A-1", " (open)", "B-22 (open)", "B-22"},
		{"Ship to ", "Leeds", " on Monday", "Ship to Stoke on Trent on Monday", ""},
		{"Order ", "A1", ". Thanks.", "Order B2. Thanks.", "B2"},
		{"Order ", "1042", " was placed", "Nothing was placed", ""},
	} {
		anchors := Anchors(c.before, c.part, c.after)
		if got, isClear := PartBetween(c.later, anchors[0], anchors[1]); got != c.want || isClear != (c.want != "") {
			t.Errorf("%q by %q is %q", c.later, anchors, got)
		}
	}
}
