package journal

import (
	"maps"
	"sync"
	"time"

	"architect-tool/action"
)

// Contact is how it stands between an agent's program and the browser.
type Contact struct {
	// Called is the time of its latest call, and Used that of the latest one that worked on a page.
	Called, Used time.Time
	// Failure is what has kept it from the browser since, if anything. It is not stored.
	Failure  *action.Error
	FailedAt time.Time
}

type contacts struct {
	mu       sync.Mutex
	byClient map[string]Contact
	// readStored brings in the calls from before the daemon's start.
	readStored sync.Once
}

// usedBrowser is [Entry.usedBrowser] for the database. Listing, selecting and closing tabs needs no browser.
const usedBrowser = "status = 'ok' AND tab != '' AND action != 'tabs'"

func (e Entry) usedBrowser() bool {
	return e.Status == action.StatusOK && e.Tab != "" && e.Action != "tabs"
}

func (j *Journal) noteContact(entry Entry, failure *action.Error) {
	j.contacts.mu.Lock()
	defer j.contacts.mu.Unlock()
	if j.contacts.byClient == nil {
		j.contacts.byClient = map[string]Contact{}
	}
	contact := j.contacts.byClient[entry.Client]
	if entry.Time.After(contact.Called) {
		contact.Called = entry.Time
	}
	if entry.usedBrowser() && entry.Time.After(contact.Used) {
		contact.Used = entry.Time
	}
	if failure != nil {
		contact.Failure, contact.FailedAt = failure, time.Now()
	}
	if contact.Used.After(contact.FailedAt) {
		contact.Failure = nil
	}
	j.contacts.byClient[entry.Client] = contact
}

// Contacts has each program that has called as an agent.
func (j *Journal) Contacts() map[string]Contact {
	j.contacts.readStored.Do(func() {
		for _, condition := range []string{"TRUE", usedBrowser} {
			entries, _ := j.read("id IN (SELECT max(id) FROM actions WHERE role = 'agent' AND " + condition + " GROUP BY client)")
			for _, entry := range entries {
				j.noteContact(entry, nil)
			}
		}
	})
	j.contacts.mu.Lock()
	defer j.contacts.mu.Unlock()
	return maps.Clone(j.contacts.byClient)
}
