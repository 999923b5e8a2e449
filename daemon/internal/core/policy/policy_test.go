package policy

import "testing"

func TestDomainsAreReadAsABrowserWould(t *testing.T) {
	for address, want := range map[string]string{
		"Example.com:8080/x": "example.com", "https://a.example@b.example/": "b.example", `https://a.example\@b.example/`: "a.example", "HTTPS:a.example./%zz": "a.example",
		"bücher.example": "xn--bcher-kva.example", "http://[::1]:3/": "::1", "blob:https://a.example/1": "a.example", "https://a.example#@b.example": "a.example", "about:blank": "",
	} {
		if got := Domain(Complete(address)); got != want {
			t.Errorf("%s is on %q, want %q", address, got, want)
		}
	}
}

func TestTheAllowlistCoversSubdomainsAndNoLookalike(t *testing.T) {
	p := &Policy{controlPort: "4000", state: State{Allowlist: []string{"example.com"}}}
	for address, allowed := range map[string]bool{
		"https://example.com:8443": true, "https://www.example.com": true, "https://badexample.com": false, "https://example.com.bad.test": false,
		"https://bad.test/example.com": false, "http://example.com:04000": false,
	} {
		if err := p.MayOpen(address); (err == nil) != allowed {
			t.Errorf("%s: %v", address, err)
		}
	}
}

func TestCardsAreHiddenAndOtherNumbersAreNot(t *testing.T) {
	var r Redactor
	for text, want := range map[string]string{
		"4242 4242 4242 4242, 378282246310005 and 5555-5555-5555-4444.": "[hidden], [hidden] and [hidden].",
		"4242424242424241 /orders/4242424242424242 1798201274465598":    "4242424242424241 /orders/4242424242424242 1798201274465598",
	} {
		if got := r.Hide(text); got != want {
			t.Errorf("%q became %q", text, got)
		}
	}
}
