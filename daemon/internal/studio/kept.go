package studio

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/run"
	"architect-tool/daemon/internal/studio/desktop"
)

const mostListed = 500

// harmless are the files that are opened. Any other download may be a program, so only its folder is shown.
var harmless = strings.Fields(".pdf .txt .md .csv .tsv .json .xlsx .docx .pptx .odt .ods .odp .png .jpg .jpeg .gif .webp .mp3 .mp4 .ics")

// keptFile is something that work in the browser has left for the person.
type keptFile struct {
	Path  string    `json:"path"`
	Name  string    `json:"name"`
	Kind  string    `json:"kind" enum:"document,download,result"`
	Time  time.Time `json:"time"`
	Bytes int64     `json:"bytes"`
	Opens bool      `json:"opens" doc:"Otherwise its folder is shown, since it may be a program."`

	// url is a document's address.
	url string
}

type keptQuery struct {
	Kind   string `json:"kind,omitempty" enum:"document,download,result"`
	Search string `json:"search,omitempty" doc:"A part of the name."`
}

type keptFiles struct {
	Files []keptFile `json:"files" doc:"The latest first."`
	More  int        `json:"more,omitempty" doc:"How many older ones are left out."`
}

type namedFile struct {
	Path string `json:"path" doc:"One that studio_files gave." is:"positional"`
}

func (s *Setup) keptActions() []action.Action {
	return []action.Action{
		action.New(owners("studio_files", "The documents, downloads and results that are kept.", true), s.listKept),
		action.New(owners("open_kept_file", "Show one of them to the person.", true), s.openKept),
		action.New(owners("save_kept_file", "Copy one of them to a new file in Downloads.", true), s.saveKept),
	}
}

func (s *Setup) kept() (all []keptFile) {
	known := map[string]bool{}
	add := func(file keptFile) {
		info, err := os.Lstat(file.Path)
		if err != nil || !info.Mode().IsRegular() || known[file.Path] {
			return
		}
		file.Time, file.Bytes = info.ModTime(), info.Size()
		file.Opens = file.url != "" || slices.Contains(harmless, strings.ToLower(filepath.Ext(file.Path)))
		known[file.Path], all = true, append(all, file)
	}
	for _, file := range s.Runner.Files() {
		add(keptFile{Path: file.Path, Name: filepath.Base(file.Path), Kind: map[bool]string{true: "result", false: "download"}[file.IsResults]})
	}
	for _, one := range s.Runner.Runs(func(r run.Run) bool { return r.ResultsFile != "" }) {
		add(keptFile{Path: one.ResultsFile, Name: resultsName(one) + filepath.Ext(one.ResultsFile), Kind: "result"})
	}
	for path, url := range s.Documents() {
		add(keptFile{Path: path, Name: filepath.Base(path), Kind: "document", url: url})
	}
	// What is in attachments came from the person, and what is in runs and listed nowhere belongs to no run any more.
	others := []string{s.Home.Path("media", "attachments"), s.Home.Path("media", "runs")}
	for _, folder := range []string{"downloads", "media"} {
		_ = filepath.WalkDir(s.Home.Path(folder), func(path string, _ fs.DirEntry, _ error) error { // What cannot be read is not listed.
			if slices.Contains(others, path) {
				return fs.SkipDir
			}
			if name := filepath.Base(path); name[0] != '.' {
				add(keptFile{Path: path, Name: name, Kind: "download"})
			}
			return nil
		})
	}
	slices.SortFunc(all, func(a, b keptFile) int { return b.Time.Compare(a.Time) })
	return all
}

func (s *Setup) listKept(_ context.Context, call *action.Call, in keptQuery) (*keptFiles, error) {
	call.Reveals = true // The digits of a name are no card number.
	found := slices.DeleteFunc(s.kept(), func(file keptFile) bool {
		return in.Kind != "" && file.Kind != in.Kind || !strings.Contains(strings.ToLower(file.Name), strings.ToLower(in.Search))
	})
	shown := min(len(found), mostListed)
	return &keptFiles{append([]keptFile{}, found[:shown]...), len(found) - shown}, nil
}

func (s *Setup) keptAt(path string) (keptFile, error) {
	for _, file := range s.kept() {
		if file.Path == path {
			return file, nil
		}
	}
	return keptFile{}, action.Errorf(action.NotFound, "That file is no longer there.").WithHint("It may have been moved or deleted.")
}

func (s *Setup) openKept(ctx context.Context, call *action.Call, in namedFile) (*action.Done, error) {
	file, err := s.keptAt(in.Path)
	switch {
	case err != nil:
		return nil, err
	case file.url != "":
		return &action.Done{Message: "It is open in the browser."}, s.Sessions.ShowBrowser(ctx, call.Caller, file.url)
	case !file.Opens:
		file.Path = filepath.Dir(file.Path)
	}
	return opened(file.Path, desktop.Open(file.Path, call.Caller.Browser.Display))
}

func opened(path string, err error) (*action.Done, error) {
	if err != nil {
		return nil, action.Errorf(action.NotFound, "No program on this computer opened it (%v).", err).WithHint("It is at “%s”.", path)
	}
	return &action.Done{Message: "Opened."}, nil
}

func (s *Setup) saveKept(_ context.Context, _ *action.Call, in namedFile) (*written, error) {
	file, err := s.keptAt(in.Path)
	if err != nil {
		return nil, err
	}
	source, err := os.Open(file.Path)
	if err != nil {
		return nil, errUnsaved(err)
	}
	defer source.Close()
	extension := filepath.Ext(file.Name)
	return download(strings.TrimSuffix(file.Name, extension), extension, source)
}
