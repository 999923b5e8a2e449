package config

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/tailscale/hujson"

	"architect-tool/internal/home"
)

const harnessesKey = "harnesses"

// The values of [Harness.Type].
const (
	HarnessACP      = "acp"
	HarnessOpenCode = "opencode"
	HarnessOpenClaw = "openclaw"
	HarnessBuiltin  = "builtin"
)

// Harness is an agent that the person can chat with.
type Harness struct {
	Name string `json:"-"`
	// Problem is why it cannot be used as it is written, or nil.
	Problem error `json:"-"`

	Type    string            `json:"type,omitempty" alias:"kind" enum:"acp,opencode,openclaw,builtin"`
	Command string            `json:"command,omitempty"`
	Args    []string          `json:"args,omitempty"`
	Env     map[string]any    `json:"env,omitempty"`
	URL     string            `json:"url,omitempty" alias:"base_url"`
	Auth    HarnessAuth       `json:"auth,omitzero"`
	Headers map[string]string `json:"headers,omitempty"`
	Model   string            `json:"model,omitempty"`
	// Tools is false for one that must write its actions in its reply.
	Tools *bool `json:"tools,omitempty"`
	// Timeout is how long it may stay silent.
	Timeout  string `json:"timeout,omitempty"`
	Disabled bool   `json:"disabled,omitempty"`
}

// HarnessAuth is how a server is told who is calling.
type HarnessAuth struct {
	Type     string `json:"type,omitempty" enum:"none,bearer,basic,api_key,header"`
	Username string `json:"username,omitempty" alias:"user"`
	Secret   string `json:"token,omitempty" alias:"password,key,api_key,value"`
	Header   string `json:"header,omitempty" alias:"name"`
}

// Header is what goes with each request to the harness's server.
func (h Harness) Header() http.Header {
	header := http.Header{}
	for name, value := range h.Headers {
		header.Set(name, value)
	}
	switch auth := h.Auth; auth.Type {
	case "bearer":
		header.Set("Authorization", "Bearer "+auth.Secret)
	case "basic":
		header.Set("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(cmp.Or(auth.Username, "opencode")+":"+auth.Secret)))
	case "api_key", "header":
		header.Set(cmp.Or(auth.Header, "X-API-Key"), auth.Secret)
	}
	return header
}

// Harnesses reads the harnesses setting. A fault in one entry is that entry's Problem.
func Harnesses(dir home.Dir) (harnesses []Harness, err error) {
	doc, err := readDocument(dir.Path(FileName))
	if err != nil || doc.member(harnessesKey) == nil {
		return nil, err
	}
	declared, _ := doc.member(harnessesKey).Value.Value.(*hujson.Object)
	if declared == nil {
		return nil, nil // Load reports it.
	}
	lookup := variables(dir)
	for _, member := range declared.Members {
		harness, err := decodeEntry[Harness](member.Value, lookup, `{"command": "gemini", "args": ["--acp"]}`)
		if harness.Name = nameOf(member); err == nil {
			err = harness.complete()
		}
		if err != nil {
			harness.Problem = doc.fault(member.Name.StartOffset, "in the harness %.40q, %s", harness.Name, err)
		}
		harnesses = append(harnesses, harness)
	}
	return harnesses, nil
}

func (h *Harness) complete() (err error) {
	if h.Command != "" {
		h.Type = cmp.Or(h.Type, HarnessACP)
	}
	h.URL = strings.TrimRight(h.URL, "/")
	isServer := h.Type == HarnessOpenCode || h.Type == HarnessOpenClaw
	switch {
	case h.Type == "":
		return errors.New("give a command, or a type (opencode or openclaw) and a url")
	case (h.Type == HarnessACP) != (h.Command != ""):
		return errors.New("a command goes with the type acp, and only with that")
	case isServer && !isWebAddress(h.URL):
		return errors.New("url must start with http:// or https://, and a password belongs in auth")
	case h.Auth.Type == "" && h.Auth != (HarnessAuth{}):
		return errors.New("auth needs a type: bearer, basic, api_key or header")
	case h.Auth.Type == "header" && h.Auth.Header == "":
		return fmt.Errorf(`auth needs the header's name, as in %s`, `{"type": "header", "name": "X-Token", "value": "…"}`)
	}
	h.Command, err = home.ExpandTilde(h.Command)
	return cmp.Or(err, checkTimeout(h.Timeout))
}
