package documents

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"unicode"

	"architect-tool/action"
)

const longestName = 150

// format is how a document is written.
type format struct {
	name string
	// extensions start with the usual one.
	extensions []string
}

var formats = []format{{"markdown", []string{".md", ".markdown"}}, {"html", []string{".html", ".htm"}}, {"text", []string{".txt"}}}

// document is a file in a session's folder. It is known by its stem, whatever its format.
type document struct {
	folder, stem string
	// extension and format are empty while they are not known.
	extension, format string
}

var (
	plainFolder = regexp.MustCompile(`^[\w@+-][\w@+.-]{0,99}$`)
	notPlain    = regexp.MustCompile(`[^\w-]+`)
	// Windows takes these for devices, whatever their extension.
	deviceName = regexp.MustCompile(`(?i)^(con|prn|aux|nul|com\d|lpt\d)(\.|$)`)
)

// folderOf is the session's name where that can be a folder's, and else one that is made from it.
func folderOf(session string) string {
	if plainFolder.MatchString(session) && !deviceName.MatchString(session) && !strings.HasSuffix(session, ".") {
		return session
	}
	return fmt.Sprintf("%.60s-%.4x", notPlain.ReplaceAllString(session, "-"), sha256.Sum256([]byte(session)))
}

// named reads a document's name, with or without its extension.
func named(session, name string) (document, error) {
	doc := document{folder: folderOf(session), stem: strings.TrimSpace(name)}
	for _, f := range formats {
		for _, extension := range f.extensions {
			if given := filepath.Ext(doc.stem); doc.format == "" && strings.EqualFold(given, extension) {
				doc.stem, doc.extension, doc.format = strings.TrimSuffix(doc.stem, given), extension, f.name
			}
		}
	}
	if runtime.GOOS == "windows" && strings.ContainsAny(doc.stem, `:*?"<>|`) {
		return doc, action.Errorf(action.BadRequest, `A file's name cannot have : * ? " < > or | on Windows.`).WithHint("Leave those out.")
	}
	unfit := func(r rune) bool { return unicode.IsControl(r) || strings.ContainsRune(`/\`, r) }
	if doc.stem == "" || len(doc.stem) > longestName || doc.stem[0] == '.' || strings.ContainsFunc(doc.stem, unfit) || deviceName.MatchString(doc.stem) {
		return doc, action.Errorf(action.BadRequest, "%.80q cannot be a document's name.", name).
			WithHint("Give a plain name of at most %d bytes, such as trip-notes, with no folder and no dot in front.", longestName)
	}
	doc.stem = notInFileNames.Replace(doc.stem)
	return doc, nil
}

var notInFileNames = strings.NewReplacer(":", "-", "*", "-", "?", "-", `"`, "'", "<", "-", ">", "-", "|", "-")

// as is the document in a format.
func (doc document) as(name string) document {
	for _, f := range formats {
		if f.name == name && doc.format != name {
			doc.format, doc.extension = name, f.extensions[0]
		}
	}
	return doc
}

func (d *Documents) path(doc document) string {
	return d.home.Path("media", doc.folder, doc.stem+doc.extension)
}

// find looks for the document in every format. A link is not one: it could lead anywhere.
func (d *Documents) find(doc document) (document, bool) {
	for _, f := range formats {
		for _, extension := range f.extensions {
			doc.format, doc.extension = f.name, extension
			if info, err := os.Lstat(d.path(doc)); err == nil && info.Mode().IsRegular() {
				return doc, true
			}
		}
	}
	return doc, false
}

func (d *Documents) missing(doc document) error {
	entries, _ := os.ReadDir(d.home.Path("media", doc.folder))
	var names []string
	for _, entry := range entries {
		if other, err := named("", entry.Name()); err == nil && other.format != "" && len(names) < 20 {
			names = append(names, other.stem)
		}
	}
	failure := action.Errorf(action.NotFound, "This session has no document %q.", doc.stem)
	if len(names) == 0 {
		return failure.WithHint("create_doc makes one.")
	}
	return failure.WithHint("It has: %s. create_doc makes another.", strings.Join(names, ", "))
}

// All gives the address of every session's documents, by their files.
func (d *Documents) All() map[string]string {
	all := map[string]string{}
	folders, _ := os.ReadDir(d.home.Path("media"))
	for _, folder := range folders {
		entries, _ := os.ReadDir(d.home.Path("media", folder.Name())) // A file has none.
		for _, entry := range entries {
			doc, err := named("", entry.Name())
			if doc.folder = folder.Name(); err == nil && doc.format != "" {
				all[d.path(doc)] = d.address(doc)
			}
		}
	}
	return all
}
