package config

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/tailscale/hujson"

	"architect-tool/action"
	"architect-tool/internal/home"
)

const serversKey = "mcpServers"

var serverNamePattern = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_-]{0,31}$`)

// Server is an MCP server that the person has declared, in the form that AI apps use.
type Server struct {
	Name string `json:"-"`
	// Problem is why it cannot be started as it is written, or nil.
	Problem error `json:"-"`

	Type     string         `json:"type,omitempty" enum:"stdio"`
	Command  string         `json:"command"`
	Args     []string       `json:"args,omitempty"`
	Env      map[string]any `json:"env,omitempty"`
	Folder   string         `json:"cwd,omitempty"`
	Disabled bool           `json:"disabled,omitempty"`
	// Listed shows its tools to AI apps by default.
	Listed         bool `json:"listed,omitempty"`
	CacheSeconds   int  `json:"cache_seconds,omitempty"`
	CallsPerMinute int  `json:"calls_per_minute,omitempty"`
}

// Servers reads mcpServers. A fault in one entry is that entry's Problem, and spoils nothing else.
func Servers(dir home.Dir) (servers []Server, err error) {
	doc, err := readDocument(dir.Path(FileName))
	if err != nil || doc.member(serversKey) == nil {
		return nil, err
	}
	declared, _ := doc.member(serversKey).Value.Value.(*hujson.Object)
	if declared == nil {
		return nil, nil // Load reports it.
	}
	lookup := variables(dir)
	for _, member := range declared.Members {
		server, err := readServer(member, dir, lookup)
		server.Name = nameOf(member)
		if slices.ContainsFunc(servers, func(other Server) bool { return action.Fold(other.Name) == action.Fold(server.Name) }) {
			return nil, doc.fault(member.Name.StartOffset, "the MCP server %.40q is declared twice. Remove one.", server.Name)
		}
		if err != nil {
			server.Problem = doc.fault(member.Name.StartOffset, "in the MCP server %.40q, %s", server.Name, err)
		}
		if !server.Disabled {
			servers = append(servers, server)
		}
	}
	return servers, nil
}

func readServer(member hujson.ObjectMember, dir home.Dir, lookup lookupFunc) (Server, error) {
	object, isObject := member.Value.Value.(*hujson.Object)
	if !isObject {
		return Server{}, errors.New(`write an object such as {"command": "npx", "args": ["-y", "some-server"]}`)
	}
	given, err := plain(object)
	switch {
	case err != nil:
		return Server{}, err
	case given["disabled"] == true:
		return Server{Disabled: true}, nil
	case !serverNamePattern.MatchString(nameOf(member)):
		return Server{}, errors.New("the name must be a letter and up to 31 letters, digits, _ and -, since it starts the names of its tools")
	case given["url"] != nil:
		return Server{}, errors.New("there is a url, but only servers that a command starts (stdio) can be used")
	}
	server, err := action.Decode[Server](given)
	if err != nil {
		return Server{}, err
	}
	if server.Command == "" || server.CacheSeconds < 0 || server.CacheSeconds > 86400 || server.CallsPerMinute < 0 {
		return Server{}, errors.New("command must not be empty, cache_seconds is from 0 to 86400, and calls_per_minute is not below 0")
	}
	err = server.expand(dir, lookup)
	return server, err
}

// expand fills in variables and ~, as no shell stands between the file and the program.
func (s *Server) expand(dir home.Dir, lookup lookupFunc) (failure error) {
	fill := func(text string) string {
		text, err := expand(text, lookup)
		if err == nil {
			text, err = home.ExpandTilde(text)
		}
		if failure == nil {
			failure = err
		}
		return text
	}
	if s.Command, s.Folder = fill(s.Command), fill(s.Folder); !filepath.IsAbs(s.Folder) {
		s.Folder = dir.Path(s.Folder)
	}
	for i, arg := range s.Args {
		s.Args[i] = fill(arg)
	}
	for name, value := range s.Env {
		switch value.(type) {
		case map[string]any, []any, nil:
			return fmt.Errorf("env.%.64s must be text", name)
		}
		s.Env[name] = fill(fmt.Sprint(value))
	}
	return failure
}
