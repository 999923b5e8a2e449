package sitedata

import (
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"architect-tool/action"
	"architect-tool/internal/config"
	"architect-tool/internal/home"
)

const mostFiles = 1000

//go:embed builtin
var builtinFiles embed.FS

// builtin is read when it is first needed. A test holds it to the format, so it is not checked again here.
var builtin = sync.OnceValue(func() (all []*Definition) {
	files, _ := builtinFiles.ReadDir("builtin")
	for _, file := range files {
		data, _ := builtinFiles.ReadFile("builtin/" + file.Name())
		d := &Definition{}
		if err := json.Unmarshal(data, d); err != nil {
			panic(fmt.Sprintf("sitedata: %s is broken: %v", file.Name(), err))
		}
		all = append(all, d)
	}
	return all
})

// Catalogue is the definitions in force. It does not change.
type Catalogue struct {
	Definitions []*Definition
	// Problems name the files that were skipped, and why.
	Problems []string
	// salvaged are the limits of those files, which hold all the same.
	salvaged []salvagedLimit
}

// Library follows the person's files.
type Library struct {
	Home home.Dir

	mu     sync.Mutex
	stamp  string
	latest *Catalogue
}

// Now is the catalogue as the files now stand. They are read again only when one has changed.
func (l *Library) Now() *Catalogue {
	paths, stamp, unread := listFiles(l.Home)
	l.mu.Lock()
	defer l.mu.Unlock()
	if stamp += fmt.Sprint(unread); l.latest == nil || stamp != l.stamp {
		l.stamp, l.latest = stamp, &Catalogue{Definitions: slices.Clone(builtin())}
		for _, one := range unread {
			l.latest.Problems = append(l.latest.Problems, one.path+": "+one.why)
			l.latest.salvaged = append(l.latest.salvaged, unknownLimit(one.path))
		}
		for _, path := range slices.DeleteFunc(paths, isMaster) {
			if err := l.latest.add(path); err != nil {
				l.latest.Problems = append(l.latest.Problems, err.Error())
				l.latest.salvaged = append(l.latest.salvaged, salvage(path))
			}
		}
	}
	return l.latest
}

// unreadPath is a file or a folder that may hold definitions.
type unreadPath struct{ path, why string }

// listFiles finds the JSON files of the config's folder and then of rules/, so that the latter win.
// stamp changes when any of them does.
func listFiles(dir home.Dir) (paths []string, stamp string, unread []unreadPath) {
	settings, _ := config.Load(dir) // A broken config has a health check of its own.
	var stamps strings.Builder
	for _, folder := range slices.Compact([]string{settings.RulesDir, dir.Path("rules")}) {
		files, err := os.ReadDir(folder)
		if err != nil && folder != "" && (folder == settings.RulesDir || !errors.Is(err, fs.ErrNotExist)) {
			unread = append(unread, unreadPath{folder, fmt.Sprintf("the folder cannot be read (%v)", errors.Unwrap(err))})
		}
		for _, file := range files {
			name, path := strings.ToLower(file.Name()), filepath.Join(folder, file.Name())
			if ending := filepath.Ext(name); ending != ".json" && ending != ".jsonc" || name[0] == '.' || strings.HasSuffix(name, ".schema.json") {
				continue
			}
			if len(paths) == mostFiles {
				why := fmt.Sprintf("there are more than %d files, so this and those after it are not read", mostFiles)
				unread = append(unread, unreadPath{path, why})
				break
			}
			if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
				unread = append(unread, unreadPath{path, "it is not a file that can be read"})
			} else {
				paths = append(paths, path)
				fmt.Fprintln(&stamps, path, info.Size(), info.ModTime().UnixNano(), info.Mode())
			}
		}
	}
	return paths, stamps.String(), unread
}

func stemOf(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

// add takes in a file, in place of a definition with its id from elsewhere.
func (c *Catalogue) add(path string) error {
	given, err := config.ReadObject(path)
	if err != nil {
		return err
	}
	d, err := parse(stemOf(path), given)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	d.Source = path
	switch at := slices.IndexFunc(c.Definitions, d.isNamedLike); {
	case at < 0:
		c.Definitions = append(c.Definitions, d)
	case filepath.Dir(c.Definitions[at].Source) == filepath.Dir(path):
		return fmt.Errorf("%s: %s has the id %s already", path, filepath.Base(c.Definitions[at].Source), d.ID)
	default:
		c.Definitions[at] = d
	}
	return nil
}

func (d *Definition) isNamedLike(other *Definition) bool {
	return action.Fold(d.ID) == action.Fold(other.ID)
}

// Those lists the definitions that fit.
func (c *Catalogue) Those(fit func(*Definition) bool) (found []*Definition) {
	for _, d := range c.Definitions {
		if fit(d) {
			found = append(found, d)
		}
	}
	return found
}

// Named finds a definition by its id, among some of a kind, such as "adapter".
func Named(among []*Definition, kind, id string) (*Definition, error) {
	if at := slices.IndexFunc(among, (&Definition{ID: id}).isNamedLike); at >= 0 {
		return among[at], nil
	}
	ids := make([]string, len(among))
	for i, d := range among {
		ids[i] = d.ID
	}
	return nil, action.Errorf(action.NotFound, "There is no %s %.70q.", kind, id).WithHint("The nearest is %q. list_rules lists them, and any file that was skipped.", action.Nearest(id, ids))
}
