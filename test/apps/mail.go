//go:build soak && unix

package apps

import (
	"fmt"
	"strings"
)

var people = []string{"Maria Silva", "Tomas Berg", "Priya Nair", "Kenji Mori"}

func mailbox(person string) string {
	return strings.ToLower(strings.Fields(person)[0]) + "@example.com"
}

// letters are the messages that a mail app starts with.
func letters() (all []string) {
	for i, subject := range []string{
		"Invoice for March", "Lunch on Friday", "Draft budget", "Parking permits", "Welcome aboard", "Printer is fixed", "Quarterly review",
		"Holiday rota", "New supplier", "Fire drill", "Lost umbrella", "Conference tickets", "Desk move", "Survey results",
	} {
		from := people[i%len(people)]
		all = append(all, fmt.Sprintf("From: %s <%s>\r\nTo: admin@example.com\r\nSubject: %s\r\nDate: %d Feb 2026 09:30:00 +0000\r\n"+
			"Message-ID: <%[4]d@example.com>\r\nContent-Type: text/html; charset=utf-8\r\n\r\n"+
			"<p>Hello,</p><p>A note about <b>%[3]s</b>. Can you answer this week?</p><p>%[1]s</p>\r\n", from, mailbox(from), subject, i+1))
	}
	return all
}
