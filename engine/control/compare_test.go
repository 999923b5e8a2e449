package control

import "testing"

func TestAMaskMayReformatButNotChange(t *testing.T) {
	for _, c := range []struct {
		got, want string
		holds     bool
	}{
		{"(555) 123-4567", "5551234567", true}, {"+1 (555) 123-4567", "5551234567", true}, {"AB1 2CD", "ab12cd", true}, {"12/28", "1228", true},
		{"$1,234.50", "1234.5", true}, {"1.234,50 €", "1234.5", true}, {"(___) ___", "", true}, {"a b", " a\u00a0b ", true},
		{"12.34", "1234", false}, {"15", "1.5", false}, {"5", "-5", false}, {"123", "00123", false}, {"hello", "hello!", false},
		{"oldnew", "new", false}, {"", "x", false}, {"x", "", false}, {"caf", "café", false}, {"ok", "👍 ok", false},
		{"onetwo", "one\ntwo", false}, {"one two", "one\ntwo", false}, {"a:\nb", "a:\n  b", false}, {"a:\n  b\n", "a: \n  b", true},
		{"abccom", "a.b@c.com", false}, {"1012", "10-12", false}, {"123456", "12-34-56", true}, {"a b", "a  b", false}, {"dont", "don't", false},
		{"123456 EUR", "1234.56 EUR", false}, {"50", "50%", false}, {"€5", "$5", false}, {"5.00", "$5", true},
		{"don’t", "don't", true}, {"2:30 PM", "14:30", true}, {"Jan 31, 2024", "2024-01-31", true}, {"2024-04-03", "04/03/2024", false},
	} {
		if Holds(c.got, c.want) != c.holds {
			t.Errorf("a field that reads %q after %q: want %v", c.got, c.want, c.holds)
		}
	}
}
