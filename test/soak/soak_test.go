//go:build soak

// Package soak runs many agents at once while the browser and the daemon are killed under them.
package soak

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"architect-tool/action"
	"architect-tool/controlapi/client"
	"architect-tool/test/kit"
)

var (
	seed    = flag.Uint64("seed", 1, "chooses the actions, and when the kills come")
	actions = flag.Int("actions", 10_000, "how many, over all agents")
	kills   = flag.Int("kills", 50, "how many, of the browser or the daemon")
)

const (
	agents   = 8
	deadline = 10 * time.Second
	// A call that finds the daemon gone starts one, and sends again under a new deadline.
	allowance = 2*deadline + 2*time.Second
)

// Each tab's page reports whose it is, and what was typed in it.
const page = `<input aria-label=Note><p id=out></p><button onclick="fetch('/write' + location.search + '&note=' + document.querySelector('input').value, {method: 'POST'})
	.then(() => out.textContent = 'saved ' + Math.random())">Save</button><script>out.before('page of ' + location.search.slice(7) + '.')</script>`

type run struct {
	*testing.T
	in   *kit.Install
	site *kit.Site
	done atomic.Int64

	mu           sync.Mutex
	writes       map[string]int
	confirmed    []string
	acknowledged []string
	codes        map[action.Code]int
	slowest      time.Duration
}

func TestSoak(t *testing.T) {
	dir, err := kit.Isolate()
	program := filepath.Join(dir, "architect-tool")
	if err == nil {
		err = kit.Build(program)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	r := &run{T: t, in: kit.NewInstall(t, program), site: kit.NewSite(t, map[string]string{"/": page}), writes: map[string]int{}, codes: map[action.Code]int{}}
	r.site.HandleFunc("/write", r.count)
	owner := r.in.Caller(action.Owner, "cli")
	owner.Do("confirm_interaction_mode", kit.P{"domain": "127.0.0.1", "mode": "cdp_only"})

	var working sync.WaitGroup
	for n := range agents {
		working.Go(func() { r.work(n) })
	}
	memory := r.disturb()
	working.Wait()

	journaled := map[string]bool{}
	for before := int64(0); ; {
		entries := kit.Result[struct {
			Entries []struct {
				ID      int64
				Status  string
				Request string `json:"request_id"`
			}
		}](owner.Do("watch_action_log", kit.P{"limit": 5000, "before": before})).Entries
		if len(entries) == 0 {
			break
		}
		for _, entry := range entries {
			journaled[entry.Request] = journaled[entry.Request] || entry.Status == action.StatusOK
		}
		before = entries[0].ID
	}
	for _, id := range r.acknowledged {
		if !journaled[id] {
			t.Errorf("%s was acknowledged, and is not in the journal", id)
		}
	}
	for _, note := range r.confirmed {
		if r.writes[note] == 0 {
			t.Errorf("%s was reported as written, and was not", note)
		}
	}
	half := len(memory) / 2
	early, late := slices.Max(memory[:half]), slices.Max(memory[half:])
	t.Logf("seed %d: %d acknowledged, %d writes, errors %v, slowest call %s, memory %d then %d MB", *seed, len(r.acknowledged), len(r.writes), r.codes, r.slowest, early, late)
	if late > early*5/4 || len(r.acknowledged) < *actions*8/10 || r.codes[action.Internal] > 0 {
		t.Error("memory grew, or too many actions failed")
	}
}

func (r *run) count(_ http.ResponseWriter, request *http.Request) {
	agent, note := request.FormValue("agent"), request.FormValue("note")
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.writes[note]++; r.writes[note] > 1 || !strings.HasPrefix(note, agent+"-") {
		r.Errorf("%q was written %d times, from the tab of agent %s", note, r.writes[note], agent)
	}
}

var pageOf = regexp.MustCompile(`page of (\d+)\.`)

func (r *run) work(agent int) {
	random := rand.New(rand.NewPCG(*seed, uint64(agent)))
	c := kit.NewCaller(r, client.Options{Home: r.in.Home, Program: r.in.Program, Session: fmt.Sprint("agent", agent), Bound: true})
	sent := 0
	send := func(name string, params kit.P) action.Reply {
		sent++
		request := action.Request{Action: name, Params: params, RequestID: fmt.Sprint(agent, "/", sent), Timeout: deadline.String()}
		started := time.Now()
		reply := c.Execute(context.Background(), request)
		took := time.Since(started)
		if name == "click" && random.IntN(4) == 0 {
			c.Execute(context.Background(), request) // As if the reply had been lost.
		}
		r.done.Add(1)
		r.mu.Lock()
		defer r.mu.Unlock()
		if r.slowest = max(r.slowest, took); took > allowance {
			r.Errorf("%s took %s", name, took)
		}
		if whose := pageOf.FindStringSubmatch(reply.Text); whose != nil && whose[1] != strconv.Itoa(agent) {
			r.Errorf("agent %d was shown the tab of agent %s", agent, whose[1])
		}
		if reply.Error == nil {
			r.acknowledged = append(r.acknowledged, request.RequestID)
		} else if r.codes[reply.Error.Code]++; reply.Error.Code == action.Internal {
			r.Log(name, reply.Text)
		}
		return reply
	}
	for opened := false; sent < *actions/agents; {
		switch choice := random.IntN(10); {
		case !opened || choice == 0:
			opened = send("navigate", kit.P{"url": fmt.Sprintf("%s/?agent=%d", r.site.URL, agent)}).Error == nil
		case choice < 4:
			send([]string{"read_page", "tabs", "get_page_text"}[choice-1], nil)
		default:
			note := fmt.Sprint(agent, "-", sent)
			if opened = send("type", kit.P{"selector": "input", "text": note}).Error == nil; opened && strings.Contains(send("click", kit.P{"selector": "button"}).Text, "POST /write 200") {
				r.mu.Lock()
				r.confirmed = append(r.confirmed, note)
				r.mu.Unlock()
			}
		}
	}
}

// disturb kills at random moments in the first two thirds. It spares the last third, over which one
// daemon's memory is measured.
func (r *run) disturb() (megabytes []int) {
	random := rand.New(rand.NewPCG(*seed, agents))
	daemon := func() int {
		found, _ := r.in.Home.ReadDaemon()
		return found.PID
	}
	reach := func(count int) {
		for r.done.Load() < int64(count) {
			time.Sleep(5 * time.Millisecond)
		}
	}
	gap := *actions * 2 / 3 / *kills
	for n := range *kills {
		reach(n*gap + 1 + random.IntN(gap))
		time.Sleep(time.Duration(random.IntN(50)) * time.Millisecond)
		ofBrowser := random.IntN(2) == 0
		kit.Eventually(r, "something to kill", func() bool {
			running, err := client.Find(context.Background(), r.in.Home)
			browsers := kit.Browsers(r.in.User)
			if err != nil || len(browsers) == 0 {
				return false
			}
			kit.Kill(map[bool]int{true: browsers[0].PID, false: running.PID}[ofBrowser])
			return true
		})
	}
	for count := *actions * 7 / 10; count < *actions-agents; count += *actions / 100 {
		reach(count)
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", daemon()))
		var kilobytes int
		_, rest, _ := strings.Cut(string(status), "VmRSS:")
		_, _ = fmt.Sscan(rest, &kilobytes)
		megabytes = append(megabytes, kilobytes>>10)
	}
	return megabytes
}
