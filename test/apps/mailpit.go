//go:build soak && unix

package apps

import (
	"net/smtp"
	"testing"

	"architect-tool/test/kit"
)

// Mailpit is asked for a path of its API, such as /api/v1/messages.
var mailpit = App{"mailpit", func(t testing.TB) Site {
	b, port := startMailpit(t)
	for i, letter := range letters() {
		tags := "X-Tags: " + []string{"Finance", "Social", "Office"}[i%3] + "\r\n"
		must(t, smtp.SendMail("127.0.0.1:"+port, nil, mailbox(people[i%len(people)]), []string{"admin@example.com"}, []byte(tags+letter)))
	}
	return Site{
		URL:    b.origin,
		Pages:  pages(b.origin, "/", "/view/latest", "/search?q=tag:Finance", "/search?q=is:unread"),
		SignIn: func(kit.Caller) {},
		Ask:    b.get,
	}
}}

// startMailpit also serves the apps that send mail, which goes no further.
func startMailpit(t testing.TB) (b *bed, smtpPort string) {
	b, smtpPort = newBed(t), kit.FreePort(t)
	b.serve(b.port, kit.Tool("bin", "mailpit"), "--listen", "127.0.0.1:"+b.port, "--smtp", "127.0.0.1:"+smtpPort, "--database", "mail.db",
		"--disable-version-check", "--smtp-disable-rdns", "--block-remote-css-and-fonts")
	kit.Eventually(t, "Mailpit take mail", func() bool { return listens(smtpPort) })
	return b, smtpPort
}
