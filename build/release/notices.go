package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	licenceName = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|patents|unlicense)([-_].*)?(\.(md|txt|mit|bsd|apache))?$`)
	// npmImport finds the package in an import that leaves code behind, unlike one of types.
	npmImport = regexp.MustCompile(`(?m)^import (type )?(?:[^'";]*? from )?['"]((?:@[\w.-]+/)?\w[\w.-]*)['"/]`)
)

// bundledSources are the folders whose imports end up in the program.
var bundledSources = []string{"frontend", "engine/pagejs/src"}

// components maps the name and version of each piece of others' work to the folders that may hold its licences.
type components map[string][]string

func (r release) notices() file {
	return file{noticesName, filepath.Join(r.out, noticesName), readable}
}

// writeNotices gathers the licences of all that any build holds, so that every package has the same file.
func (r release) writeNotices() error {
	found := components{}
	if err := errors.Join(found.addGo(), found.addScripts()); err != nil {
		return err
	}
	return create(r.notices().source, readable, func(out io.Writer) error {
		text := fmt.Appendf(nil, "%s %s holds the following software by others. Not every build holds all of it.\n", displayName, r.version)
		for _, name := range slices.Sorted(maps.Keys(found)) {
			licences := licencesIn(found[name])
			if len(licences) == 0 {
				return fmt.Errorf("%s has no licence file. Find out whether it may be shipped, and teach build/release/notices.go where its licence is", name)
			}
			text = fmt.Appendf(text, "\n%s\n%s\n\n%s\n", strings.Repeat("=", 80), name, strings.Join(licences, "\n\n"))
		}
		_, err := out.Write(text)
		return err
	})
}

func licencesIn(folders []string) (texts []string) {
	slices.Sort(folders)
	for _, folder := range slices.Compact(folders) {
		entries, _ := os.ReadDir(folder) // A component with none is reported.
		for _, entry := range entries {
			if !licenceName.MatchString(entry.Name()) || filepath.Ext(entry.Name()) == ".go" {
				continue
			}
			data, _ := os.ReadFile(filepath.Join(folder, entry.Name()))
			if text := strings.TrimSpace(string(data)); text != "" && !slices.Contains(texts, text) {
				texts = append(texts, text)
			}
		}
	}
	return texts
}

func (c components) addGo() error {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return err
	}
	// Homebrew keeps the licence one folder up.
	goroot := strings.TrimSpace(string(root))
	if c["Go"] = []string{goroot}; len(licencesIn(c["Go"])) == 0 {
		c["Go"] = []string{filepath.Dir(goroot)}
	}
	const format = "{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}\t{{$.Dir}}{{end}}{{end}}"
	for _, t := range allTargets {
		// The build with a window imports all that the plain one does.
		list := t.goCommand(true, "list", "-deps", "-f", format, ".")
		list.Stderr = os.Stderr
		out, err := list.Output()
		if err != nil {
			return fmt.Errorf("listing the packages of %s: %w", t, err)
		}
		for line := range strings.Lines(string(out)) {
			fields := strings.Split(strings.TrimSpace(line), "\t")
			// Code that a module took from elsewhere has its licence beside it.
			for folder := fields[len(fields)-1]; len(fields) == 3 && strings.HasPrefix(folder, fields[1]); folder = filepath.Dir(folder) {
				c[fields[0]] = append(c[fields[0]], folder)
			}
		}
	}
	return nil
}

func (c components) addScripts() (err error) {
	for _, folder := range bundledSources {
		err = errors.Join(err, filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasPrefix(filepath.Ext(path), ".ts") || strings.Contains(filepath.Base(path), ".test.") {
				return err
			}
			source, err := os.ReadFile(path)
			for _, match := range npmImport.FindAllStringSubmatch(string(source), -1) {
				if match[1] == "" {
					err = errors.Join(err, c.addNPM(match[2]))
				}
			}
			return err
		}))
	}
	return err
}

func (c components) addNPM(name string) error {
	folder := filepath.Join("node_modules", name)
	var about struct {
		Version      string
		Dependencies map[string]string
	}
	data, err := os.ReadFile(filepath.Join(folder, "package.json"))
	if err != nil || json.Unmarshal(data, &about) != nil {
		return fmt.Errorf("the licence of %s is not in node_modules. Run `npm ci`", name)
	}
	if name += " " + about.Version; c[name] != nil {
		return nil
	}
	c[name] = []string{folder}
	for dependency := range about.Dependencies {
		err = errors.Join(err, c.addNPM(dependency))
	}
	return err
}
