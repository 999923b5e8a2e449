package trigger

import (
	"testing"
	"time"
)

func TestWhenAScheduleIsNextDue(t *testing.T) {
	friday := time.Date(2026, 1, 2, 9, 30, 0, 0, time.UTC)
	for want, s := range map[string]Schedule{
		"Fri 2 09:45": {Every: "hour", At: "17:45"},
		"Fri 2 10:30": {Every: "hour", At: "00:30"},
		"Fri 2 17:00": {Every: "day", At: "17:00"},
		"Sat 3 09:30": {Every: "day", At: "09:30"},
		"Mon 5 09:00": {Every: "weekday"},
		"Fri 9 08:00": {Every: "week", At: "08:00", On: "friday"},
	} {
		if next, err := s.after(friday); err != nil || next.Format("Mon 2 15:04") != want {
			t.Errorf("%+v: %v, %v; want %s", s, next, err, want)
		}
	}
}
