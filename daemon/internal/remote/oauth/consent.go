package oauth

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/remote/tokens"
	"architect-tool/internal/tokenstore"
)

// Pending is a request as the person sees it.
type Pending struct {
	Code      string    `json:"code" doc:"The one that the app's page shows."`
	App       string    `json:"app" doc:"What it calls itself, which proves nothing."`
	ReturnsTo string    `json:"returns_to" doc:"Who gets the access."`
	ReadOnly  bool      `json:"read_only,omitempty" doc:"It asks only to read."`
	Time      time.Time `json:"time"`
}

// request is one attempt to connect, from its start until its code has lapsed.
type request struct {
	Pending
	client, redirect, state, challenge, issuer, peer string
	// ticket is the waiting browser's.
	ticket string
	ends   time.Time

	refused bool
	// grantCode and limits are set once the person has allowed it.
	grantCode string
	limits    tokens.Limits
	// used says that the code has been traded, for the token with the id granted.
	used    bool
	granted string
}

func (r *request) isWaiting() bool { return !r.refused && r.grantCode == "" }

// current drops the requests that have lapsed. The caller holds the lock.
func (s *Server) current() []*request {
	s.requests = slices.DeleteFunc(s.requests, func(r *request) bool { return time.Now().After(r.ends) })
	return s.requests
}

// edit changes the request that fits, if there is one.
func (s *Server) edit(fits func(*request) bool, change func(*request)) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	at := slices.IndexFunc(s.current(), fits)
	if at >= 0 {
		change(s.requests[at])
	}
	return at >= 0
}

func (s *Server) add(asked *request) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.waiting()) >= mostWaiting && !s.makeRoomFor(asked.peer) {
		return false
	}
	s.requests = append(s.requests, asked)
	s.announce()
	time.AfterFunc(consentWait+time.Second, s.announce)
	return true
}

// makeRoomFor drops the oldest request of the peer that has the most waiting, if that is more than its
// share. A stranger then cannot keep the person's app out by filling the queue. The caller holds the lock.
func (s *Server) makeRoomFor(peer string) bool {
	counts, greediest := map[string]int{}, peer
	for _, r := range s.requests {
		if r.isWaiting() {
			if counts[r.peer]++; counts[r.peer] > counts[greediest] {
				greediest = r.peer
			}
		}
	}
	if counts[greediest] <= counts[peer]+1 {
		return false
	}
	oldest := slices.IndexFunc(s.requests, func(r *request) bool { return r.isWaiting() && r.peer == greediest })
	s.requests = slices.Delete(s.requests, oldest, oldest+1)
	return true
}

func (s *Server) announce() { s.Events.Publish("cards", "", nil) }

// Waiting are the requests that the person has not answered, oldest first.
func (s *Server) Waiting() []Pending {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.waiting()
}

func (s *Server) waiting() []Pending {
	waiting := []Pending{}
	for _, r := range s.current() {
		if r.isWaiting() {
			waiting = append(waiting, r.Pending)
		}
	}
	return waiting
}

type pendingList struct {
	Requests []Pending `json:"requests"`
}

func (l *pendingList) Text() string {
	lines := make([]string, len(l.Requests))
	for i, p := range l.Requests {
		lines[i] = fmt.Sprintf("%s  %q, at %s, asked at %s", p.Code, p.App, p.ReturnsTo, p.Time.Format(time.TimeOnly))
	}
	return cmp.Or(strings.Join(lines, "\n"), "No app is waiting.")
}

type coded struct {
	Code string `json:"code" doc:"The one that the app's page shows." alias:"id" is:"positional"`
}

type approval struct {
	coded
	tokens.Limits
}

// Actions are the person's consent.
func (s *Server) Actions() []action.Action {
	pending := tokens.Spec("pending", "The apps that are asking to connect by OAuth.")
	pending.Quiet = true
	return []action.Action{
		action.New(pending, func(context.Context, *action.Call, action.None) (*pendingList, error) {
			return &pendingList{s.Waiting()}, nil
		}),
		action.New(tokens.Spec("approve", "Let an app that is asking connect."), func(_ context.Context, call *action.Call, in approval) (*action.Done, error) {
			if err := in.Apply(&tokenstore.Terms{}); err != nil {
				return nil, err
			}
			return s.decide(call, in.Code, "Allowed", func(r *request) {
				r.grantCode, r.limits = rand.Text(), in.Limits
				r.limits.ReadOnly = in.ReadOnly || r.ReadOnly
			})
		}),
		action.New(tokens.Spec("deny", "Refuse an app that is asking to connect."), func(_ context.Context, call *action.Call, in coded) (*action.Done, error) {
			return s.decide(call, in.Code, "Refused", func(r *request) { r.refused = true })
		}),
	}
}

// asTyped undoes what happens to a code on its way through a person's eyes and fingers.
func asTyped(code string) string {
	return strings.NewReplacer("-", "", " ", "", "0", "O", "1", "I", "8", "B").Replace(strings.ToUpper(code))
}

func (s *Server) decide(call *action.Call, code, verdict string, change func(*request)) (*action.Done, error) {
	done := &action.Done{}
	found := s.edit(func(r *request) bool { return r.isWaiting() && asTyped(r.Code) == asTyped(code) }, func(r *request) {
		change(r)
		r.ends, call.Target = time.Now().Add(codeLife), r.App
		done.Message = fmt.Sprintf("%s %q, at %s.", verdict, r.App, r.ReturnsTo)
	})
	if !found {
		return nil, action.Errorf(action.NotFound, "No app is waiting with that code. A request lasts ten minutes.").WithHint("Connect again in the app.")
	}
	s.announce()
	return done, nil
}
