package policy

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"architect-tool/action"
	"architect-tool/internal/home"
)

// File is where a path really leads, if the caller may read or write there. A relative path is in
// the first file root that has it, or else in media.
func (p *Policy) File(caller action.Caller, path string) (string, error) {
	roots := p.State().FileRoots
	path, err := home.ExpandTilde(path)
	if err == nil && !filepath.IsAbs(path) {
		relative := path
		if path = p.within(roots, relative); p.isAnothers(caller, path, roots) {
			path = filepath.Join(p.MediaOf(caller), relative)
		}
	}
	if caller.Role != action.Owner && isOnForeignShare(path, roots) {
		return "", errOutside(roots)
	}
	if err == nil {
		path, err = realPath(path)
	}
	if caller.Role == action.Owner {
		if err != nil {
			return "", action.Errorf(action.BadRequest, "That path cannot be followed: %v.", err).WithHint("Check its folders and links.")
		}
		return path, nil
	}
	// Whatever the roots say, the rest of the home holds the tokens and the logins.
	shared := []string{p.home.Path("downloads"), p.home.Path("media")}
	if err != nil || !under(path, roots...) || under(path, string(p.home)) && !under(path, shared...) && !p.inOwnFolder(path, roots) {
		return "", errOutside(roots)
	}
	if p.isAnothers(caller, path, roots) {
		return "", action.Errorf(action.Forbidden, "That folder is not this connection's.").WithHint("Use a path under %s.", p.MediaOf(caller))
	}
	return path, nil
}

func errOutside(roots []string) error {
	return action.Errorf(action.Forbidden, "Agents read and write files only under: %s.", strings.Join(roots, ", ")).
		WithHint("Use a path there, or ask the person to add a folder to file_roots.")
}

// isOnForeignShare is asked before a path is looked at: Windows would sign in, as the person, to whichever machine it names.
func isOnForeignShare(path string, roots []string) bool {
	volume := filepath.VolumeName(path)
	isShare := len(volume) > len("C:")
	return isShare && !slices.ContainsFunc(roots, func(root string) bool { return strings.EqualFold(filepath.VolumeName(root), volume) })
}

// MediaOf is the folder in which a caller may make folders of its own.
func (p *Policy) MediaOf(caller action.Caller) string {
	if caller.Token == "" {
		return p.home.Path("media")
	}
	return p.home.Path("media", caller.Own("files"))
}

// isAnothers keeps an issued token out of the folders in media, which hold the documents, results
// and pictures of other sessions. Its own start with its id, and the person may open one as a root.
func (p *Policy) isAnothers(caller action.Caller, path string, roots []string) bool {
	if caller.Token == "" {
		return false
	}
	media, _ := realPath(p.home.Path("media")) // What cannot be followed is under no root.
	path, _ = realPath(path)
	inside, isInMedia := pathIn(media, path)
	if !isInMedia || filepath.Dir(inside) == "." || strings.HasPrefix(inside, caller.Token) {
		return false
	}
	return !slices.ContainsFunc(roots, func(root string) bool {
		real, err := realPath(root)
		return err == nil && under(real, media) && under(path, root)
	})
}

// ExistingFile is File for one that must be there.
func (p *Policy) ExistingFile(caller action.Caller, path string) (string, error) {
	path, err := p.File(caller, path)
	if err != nil {
		return "", err
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return "", action.Errorf(action.NotFound, "There is no file at %s.", path).WithHint("Check the path; a folder cannot be given.")
	}
	return path, nil
}

// inOwnFolder reports whether a path is under a root that the person chose inside the home.
func (p *Policy) inOwnFolder(path string, roots []string) bool {
	return slices.ContainsFunc(roots, func(root string) bool {
		real, err := realPath(root)
		return err == nil && under(real, string(p.home)) && under(path, root)
	})
}

func (p *Policy) within(roots []string, relative string) string {
	for _, root := range roots {
		if _, err := os.Lstat(filepath.Join(root, relative)); err == nil {
			return filepath.Join(root, relative)
		}
	}
	if media := p.home.Path("media"); len(roots) == 0 || slices.Contains(roots, media) {
		return filepath.Join(media, relative)
	}
	return filepath.Join(roots[0], relative)
}

// realPath follows every link in a path whose end may not exist yet.
func realPath(path string) (string, error) {
	path = filepath.Clean(path)
	real, err := filepath.EvalSymlinks(path)
	if !errors.Is(err, fs.ErrNotExist) || filepath.Dir(path) == path {
		return real, err
	}
	// Writing through a link that points nowhere would create its target.
	if _, absent := os.Lstat(path); absent == nil {
		return "", err
	}
	parent, err := realPath(filepath.Dir(path))
	return filepath.Join(parent, filepath.Base(path)), err
}

// under reports whether a real path is inside one of the folders.
func under(path string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool {
		folder, err := realPath(folder)
		_, isInside := pathIn(folder, path)
		return err == nil && isInside
	})
}

// pathIn is a path from a folder on, if it is inside. It knows the folder by what it is as well as by its name,
// since macOS takes a name in any case and with either form of an accent.
func pathIn(folder, path string) (relative string, isInside bool) {
	if wanted, err := os.Stat(folder); err == nil {
		for parent := filepath.Dir(path); parent != filepath.Dir(parent); parent = filepath.Dir(parent) {
			if found, err := os.Stat(parent); err == nil && os.SameFile(found, wanted) {
				folder = parent
				break
			}
		}
	}
	relative, err := filepath.Rel(folder, path)
	return relative, err == nil && relative != "." && filepath.IsLocal(relative)
}
