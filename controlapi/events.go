package controlapi

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"architect-tool/action"
	"architect-tool/controlapi/events"
)

const longPoll = 25 * time.Second

// events answers with a stream to a client that accepts one, and otherwise as a long poll.
func (s *Server) events(w http.ResponseWriter, r *http.Request, caller action.Caller) {
	query := r.URL.Query()
	after, badAfter := strconv.ParseInt(cmp.Or(r.Header.Get("Last-Event-ID"), query.Get("after"), "0"), 10, 64)
	seconds, badWait := strconv.ParseFloat(cmp.Or(query.Get("wait"), "25"), 64)
	if badAfter != nil || badWait != nil || after < -1 {
		refuse(w, action.Errorf(action.BadRequest, "after and wait are numbers.").WithHint("Use after=0 at first, and then the last reply's next."))
		return
	}
	wait := func(most time.Duration) events.Page {
		ctx, cancel := context.WithTimeout(r.Context(), most)
		defer cancel()
		return s.Events.Wait(ctx, caller, after)
	}
	if !strings.Contains(r.Header.Get("Accept"), "text/event-stream") {
		write(w, http.StatusOK, wait(time.Duration(min(seconds, longPoll.Seconds())*float64(time.Second))))
		return
	}
	// What happens once the client has heard that the stream is open must be in it.
	if after == events.Now {
		after = wait(0).Next
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for fmt.Fprint(w, ": open\n\n"); http.NewResponseController(w).Flush() == nil && r.Context().Err() == nil; {
		page := wait(longPoll)
		if after = page.Next; page.Missed {
			fmt.Fprint(w, "event: missed\ndata: {}\n\n")
		} else if len(page.Events) == 0 {
			fmt.Fprint(w, ": still here\n\n")
		}
		for _, event := range page.Events {
			data, _ := json.Marshal(event)
			fmt.Fprintf(w, "id: %d\ndata: %s\n\n", event.Seq, data)
		}
	}
}
