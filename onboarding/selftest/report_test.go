package selftest

import "testing"

func TestAReportNamesNeitherThePersonNorTheirMachine(t *testing.T) {
	hide := hiding([][2]string{
		{`C:\Users\Zoë Li`, "~"}, {"/Users/al", "~"}, {"", "?"}, {"/", "?"}, {"al", "<user>"}, {"Büro-PC", "<machine>"},
	})
	for text, want := range map[string]string{
		`at c:\users\zoë li\AppData\chrome.exe.`:       `at ~\AppData\chrome.exe.`,
		`"C:\\Users\\Zoë Li\\x" and C:/Users/Zoë Li/y`: `"~\\x" and ~/y`,
		"/Users/al/a /Users/al/b":                      "~/a ~/b",
		"al, also al al on BÜRO-PC":                    "<user>, also <user> <user> on <machine>",
	} {
		if got := hide(text); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
