package config

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"unicode"

	"architect-tool/internal/charset"
	"architect-tool/internal/home"
)

type lookupFunc func(name string) (value string, found bool, err error)

// variables looks in the environment and then in .env, which is read only if it is needed.
func variables(dir home.Dir) lookupFunc {
	file := sync.OnceValues(func() (map[string]string, error) { return readEnv(dir.Path(EnvName)) })
	return func(name string) (string, bool, error) {
		if value, found := os.LookupEnv(name); found {
			return value, true, nil
		}
		values, err := file()
		value, found := values[name]
		return value, found, err
	}
}

// expand replaces ${NAME} and ${NAME:-fallback}, once. $${ stands for ${.
func expand(text string, lookup lookupFunc) (string, error) {
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(text, "${")
		out.WriteString(before)
		if !found {
			return out.String(), nil
		}
		if strings.HasSuffix(before, "$") {
			out.WriteString("{")
			text = rest
			continue
		}
		reference, after, closed := strings.Cut(rest, "}")
		name, fallback, hasFallback := strings.Cut(reference, ":-")
		if !closed || !isName(name) {
			return "", fmt.Errorf("a variable is written ${NAME} or ${NAME:-fallback}; for the characters themselves write $${")
		}
		value, set, err := lookup(name)
		if err != nil {
			return "", err
		}
		if !set && !hasFallback {
			return "", fmt.Errorf("the variable %s is not set. Add %s=… to %s beside this file, or write ${%s:-fallback}", name, name, EnvName, name)
		}
		if value == "" {
			value = fallback
		}
		out.WriteString(value)
		text = after
	}
}

func isName(name string) bool {
	return name != "" && !strings.ContainsFunc(name, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// readEnv reads NAME=value lines. Values are literal, so a password or a Windows path needs no
// escapes, and errors never quote a line.
func readEnv(path string) (map[string]string, error) {
	text, _, err := readText(path)
	if err != nil {
		return nil, err
	}
	values := map[string]string{}
	for i, line := range strings.Split(string(text), "\n") {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		if charset.Check([]byte(line)) != nil {
			return nil, &Error{Path: path, Line: i + 1, Message: notUTF8}
		}
		name, value, found := strings.Cut(strings.TrimPrefix(line, "export "), "=")
		if name = strings.TrimSpace(name); !found || !isName(name) {
			return nil, &Error{Path: path, Line: i + 1, Message: "write each variable as NAME=value, and start a comment with #"}
		}
		if values[name], found = envValue(value); !found {
			return nil, &Error{Path: path, Line: i + 1, Message: "the value of " + name + " must end with the quote that it starts with, on the same line"}
		}
	}
	return values, nil
}

func envValue(written string) (value string, ok bool) {
	trimmed := strings.TrimSpace(written)
	if trimmed == "" || trimmed[0] != '"' && trimmed[0] != '\'' {
		value, _, _ = strings.Cut(written, " #")
		return strings.TrimSpace(value), true
	}
	value, rest, closed := strings.Cut(trimmed[1:], trimmed[:1])
	rest = strings.TrimSpace(rest)
	return value, closed && (rest == "" || rest[0] == '#')
}
