package engine

import "time"

const heartbeatEvery = time.Second

// beat repeats the recording's state until it ends. A page that hears no more of it takes the daemon to be gone.
func (r *Recording) beat() {
	ticker := time.NewTicker(heartbeatEvery)
	defer ticker.Stop()
	for isOn := true; isOn; {
		select {
		case <-r.first.browser.Done():
			return
		case <-ticker.C:
		}
		isOn = locked(r.first, func() bool {
			if r.banner != nil {
				r.everywhere(r.state())
			}
			return r.banner != nil
		})
	}
}
