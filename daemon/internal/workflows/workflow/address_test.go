package workflow

import "testing"

func TestWithoutCredentials(t *testing.T) {
	for address, want := range map[string]string{
		"https://me:pass@example.com/a":                         "https://example.com/a",
		"https://example.com/?q=milk&token=abc":                 "https://example.com/?q=milk",
		"https://example.com/?api_key=abc":                      "https://example.com/",
		"https://example.com/#access_token=abc&tab=home":        "https://example.com/#tab=home",
		"https://example.com/#/list?page=2&token=abc":           "https://example.com/#/list?page=2",
		"https://example.com/?state=open&code=0123456789abcdef": "https://example.com/?state=open",
		"https://example.com/a=b/c":                             "https://example.com/a=b/c",
	} {
		if got := WithoutCredentials(address); got != want {
			t.Errorf("%s became %s", address, got)
		}
	}
}
