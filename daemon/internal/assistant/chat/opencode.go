package chat

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/assistant/model"
	"architect-tool/daemon/internal/assistant/sse"
)

const openCodeAgent = "architect-browser"

// rule is one of OpenCode's permissions. The last that fits a tool decides.
type rule struct {
	Permission string `json:"permission"`
	Pattern    string `json:"pattern"`
	Action     string `json:"action"`
}

// openCodeRules deny every tool but ours, and have it ask before one that acts.
func (t *turn) openCodeRules(hasTools bool) []rule {
	rules := []rule{{"*", "*", "deny"}, {"doom_loop", "*", "allow"}} // Rounds are counted here, and scrolling thrice is no loop.
	if !hasTools {
		return rules
	}
	for _, spec := range t.tools() { // By name, since architect_* would also fit a server called architect_tool.
		verdict := "ask"
		if spec.Effect == action.Reads || spec.Effect == action.Navigates {
			verdict = "allow"
		}
		rules = append(rules, rule{serverName + "_" + spec.Name, "*", verdict})
	}
	return rules
}

// openCodeServer is `opencode serve`, over HTTP and server-sent events.
type openCodeServer struct {
	*turn
	// query names our own folder, so that the person's projects keep their MCP servers.
	query, session string
	given          equipment
	preface        string
	// isWorking is set once it has been prompted, and hasBegun once it has taken that up.
	isWorking, hasBegun bool
	own                 *ownTools
	roles               map[string]string
	kinds, streamed     map[string]string
}

func (t *turn) openOpenCode() (agent, error) {
	s := &openCodeServer{
		turn: t, given: withoutTools, session: t.known, own: newOwnTools(t, true),
		roles: map[string]string{}, kinds: map[string]string{}, streamed: map[string]string{},
	}
	if err := s.lendTools(); err != nil {
		return nil, err
	}
	if s.given == withoutTools {
		t.writesActions()
	}
	var made struct{ ID string }
	if s.session != "" && s.request(t.ctx, http.MethodGet, "/session/"+url.PathEscape(s.session), nil, &made) == nil {
		return s, nil
	}
	err := s.request(t.ctx, http.MethodPost, "/session", object{"title": t.talk.Title, "permission": t.openCodeRules(s.given == withTools)}, &made)
	s.session, s.preface = made.ID, t.retelling()
	return s, err
}

// lendTools adds this turn's MCP server. A server on another machine could not reach it.
func (s *openCodeServer) lendTools() error {
	address, _ := url.Parse(s.harness.URL) // It was checked.
	if host := address.Hostname(); !takesTools(s.harness) || host != "localhost" && !net.ParseIP(host).IsLoopback() {
		return nil
	}
	folder, err := s.workFolder()
	if err != nil {
		return err
	}
	d, err := s.openDoor()
	if err != nil {
		return err
	}
	s.query = "?directory=" + url.QueryEscape(folder)
	entry := object{"type": "remote", "url": d.url, "headers": object{"Authorization": "Bearer " + d.token}, "oauth": false}
	// Behind a tunnel this fails. Whatever else is wrong shows with the next request.
	if s.request(s.ctx, http.MethodPost, "/mcp", object{"name": serverName, "config": entry}, new(any)) == nil && d.isKnown.Load() {
		s.given = withTools
	} else {
		s.query = ""
	}
	return nil
}

