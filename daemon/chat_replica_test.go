package daemon_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"architect-tool/test/kit"
)

type chatTurn struct {
	Key    string   `json:"key"`
	Prompt string   `json:"prompt"`
	Answer []string `json:"answer"`
}

type chatThread struct {
	ID    string     `json:"id"`
	Title string     `json:"title"`
	Turns []chatTurn `json:"turns"`
	Old   bool       `json:"old"`
}

// replica is the server behind testdata/chat.ts. Its nth answer starts "Answer n".
type replica struct {
	Skin          string        `json:"skin"`
	SignedIn      bool          `json:"signedIn"`
	Conversations []*chatThread `json:"conversations"`

	mu              sync.Mutex
	prompts         []string
	synthetic       int
	breaks, ignores bool
	// challenged shows a challenge from the next answer on, and held keeps answers back until it is closed.
	challenged bool
	held       chan struct{}
}

func answerOf(n int) string {
	return fmt.Sprintf("Answer %d is **bold**.\n\n- one\n- two\n\n```go\nif a {\n    b()\n}\n```", n)
}

var bundledChat = sync.OnceValues(func() ([]byte, error) {
	return exec.Command(filepath.Join(kit.Root(), "node_modules", ".bin", "esbuild"), "testdata/chat.ts", "--bundle", "--format=esm", "--log-level=error").Output()
})

func newReplica(t *testing.T, w *web, host, skin string) *replica {
	script, err := bundledChat()
	if err != nil {
		t.Fatal(err)
	}
	r := &replica{Skin: skin, SignedIn: true, Conversations: []*chatThread{}}
	w.HandleFunc(host+"/chat.js", func(out http.ResponseWriter, _ *http.Request) {
		out.Header().Set("Content-Type", "text/javascript")
		_, _ = out.Write(script)
	})
	w.HandleFunc(host+"/", func(out http.ResponseWriter, _ *http.Request) {
		page := `<title>Chat</title><body><script type=module src=/chat.js></script>`
		r.with(func() {
			if r.challenged {
				page = `<title>Just a moment...</title><form id=challenge-form>Checking</form>
					<script>setInterval(async () => (await (await fetch('/api/answer')).json()).challenge || location.reload(), 200)</script>`
			}
		})
		writePage(out, page)
	})
	w.HandleFunc(host+"/api/{call}", r.serve)
	t.Cleanup(func() {
		if r.with(func() {}); r.synthetic > 0 {
			t.Errorf("the page got %d events that were not real input", r.synthetic)
		}
	})
	return r
}

func (r *replica) with(use func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	use()
}

func (r *replica) serve(out http.ResponseWriter, request *http.Request) {
	var in struct{ ID, Prompt, Title string }
	_ = json.NewDecoder(request.Body).Decode(&in)
	var held chan struct{}
	if r.with(func() { held = r.held }); held != nil && request.PathValue("call") == "answer" {
		select {
		case <-held:
		case <-request.Context().Done():
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	at := slices.IndexFunc(r.Conversations, func(c *chatThread) bool { return c.ID == in.ID })
	var reply any = r
	switch request.PathValue("call") {
	case "send":
		r.prompts = append(r.prompts, in.Prompt)
		n := len(r.prompts)
		if r.ignores {
			http.Error(out, "lost", http.StatusBadGateway)
			return
		}
		if at < 0 {
			at, r.Conversations = len(r.Conversations), append(r.Conversations, &chatThread{ID: fmt.Sprint("id-", n), Title: "A title of the site's"})
		}
		turn := chatTurn{fmt.Sprint("turn-", n), in.Prompt, []string{
			fmt.Sprintf("<p>Answer %d is <strong>bold</strong>.</p>", n), "<ul><li>one<li>two</ul>",
			"<pre><div>go<button>Copy code</button></div><code class=language-go>if a {\n    b()\n}</code></pre>",
		}}
		r.Conversations[at].Turns = append(r.Conversations[at].Turns, turn)
		reply = P{"id": r.Conversations[at].ID, "turn": turn, "breaks": r.breaks}
	case "answer":
		reply = P{"challenge": r.challenged}
	case "rename":
		r.Conversations[at].Title = in.Title
	case "synthetic":
		r.synthetic++
	}
	_ = json.NewEncoder(out).Encode(reply)
}

// received checks every message that the site has had.
func (r *replica) received(t *testing.T, want ...string) {
	t.Helper()
	r.mu.Lock()
	defer r.mu.Unlock()
	if !slices.Equal(r.prompts, want) {
		t.Fatalf("the site got %q, want %q", r.prompts, want)
	}
}

func (r *replica) count() (n int) {
	r.with(func() { n = len(r.prompts) })
	return n
}
