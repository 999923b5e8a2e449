package sensitive

import (
	"encoding/json"
	"os"
	"testing"
)

func TestWhichNamesAreSecret(t *testing.T) {
	var cases map[string][]string
	data, _ := os.ReadFile("cases.json")
	if err := json.Unmarshal(data, &cases); err != nil {
		t.Fatal(err)
	}
	for kind, names := range cases {
		for _, name := range names {
			if IsSecret(name) != (kind == "secret") {
				t.Errorf("%q should be %s", name, kind)
			}
		}
	}
}

func TestAPinCodeInAnAddressIsAPostcode(t *testing.T) {
	if IsSecret("Pin code", "City") || !IsSecret("Pin code", "Email address") || !IsSecret("Card PIN", "City") {
		t.Fatal("only a pin code beside an address is ordinary")
	}
}

func TestValuesAreHiddenByTheirNames(t *testing.T) {
	for text, want := range map[string]string{
		"/a?q=pin&user%5Bpin%5D=12&next=/b?otp=3&zip=4":  "/a?q=pin&user%5Bpin%5D=[hidden]&next=/b?otp=[hidden]&zip=4",
		`{"cvv": 123, "apiKey":"a\"b", "keyword": "c"}`:  `{"cvv": "[hidden]", "apiKey":"[hidden]", "keyword": "c"}`,
		"name=\"security_code\"\r\n\r\n123\r\n--":        "name=\"security_code\"\r\n\r\n[hidden]\r\n--",
		"city=Pune&pincode=411001&password_hint=my+song": "city=Pune&pincode=411001&password_hint=my+song",
	} {
		if got := HideValues(text); got != want {
			t.Errorf("%q became %q", text, got)
		}
	}
}
