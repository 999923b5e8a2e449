package run

import "architect-tool/daemon/internal/core/store"

// File is one that a run has put where the person chose.
type File struct {
	Path      string
	IsResults bool
}

// NoteFile remembers it for the list of files, which is all that a failure would cost.
func (r *Runner) NoteFile(file File) { _ = r.Store.Put("file:"+file.Path, file) }

// Files are all that were noted. Some may have gone since.
func (r *Runner) Files() []File {
	files, _ := store.All[File](r.Store, "file:")
	return files
}