func (s *openCodeServer) send(ctx context.Context, method, path string, body object) (io.ReadCloser, error) {
	var content io.Reader
	if body != nil {
		content = strings.NewReader(encoded(body))
	}
	request, err := http.NewRequestWithContext(ctx, method, s.harness.URL+path+s.query, content)
	if err != nil {
		return nil, err
	}
	request.Header = s.harness.Header()
	request.Header.Set("Content-Type", "application/json")
	response, err := model.Direct.Do(request)
	if err != nil {
		return nil, action.Errorf(action.NeedsHuman, "%s cannot be reached at %s.", s.harness.Name, s.harness.URL).WithHint("Start its server, and try again.")
	}
	if response.StatusCode/100 == 2 {
		return response.Body, nil
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusUnauthorized || response.StatusCode == http.StatusForbidden {
		return nil, action.Errorf(action.NeedsHuman, "%s did not accept the password or key.", s.harness.Name).WithHint("Check its auth in config.jsonc.")
	}
	said, _ := io.ReadAll(io.LimitReader(response.Body, 2000))
	return nil, action.Errorf(action.RunHalted, "%s answered %s. %s", s.harness.Name, response.Status, s.masked(string(said)))
}

func (s *openCodeServer) request(ctx context.Context, method, path string, body object, result any) error {
	content, err := s.send(ctx, method, path, body)
	if err != nil {
		return err
	}
	defer content.Close()
	if result != nil && json.NewDecoder(io.LimitReader(content, longestMessage)).Decode(result) != nil {
		return action.Errorf(action.NeedsHuman, "What is at %s does not answer like OpenCode.", s.harness.URL).WithHint("Check the url.")
	}
	return nil
}

var errIdle = errors.New("the reply is complete")

// prompt listens before it speaks, so that no event is missed.
func (s *openCodeServer) prompt(ctx context.Context, text string) error {
	stream, err := s.send(ctx, http.MethodGet, "/event", nil)
	if err != nil {
		return err
	}
	defer stream.Close()
	body := object{"system": s.instructions(s.given), "parts": []object{{"type": "text", "text": s.preface + text}}}
	if provider, name, found := strings.Cut(s.harness.Model, "/"); found {
		body["model"] = object{"providerID": provider, "modelID": name}
	}
	isSent := false
	err = sse.Read(stream, func(data []byte) error {
		if !isSent { // The first event says that it is listening.
			isSent, s.isWorking, s.hasBegun, s.preface = true, true, false, ""
			s.remember("")
			return s.request(ctx, http.MethodPost, "/session/"+url.PathEscape(s.session)+"/prompt_async", body, nil)
		}
		return s.receive(data)
	})
	if errors.Is(err, errIdle) {
		s.isWorking = false
		s.remember(s.session)
		return nil
	}
	if _, isExplained := errors.AsType[*action.Error](err); isExplained {
		return err
	}
	return action.Errorf(action.RunHalted, "%s ended unexpectedly, or the connection to it broke.", s.harness.Name).WithHint("Start its server again.")
}

func (s *openCodeServer) close() {
	ctx, cancel := context.WithTimeout(context.Background(), grace)
	defer cancel()
	// A server that cannot be reached has nothing to stop.
	if s.isWorking {
		s.abort(ctx)
	}
	if s.isWorking && !s.hasBegun {
		go s.abortOnceBegun()
	}
	if s.given == withTools {
		_ = s.request(ctx, http.MethodPost, "/mcp/"+serverName+"/disconnect", object{}, nil)
	}
}

func (s *openCodeServer) abort(ctx context.Context) {
	_ = s.request(ctx, http.MethodPost, "/session/"+url.PathEscape(s.session)+"/abort", object{}, nil)
}

// abortOnceBegun is for a prompt that OpenCode had accepted and not yet taken up, which an abort misses.
// No later turn uses that session.
func (s *openCodeServer) abortOnceBegun() {
	ctx, cancel := context.WithTimeout(s.Life, time.Minute)
	defer cancel()
	for busy := (object{}); s.request(ctx, http.MethodGet, "/session/status", nil, &busy) == nil; time.Sleep(time.Second / 4) {
		if busy[s.session] != nil {
			s.abort(ctx)
			return
		}
	}
}

type openCodeEvent struct {
	Type       string
	Properties struct {
		ID, SessionID, PartID, Field, Delta, Permission string
		Info                                            struct{ ID, SessionID, Role string }
		Part                                            struct {
			ID, SessionID, MessageID, Type, Text, CallID, Tool string
			State                                              struct {
				Status, Error string
				Input         json.RawMessage
			}
		}
		Tool   struct{ CallID string }
		Status struct{ Type, Message string }
		Error  struct {
			Name string
			Data struct{ Message string }
		}
	}
}

// receive takes an event. An idle session counts only once it has begun on this prompt.
func (s *openCodeServer) receive(data []byte) error {
	var event openCodeEvent
	_ = json.Unmarshal(data, &event) // The members that fit are all that is needed.
	p := event.Properties
	if cmp.Or(p.SessionID, p.Part.SessionID, p.Info.SessionID) != s.session {
		return nil
	}
	switch event.Type {
	case "message.updated":
		s.roles[p.Info.ID] = p.Info.Role
		s.hasBegun = s.hasBegun || p.Info.Role == model.Assistant
	case "message.part.updated":
		if s.roles[p.Part.MessageID] != model.Assistant {
			break
		}
		if s.kinds[p.Part.ID] = p.Part.Type; p.Part.Type == "tool" {
			s.own.note(toolCall{ToolCallID: p.Part.CallID, Title: p.Part.Tool, Status: p.Part.State.Status, RawInput: p.Part.State.Input}, p.Part.State.Error)
		} else if rest, goesOn := strings.CutPrefix(p.Part.Text, s.streamed[p.Part.ID]); goesOn {
			s.stream(p.Part.ID, rest)
		}
	case "message.part.delta":
		if p.Field == "text" {
			s.stream(p.PartID, p.Delta)
		}
	case "permission.asked":
		go s.decide(p.ID, toolCall{ToolCallID: p.Tool.CallID, Title: p.Permission, Kind: map[string]string{"bash": "execute", "edit": "edit"}[p.Permission]})
	case "session.error":
		return action.Errorf(action.RunHalted, "%s failed: %s", s.harness.Name, s.masked(cmp.Or(p.Error.Data.Message, p.Error.Name)))
	case "session.status", "session.idle":
		if p.Status.Type == "retry" { // It would go on trying, while the person saw nothing.
			return action.Errorf(action.RunHalted, "%s cannot use its model, which says “%s”.", s.harness.Name, s.masked(p.Status.Message)).WithHint("Try again in a moment.")
		}
		if s.hasBegun = s.hasBegun || p.Status.Type == "busy"; s.hasBegun && p.Status.Type != "busy" {
			return errIdle
		}
	}
	return nil
}

func (s *openCodeServer) stream(part, piece string) {
	switch s.kinds[part] {
	case "text":
		s.say(piece)
	case "reasoning":
		s.think(piece)
	default:
		return
	}
	s.streamed[part] += piece
}

func (s *openCodeServer) decide(id string, wanted toolCall) {
	asked := s.own.request(wanted)
	asked.isOurRule = true
	answer := object{"reply": "reject", "message": "The person said no. Do not try it another way."}
	if s.own.permit(asked) {
		answer = object{"reply": "once"}
	}
	if err := s.request(s.ctx, http.MethodPost, "/permission/"+url.PathEscape(id)+"/reply", answer, nil); err != nil {
		s.Log.Debug("a permission was not answered", "error", err) // One refusal closes the session's other requests.
	}
}
