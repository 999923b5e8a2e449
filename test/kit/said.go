package kit

import (
	"strings"
	"testing"
)

// Said is what a program printed, or a file holds.
type Said struct {
	T    testing.TB
	Text string
}

// Has checks that each part is in it.
func (s Said) Has(parts ...string) Said {
	s.T.Helper()
	for _, part := range parts {
		if !strings.Contains(s.Text, part) {
			s.T.Fatalf("no %q in:\n%.4000s", part, s.Text)
		}
	}
	return s
}

// Lacks checks that a part is not.
func (s Said) Lacks(part string) Said {
	s.T.Helper()
	if strings.Contains(s.Text, part) {
		s.T.Fatalf("%q should not be in:\n%.4000s", part, s.Text)
	}
	return s
}
